package itf

import "reflect"

// sum encodes a value as a variant. It is a member if an interface with methods
// holds it, and then its type's name, not its content, is what makes the tag.
func (e *encoder) sum(rv reflect.Value, t *goType, like Value, member bool) (Value, error) {
	tag := like.n.str
	switch {
	case t.constants != nil:
		return e.constant(rv, t, like), nil
	case t.carries(like):
		payload, err := e.payload(rv, t, like.Payload())
		return e.carrying(tag, like, payload, err)
	case t.isTagValuePair():
		return e.tagValue(t.open(rv), t, like)
	case e.isTagText(rv, t, like, member):
		name, err := tagText(rv, t, tag)
		return e.bare(name, like), err
	case t.tag != nil && !member:
		return e.tagValue(t.open(rv), t, like)
	case t.isStringMap() && !member:
		record, err := e.mapRecord(rv, t, like.AsRecord())
		return e.shared(record.asVariant(), like), err
	}
	otherTag := member || t.kind == reflect.Struct && !like.isOption()
	if otherTag && t.PkgPath() != "" {
		v := e.guessMember(rv, t, 0)
		if v.n.str != tag {
			return v, nil
		}
	}
	return Value{}, mismatch(t.Type, like)
}

// isTagValuePair reports whether the type is a struct of just a Tag and a Value.
func (g *goType) isTagValuePair() bool { return g.tag != nil && len(g.direct) == 2 }

// isTagText reports whether the text of a value, or of its String, is its tag.
func (e *encoder) isTagText(rv reflect.Value, t *goType, like Value, member bool) bool {
	switch {
	case t.kind == reflect.Struct:
		return t.stringer && like.Payload().IsUnit() && !t.borrowsString(rv)
	case t.stringer:
		return true
	}
	return t.kind == reflect.String && (!member || e.codec.lists(rv))
}

// constant encodes a value of an enum that has a table, as a string or a variant.
func (e *encoder) constant(rv reflect.Value, t *goType, like Value) Value {
	tag, listed := t.tagOf(rv)
	switch {
	case !listed:
		return e.opaque(tag)
	case like.Kind() == Str:
		return e.str(tag, like)
	}
	return e.bare(tag, like)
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
	case like.n.kind == Variant && t.spellsTag():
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
