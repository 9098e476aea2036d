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

// Unmarshal is [Unmarshal] with the codec's variants and translations.
func (c *Codec) Unmarshal(v Value, target any) error {
	rv := reflect.ValueOf(target)
	if rv.Kind() != reflect.Pointer || rv.IsNil() {
		return Under(fmt.Errorf("cannot decode into %T; pass a pointer to a variable", target))
	}
	return Under(c.decode(v, rv.Elem(), typeOf(rv.Type().Elem())))
}

// decode sets rv, which is addressable.
func (c *Codec) decode(v Value, rv reflect.Value, t *goType) error {
	for range maxHops {
		if done, err := c.custom(v, rv, t); done {
			return err
		}
		switch {
		case t.kind == reflect.Interface:
			return c.member(v, rv, t)
		case t.kind != reflect.Pointer && v.n.kind == Variant:
			return c.variant(v, rv, t)
		case t.kind != reflect.Pointer:
			return c.plain(v, rv, t)
		}
		if option := v.isOption() && !t.elem.spellsOption(); option && v.n.str == "None" {
			rv.SetZero()
			return nil
		} else if option {
			rv.Set(reflect.New(t.elem.Type))
			return Under(c.decode(v.Payload(), rv.Elem(), t.elem), named("Some"))
		}
		rv.Set(reflect.New(t.elem.Type))
		rv, t = rv.Elem(), t.elem
	}
	return mismatch(t.Type, v)
}

// custom decodes what the table does not, and reports whether it did.
func (c *Codec) custom(v Value, rv reflect.Value, t *goType) (bool, error) {
	switch tr := c.translation(t.Type); {
	case t.isValue:
		rv.Set(reflect.ValueOf(v))
	case v.n == nil:
		return true, errors.New("there is no value to decode")
	case v.n.kind == Masked:
	case tr != nil:
		x, err := tr.FromSpec(v)
		if err == nil {
			rv.Set(reflect.ValueOf(x))
		}
		return true, err
	default:
		u, ok := rv.Addr().Interface().(Unmarshaler)
		if !ok {
			return false, nil
		}
		return true, guard(t.Type, func() error { return u.UnmarshalITF(v) })
	}
	return true, nil
}

func (c *Codec) plain(v Value, rv reflect.Value, t *goType) error {
	kind := v.n.kind
	if u, ok := rv.Addr().Interface().(encoding.TextUnmarshaler); ok && kind == Str {
		return guard(t.Type, func() error { return u.UnmarshalText([]byte(v.n.str)) })
	}
	switch {
	case kind == Int && (rv.CanInt() || rv.CanUint() || t.isBig):
		return setInt(v, rv, t)
	case kind == Str && t.kind == reflect.String:
		rv.SetString(strings.Clone(v.n.str))
		return nil
	case kind == Bool && t.kind == reflect.Bool:
		rv.SetBool(v.Bool())
		return nil
	case kind == Record && t.kind == reflect.Struct:
		return c.fields(v, rv, t, t.fieldsFor(v))
	case kind == Tuple && t.kind == reflect.Struct && len(t.direct) == v.Len():
		return c.fields(v, rv, t, t.direct)
	case (kind == List || kind == Tuple || kind == Set) && (t.kind == reflect.Slice || t.kind == reflect.Array):
		return c.sequence(v, rv, t)
	case kind == Set && t.holdsSet(), kind == Map && t.holdsMap(), kind == Record && t.kind == reflect.Map && t.key.kind == reflect.String:
		return c.collection(v, rv, t)
	}
	return mismatch(t.Type, v)
}

func setInt(v Value, rv reflect.Value, t *goType) error {
	switch n, small := v.Int64(); {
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

func (c *Codec) fields(v Value, rv reflect.Value, t *goType, fields []*goField) error {
	for i, f := range fields {
		var err error
		switch {
		case v.At(i) == mask:
		case f == nil:
			_, err = t.field(v.n.items[2*i].n.str)
		case slices.Contains(fields[:i], f):
			err = fmt.Errorf("it would share the field %s of %s with another; tag a field for each", f.name, t.Type)
		default:
			err = c.decode(v.At(i), f.write(rv), f.typ)
		}
		if err != nil {
			return Under(err, v.address(i))
		}
	}
	return nil
}

func (c *Codec) sequence(v Value, rv reflect.Value, t *goType) error {
	if t.kind == reflect.Slice {
		rv.Set(reflect.MakeSlice(t.Type, v.Len(), v.Len()))
	} else if rv.Len() != v.Len() {
		return fmt.Errorf("the spec has %d elements, and Go's %s holds %d; use a slice", v.Len(), t.Type, rv.Len())
	}
	for i, item := range v.sorted() {
		if err := c.decode(item, rv.Index(i), t.elem); err != nil {
			return Under(err, v.address(i))
		}
	}
	return nil
}

// collection decodes a set, a map or a record into a Go map or an iterator.
func (c *Codec) collection(v Value, rv reflect.Value, t *goType) error {
	var pairs [][]reflect.Value
	for item := range slices.Chunk(v.sorted(), v.n.kind.stride()) {
		key, value := reflect.New(t.key.Type).Elem(), reflect.New(t.elem.Type).Elem()
		if err := c.decode(item[0], key, t.key); err != nil {
			return Under(err, Segment{})
		}
		if len(item) == 2 {
			if err := c.decode(item[1], value, t.elem); err != nil {
				return Under(err, Segment{Key: item[0]})
			}
		} else if t.elem.kind == reflect.Bool {
			value.SetBool(true)
		}
		pairs = append(pairs, []reflect.Value{key, value})
	}
	if t.kind == reflect.Func {
		rv.Set(reflect.MakeFunc(t.Type, func(yield []reflect.Value) []reflect.Value {
			for i := 0; i < len(pairs) && yield[0].Call(pairs[i][:t.yields])[0].Bool(); i++ {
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

// variant decodes into a concrete type.
func (c *Codec) variant(v Value, rv reflect.Value, t *goType) error {
	tag, bare := v.n.str, v.Payload().IsUnit() || v.Payload() == mask
	if constant := c.constant(v, t); constant.IsValid() {
		rv.Set(constant)
		return nil
	}
	switch {
	case t.namedAs(tag) && (t.kind == reflect.Struct || !bare):
		return Under(c.payload(v.Payload(), rv, t), named(tag))
	case t.tag != nil:
		if err := c.variant(NewVariant(tag, unit), t.tag.write(rv), t.tag.typ); err != nil || bare {
			return err
		}
		return Under(c.decode(v.Payload(), t.value.write(rv), t.value.typ), named(tag))
	case bare && t.kind == reflect.String:
		rv.SetString(strings.Clone(tag))
		return nil
	case bare && t.stringer:
		return fmt.Errorf("no constant of %s is known for the tag %s; list it in Variants", t.Type, quoteName(tag))
	}
	return mismatch(t.Type, v)
}

// constant returns the one of c.Variants that fits t and prints as v's bare tag.
func (c *Codec) constant(v Value, t *goType) reflect.Value {
	for _, x := range c.Variants {
		rv := reflect.ValueOf(x)
		if !v.Payload().IsUnit() || !rv.IsValid() || !rv.Type().AssignableTo(t.Type) {
			continue
		}
		if g := typeOf(rv.Type()); g.stringer || g.kind == reflect.String {
			if text, err := tagText(rv, g, v.n.str); err == nil && text == v.n.str {
				return rv
			}
		}
	}
	return reflect.Value{}
}

// payload decodes into a type that is named as the tag.
func (c *Codec) payload(v Value, rv reflect.Value, t *goType) error {
	switch {
	case v == mask || v.IsUnit():
		return nil
	case t.wraps(v):
		return c.decode(v, t.direct[0].write(rv), t.direct[0].typ)
	case v.n.kind == Variant:
		return c.variant(v, rv, t)
	}
	return c.plain(v, rv, t)
}

// member decodes into an interface.
func (c *Codec) member(v Value, rv reflect.Value, t *goType) error {
	if v.n.kind == Variant {
		if constant := c.constant(v, t); constant.IsValid() {
			rv.Set(constant)
			return nil
		}
		for _, x := range c.Variants {
			if x == nil || !reflect.TypeOf(x).AssignableTo(t.Type) {
				continue
			}
			if g := typeOf(reflect.TypeOf(x)); g.namedAs(v.n.str) || g.kind == reflect.Pointer && g.elem.namedAs(v.n.str) {
				held := reflect.New(g.Type).Elem()
				err := c.decode(v, held, g)
				rv.Set(held)
				return err
			}
		}
	}
	switch {
	case !t.sum:
		rv.Set(reflect.ValueOf(v))
	case v.Tag() == "None":
		rv.SetZero()
	case v.Tag() == "Some":
		return Under(c.decode(v.Payload(), rv, t), named("Some"))
	case v.n.kind == Variant:
		return fmt.Errorf("no type that implements %s is known for the tag %s; list one in Variants", t.Type, quoteName(v.n.str))
	default:
		return mismatch(t.Type, v)
	}
	return nil
}
