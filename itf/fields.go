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
	// Exact is set if Name is a tag or a key, and not a Go identifier.
	Exact bool
	Value any
}

// Fields returns the fields of a struct, unexported and promoted ones included,
// the entries of a string-keyed map, or the fields of a record that x is or
// marshals itself as. Pointers are followed.
func Fields(x any) (fields []Field, err error) {
	rv := reflected(x)
	for hops := 0; (rv.Kind() == reflect.Pointer || rv.Kind() == reflect.Interface) && hops < maxHops; hops++ {
		rv = rv.Elem()
	}
	if !rv.IsValid() {
		return nil, fmt.Errorf("expected a struct or a map with string keys, found a nil %T", x)
	}
	switch t := typeOf(rv.Type()); {
	case t.isValue || t.marshaler:
		v, _, err := (&encoder{codec: new(Codec)}).custom(rv, t, Value{})
		if err == nil && v.Kind() != Record {
			err = fmt.Errorf("expected a record, found %s", v.Describe())
		}
		for name, field := range v.Fields() {
			fields = append(fields, Field{name, true, field})
		}
		return fields, err
	case t.kind == reflect.Map && t.key.kind == reflect.String:
		for key, value := range rv.Seq2() {
			fields = append(fields, Field{key.String(), true, value.Interface()})
		}
		slices.SortFunc(fields, func(a, b Field) int { return strings.Compare(a.Name, b.Name) })
	case t.kind == reflect.Struct:
		rv, fields = addressable(rv), make([]Field, 0, len(t.fields))
		for _, f := range t.fields {
			takes := func(other *goField) bool { return other.tagged && !f.tagged && SameName(other.name, f.name) }
			if field, err := f.read(rv); err == nil && !slices.ContainsFunc(t.fields, takes) {
				fields = append(fields, Field{f.name, f.tagged, exposed(field).Interface()})
			}
		}
	default:
		return nil, fmt.Errorf("expected a struct or a map with string keys, found %T", x)
	}
	return fields, nil
}
