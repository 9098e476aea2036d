package itf

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"sync/atomic"
	"unsafe"
)

// goStruct is the part of a goType that only a struct has.
type goStruct struct {
	fields     []*goField // with the promoted ones, and those of a table of names
	direct     []*goField // in declaration order
	components []*goField // what stands for a tuple
	tag, value *goField   // of a struct that has both
	hidden     bool       // some field can only be read through its address
	stringers  []int      // the embedded fields that have a String method
	layouts    atomic.Pointer[[]layout]
}

type goField struct {
	selector
	offset uintptr
	typ    *goType
	name   string
	exact  bool // name is the spec's, from a tag or a table, and not the Go name
	hidden bool
}

// maxComponents bounds the tuples whose components can be named.
const maxComponents = 64

func (g *goType) studyFields(made map[reflect.Type]*goType) {
	for _, f := range reflect.VisibleFields(g.Type) {
		promoted := len(f.Index) > 1
		if f.Anonymous && !promoted && receiver(f.Type).Implements(reflect.TypeFor[fmt.Stringer]()) {
			g.stringers = append(g.stringers, f.Index[0])
		}
		tag := f.Tag.Get("quint")
		if f.Name == "_" || tag == "-" {
			continue
		}
		typ := g.catalog.study(f.Type, made)
		field := &goField{
			index: f.Index, offset: f.Offset, typ: typ,
			name: cmp.Or(tag, f.Name), exact: tag != "",
			hidden: promoted || !f.IsExported() && !typ.predeclared,
		}
		g.fields = append(g.fields, field)
		if !promoted {
			g.direct = append(g.direct, field)
		}
	}
	g.applyNames(made)
	g.hidden = slices.ContainsFunc(g.fields, func(f *goField) bool { return f.hidden })
	g.findComponents()
	tag, _ := g.field("tag")
	value, _ := g.field("value")
	if tag != nil && value != nil && tag.typ.spellsTag() {
		g.tag, g.value = tag, value
	}
}

// applyNames adds the fields of the type's table. They replace those that had
// their names, and a field that is renamed loses its own.
func (g *goType) applyNames(made map[reflect.Type]*goType) {
	var added []*goField
	for _, named := range g.catalog.fields[g.Type] {
		typ := g.catalog.study(named.selector.result, made)
		field := &goField{selector: named.selector, typ: typ, name: named.name, exact: true, hidden: true}
		isRenamed := func(f *goField) bool { return field.calls == nil && slices.Equal(f.index, field.index) }
		i := slices.IndexFunc(g.direct, isRenamed)
		if i >= 0 {
			field.offset = g.direct[i].offset
			g.direct[i] = field
		} else if field.isDirect() {
			field.offset = g.Field(field.index[0]).Offset // its tag had hidden it
		}
		g.fields = slices.DeleteFunc(g.fields, func(f *goField) bool { return isRenamed(f) || f.name == field.name })
		added = append(added, field)
	}
	g.fields = append(g.fields, added...)
}

// findComponents takes the fields named _1, _2, ... or else all in their order.
func (g *goType) findComponents() {
	for len(g.components) < maxComponents {
		name := component(len(g.components))
		i := slices.IndexFunc(g.fields, func(f *goField) bool { return f.exact && f.name == name })
		if i < 0 {
			break
		}
		g.components = append(g.components, g.fields[i])
	}
	if len(g.components) < 2 {
		g.components = g.direct
	}
}

// isDirect reports whether the field is one of the struct's own.
func (f *goField) isDirect() bool { return f.calls == nil && len(f.index) == 1 }

func (f *goField) standsFor(name string) bool {
	if f.exact {
		return f.name == name
	}
	return SameName(f.name, name)
}

// errNoField marks a record's field that a struct lacks.
var errNoField = errors.New("has no field for it")

// field returns the struct field for a record's field: the one that was given
// that name, else the least deeply embedded, else of those the one spelled alike.
func (g *goType) field(name string) (*goField, error) {
	rank := func(f *goField) int {
		switch {
		case f.exact:
			return len(f.index) - 1000
		case f.name == name:
			return 2 * len(f.index)
		}
		return 2*len(f.index) + 1
	}
	var best, rival *goField
	for _, f := range g.fields {
		switch {
		case !f.standsFor(name):
		case best == nil || rank(f) < rank(best):
			best, rival = f, nil
		case rank(f) == rank(best):
			rival = f
		}
	}
	switch {
	case best == nil:
		return nil, fmt.Errorf("%s %w; name one in FieldNames, or tag one `quint:%q`", g.Type, errNoField, name)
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

// maxLayouts is how many sorts of record a struct type remembers.
const maxLayouts = 16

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
	stored := g.layouts.Load()
	if stored != nil {
		known = *stored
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
	more := slices.Concat([]layout{l}, known[:min(len(known), maxLayouts-1)])
	g.layouts.Store(&more)
	return l.fields
}

// wraps reports whether a struct that is named as a tag holds the payload in
// its one field, rather than being the payload itself.
func (g *goType) wraps(payload Value) bool {
	if g.kind != reflect.Struct || g.isBig || len(g.direct) != 1 {
		return false
	}
	if payload.Kind() != Record {
		return true
	}
	inner := g.direct[0].typ
	if inner.kind != reflect.Struct && inner.kind != reflect.Pointer && inner.kind != reflect.Map {
		return false
	}
	for i, f := range g.fieldsFor(payload) {
		if f == nil && payload.At(i) != mask {
			return true
		}
	}
	return false
}

// open prepares a struct for reading its fields.
func (g *goType) open(rv reflect.Value) reflect.Value {
	if g.hidden {
		return addressable(rv)
	}
	return rv
}

// read returns the field of an opened struct, without copying it.
func (f *goField) read(rv reflect.Value) (reflect.Value, error) {
	switch {
	case !f.hidden:
		return rv.Field(f.index[0]), nil
	case f.isDirect():
		return reflect.NewAt(f.typ.Type, unsafe.Add(unsafe.Pointer(rv.UnsafeAddr()), f.offset)).Elem(), nil
	}
	return f.follow(rv)
}
