package itf

import (
	"fmt"
	"iter"
	"reflect"
	"strings"
)

// variant decodes into a concrete type.
func (d decoder) variant(v Value, rv reflect.Value, t *goType) error {
	tag := v.n.str
	bare := v.Payload().IsUnit() || v.Payload() == mask
	if bare && t.constants != nil {
		return setConstant(tag, rv, t)
	}
	if constant, ok := d.listedConstant(v, t); ok {
		rv.Set(constant)
		return nil
	}
	switch {
	case t.namedAs(tag) && (t.kind == reflect.Struct || !bare):
		return Under(d.payload(v.Payload(), rv, t), named(tag))
	case t.tag != nil && t.tag.calls == nil:
		err := d.variant(NewVariant(tag, unit), t.tag.target(rv), t.tag.typ)
		if err != nil || bare {
			return err
		}
		return Under(d.field(v.Payload(), rv, t.value), named(tag))
	case bare && t.kind == reflect.String:
		rv.SetString(strings.Clone(tag))
		return nil
	case bare && t.stringer:
		return fmt.Errorf("no constant of %s is known for the tag %s; list it in Variants", t.Type, quoteName(tag))
	case t.isStringMap(), d.partial && t.isPartOfTagValue():
		return d.plain(v.AsRecord(), rv, t)
	}
	return mismatch(t.Type, v)
}

// isPartOfTagValue reports whether a struct has a field for "tag" or for "value",
// and no other.
func (g *goType) isPartOfTagValue() bool {
	return len(g.direct) == 1 && (g.direct[0].standsFor("tag") || g.direct[0].standsFor("value"))
}

// candidates yields the codec's named tags and variants that a t can hold.
func (d decoder) candidates(t *goType) iter.Seq[reflect.Value] {
	return func(yield func(reflect.Value) bool) {
		for _, listed := range [...][]any{t.catalog.variants, d.codec.Variants} {
			for _, x := range listed {
				rv := reflect.ValueOf(x)
				if rv.IsValid() && rv.Type().AssignableTo(t.Type) && !yield(rv) {
					return
				}
			}
		}
	}
}

// listedConstant returns the candidate for a t whose text is v's bare tag.
func (d decoder) listedConstant(v Value, t *goType) (reflect.Value, bool) {
	if !v.Payload().IsUnit() {
		return reflect.Value{}, false
	}
	for rv := range d.candidates(t) {
		g := t.catalog.typeOf(rv.Type())
		if !g.spellsTag() || g.borrowsString(rv) {
			continue
		}
		text, err := tagText(rv, g, v.n.str)
		if err == nil && text == v.n.str {
			return rv, true
		}
	}
	return reflect.Value{}, false
}

// payload decodes into a type that is named as the tag.
func (d decoder) payload(v Value, rv reflect.Value, t *goType) error {
	switch {
	case v == mask || v.IsUnit():
		return nil
	case t.wraps(v):
		return d.field(v, rv, t.direct[0])
	case v.n.kind == Variant:
		return d.variant(v, rv, t)
	}
	return d.plain(v, rv, t)
}

// member decodes into an interface.
func (d decoder) member(v Value, rv reflect.Value, t *goType) error {
	held := d.typeFor(v, t)
	switch {
	case held != nil:
		content := reflect.New(held.Type).Elem()
		err := d.decode(v, content, held)
		rv.Set(content)
		return err
	case !t.sum:
		rv.Set(reflect.ValueOf(v))
	case v.Tag() == "None":
		rv.SetZero()
	case v.Tag() == "Some":
		return Under(d.decode(v.Payload(), rv, t), named("Some"))
	case v.n.kind == Variant:
		return fmt.Errorf("no type that implements %s is known for the tag %s; list one in Variants",
			t.Type, quoteName(v.n.str))
	default:
		return mismatch(t.Type, v)
	}
	return nil
}

// typeFor returns the type that the interface t holds for a variant, or nil.
func (d decoder) typeFor(v Value, t *goType) *goType {
	if v.n.kind != Variant {
		return nil
	}
	if constant, ok := d.listedConstant(v, t); ok {
		return t.holding(constant.Type())
	}
	for rv := range d.candidates(t) {
		if t.holding(pointee(rv.Type())).namedAs(v.n.str) {
			return t.holding(rv.Type())
		}
	}
	return nil
}
