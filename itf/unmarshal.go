package itf

import (
	"encoding"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
)

// Unmarshal stores v in what target points to. The variants are the Go types and
// constants that tags decode to, as in [Codec]. Sets arrive sorted, and an `any`
// receives the Value itself. The error is a [ValueError].
func Unmarshal(v Value, target any, variants ...any) error {
	return (&Codec{Variants: variants}).Unmarshal(v, target)
}

// Unmarshal is [Unmarshal] with the codec's variants, names and translations.
func (c *Codec) Unmarshal(v Value, target any) error { return decoder{codec: c}.into(v, target) }

// UnmarshalInput is like [Codec.Unmarshal], but a struct may lack some of a
// record's fields. It is for picks and other inputs, which check nothing.
func (c *Codec) UnmarshalInput(v Value, target any) error {
	return decoder{codec: c, partial: true}.into(v, target)
}

// decoder sets Go values from spec values.
type decoder struct {
	codec   *Codec
	partial bool // a struct may lack fields
}

func (d decoder) into(v Value, target any) error {
	rv := reflect.ValueOf(target)
	if rv.Kind() != reflect.Pointer || rv.IsNil() {
		return Under(fmt.Errorf("cannot decode into %T; pass a pointer to a variable", target))
	}
	return Under(d.decode(v, rv.Elem(), d.codec.catalog().typeOf(rv.Type().Elem())))
}

// decode sets rv, which is addressable.
func (d decoder) decode(v Value, rv reflect.Value, t *goType) error {
	for range maxHops {
		done, err := d.custom(v, rv, t)
		switch {
		case done:
			return err
		case t.kind == reflect.Interface:
			return d.member(v, rv, t)
		case t.kind != reflect.Pointer && v.n.kind == Variant:
			return d.variant(v, rv, t)
		case t.kind != reflect.Pointer:
			return d.plain(v, rv, t)
		case v.isOption() && !t.elem.spellsOption():
			return d.option(v, rv, t)
		}
		rv.Set(reflect.New(t.elem.Type))
		rv, t = rv.Elem(), t.elem
	}
	return mismatch(t.Type, v)
}

// option decodes Some or None into a pointer.
func (d decoder) option(v Value, rv reflect.Value, t *goType) error {
	if v.n.str == "None" {
		rv.SetZero()
		return nil
	}
	rv.Set(reflect.New(t.elem.Type))
	return Under(d.decode(v.Payload(), rv.Elem(), t.elem), named("Some"))
}

// custom decodes what the table of values does not, and reports whether it did.
func (d decoder) custom(v Value, rv reflect.Value, t *goType) (bool, error) {
	translation := d.codec.translation(t.Type)
	switch {
	case t.isValue:
		rv.Set(reflect.ValueOf(v))
		return true, nil
	case v.n == nil:
		return true, errors.New("there is no value to decode")
	case v.n.kind == Masked:
		return true, nil
	case translation != nil:
		x, err := translation.FromSpec(v)
		if err == nil {
			rv.Set(reflect.ValueOf(x))
		}
		return true, err
	}
	if u, ok := rv.Addr().Interface().(Unmarshaler); ok {
		return true, guard(t.Type, func() error { return u.UnmarshalITF(v) })
	}
	return false, nil
}

// plain decodes a value that is no variant into a type that is no pointer or interface.
func (d decoder) plain(v Value, rv reflect.Value, t *goType) error {
	kind := v.n.kind
	switch {
	case kind == Int && t.isInteger():
		return setInt(v, rv, t)
	case kind == Str:
		return setText(v, rv, t)
	case kind == Bool && t.kind == reflect.Bool:
		rv.SetBool(v.Bool())
		return nil
	case kind == Record && t.kind == reflect.Struct:
		return d.fields(v, rv, t, t.fieldsFor(v))
	case kind == Tuple && t.holdsTuple(v.Len()):
		return d.fields(v, rv, t, t.components)
	case (kind == List || kind == Tuple || kind == Set) && t.isSequence():
		return d.sequence(v, rv, t)
	case kind == Set && t.holdsSet(), kind == Map && t.holdsMap(), kind == Record && t.isStringMap():
		return d.collection(v, rv, t)
	}
	return mismatch(t.Type, v)
}

func setText(v Value, rv reflect.Value, t *goType) error {
	u, hasMethod := rv.Addr().Interface().(encoding.TextUnmarshaler)
	switch {
	case t.constants != nil:
		return setConstant(v.n.str, rv, t)
	case hasMethod:
		return guard(t.Type, func() error { return u.UnmarshalText([]byte(v.n.str)) })
	case t.kind == reflect.String:
		rv.SetString(strings.Clone(v.n.str))
	case t.isBytes():
		rv.SetBytes([]byte(v.n.str))
	default:
		return mismatch(t.Type, v)
	}
	return nil
}

func setConstant(tag string, rv reflect.Value, t *goType) error {
	constant, err := t.constantFor(tag)
	if err == nil {
		rv.Set(constant)
	}
	return err
}

func setInt(v Value, rv reflect.Value, t *goType) error {
	n, small := v.Int64()
	switch {
	case t.isBig:
		rv.Set(reflect.ValueOf(v.BigInt()).Elem().Convert(t.Type))
	case rv.CanInt() && small && !rv.OverflowInt(n):
		rv.SetInt(n)
	case rv.CanUint() && v.BigInt().IsUint64() && !rv.OverflowUint(v.BigInt().Uint64()):
		rv.SetUint(v.BigInt().Uint64())
	default:
		return fmt.Errorf("%s does not fit in %s; use a wider type or *big.Int", v.Brief(90), t.Type)
	}
	return nil
}

// fields decodes the parts of a record or tuple into the given fields of a struct.
func (d decoder) fields(v Value, rv reflect.Value, t *goType, fields []*goField) error {
	// A struct that has none of the fields is most likely the wrong one.
	mayLack := d.partial && slices.ContainsFunc(fields, func(f *goField) bool { return f != nil && f.calls == nil })
	for i, f := range fields {
		var err error
		switch {
		case v.At(i) == mask:
		case f == nil:
			_, err = t.field(v.n.items[2*i].n.str)
			if mayLack && errors.Is(err, errNoField) {
				continue
			}
			err = maskable(err)
		case slices.ContainsFunc(fields[:i], f.isSameField):
			err = fmt.Errorf("it would share the field %s of %s with another; tag a field for each", f.name, t.Type)
		default:
			err = d.field(v.At(i), rv, f)
		}
		if err != nil {
			return Under(err, v.address(i))
		}
	}
	return nil
}

func (f *goField) isSameField(other *goField) bool {
	return other != nil && f.calls == nil && other.calls == nil && slices.Equal(f.index, other.index)
}

// field decodes into a field of the struct rv.
func (d decoder) field(v Value, rv reflect.Value, f *goField) error {
	if f.calls != nil {
		return fmt.Errorf("%s gives it by a method, which cannot be set; name a field, or use another type", rv.Type())
	}
	return d.decode(v, f.target(rv), f.typ)
}

func (d decoder) sequence(v Value, rv reflect.Value, t *goType) error {
	if t.kind == reflect.Slice {
		rv.Set(reflect.MakeSlice(t.Type, v.Len(), v.Len()))
	} else if rv.Len() != v.Len() {
		return fmt.Errorf("the spec has %d elements, and Go's %s holds %d; use a slice", v.Len(), t.Type, rv.Len())
	}
	for i, item := range v.sorted() {
		if err := d.decode(item, rv.Index(i), t.elem); err != nil {
			return Under(err, v.address(i))
		}
	}
	return nil
}

// collection decodes a set, a map or a record into a Go map or an iterator.
func (d decoder) collection(v Value, rv reflect.Value, t *goType) error {
	var pairs [][]reflect.Value
	for item := range slices.Chunk(v.sorted(), v.n.kind.stride()) {
		key, value := reflect.New(t.key.Type).Elem(), reflect.New(t.elem.Type).Elem()
		if err := d.decode(item[0], key, t.key); err != nil {
			return inElement(err, v)
		}
		if len(item) == 2 {
			if err := d.decode(item[1], value, t.elem); err != nil {
				return Under(err, Segment{Key: item[0]})
			}
		} else if t.elem.kind == reflect.Bool {
			value.SetBool(true)
		}
		pairs = append(pairs, []reflect.Value{key, value})
	}
	if t.kind == reflect.Func {
		rv.Set(reflect.MakeFunc(t.Type, func(yield []reflect.Value) []reflect.Value {
			for _, pair := range pairs {
				more := yield[0].Call(pair[:t.yields])[0]
				if !more.Bool() {
					break
				}
			}
			return nil
		}))
		return nil
	}
	rv.Set(reflect.MakeMapWithSize(t.Type, len(pairs)))
	for _, pair := range pairs {
		if !pair[0].Comparable() {
			return fmt.Errorf("a key of %s holds a slice or a map, which Go cannot hash; use an iterator", t.Type)
		}
		rv.SetMapIndex(pair[0], pair[1])
	}
	if v.n.kind != Set && rv.Len() < len(pairs) {
		return fmt.Errorf("different keys of the spec become one key of %s", t.Type)
	}
	return nil
}
