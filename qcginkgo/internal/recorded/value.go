package recorded

import (
	"encoding/json"
	"errors"
	"fmt"
	"math/big"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/core"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/quintexec/ir"
)

// forms says how JSON writes each kind of value.
var forms = map[ir.Kind]string{
	ir.Int:    "an int, which is a whole number",
	ir.Str:    "a str, which is a string",
	ir.Bool:   "a bool, which is true or false",
	ir.List:   "a List, which is an array",
	ir.Set:    "a Set, which is an array, or an object with the elements as keys",
	ir.Map:    "a map, which is an object, or an array of [key, value]",
	ir.Tuple:  "a tuple, which is an array with an element for each part",
	ir.Record: "a record, which is an object",
	ir.Sum:    `a variant, which is "Tag", {"Tag": value} or {"tag": "Tag", "value": value}`,
}

// decode reads a JSON value as one of a type.
func decode(j gjson.Result, t *ir.Type) (itf.Value, error) {
	isNull := j.Type == gjson.Null // as Go writes a nil slice or map
	switch {
	case t.Kind == ir.Unknown:
		return decodeUntyped(j)
	case t.Kind == ir.Int && j.Type == gjson.Number:
		return decodeInt(j)
	case t.Kind == ir.Str && j.Type == gjson.String:
		return itf.NewStr(j.Str), nil
	case t.Kind == ir.Bool && j.IsBool():
		return itf.NewBool(j.Bool()), nil
	case t.Kind == ir.List && (j.IsArray() || isNull):
		elements, err := decodeEach(j.Array(), t.Elems[0])
		return itf.NewList(elements...), err
	case t.Kind == ir.Set && (j.Type == gjson.JSON || isNull):
		return decodeSet(j, t.Elems[0])
	case t.Kind == ir.Map && (j.Type == gjson.JSON || isNull):
		return decodeMap(j, t)
	case t.IsUnit() && (isNull || isEmpty(j)):
		return itf.NewTuple(), nil
	case t.Kind == ir.Tuple && j.IsArray() && len(j.Array()) == len(t.Fields):
		return decodeTuple(j.Array(), t)
	case t.Kind == ir.Record && j.IsObject():
		return decodeRecord(members(j), t)
	case t.Kind == ir.Sum:
		return decodeVariant(j, t)
	}
	return itf.Value{}, mismatch(j, t)
}

func mismatch(j gjson.Result, t *ir.Type) error {
	if t.IsUnit() {
		return fmt.Errorf("the log has %s where the spec has no value", describe(j))
	}
	return fmt.Errorf("the log has %s where the spec has %s", describe(j), forms[t.Kind])
}

func isEmpty(j gjson.Result) bool { return j.Type == gjson.JSON && len(members(j)) == 0 }

// decodeUntyped reads a value whose type the spec leaves open.
func decodeUntyped(j gjson.Result) (itf.Value, error) {
	for _, kind := range []ir.Kind{ir.Int, ir.Str, ir.Bool} {
		v, err := decode(j, &ir.Type{Kind: kind})
		if err == nil {
			return v, nil
		}
	}
	return itf.Value{}, fmt.Errorf("the spec has no type to read %s by; give it one", describe(j))
}

// modestNumber matches the numbers that take no time to write out.
var modestNumber = regexp.MustCompile(`^[-.\d]{1,1000}([eE][-+]?\d{1,3})?$`)

func decodeInt(j gjson.Result) (itf.Value, error) {
	if !modestNumber.MatchString(j.Raw) {
		return itf.Value{}, fmt.Errorf("%s is too long a number; the limit is 1000 digits", describe(j))
	}
	n, ok := new(big.Rat).SetString(j.Raw)
	if !ok || !n.IsInt() {
		return itf.Value{}, mismatch(j, &ir.Type{Kind: ir.Int})
	}
	return itf.NewBigInt(n.Num()), nil
}

func index(i int) itf.Segment { return itf.Segment{Key: itf.NewInt(int64(i))} }

func decodeEach(items []gjson.Result, t *ir.Type) ([]itf.Value, error) {
	values := make([]itf.Value, len(items))
	for i, item := range items {
		v, err := decode(item, t)
		if err != nil {
			return nil, itf.Under(err, index(i))
		}
		values[i] = v
	}
	return values, nil
}

func decodeTuple(items []gjson.Result, t *ir.Type) (itf.Value, error) {
	values := make([]itf.Value, len(items))
	for i, item := range items {
		v, err := decode(item, t.Fields[i].Type)
		if err != nil {
			return itf.Value{}, itf.Under(err, index(i))
		}
		values[i] = v
	}
	return itf.NewTuple(values...), nil
}

func decodeSet(j gjson.Result, element *ir.Type) (set itf.Value, err error) {
	var elements []itf.Value
	if j.IsObject() {
		elements, err = decodeKeySet(members(j), element)
	} else {
		elements, err = decodeEach(j.Array(), element)
	}
	set = itf.NewSet(elements...)
	if set.Len() < len(elements) {
		return set, errors.New("the log repeats an element, where the spec has a Set")
	}
	return set, err
}

// decodeKeySet reads what Go writes for a map[T]struct{} or a map[T]bool.
func decodeKeySet(entries []member, element *ir.Type) (elements []itf.Value, err error) {
	for _, entry := range entries {
		if !entry.value.IsBool() && !isEmpty(entry.value) {
			return nil, fmt.Errorf("the log maps %q to %s where the spec has a Set, whose elements map to {} or true",
				clip(entry.name), describe(entry.value))
		}
		v, err := decodeKey(entry.name, element)
		if err != nil {
			return nil, err
		}
		if entry.value.Type != gjson.False {
			elements = append(elements, v)
		}
	}
	return elements, nil
}

// decodeKey reads the key of an object, which is a string, or holds the JSON of another value.
func decodeKey(key string, t *ir.Type) (itf.Value, error) {
	v, err := decode(gjson.Result{Type: gjson.String, Str: key, Raw: fmt.Sprintf("the key %q", key)}, t)
	if err != nil && json.Valid([]byte(key)) {
		return decode(gjson.Parse(strings.TrimSpace(key)), t)
	}
	return v, err
}

func decodeMap(j gjson.Result, t *ir.Type) (m itf.Value, err error) {
	var pairs [][2]itf.Value
	if j.IsObject() {
		pairs, err = decodeEntries(members(j), t)
	} else {
		pairs, err = decodePairs(j.Array(), t)
	}
	m = itf.NewMap(pairs...)
	if m.Len() < len(pairs) {
		return m, errors.New("the log repeats a key of a map")
	}
	return m, err
}

func decodeEntries(entries []member, t *ir.Type) (pairs [][2]itf.Value, err error) {
	for _, entry := range entries {
		key, err := decodeKey(entry.name, t.Elems[0])
		if err != nil {
			return nil, err
		}
		value, err := decode(entry.value, t.Elems[1])
		if err != nil {
			return nil, itf.Under(err, itf.Segment{Key: key})
		}
		pairs = append(pairs, [2]itf.Value{key, value})
	}
	return pairs, nil
}

func decodePairs(items []gjson.Result, t *ir.Type) (pairs [][2]itf.Value, err error) {
	pair := &ir.Type{Kind: ir.Tuple, Fields: []ir.Field{{Type: t.Elems[0]}, {Type: t.Elems[1]}}}
	tuples, err := decodeEach(items, pair)
	for _, tuple := range tuples {
		pairs = append(pairs, [2]itf.Value{tuple.At(0), tuple.At(1)})
	}
	return pairs, err
}

// decodeRecord passes over keys that the record lacks, as a replay does a struct's other fields.
func decodeRecord(entries []member, t *ir.Type) (itf.Value, error) {
	fields := map[string]itf.Value{}
	for _, f := range t.Fields {
		fitting := named(entries, f.Name, func(m member) string { return m.name })
		if len(fitting) == 0 {
			return itf.Value{}, fmt.Errorf("the log lacks the field %s; log it even when it is empty", f.Name)
		}
		if len(fitting) > 1 {
			return itf.Value{}, fmt.Errorf("the log has the field %s twice", f.Name)
		}
		v, err := decode(fitting[0].value, f.Type)
		if err != nil {
			return itf.Value{}, itf.Under(err, itf.Segment{Name: f.Name})
		}
		fields[f.Name] = v
	}
	tag, payload := fields["tag"], fields["value"]
	if len(fields) == 2 && tag.Kind() == itf.Str && payload.Kind() != itf.Absent {
		return itf.NewVariant(tag.Str(), payload), nil // ITF writes the two alike
	}
	return itf.NewRecord(fields), nil
}

func decodeVariant(j gjson.Result, t *ir.Type) (itf.Value, error) {
	isOption := len(t.Fields) == 2 && t.Field("Some") != nil && t.Field("None") != nil
	if !isOption {
		return decodeTagged(j, t)
	}
	if j.Type == gjson.Null {
		return itf.NewVariant("None", itf.Value{}), nil
	}
	payload, err := decode(j, t.Field("Some"))
	if err == nil {
		return itf.NewVariant("Some", payload), nil
	}
	tagged, taggedErr := decodeTagged(j, t)
	if taggedErr == nil {
		return tagged, nil
	}
	return itf.Value{}, err
}

func decodeTagged(j gjson.Result, t *ir.Type) (itf.Value, error) {
	tagged, ok := splitTag(j)
	if !ok {
		return itf.Value{}, mismatch(j, t)
	}
	fitting := named(t.Fields, tagged.name, fieldName)
	if len(fitting) != 1 {
		return itf.Value{}, unknown("tag", tagged.name, namesOf(t.Fields, fieldName))
	}
	tag := fitting[0]
	if !tagged.value.Exists() && !tag.Type.IsUnit() {
		return itf.Value{}, fmt.Errorf(`%s needs a value, as in {"%[1]s": value}`, tag.Name)
	}
	payload, err := decode(tagged.value, tag.Type)
	return itf.NewVariant(tag.Name, payload), itf.Under(err, itf.Segment{Name: tag.Name})
}

// splitTag returns a variant's tag and its payload, which may not exist.
func splitTag(j gjson.Result) (tagged member, ok bool) {
	if !j.IsObject() {
		return member{name: j.Str}, j.Type == gjson.String
	}
	entries := members(j)
	others := 0
	for _, entry := range entries {
		switch {
		case strings.EqualFold(entry.name, "tag") && tagged.name == "":
			tagged.name = entry.value.Str
		case strings.EqualFold(entry.name, "value") && !tagged.value.Exists():
			tagged.value = entry.value
		default:
			others++
		}
	}
	switch {
	case tagged.name != "":
		return tagged, others == 0
	case len(entries) == 1:
		return entries[0], true
	}
	return member{}, false
}

func fieldName(f ir.Field) string { return f.Name }

// named returns the items that have a name or, if none has, those that have it but for case and underscores.
func named[T any](items []T, name string, nameOf func(T) string) []T {
	exact := keep(items, func(item T) bool { return nameOf(item) == name })
	if len(exact) > 0 {
		return exact
	}
	return keep(items, func(item T) bool { return itf.SameName(nameOf(item), name) })
}

func keep[T any](items []T, wanted func(T) bool) (kept []T) {
	for _, item := range items {
		if wanted(item) {
			kept = append(kept, item)
		}
	}
	return kept
}

// namesOf returns the distinct names of some items, sorted.
func namesOf[T any](items []T, nameOf func(T) string) (names []string) {
	for _, item := range items {
		names = append(names, nameOf(item))
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// unknown complains of a name in the log that is none of the spec's.
func unknown(what, name string, known []string) error {
	name = clip(name)
	if len(known) == 0 {
		return fmt.Errorf("there is no %s %q, nor any other", what, name)
	}
	return fmt.Errorf("there is no %s %q%s; the spec has %s",
		what, name, core.DidYouMean(name, known), strings.Join(known, ", "))
}
