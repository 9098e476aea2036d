package itf

import (
	"encoding"
	"fmt"
	"math/big"
	"reflect"
	"strings"
	"sync/atomic"
)

// goType is what marshalling needs to know about a Go type, worked out once.
type goType struct {
	reflect.Type
	catalog   *catalog
	kind      reflect.Kind
	size      uintptr
	name      string // the tag that it was given, or else its own without type arguments
	elem, key *goType
	yields    int        // 1 for an iter.Seq, of elem; 2 for an iter.Seq2, of key and elem
	constants []constant // of an enum that has a table of tags

	// Methods of the type or of its pointer.
	marshaler, text, stringer bool

	isValue, isBig bool
	isReflected    bool // reflect.Value
	predeclared    bool // a scalar such as int or string
	sum            bool // an interface with methods

	goStruct

	held    [4]atomic.Pointer[goType] // the first types that an interface held
	lastTag atomic.Pointer[string]    // a tag that the type is named as
}

func (c *catalog) typeOf(t reflect.Type) *goType {
	if g, ok := c.types.Load(t); ok {
		return g.(*goType)
	}
	c.lock.Lock()
	defer c.lock.Unlock()
	made := map[reflect.Type]*goType{}
	g := c.study(t, made)
	for t, g := range made {
		c.types.Store(t, g)
	}
	return g
}

// holding is typeOf for a type that the interface g holds.
func (g *goType) holding(t reflect.Type) *goType {
	for i := range g.held {
		h := g.held[i].Load()
		if h == nil {
			h = g.catalog.typeOf(t)
			g.held[i].Store(h)
		}
		if h.Type == t {
			return h
		}
	}
	return g.catalog.typeOf(t)
}

// study works out a type and those that it is made of. The new ones stay in made
// until all are complete.
func (c *catalog) study(t reflect.Type, made map[reflect.Type]*goType) *goType {
	if g, ok := c.types.Load(t); ok {
		return g.(*goType)
	}
	if g, ok := made[t]; ok {
		return g
	}
	pointer := reflect.PointerTo(t)
	g := &goType{
		Type: t, catalog: c, kind: t.Kind(), size: t.Size(), constants: c.constants[t],
		marshaler:   pointer.Implements(reflect.TypeFor[Marshaler]()),
		text:        pointer.Implements(reflect.TypeFor[encoding.TextMarshaler]()),
		stringer:    pointer.Implements(reflect.TypeFor[fmt.Stringer]()),
		isValue:     t == reflect.TypeFor[Value](),
		isReflected: t == reflect.TypeFor[reflect.Value](),
		isBig:       t.Kind() == reflect.Struct && t.ConvertibleTo(reflect.TypeFor[big.Int]()),
	}
	g.name, _, _ = strings.Cut(t.Name(), "[")
	if tag, ok := c.typeTags[t]; ok {
		g.name = tag
	}
	g.predeclared = g.name != "" && t.PkgPath() == "" && g.kind != reflect.Interface
	made[t] = g
	switch g.kind {
	case reflect.Map:
		g.key, g.elem = c.study(t.Key(), made), c.study(t.Elem(), made)
	case reflect.Pointer, reflect.Slice, reflect.Array:
		g.elem = c.study(t.Elem(), made)
	case reflect.Interface:
		g.sum = t.NumMethod() > 0
	case reflect.Func:
		if t.CanSeq() || t.CanSeq2() {
			yield := t.In(0)
			g.yields = yield.NumIn()
			g.key, g.elem = c.study(yield.In(0), made), c.study(yield.In(g.yields-1), made)
		}
	case reflect.Struct:
		g.studyFields(made)
	}
	return g
}

// namedAs reports whether the type is named as a variant's tag.
func (g *goType) namedAs(tag string) bool {
	last := g.lastTag.Load()
	if last != nil && *last == tag {
		return true
	}
	if g.name == "" || g.PkgPath() == "" || !SameName(g.name, tag) {
		return false
	}
	own := strings.Clone(tag)
	g.lastTag.Store(&own)
	return true
}

// carries reports whether the type holds the payload of a variant, by being named
// as its tag. Only a struct can hold no payload.
func (g *goType) carries(variant Value) bool {
	return g.namedAs(variant.n.str) && (g.kind == reflect.Struct || !variant.Payload().IsUnit())
}

// spellsOption reports whether the type is named Some or None, so that a pointer
// to it is not itself the option.
func (g *goType) spellsOption() bool { return g.namedAs("Some") || g.namedAs("None") }

// spellsTag reports whether a value of the type can be the text of a tag.
func (g *goType) spellsTag() bool {
	return g.kind == reflect.String || g.stringer || g.constants != nil
}

func (g *goType) isInteger() bool {
	return reflect.Int <= g.kind && g.kind <= reflect.Uintptr || g.isBig
}

func (g *goType) isBytes() bool { return g.kind == reflect.Slice && g.elem.kind == reflect.Uint8 }

func (g *goType) isSequence() bool { return g.kind == reflect.Slice || g.kind == reflect.Array }

func (g *goType) isStringMap() bool { return g.kind == reflect.Map && g.key.kind == reflect.String }

func (g *goType) holdsSet() bool {
	if g.kind == reflect.Map {
		return g.elem.kind == reflect.Bool || g.elem.kind == reflect.Struct && g.elem.NumField() == 0
	}
	return g.isSequence() || g.yields == 1
}

func (g *goType) holdsMap() bool { return g.kind == reflect.Map || g.yields == 2 }

func (g *goType) holdsTuple(length int) bool {
	return g.kind == reflect.Struct && len(g.components) == length
}
