package itf

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"sync"
)

// catalog holds the spec's names for Go fields, constants and types, and the
// types that were studied under those names. Its names never change, so that
// copies of a Codec can share it.
type catalog struct {
	fields    map[reflect.Type][]namedField
	constants map[reflect.Type][]constant
	typeTags  map[reflect.Type]string
	variants  []any // every key of a table of tags

	types sync.Map   // reflect.Type to *goType
	lock  sync.Mutex // held while types are studied
}

// namedField is a part of a struct that stands for the spec's field of a name.
type namedField struct {
	name     string
	selector selector
}

// constant is a value of an enum, with the tag that it stands for.
type constant struct {
	value reflect.Value
	tag   string
}

// noNames serves every Codec that has not been given a name.
var noNames = new(catalog)

func (c *Codec) catalog() *catalog { return cmp.Or(c.names, noNames) }

// fork returns a catalog with the same names, to which more may be added.
func (c *catalog) fork() *catalog {
	fork := &catalog{
		fields:    map[reflect.Type][]namedField{},
		constants: map[reflect.Type][]constant{},
		typeTags:  map[reflect.Type]string{},
		variants:  slices.Clip(c.variants),
	}
	maps.Copy(fork.fields, c.fields)
	maps.Copy(fork.constants, c.constants)
	maps.Copy(fork.typeTags, c.typeTags)
	return fork
}

// NameFields says what in a struct type stands for each of some fields of the
// spec, as `quint:"name"` tags would. The table's keys are the spec's names, or
// _1, _2, ... for a tuple. Its values are Go selectors: "Owner", "limits.max" or
// "Status().Term". A method takes nothing and returns a value, perhaps with an
// error; it can be compared, but not decoded into.
//
// The table replaces an earlier one for the type. Copies of c are unchanged.
func (c *Codec) NameFields(t reflect.Type, table map[string]string) error {
	t = pointee(t)
	if t.Kind() != reflect.Struct {
		return fmt.Errorf("%s is no struct, so it has no fields to name", t)
	}
	var fields []namedField
	for _, name := range slices.Sorted(maps.Keys(table)) {
		s, err := parseSelector(t, table[name])
		if err != nil {
			return fmt.Errorf("%q: %q: %w", name, table[name], err)
		}
		fields = append(fields, namedField{name, s})
	}
	if err := checkComponents(table); err != nil {
		return err
	}
	c.names = c.catalog().fork()
	c.names.fields[t] = fields
	return nil
}

// checkComponents fails if a table names some of a tuple's components and skips one.
func checkComponents(table map[string]string) error {
	count := 0
	for i := range maxComponents {
		if table[component(i)] != "" {
			count = max(i+1, 2)
		}
	}
	for i := range count {
		if table[component(i)] == "" {
			return fmt.Errorf("the table lacks %s; name all of a tuple's components, or none", component(i))
		}
	}
	return nil
}

// NameTags says which tag, or which string of the spec, each constant of an enum
// stands for. The table is a map such as map[Role]string{Primary: "Leader"}. A
// constant that it lacks differs from every tag.
//
// If the keys are of an interface type, a struct or a pointer to one names its
// whole type, as in map[Op]string{&insert{}: "Put"}.
//
// The table replaces an earlier one for its types. Copies of c are unchanged.
func (c *Codec) NameTags(table any) error {
	rv := reflect.ValueOf(table)
	if rv.Kind() != reflect.Map || rv.Type().Elem().Kind() != reflect.String {
		return fmt.Errorf("expected a map from constants to tags, found %T", table)
	}
	names := c.catalog().fork()
	constants := map[reflect.Type][]constant{}
	for key, tag := range rv.Seq2() {
		value := reflect.ValueOf(key.Interface())
		if !value.IsValid() || pointee(value.Type()).PkgPath() == "" {
			return fmt.Errorf("the key %#v has no type of its own, so it cannot be told from other values", key)
		}
		t := pointee(value.Type())
		switch {
		case key.Kind() == reflect.Interface && t.Kind() == reflect.Struct:
			names.typeTags[t] = tag.String()
		case value.Kind() == reflect.Pointer:
			return fmt.Errorf("the key for %q is a pointer; use the constant itself", tag)
		default:
			constants[t] = append(constants[t], constant{value, tag.String()})
		}
		names.variants = append(names.variants, value.Interface())
	}
	maps.Copy(names.constants, constants)
	c.names = names
	return nil
}

// pointee returns what t points to, or t if it is no pointer.
func pointee(t reflect.Type) reflect.Type {
	if t.Kind() == reflect.Pointer {
		return t.Elem()
	}
	return t
}
