package itf

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"unsafe"
)

type goField struct {
	index  []int
	offset uintptr
	typ    *goType
	name   string // the tag, or else the Go name
	tagged bool
	hidden bool
}

func (g *goType) studyFields(made map[reflect.Type]*goType) {
	for _, f := range reflect.VisibleFields(g.Type) {
		tag := f.Tag.Get("quint")
		if f.Name == "_" || tag == "-" {
			continue
		}
		typ := study(f.Type, made)
		field := &goField{
			index: f.Index, offset: f.Offset, typ: typ, name: cmp.Or(tag, f.Name), tagged: tag != "",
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
	return reflect.NewAt(rv.Type(), unsafe.Pointer(rv.UnsafeAddr())).Elem()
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
		return reflect.NewAt(f.typ.Type, unsafe.Add(unsafe.Pointer(rv.UnsafeAddr()), f.offset)).Elem(), nil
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
