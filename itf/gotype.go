package itf

import (
	"encoding"
	"fmt"
	"math/big"
	"reflect"
	"strings"
	"sync"
	"sync/atomic"
)

// goType is what marshalling needs to know about a Go type, worked out once.
type goType struct {
	reflect.Type
	kind      reflect.Kind
	size      uintptr
	name      string // without type arguments
	elem, key *goType
	yields    int // 1 for an iter.Seq, of elem; 2 for an iter.Seq2, of key and elem

	// Methods of the type or of its pointer.
	marshaler, text, stringer bool

	isValue, isBig bool
	isReflected    bool // reflect.Value
	predeclared    bool // a scalar such as int or string
	sum            bool // an interface with methods

	fields     []*goField // with the promoted ones
	direct     []*goField // in declaration order
	hidden     bool       // some field can only be read through its address
	tag, value *goField   // of a {Tag, Value} struct
	layouts    atomic.Pointer[[]layout]
	held       [4]atomic.Pointer[goType] // the first types that an interface held
	lastTag    atomic.Pointer[string]    // a tag that the type is named as
}

var (
	goTypes     sync.Map // reflect.Type to *goType
	goTypesLock sync.Mutex
)

func typeOf(t reflect.Type) *goType {
	if g, ok := goTypes.Load(t); ok {
		return g.(*goType)
	}
	goTypesLock.Lock()
	defer goTypesLock.Unlock()
	made := map[reflect.Type]*goType{}
	g := study(t, made)
	for t, g := range made {
		goTypes.Store(t, g)
	}
	return g
}

// holding is typeOf for a type that the interface g holds.
func (g *goType) holding(t reflect.Type) *goType {
	for i := range g.held {
		h := g.held[i].Load()
		if h == nil {
			h = typeOf(t)
			g.held[i].Store(h)
		}
		if h.Type == t {
			return h
		}
	}
	return typeOf(t)
}

func study(t reflect.Type, made map[reflect.Type]*goType) *goType {
	if g, ok := goTypes.Load(t); ok {
		return g.(*goType)
	}
	if g, ok := made[t]; ok {
		return g
	}
	pointer := reflect.PointerTo(t)
	g := &goType{
		Type: t, kind: t.Kind(), size: t.Size(),
		marshaler:   pointer.Implements(reflect.TypeFor[Marshaler]()),
		text:        pointer.Implements(reflect.TypeFor[encoding.TextMarshaler]()),
		stringer:    pointer.Implements(reflect.TypeFor[fmt.Stringer]()),
		isValue:     t == reflect.TypeFor[Value](),
		isReflected: t == reflect.TypeFor[reflect.Value](),
		isBig:       t.Kind() == reflect.Struct && t.ConvertibleTo(reflect.TypeFor[big.Int]()),
	}
	g.name, _, _ = strings.Cut(t.Name(), "[")
	g.predeclared = g.name != "" && t.PkgPath() == "" && g.kind != reflect.Interface
	made[t] = g
	switch g.kind {
	case reflect.Map:
		g.key, g.elem = study(t.Key(), made), study(t.Elem(), made)
	case reflect.Pointer, reflect.Slice, reflect.Array:
		g.elem = study(t.Elem(), made)
	case reflect.Interface:
		g.sum = t.NumMethod() > 0
	case reflect.Func:
		if t.CanSeq() || t.CanSeq2() {
			yield := t.In(0)
			g.yields = yield.NumIn()
			g.key, g.elem = study(yield.In(0), made), study(yield.In(g.yields-1), made)
		}
	case reflect.Struct:
		g.studyFields(made)
	}
	return g
}

// namedAs reports whether the type is named as a variant's tag.
func (g *goType) namedAs(tag string) bool {
	if last := g.lastTag.Load(); last != nil && *last == tag {
		return true
	}
	if g.name == "" || g.PkgPath() == "" || !SameName(g.name, tag) {
		return false
	}
	own := strings.Clone(tag)
	g.lastTag.Store(&own)
	return true
}

// method returns rv as an interface that it or its pointer implements.
func method[I any](rv reflect.Value) I { return addressable(rv).Addr().Interface().(I) }
