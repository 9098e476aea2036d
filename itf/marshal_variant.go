package itf

import (
	"fmt"
	"reflect"
	"slices"
	"unicode"
	"unicode/utf8"
)

// sum encodes a value as a variant. It is a member if an interface with methods
// holds it, and then its type's name, not its content, is what makes the tag.
func (e *encoder) sum(rv reflect.Value, t *goType, like Value, member bool) (Value, error) {
	tag, isStruct := like.n.str, t.kind == reflect.Struct
	switch bare := like.Payload().IsUnit(); {
	case t.namedAs(tag) && (isStruct || !bare):
		payload, err := e.payload(rv, t, like.Payload())
		return e.carrying(tag, like, payload, err)
	case t.tag != nil:
		return e.tagValue(t.open(rv), t, like)
	case t.stringer && (!isStruct || bare) || t.kind == reflect.String && (!member || e.codec.lists(rv)):
		name, err := tagText(rv, t, tag)
		return e.bare(name, like), err
	case t.PkgPath() != "" && (member || isStruct && !like.isOption()):
		if v := e.guessMember(rv, t, 0); v.n.str != tag {
			return v, nil
		}
	}
	return Value{}, mismatch(t.Type, like)
}

// lists reports whether a string is among the codec's constants.
func (c *Codec) lists(rv reflect.Value) bool {
	return slices.ContainsFunc(c.Variants, func(x any) bool {
		return rv.Len() > 0 && reflect.TypeOf(x) == rv.Type() && reflect.ValueOf(x).Equal(rv)
	})
}

// tagText returns the tag that a string or a fmt.Stringer stands for. A value
// that is both may spell the hoped-for tag either way.
func tagText(rv reflect.Value, t *goType, hoped string) (text string, err error) {
	if t.kind == reflect.String && (!t.stringer || rv.String() == hoped) {
		return rv.String(), nil
	}
	err = guard(t.Type, func() error { text = method[fmt.Stringer](rv).String(); return nil })
	return text, err
}

// bare returns the variant that has a tag and no payload.
func (e *encoder) bare(tag string, like Value) Value {
	if like.Tag() == tag && (like.Payload().IsUnit() || like.Payload() == mask) {
		return like
	}
	return e.variant(tag, unit)
}

// tagged returns a variant whose payload is guided by like's if the tags agree.
func (e *encoder) tagged(tag string, like Value, encode func(payload Value) (Value, error)) (Value, error) {
	var guide Value
	if like.Tag() == tag {
		guide = like.Payload()
	}
	payload, err := encode(guide)
	return e.carrying(tag, like, payload, err)
}

// carrying returns the variant of a payload that has been encoded.
func (e *encoder) carrying(tag string, like, payload Value, err error) (Value, error) {
	switch {
	case err != nil:
		return Value{}, Under(err, named(tag))
	case payload == like.Payload() && tag == like.n.str:
		return like, nil
	}
	return e.variant(tag, payload), nil
}

// payload encodes the content of a value whose type is named as the tag.
func (e *encoder) payload(rv reflect.Value, t *goType, like Value) (Value, error) {
	switch {
	case like == mask || like.IsUnit():
		return like, nil
	case t.wraps(like):
		return e.field(t.open(rv), t.direct[0], like)
	case like.n.kind == Variant && (t.kind == reflect.String || t.stringer):
		tag, err := tagText(rv, t, like.n.str)
		return e.bare(tag, like), err
	}
	return e.plain(rv, t, like)
}

// tagValue encodes an opened {Tag, Value} struct.
func (e *encoder) tagValue(rv reflect.Value, t *goType, like Value) (Value, error) {
	field, err := t.tag.read(rv)
	if err != nil {
		return Value{}, err
	}
	tag, err := tagText(field, t.tag.typ, like.Tag())
	if err != nil {
		return Value{}, err
	}
	return e.tagged(tag, like, func(payload Value) (Value, error) {
		if payload.IsUnit() {
			return payload, nil
		}
		return e.field(rv, t.value, payload)
	})
}

// withCase returns s with the case of its first letter changed.
func withCase(to int, s string) string {
	r, size := utf8.DecodeRuneInString(s)
	if changed := unicode.To(to, r); changed != r {
		return string(changed) + s[size:]
	}
	return s
}
