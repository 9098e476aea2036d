package ir

import (
	"slices"
	"strings"
)

// Kind is the sort of a [Type], under Quint's name for it.
type Kind string

// The kinds of type.
const (
	Int    Kind = "int"
	Str    Kind = "str"
	Bool   Kind = "bool"
	Set    Kind = "set"
	List   Kind = "list"
	Map    Kind = "fun"
	Tuple  Kind = "tup"
	Record Kind = "rec"
	Sum    Kind = "sum"
	// Operator has its parameters and its result in Elems.
	Operator Kind = "oper"
	// Unknown is a type that the spec leaves open.
	Unknown Kind = "var"

	mixed Kind = "mixed" // of two types that do not agree
)

// Type is a Quint type.
type Type struct {
	Kind Kind
	// Name is what the spec calls it, if anything.
	Name string
	// Elems has the element of a Set or List, or the key and value of a Map.
	Elems []*Type
	// Fields has the parts of a Tuple or Record, or the tags and payloads of a Sum.
	Fields []Field

	// open is the variable that stands for an Unknown, or for any further fields.
	open string
}

// Field is a named part of a type or of the state.
type Field struct {
	Name string
	Type *Type
}

var unknown = &Type{Kind: Unknown}

// IsUnit reports whether t is the empty tuple.
func (t *Type) IsUnit() bool { return t.Kind == Tuple && len(t.Fields) == 0 }

// Field returns the type of the field or tag of that name, or nil.
func (t *Type) Field(name string) *Type {
	for _, f := range t.Fields {
		if f.Name == name {
			return f.Type
		}
	}
	return nil
}

// String returns a text that types share if they have the same structure.
func (t *Type) String() string {
	var parts []string
	for _, f := range t.Fields {
		parts = append(parts, f.Name+":"+f.Type.String())
	}
	slices.Sort(parts)
	for _, elem := range t.Elems {
		parts = append(parts, elem.String())
	}
	return string(t.Kind) + "(" + strings.Join(parts, ",") + ")"
}

// Contains reports whether t, or a part of it at any depth, has the structure of another type.
func (t *Type) Contains(part *Type) bool { return strings.Contains(t.String(), part.String()) }

// mapped returns a copy of t with f applied to its parts.
func (t *Type) mapped(f func(*Type) *Type) *Type {
	c := &Type{Kind: t.Kind, Name: t.Name, open: t.open}
	for _, elem := range t.Elems {
		c.Elems = append(c.Elems, f(elem))
	}
	for _, field := range t.Fields {
		c.Fields = append(c.Fields, Field{field.Name, f(field.Type)})
	}
	return c
}

// beyond returns the fields of t that other lacks.
func (t *Type) beyond(other *Type) []Field {
	return slices.DeleteFunc(slices.Clone(t.Fields), func(f Field) bool { return other.Field(f.Name) != nil })
}
