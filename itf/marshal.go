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

// Marshal is [Marshal] with the codec's names and translations.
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
	return e.encode(rv, e.codec.catalog().typeOf(rv.Type()), like)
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
		if e.isCustom(t) {
			return e.custom(rv, t, like)
		}
		switch {
		case !isIndirect(t.kind) && like.n.kind == Variant:
			return e.sum(rv, t, like, member)
		case !isIndirect(t.kind):
			return e.plain(rv, t, like)
		case rv.IsNil():
			return e.nothing(t.Type, like)
		case t.kind == reflect.Interface:
			content := rv.Elem()
			held := t.holding(content.Type())
			if t.sum && like.Tag() == "Some" && !held.makesOwnOption() {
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

// makesOwnOption reports whether a member of a sum type can say Some itself.
// Any other is the payload of a Some, as its interface is not nil.
func (g *goType) makesOwnOption() bool {
	if g.kind == reflect.Pointer {
		return g.elem.spellsOption()
	}
	return g.spellsOption() || g.marshaler || g.isTagValuePair()
}

// isCustom reports whether a type is not read by the table of values.
func (e *encoder) isCustom(t *goType) bool {
	return t.isValue || t.isReflected || t.marshaler || e.codec.translation(t.Type) != nil
}

func (e *encoder) custom(rv reflect.Value, t *goType, like Value) (Value, error) {
	translation := e.codec.translation(t.Type)
	switch {
	case translation != nil:
		x, err := translation.ToSpec(rv.Interface())
		if err != nil {
			return Value{}, err
		}
		return e.any(x, like)
	case t.isReflected:
		return e.any(rv.Interface(), like)
	}
	v, err := ownValue(rv, t)
	return overlay(v, like), err
}

// ownValue returns the value that a Value is, or that a Marshaler gives.
func ownValue(rv reflect.Value, t *goType) (v Value, err error) {
	if t.isValue {
		v = rv.Interface().(Value)
	} else {
		err = guard(t.Type, func() (err error) {
			v, err = method[Marshaler](rv).MarshalITF()
			return err
		})
	}
	if err == nil && v.n == nil {
		err = errors.New("the Go value is the zero itf.Value")
	}
	return v, err
}

// nothing encodes a nil pointer or interface.
func (e *encoder) nothing(t reflect.Type, like Value) (Value, error) {
	kind := like.Kind()
	specMayBeEmpty := kind == List || kind == Set || kind == Map || like.IsUnit()
	goMayBeEmpty := t.Kind() == reflect.Interface || t.Elem().Kind() == reflect.Slice || t.Elem().Kind() == reflect.Map
	switch {
	case kind == Masked:
		return like, nil
	case kind == Absent || like.isOption():
		return e.bare("None", like), nil
	case specMayBeEmpty && goMayBeEmpty:
		return e.pop(kind, len(e.stack), like), nil
	}
	return Value{}, fmt.Errorf("the spec has %s, and the Go value is a nil %s", like.Describe(), t)
}

// plain encodes a value that is no pointer or interface, as like is no variant.
func (e *encoder) plain(rv reflect.Value, t *goType, like Value) (Value, error) {
	kind := like.n.kind
	switch {
	case kind == Int && t.isInteger():
		return e.integer(rv, like), nil
	case kind == Str:
		return e.text(rv, t, like)
	case kind == Bool && t.kind == reflect.Bool:
		return e.shared(NewBool(rv.Bool()), like), nil
	case kind == Record && t.kind == reflect.Struct:
		return e.structFields(rv, t, t.fieldsFor(like), like)
	case kind == Record && t.isStringMap():
		return e.mapRecord(rv, t, like)
	case (kind == List || kind == Tuple) && t.isSequence():
		return e.sequence(rv, t, like)
	case kind == Tuple && t.holdsTuple(like.Len()):
		return e.structFields(rv, t, t.components, like)
	case kind == Set && t.holdsSet(), kind == Map && t.holdsMap():
		return e.unordered(rv, t, like)
	}
	return Value{}, mismatch(t.Type, like)
}

// text encodes a value as a string.
func (e *encoder) text(rv reflect.Value, t *goType, like Value) (Value, error) {
	switch {
	case t.constants != nil:
		return e.constant(rv, t, like), nil
	case t.text:
		text, err := marshalText(rv)
		return e.str(text, like), err
	case t.kind == reflect.String:
		return e.str(rv.String(), like), nil
	case t.isBytes():
		return e.str(string(rv.Bytes()), like), nil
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
	want, small := like.Int64()
	if small && n == want {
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
