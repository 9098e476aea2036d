package itf

import (
	"iter"
	"math/big"
)

// Kind tells Quint's sorts of value apart.
type Kind uint8

// The kinds of [Value].
const (
	Absent Kind = iota // the zero Value
	Bool
	Int
	Str
	List
	Tuple // the empty tuple is Quint's unit
	Set
	Map
	Record
	Variant
	Unserializable // a value that the trace's writer could not spell out
	Masked         // see [Mask]
)

// String names the kind as an error message would.
func (k Kind) String() string {
	return [...]string{
		"nothing", "bool", "int", "str", "list", "tuple", "set", "map", "record", "variant",
		"unserializable value", "masked value",
	}[k]
}

// Value is an immutable Quint value. Compare values with [Value.Equal], not ==.
// An accessor called on a value of another kind returns its zero result.
type Value struct{ n *node }

type node struct {
	kind     Kind
	from, to uint32 // the span of the trace's text that it was parsed from
	shape    uint32 // the same for values that guide Marshal alike
	hash     uint64
	num      int64   // Bool, and an Int that fits
	str      string  // Str, a Variant's tag, the digits of a wide Int
	items    []Value // elements, or keys and values in turn; a Record's are sorted
	table    *table  // of a large Set or Map
}

// Kind returns the value's kind.
func (v Value) Kind() Kind {
	if v.n == nil {
		return Absent
	}
	return v.n.kind
}

// Bool returns the truth of a Bool.
func (v Value) Bool() bool { return v.Kind() == Bool && v.n.num != 0 }

// Int64 returns an Int, and whether it is one that fits.
func (v Value) Int64() (int64, bool) {
	if v.Kind() != Int || v.n.str != "" {
		return 0, false
	}
	return v.n.num, true
}

// BigInt returns a copy of an Int of any size.
func (v Value) BigInt() *big.Int {
	if v.Kind() != Int {
		return nil
	}
	n := big.NewInt(v.n.num)
	if v.n.str != "" {
		n.SetString(v.n.str, 10)
	}
	return n
}

// Str returns the text of a Str.
func (v Value) Str() string { return v.text(Str) }

// Tag returns the tag of a Variant.
func (v Value) Tag() string { return v.text(Variant) }

func (v Value) text(kind Kind) string {
	if v.Kind() != kind {
		return ""
	}
	return v.n.str
}

// Payload returns what a Variant carries: unit, if its tag stands alone.
func (v Value) Payload() Value {
	if v.Kind() != Variant {
		return Value{}
	}
	return v.n.items[0]
}

// AsRecord returns a Variant as the record of its "tag" and "value", and any other
// value as it is. ITF writes the two alike, so only a path or a Go type can say
// that such a record was meant.
func (v Value) AsRecord() Value {
	if v.Kind() != Variant {
		return v
	}
	return new(builder).compose(Record, "", []Value{tagKey, NewStr(v.n.str), valueKey, v.Payload()})
}

// asVariant undoes AsRecord.
func (v Value) asVariant() Value {
	tag, payload := v.Field("tag"), v.Field("value")
	if v.Len() != 2 || tag.Kind() != Str || payload.n == nil {
		return v
	}
	return NewVariant(tag.n.str, payload)
}

// IsUnit reports whether v is the empty tuple.
func (v Value) IsUnit() bool { return v.Kind() == Tuple && len(v.n.items) == 0 }

func (v Value) isOption() bool {
	tag := v.Tag()
	return tag == "Some" || tag == "None" && v.Payload().IsUnit()
}

// stride is the number of items that one element takes.
func (k Kind) stride() int {
	if k == Map || k == Record {
		return 2
	}
	return 1
}

// Len returns the number of elements, entries or fields.
func (v Value) Len() int {
	if v.Kind() < List || v.Kind() > Record {
		return 0
	}
	return len(v.n.items) / v.n.kind.stride()
}

// At returns element i of a List, Tuple or Set, or the value of entry or field
// i of a Map or Record. Fields are sorted by name; sets and maps are in no
// particular order.
func (v Value) At(i int) Value {
	if i < 0 || i >= v.Len() {
		return Value{}
	}
	return v.n.items[(i+1)*v.n.kind.stride()-1]
}

// Field returns a field of a Record.
func (v Value) Field(name string) Value {
	if v.Kind() != Record {
		return Value{}
	}
	return v.At(v.n.field(name))
}

// field returns the position of a Record's field, or -1.
func (n *node) field(name string) int {
	lo, hi := 0, len(n.items)/2
	for hi-lo > 8 {
		mid := (lo + hi) / 2
		if name < n.items[2*mid].n.str {
			hi = mid
		} else {
			lo = mid
		}
	}
	for i := lo; i < hi; i++ {
		if n.items[2*i].n.str == name {
			return i
		}
	}
	return -1
}

// Fields yields the fields of a Record, sorted by name.
func (v Value) Fields() iter.Seq2[string, Value] {
	return func(yield func(string, Value) bool) {
		for i := 0; v.Kind() == Record && i < len(v.n.items); i += 2 {
			if !yield(v.n.items[i].n.str, v.n.items[i+1]) {
				return
			}
		}
	}
}

// Get returns what a Map holds under key.
func (v Value) Get(key Value) Value {
	if v.Kind() != Map || key.n == nil {
		return Value{}
	}
	return v.At(v.n.find(key, nil))
}

// SameFields reports whether two Records have the same field names.
func (v Value) SameFields(w Value) bool {
	if v.Kind() != Record || w.Kind() != Record {
		return v.Len() == 0 && w.Len() == 0
	}
	a, b := v.n.items, w.n.items
	for i := 0; i < len(a) && len(a) == len(b); i += 2 {
		if a[i] != b[i] && a[i].n.str != b[i].n.str {
			return false
		}
	}
	return len(a) == len(b)
}
