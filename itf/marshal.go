package itf

import (
	"encoding"
	"errors"
	"fmt"
	"math"
	"math/big"
	"reflect"
	"sync"
)

// Marshal returns the spec value that x stands for. Go types alone do not tell
// a set from a list or a string from a tag, so like, the value that the spec
// has in that place, is the guide. The result equals like exactly if x agrees
// with it. The error, a [ValueError], is for an x that could not agree with any
// value of that sort.
//
// Parts of x that like has no counterpart for are read by their Go types alone.
//
// A reflect.Value stands for what it holds. That keeps the static type of a sum
// type's interface, which `any` forgets: pass reflect.ValueOf(&event).Elem().
func Marshal(x any, like Value) (Value, error) { return new(Codec).Marshal(x, like) }

// Marshal is [Marshal] with the codec's translations.
func (c *Codec) Marshal(x any, like Value) (Value, error) {
	e := encoders.Get().(*encoder)
	e.codec, e.guesses, e.probing, e.stack = c, 0, false, e.stack[:0]
	start := e.mark()
	v, err := e.any(x, like)
	if err == nil && v == like {
		e.rewind(start)
	} else {
		e.builder = builder{} // the result owns what was built
	}
	encoders.Put(e)
	return v, Under(err)
}

var encoders = sync.Pool{New: func() any { return new(encoder) }}

// encoder builds spec values from Go values. Wherever the two agree it returns
// the guide itself, so a comparison that succeeds builds nothing that lasts.
type encoder struct {
	builder
	codec   *Codec
	guesses int // values made without a guide that are still in use
	// probing is set while a guide is tried out. Nothing is guessed then, as that
	// would read fields that the spec says nothing of.
	probing bool
	// recent maps an element's fingerprint to the hash of its last counterpart.
	recent [1 << 14]uint32
}

type mark struct {
	nodes, items   position
	stack, guesses int
}

func (e *encoder) mark() mark {
	return mark{e.nodes.position(), e.items.position(), len(e.stack), e.guesses}
}

// rewind discards all that was built since m.
func (e *encoder) rewind(m mark) {
	e.nodes.rewind(m.nodes)
	e.items.rewind(m.items)
	e.stack, e.guesses = e.stack[:m.stack], m.guesses
}

// maxHops bounds a chain of pointers and interfaces.
const maxHops = 64

// reflected is reflect.ValueOf, but leaves a reflect.Value as it is.
func reflected(x any) reflect.Value {
	if rv, ok := x.(reflect.Value); ok {
		return rv
	}
	return reflect.ValueOf(x)
}

func (e *encoder) any(x any, like Value) (Value, error) {
	rv := reflected(x)
	if !rv.IsValid() {
		return e.nothing(reflect.TypeFor[any](), like)
	}
	if !rv.CanInterface() {
		return Value{}, errors.New("the reflect.Value comes from an unexported field; pass the struct instead")
	}
	return e.encode(rv, typeOf(rv.Type()), like)
}

func (e *encoder) encode(rv reflect.Value, t *goType, like Value) (Value, error) {
	switch like.Kind() {
	case Absent:
		return e.guess(rv, t, 0), nil
	case Masked:
		return like, nil
	case Unserializable:
		return Value{}, mismatch(t.Type, like)
	}
	member := false // of a sum type, being held by an interface with methods
	for range maxHops {
		if t.isValue || t.isReflected || t.marshaler || len(e.codec.Translations) > 0 {
			if v, ok, err := e.custom(rv, t, like); ok {
				return v, err
			}
		}
		switch {
		case t.kind != reflect.Pointer && t.kind != reflect.Interface:
			if like.n.kind == Variant {
				return e.sum(rv, t, like, member)
			}
			return e.plain(rv, t, like)
		case rv.IsNil():
			return e.nothing(t.Type, like)
		case t.kind == reflect.Interface:
			content := rv.Elem()
			held := t.holding(content.Type())
			if t.sum && like.Tag() == "Some" && !held.spellsOption() && (held.kind != reflect.Pointer || !held.elem.spellsOption()) && !held.marshaler && held.tag == nil {
				return e.some(rv, t, like)
			}
			rv, t, member = content, held, t.sum
		case like.isOption() && !member && !t.elem.spellsOption():
			return e.some(rv.Elem(), t.elem, like)
		default:
			rv, t = rv.Elem(), t.elem
		}
	}
	return Value{}, errors.New("the Go value is a cycle of pointers")
}

// some encodes a value as the payload of Some.
func (e *encoder) some(rv reflect.Value, t *goType, like Value) (Value, error) {
	return e.tagged("Some", like, func(payload Value) (Value, error) { return e.encode(rv, t, payload) })
}

// spellsOption reports whether a pointer to the type is not itself the option.
func (g *goType) spellsOption() bool { return g.namedAs("Some") || g.namedAs("None") }

// custom encodes a value that is not read by the table, and reports whether rv is one.
func (e *encoder) custom(rv reflect.Value, t *goType, like Value) (v Value, ok bool, err error) {
	switch tr := e.codec.translation(t.Type); {
	case tr != nil:
		x, err := tr.ToSpec(rv.Interface())
		if err != nil {
			return v, true, err
		}
		v, err = e.any(x, like)
		return v, true, err
	case t.isReflected:
		v, err = e.any(rv.Interface(), like)
		return v, true, err
	case t.isValue:
		v = rv.Interface().(Value)
	case t.marshaler:
		err = guard(t.Type, func() (err error) { v, err = method[Marshaler](rv).MarshalITF(); return err })
	default:
		return v, false, nil
	}
	if err == nil && v.n == nil {
		err = errors.New("the Go value is the zero itf.Value")
	}
	return overlay(v, like), true, err
}

// overlay masks in v what is masked in like.
func overlay(v, like Value) Value {
	switch {
	case like.Kind() == Masked || v.Equal(like):
		return like
	case v.Kind() != like.Kind():
		return v
	case v.Kind() == Record:
		fields := map[string]Value{}
		for name, field := range like.Fields() {
			if field == mask {
				fields[name] = mask
			}
		}
		for name, field := range v.Fields() {
			fields[name] = overlay(field, like.Field(name))
		}
		return NewRecord(fields)
	}
	if v.Kind() != Set {
		return v.Transform(func(at Segment, child Value) Value { return overlay(child, like.Child(at)) })
	}
	guides := like.n.guides()
	return v.Transform(func(_ Segment, element Value) Value {
		for _, guide := range guides {
			if masked := overlay(element, like.At(guide)); like.n.find(masked, nil) >= 0 {
				return masked
			}
		}
		return element
	})
}

// nothing encodes a nil pointer or interface.
func (e *encoder) nothing(t reflect.Type, like Value) (Value, error) {
	switch kind := like.Kind(); {
	case kind == Masked:
		return like, nil
	case kind == Absent || like.isOption():
		return e.bare("None", like), nil
	case (kind == List || kind == Set || kind == Map || like.IsUnit()) && (t.Kind() == reflect.Interface || t.Elem().Kind() == reflect.Slice || t.Elem().Kind() == reflect.Map):
		return e.pop(kind, len(e.stack), like), nil
	}
	return Value{}, fmt.Errorf("the spec has %s, and the Go value is a nil %s", like.Describe(), t)
}

// plain encodes a value that is no pointer or interface, as like is no variant.
func (e *encoder) plain(rv reflect.Value, t *goType, like Value) (Value, error) {
	switch kind := like.n.kind; {
	case kind == Int && (rv.CanInt() || rv.CanUint() || t.isBig):
		return e.integer(rv, like), nil
	case kind == Str && t.text:
		text, err := marshalText(rv)
		return e.str(text, like), err
	case kind == Str && t.kind == reflect.String:
		return e.str(rv.String(), like), nil
	case kind == Bool && t.kind == reflect.Bool:
		return e.shared(NewBool(rv.Bool()), like), nil
	case kind == Record && t.kind == reflect.Struct:
		return e.structFields(rv, t, t.fieldsFor(like), like)
	case kind == Record && t.kind == reflect.Map && t.key.kind == reflect.String:
		return e.mapRecord(rv, t, like)
	case (kind == List || kind == Tuple) && (t.kind == reflect.Slice || t.kind == reflect.Array):
		return e.sequence(rv, t, like)
	case kind == Tuple && t.kind == reflect.Struct && len(t.direct) == like.Len():
		return e.structFields(rv, t, t.direct, like)
	case kind == Set && t.holdsSet(), kind == Map && t.holdsMap():
		return e.unordered(rv, t, like)
	}
	return Value{}, mismatch(t.Type, like)
}

func (e *encoder) integer(rv reflect.Value, like Value) Value {
	var n int64
	switch {
	case rv.CanInt():
		n = rv.Int()
	case rv.CanUint() && rv.Uint() <= math.MaxInt64:
		n = int64(rv.Uint())
	case rv.CanUint():
		return e.shared(e.bigInt(new(big.Int).SetUint64(rv.Uint())), like)
	default:
		wide := rv.Convert(reflect.TypeFor[big.Int]()).Interface().(big.Int)
		return e.shared(e.bigInt(&wide), like)
	}
	if want, ok := like.Int64(); ok && n == want {
		return like
	}
	return e.scalar(Int, n, "")
}

func (e *encoder) shared(v, like Value) Value {
	if v.Equal(like) {
		return like
	}
	return v
}

func (e *encoder) str(s string, like Value) Value {
	if like.Kind() == Str && like.n.str == s {
		return like
	}
	return e.scalar(Str, 0, s)
}

func marshalText(rv reflect.Value) (text string, err error) {
	err = guard(rv.Type(), func() error {
		b, err := method[encoding.TextMarshaler](rv).MarshalText()
		text = string(b)
		return err
	})
	return text, err
}

// structFields encodes the given fields as the parts of a record or tuple.
func (e *encoder) structFields(rv reflect.Value, t *goType, fields []*goField, like Value) (Value, error) {
	rv = t.open(rv)
	base, items, stride := len(e.stack), like.n.items, like.n.kind.stride()
	for i, f := range fields {
		at := (i+1)*stride - 1
		v := items[at]
		var err error
		switch {
		case v == mask:
		case f == nil:
			_, err = t.field(items[2*i].n.str)
		case !f.hidden && f.typ.predeclared && isPlainly(rv.Field(f.index[0]), v.n):
			continue
		default:
			v, err = e.field(rv, f, v)
		}
		if err != nil {
			return Value{}, Under(err, like.address(i))
		}
		if v != items[at] {
			if len(e.stack) == base {
				e.stack = append(e.stack, items...)
			}
			e.stack[base+at] = v
		}
	}
	if len(e.stack) == base {
		return like, nil
	}
	return e.pop(like.n.kind, base, like), nil
}

// isPlainly is a shortcut for the commonest fields: it reports whether rv is a
// string or an int that agrees with like.
func isPlainly(rv reflect.Value, like *node) bool {
	if rv.Kind() == reflect.String {
		return like.kind == Str && like.str == rv.String()
	}
	return rv.Kind() == reflect.Int && like.kind == Int && like.str == "" && like.num == rv.Int()
}

func (e *encoder) field(rv reflect.Value, f *goField, like Value) (Value, error) {
	field, err := f.read(rv)
	if err != nil {
		return Value{}, err
	}
	return e.encode(field, f.typ, like)
}

// mapRecord encodes a string-keyed map as a record.
func (e *encoder) mapRecord(rv reflect.Value, t *goType, like Value) (Value, error) {
	base, found := len(e.stack), 0
	for i := range like.Len() {
		name, v := like.n.items[2*i], like.At(i)
		var err error
		if entry := rv.MapIndex(reflect.ValueOf(name.n.str).Convert(t.key.Type)); entry.IsValid() {
			found++
			v, err = e.encode(entry, t.elem, v)
		} else if v != mask {
			err = fmt.Errorf("the Go %s has no such key; add it, or leave the field out with IgnoreState", t.Type)
		}
		if err != nil {
			return Value{}, Under(err, like.address(i))
		}
		e.stack = append(e.stack, name, v)
	}
	if found < rv.Len() {
		for key, entry := range rv.Seq2() {
			if like.n.field(key.String()) < 0 {
				v := e.guess(entry, t.elem, 0)
				e.stack = append(e.stack, e.scalar(Str, 0, key.String()), v)
			}
		}
		sortFields(e.stack[base:])
	}
	return e.pop(Record, base, like), nil
}

func (e *encoder) sequence(rv reflect.Value, t *goType, like Value) (Value, error) {
	base, guides := len(e.stack), like.n.items
	for i := range rv.Len() {
		var v Value
		var err error
		if i >= len(guides) {
			v = e.extra(rv.Index(i), t.elem, like.At(len(guides)-1))
		} else if v, err = e.encode(rv.Index(i), t.elem, guides[i]); err != nil {
			return Value{}, Under(err, like.address(i))
		}
		e.stack = append(e.stack, v)
	}
	return e.pop(like.n.kind, base, like), nil
}

// extra encodes a part that the spec lacks, guided by a sibling if that works.
func (e *encoder) extra(rv reflect.Value, t *goType, sibling Value) Value {
	start := e.mark()
	if v, err := e.encode(rv, t, sibling); err == nil {
		return v
	}
	e.rewind(start)
	return e.guess(rv, t, 0)
}
