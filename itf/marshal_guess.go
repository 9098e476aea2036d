package itf

import (
	"bytes"
	"reflect"
	"strings"
	"unicode"
	"unicode/utf8"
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
	e.guesses++
	if e.probing || depth > maxGuessDepth || e.guesses > maxGuesses {
		return unseen
	}
	if e.isCustom(t) {
		v, err := e.custom(rv, t, Value{})
		if err != nil {
			return e.opaque(err.Error())
		}
		return v
	}
	switch {
	case !isIndirect(t.kind):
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
	if t.sum && h.isTaggedByName() {
		return e.guessMember(held, h, depth+1)
	}
	return e.guess(held, h, depth+1)
}

// isTaggedByName reports whether the type's name is its tag in a sum type.
func (g *goType) isTaggedByName() bool {
	if g.name == "" || g.marshaler || g.constants != nil {
		return false
	}
	return g.kind == reflect.Struct || !g.stringer
}

func (e *encoder) opaque(what string) Value { return e.scalar(Unserializable, 0, "Go: "+what) }

// guessMember encodes a member of a sum type, tagged with its type's name.
func (e *encoder) guessMember(rv reflect.Value, t *goType, depth int) Value {
	e.guesses++
	if e.probing {
		return unseen
	}
	return e.variant(withCase(unicode.UpperCase, t.name), e.guessContent(rv, t, depth))
}

func (e *encoder) guessContent(rv reflect.Value, t *goType, depth int) Value {
	if t.constants != nil {
		return e.constant(rv, t, Value{})
	}
	if t.stringer && t.kind != reflect.Struct {
		tag, err := tagText(rv, t, "")
		capitalized := withCase(unicode.LowerCase, tag) != tag
		if err == nil && isName(tag) && capitalized {
			return e.bare(tag, Value{})
		}
	}
	if t.text && !t.isBig {
		text, err := marshalText(rv)
		if err == nil {
			return e.str(text, Value{})
		}
	}
	switch {
	case t.isInteger():
		return e.integer(rv, Value{})
	case t.kind == reflect.String:
		return e.str(rv.String(), Value{})
	case t.kind == reflect.Bool:
		return NewBool(rv.Bool())
	case t.kind == reflect.Struct:
		return e.guessRecord(t.open(rv), t, depth)
	case t.isBytes() && isPrintable(rv.Bytes()):
		return e.str(string(rv.Bytes()), Value{})
	case t.isSequence():
		return e.guessCollection(rv, t, List, depth)
	case t.holdsSet() && (t.kind != reflect.Map || t.elem.kind != reflect.Bool):
		return e.guessCollection(rv, t, Set, depth)
	case t.holdsMap():
		return e.guessCollection(rv, t, Map, depth)
	}
	return e.opaque(t.String())
}

func isPrintable(b []byte) bool {
	return len(b) > 0 && utf8.Valid(b) && !bytes.ContainsFunc(b, unicode.IsControl)
}

func (e *encoder) guessCollection(rv reflect.Value, t *goType, kind Kind, depth int) Value {
	base := len(e.stack)
	var failed error
	for key, value := range contents(rv, t, kind == Set, 0, &failed) {
		k := e.guess(key, t.keyType(), depth+1)
		e.stack = append(e.stack, k)
		if kind == Map {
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
	base := len(e.stack)
	for _, f := range t.direct {
		if f.typ.PkgPath() == "sync" || f.typ.PkgPath() == "sync/atomic" {
			continue // other goroutines may be writing it
		}
		field, _ := f.read(rv) // a direct field cannot fail
		var v Value
		if f.typ.pointsToObject() && !field.IsNil() {
			v = e.opaque(f.typ.String())
		} else {
			v = e.guess(field, f.typ, depth+1)
		}
		e.stack = append(e.stack, e.str(f.likelyName(), Value{}), v)
	}
	if len(e.stack) == base {
		return unit
	}
	sortFields(e.stack[base:])
	return e.pop(Record, base, Value{})
}

// pointsToObject reports whether the type points to a struct that is no mere
// scalar, and so may lead to the whole, running application.
func (g *goType) pointsToObject() bool {
	return g.kind == reflect.Pointer && g.elem.kind == reflect.Struct && !g.elem.text && !g.elem.marshaler
}

// likelyName returns what a spec would call the field.
func (f *goField) likelyName() string {
	switch {
	case f.exact:
		return f.name
	case f.name == strings.ToUpper(f.name):
		return strings.ToLower(f.name)
	}
	return withCase(unicode.LowerCase, f.name)
}
