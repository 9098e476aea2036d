package itf

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
)

// Field is a named part of a Go struct or string-keyed map.
type Field struct {
	Name string
	// Exact is set if Name is spelled as the spec's, being a key or a name that
	// the field was given, and not a Go identifier.
	Exact bool
	// Value is a copy of the field, which only the function [Fields] makes.
	Value any

	value reflect.Value // the entry, or the struct that has the field
	field *goField
}

// Read returns the field for [Codec.Marshal], and touches no other. It is a
// reflect.Value where an `any` would lose its static type, or copy its parts.
func (f Field) Read() (any, error) {
	rv, err := f.read()
	switch {
	case err != nil:
		return nil, err
	case rv.Kind() == reflect.Interface, rv.Kind() == reflect.Struct, rv.Kind() == reflect.Array:
		return rv, nil
	}
	return rv.Interface(), nil
}

func (f Field) read() (reflect.Value, error) {
	if f.field == nil {
		return f.value, nil
	}
	rv, err := f.field.read(f.value)
	if err == nil && !f.field.hidden {
		rv = exposed(rv)
	}
	return rv, err
}

// Fields is like [Codec.Fields], and copies the value of each.
func Fields(x any) ([]Field, error) {
	all, err := new(Codec).Fields(x)
	var fields []Field
	for _, f := range all {
		rv, err := f.read()
		if err == nil { // else it is promoted through a nil pointer
			f.Value = rv.Interface()
			fields = append(fields, f)
		}
	}
	return fields, err
}

// Fields returns the fields of a struct, unexported and promoted ones included,
// the entries of a string-keyed map, or the fields of a record that x is or
// marshals itself as. Pointers are followed.
func (c *Codec) Fields(x any) ([]Field, error) {
	rv := reflected(x)
	if !rv.IsValid() {
		return nil, fmt.Errorf("expected a struct or a map with string keys, found a nil %T", x)
	}
	given := rv.Type()
	for hops := 0; isIndirect(rv.Kind()) && hops < maxHops; hops++ {
		rv = rv.Elem()
	}
	if !rv.IsValid() {
		return nil, fmt.Errorf("expected a struct or a map with string keys, found a nil %s", given)
	}
	t := c.catalog().typeOf(rv.Type())
	switch {
	case t.isValue || t.marshaler:
		return recordFields(rv, t)
	case t.isStringMap():
		return mapFields(rv), nil
	case t.kind == reflect.Struct:
		return structFields(addressable(rv), t), nil
	}
	return nil, fmt.Errorf("expected a struct or a map with string keys, found %s", given)
}

func recordFields(rv reflect.Value, t *goType) (fields []Field, err error) {
	v, err := ownValue(rv, t)
	if err != nil {
		return nil, err
	}
	v = v.AsRecord()
	if v.Kind() != Record {
		return nil, fmt.Errorf("expected a record, found %s", v.Describe())
	}
	for name, field := range v.Fields() {
		fields = append(fields, Field{Name: name, Exact: true, value: reflect.ValueOf(field)})
	}
	return fields, nil
}

func mapFields(rv reflect.Value) (fields []Field) {
	for key, value := range rv.Seq2() {
		fields = append(fields, Field{Name: key.String(), Exact: true, value: value})
	}
	slices.SortFunc(fields, func(a, b Field) int { return strings.Compare(a.Name, b.Name) })
	return fields
}

func structFields(rv reflect.Value, t *goType) []Field {
	fields := make([]Field, 0, len(t.fields))
	for _, f := range t.fields {
		takesName := func(other *goField) bool { return other.exact && SameName(other.name, f.name) }
		if f.exact || !slices.ContainsFunc(t.fields, takesName) {
			fields = append(fields, Field{Name: f.name, Exact: f.exact, value: rv, field: f})
		}
	}
	return fields
}
