package itf

import (
	"reflect"
	"strings"
	"unicode"
)

// Bounds on reading a Go value that has no guide, and so no known end.
const (
	maxGuessDepth = 24
	maxGuesses    = 100_000
)

var unseen = new(encoder).opaque("...")

// guess encodes a value by its Go type alone. What has no spec value, or lies
// past the bounds, becomes an Unserializable, which equals nothing in a trace.
func (e *encoder) guess(rv reflect.Value, t *goType, depth int) Value {
	if e.guesses++; e.probing || depth > maxGuessDepth || e.guesses > maxGuesses {
		return unseen
	}
	if v, ok, err := e.custom(rv, t, Value{}); err != nil {
		return e.opaque(err.Error())
	} else if ok {
		return v
	}
	switch {
	case t.kind != reflect.Pointer && t.kind != reflect.Interface:
		return e.guessContent(rv, t, depth)
	case rv.IsNil():
		return e.bare("None", Value{})
	case t.kind == reflect.Pointer:
		return e.guess(rv.Elem(), t.elem, depth+1)
	}
	held := reflect.Indirect(rv.Elem())
	if !held.IsValid() {
		return e.bare("None", Value{})
	}
	h := t.holding(held.Type())
	if t.sum && h.name != "" && !h.marshaler && (h.kind == reflect.Struct || !h.stringer) {
		return e.guessMember(held, h, depth+1)
	}
	return e.guess(held, h, depth+1)
}

func (e *encoder) opaque(what string) Value { return e.scalar(Unserializable, 0, "Go: "+what) }

// guessMember encodes a member of a sum type, tagged with its type's name.
func (e *encoder) guessMember(rv reflect.Value, t *goType, depth int) Value {
	if e.guesses++; e.probing {
		return unseen
	}
	return e.variant(withCase(unicode.UpperCase, t.name), e.guessContent(rv, t, depth))
}

func (e *encoder) guessContent(rv reflect.Value, t *goType, depth int) Value {
	if t.stringer && t.kind != reflect.Struct {
		if tag, err := tagText(rv, t, ""); err == nil && isName(tag) && withCase(unicode.LowerCase, tag) != tag {
			return e.bare(tag, Value{})
		}
	}
	if t.text && !t.isBig {
		if text, err := marshalText(rv); err == nil {
			return e.str(text, Value{})
		}
	}
	switch {
	case rv.CanInt() || rv.CanUint() || t.isBig:
		return e.integer(rv, Value{})
	case t.kind == reflect.String:
		return e.str(rv.String(), Value{})
	case t.kind == reflect.Bool:
		return NewBool(rv.Bool())
	case t.kind == reflect.Struct:
		return e.guessRecord(t.open(rv), t, depth)
	case t.kind == reflect.Slice || t.kind == reflect.Array:
		return e.guessCollection(rv, t, List, depth)
	case t.holdsSet() && (t.kind != reflect.Map || t.elem.kind != reflect.Bool):
		return e.guessCollection(rv, t, Set, depth)
	case t.holdsMap():
		return e.guessCollection(rv, t, Map, depth)
	}
	return e.opaque(t.String())
}

func (e *encoder) guessCollection(rv reflect.Value, t *goType, kind Kind, depth int) Value {
	base := len(e.stack)
	var failed error
	for key, value := range contents(rv, t, kind == Set, 0, &failed) {
		k := e.guess(key, t.keyType(), depth+1)
		if e.stack = append(e.stack, k); kind == Map {
			v := e.guess(value, t.elem, depth+1)
			e.stack = append(e.stack, v)
		}
		if e.guesses > maxGuesses {
			break
		}
	}
	if failed != nil {
		e.stack = e.stack[:base]
		return e.opaque(failed.Error())
	}
	return e.pop(kind, base, Value{})
}

func (e *encoder) guessRecord(rv reflect.Value, t *goType, depth int) Value {
	if len(t.direct) == 0 {
		return unit
	}
	base := len(e.stack)
	for _, f := range t.direct {
		name := f.name
		if !f.tagged && name == strings.ToUpper(name) {
			name = strings.ToLower(name)
		} else if !f.tagged {
			name = withCase(unicode.LowerCase, name)
		}
		field, _ := f.read(rv) // only a promoted field can fail
		var v Value
		if to := f.typ.elem; f.typ.kind == reflect.Pointer && !field.IsNil() && to.kind == reflect.Struct && !to.text && !to.marshaler {
			v = e.opaque(f.typ.String()) // it may lead to the whole, running application
		} else {
			v = e.guess(field, f.typ, depth+1)
		}
		e.stack = append(e.stack, e.str(name, Value{}), v)
	}
	sortFields(e.stack[base:])
	return e.pop(Record, base, Value{})
}
