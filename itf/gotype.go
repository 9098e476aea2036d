package itf

import (
	"cmp"
	"encoding"
	"fmt"
	"math/big"
	"reflect"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
)

// goType is what marshalling needs to know about a Go type, worked out once.
type goType struct {
	reflect.Type
	kind      reflect.Kind
	name      string // without type arguments
	elem, key *goType
	yields    int // 1 for an iter.Seq, of elem; 2 for an iter.Seq2, of key and elem

	// Methods of the type or of its pointer.
	marshaler, text, stringer bool

	isValue, isBig bool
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

type goField struct {
	index  []int
	typ    *goType
	name   string // the tag, or else the Go name
	tagged bool
	hidden bool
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
		Type: t, kind: t.Kind(),
		marshaler: pointer.Implements(reflect.TypeFor[Marshaler]()),
		text:      pointer.Implements(reflect.TypeFor[encoding.TextMarshaler]()),
		stringer:  pointer.Implements(reflect.TypeFor[fmt.Stringer]()),
		isValue:   t == reflect.TypeFor[Value](),
		isBig:     t.Kind() == reflect.Struct && t.ConvertibleTo(reflect.TypeFor[big.Int]()),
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

func (g *goType) studyFields(made map[reflect.Type]*goType) {
	for _, f := range reflect.VisibleFields(g.Type) {
		tag := f.Tag.Get("quint")
		if f.Name == "_" || tag == "-" {
			continue
		}
		typ := study(f.Type, made)
		field := &goField{
			index: f.Index, typ: typ, name: cmp.Or(tag, f.Name), tagged: tag != "",
			hidden: len(f.Index) > 1 || !f.IsExported() && !typ.predeclared,
		}
		g.hidden = g.hidden || field.hidden
		g.fields = append(g.fields, field)
		if len(f.Index) == 1 {
			g.direct = append(g.direct, field)
		}
	}
	tag, _ := g.field("tag")
	value, _ := g.field("value")
	if tag != nil && value != nil && len(g.direct) == 2 && (tag.typ.kind == reflect.String || tag.typ.stringer) {
		g.tag, g.value = tag, value
	}
}

// SameName reports whether two names are equal but for case and underscores,
// which is how Go names are matched to a spec's.
func SameName(a, b string) bool {
	return strings.EqualFold(strings.ReplaceAll(a, "_", ""), strings.ReplaceAll(b, "_", ""))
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

// field returns the struct field for a record's field: the tagged one, else the
// least deeply embedded of that name, else of those the one spelled alike.
func (g *goType) field(name string) (*goField, error) {
	rank := func(f *goField) int {
		switch {
		case f.tagged:
			return len(f.index) - 1000
		case f.name == name:
			return 2 * len(f.index)
		}
		return 2*len(f.index) + 1
	}
	var best, rival *goField
	for _, f := range g.fields {
		switch {
		case f.tagged && f.name != name || !f.tagged && !SameName(f.name, name):
		case best == nil || rank(f) < rank(best):
			best, rival = f, nil
		case rank(f) == rank(best):
			rival = f
		}
	}
	switch {
	case best == nil:
		return nil, fmt.Errorf("%s has no field for it; add one, tag one `quint:%q`, or leave the field out with IgnoreState", g.Type, name)
	case rival != nil:
		return nil, fmt.Errorf("both %s and %s of %s fit it; tag one `quint:%q`", best.name, rival.name, g.Type, name)
	}
	return best, nil
}

// layout gives the struct field, or nil, for each field of one sort of record.
type layout struct {
	names  []uint64 // their hashes
	fields []*goField
}

func (l *layout) fits(items []Value) bool {
	if 2*len(l.names) != len(items) {
		return false
	}
	for i, hash := range l.names {
		if items[2*i].n.hash != hash {
			return false
		}
	}
	return true
}

// fieldsFor returns the struct's field for each of a record's, or nil for it.
func (g *goType) fieldsFor(record Value) []*goField {
	var known []layout
	if p := g.layouts.Load(); p != nil {
		known = *p
	}
	for i := range known {
		if known[i].fits(record.n.items) {
			return known[i].fields
		}
	}
	var l layout
	for i := 0; i < len(record.n.items); i += 2 {
		name := record.n.items[i].n
		f, _ := g.field(name.str)
		l.names, l.fields = append(l.names, name.hash), append(l.fields, f)
	}
	more := slices.Concat([]layout{l}, known[:min(len(known), 15)])
	g.layouts.Store(&more)
	return l.fields
}

// wraps reports whether a struct that is named as a tag holds the payload in
// its one field, rather than being the payload itself.
func (g *goType) wraps(payload Value) bool {
	if g.kind != reflect.Struct || g.isBig || len(g.direct) != 1 {
		return false
	}
	return payload.Kind() != Record || !slices.ContainsFunc(g.fieldsFor(payload), func(f *goField) bool { return f != nil })
}

// addressable returns rv, or a copy of it that has an address.
func addressable(rv reflect.Value) reflect.Value {
	if rv.CanAddr() {
		return rv
	}
	c := reflect.New(rv.Type()).Elem()
	c.Set(rv)
	return c
}

// exposed returns an addressable value without the restrictions of an
// unexported field.
func exposed(rv reflect.Value) reflect.Value {
	if rv.CanSet() {
		return rv
	}
	return reflect.NewAt(rv.Type(), rv.Addr().UnsafePointer()).Elem()
}

// open prepares a struct for reading its fields.
func (g *goType) open(rv reflect.Value) reflect.Value {
	if g.hidden {
		return addressable(rv)
	}
	return rv
}

// read returns the field of an opened struct.
func (f *goField) read(rv reflect.Value) (reflect.Value, error) {
	if !f.hidden {
		return rv.Field(f.index[0]), nil
	}
	if len(f.index) == 1 {
		return exposed(rv.Field(f.index[0])), nil
	}
	field, err := rv.FieldByIndexErr(f.index)
	if err != nil {
		return field, fmt.Errorf("%s embeds a nil pointer", rv.Type())
	}
	return exposed(field), nil
}

// write returns the field of an addressable struct, making what embeds it.
func (f *goField) write(rv reflect.Value) reflect.Value {
	for _, i := range f.index {
		if rv.Kind() == reflect.Pointer {
			if rv.IsNil() {
				rv.Set(reflect.New(rv.Type().Elem()))
			}
			rv = rv.Elem()
		}
		rv = exposed(rv.Field(i))
	}
	return rv
}

// method returns rv as an interface that it or its pointer implements.
func method[I any](rv reflect.Value) I { return addressable(rv).Addr().Interface().(I) }

// Field is a named part of a Go struct or string-keyed map.
type Field struct {
	Name string
	// Exact is set if Name is a tag or a key, and not a Go identifier.
	Exact bool
	Value any
}

// Fields returns the fields of a struct, unexported and promoted ones included,
// or the entries of a string-keyed map, sorted. Pointers are followed.
func Fields(x any) ([]Field, error) {
	rv := reflect.ValueOf(x)
	for hops := 0; (rv.Kind() == reflect.Pointer || rv.Kind() == reflect.Interface) && hops < maxHops; hops++ {
		rv = rv.Elem()
	}
	var fields []Field
	switch v, isValue := x.(Value); {
	case isValue && v.Kind() == Record:
		for name, field := range v.Fields() {
			fields = append(fields, Field{name, true, field})
		}
	case rv.Kind() == reflect.Map && rv.Type().Key().Kind() == reflect.String:
		for key, value := range rv.Seq2() {
			fields = append(fields, Field{key.String(), true, value.Interface()})
		}
		slices.SortFunc(fields, func(a, b Field) int { return strings.Compare(a.Name, b.Name) })
	case rv.Kind() == reflect.Struct && !isValue:
		rv = addressable(rv)
		for _, f := range typeOf(rv.Type()).fields {
			if field, err := f.read(rv); err == nil {
				fields = append(fields, Field{f.name, f.tagged, exposed(field).Interface()})
			}
		}
	case rv.IsValid():
		return nil, fmt.Errorf("expected a struct or a map with string keys, found %T", x)
	default:
		return nil, fmt.Errorf("expected a struct or a map with string keys, found a nil %T", x)
	}
	return fields, nil
}
