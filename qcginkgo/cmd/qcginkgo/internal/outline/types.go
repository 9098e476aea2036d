package outline

import (
	"cmp"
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

// merge returns all that two accounts of one type say. Either may be nil.
func merge(a, b *Type) *Type {
	switch {
	case a == nil || a.Kind == Unknown:
		return cmp.Or(b, a)
	case b == nil || b.Kind == Unknown:
		return a
	case a.Kind != b.Kind || len(a.Elems) != len(b.Elems), a.open == "" && len(b.beyond(a)) > 0, b.open == "" && len(a.beyond(b)) > 0:
		return &Type{Kind: mixed}
	}
	t := &Type{Kind: a.Kind, Name: cmp.Or(a.Name, b.Name), open: min(a.open, b.open)}
	for i := range a.Elems {
		t.Elems = append(t.Elems, merge(a.Elems[i], b.Elems[i]))
	}
	for _, f := range a.Fields {
		t.Fields = append(t.Fields, Field{f.Name, merge(f.Type, b.Field(f.Name))})
	}
	t.Fields = append(t.Fields, b.beyond(a)...)
	return t
}

// bindings gives the type variables of a polymorphic action, for one call of it.
type bindings map[string]*Type

// bind learns the variables of a parameter's type from its argument's.
func (b bindings) bind(param, arg *Type) {
	switch {
	case param.Kind == Unknown:
		b[param.open] = merge(b[param.open], arg)
	case arg != nil && param.Kind == arg.Kind:
		for i := range min(len(param.Elems), len(arg.Elems)) {
			b.bind(param.Elems[i], arg.Elems[i])
		}
		for _, f := range param.Fields {
			b.bind(f.Type, arg.Field(f.Name))
		}
		if param.open != "" {
			b[param.open] = merge(b[param.open], &Type{Kind: arg.Kind, Fields: arg.beyond(param), open: arg.open})
		}
	}
}

func (b bindings) apply(t *Type) *Type {
	var bound *Type
	if t.open != "" {
		bound = b[t.open]
	}
	if t.Kind == Unknown {
		return cmp.Or(bound, t)
	}
	if t = t.mapped(b.apply); bound != nil && bound.Kind == t.Kind {
		t.Fields, t.open = append(t.Fields, bound.beyond(t)...), bound.open
	}
	return t
}

// rawType is a type, or a row of fields, as Quint writes it.
type rawType struct {
	ID             int
	Kind, Name     string
	Elem, Arg, Res *rawType
	Args           []*rawType
	Fields         *rawRow
}

type rawRow struct {
	Name   string
	Fields []struct {
		FieldName string
		FieldType *rawType
	}
	Other *rawRow
}

func (p *program) typeOf(id int) *Type { return p.convert(p.Types[id].Type) }

func (p *program) convert(raw *rawType) *Type {
	switch {
	case raw == nil || raw.Kind == "app":
		return unknown
	case raw.Kind == "const":
		return p.alias(p.Table[raw.ID])
	}
	t := &Type{Kind: Kind(raw.Kind), open: raw.Name}
	for _, elem := range slices.Concat(raw.Args, []*rawType{raw.Elem, raw.Arg, raw.Res}) {
		if elem != nil {
			t.Elems = append(t.Elems, p.convert(elem))
		}
	}
	for row := raw.Fields; row != nil; row = row.Other {
		for _, f := range row.Fields {
			t.Fields = append(t.Fields, Field{f.FieldName, p.convert(f.FieldType)})
		}
		if row.Name != "" {
			t.open = "|" + row.Name // rows and types may share a variable's name
		}
	}
	return t
}

// alias returns the type that a declaration names.
func (p *program) alias(def *node) *Type {
	switch {
	case def == nil:
		return unknown
	case def.Type == nil: // an uninterpreted type, whose values are written as strings
		return &Type{Kind: Str}
	}
	t := *p.convert(def.Type)
	t.Name = def.Name
	return &t
}

// settle gives an inferred type the names and the order of fields that the
// spec declares, and makes Unknown whatever is still in doubt.
func (p *program) settle(t *Type) *Type {
	if declared := p.declaration(t); declared != nil {
		name := cmp.Or(t.Name, declared.Name)
		t = merge(declared, t)
		t.Name = name
	} else if t.Fields != nil {
		t = t.mapped(func(part *Type) *Type { return part })
		slices.SortFunc(t.Fields, func(a, b Field) int {
			if t.Kind == Tuple && len(a.Name) != len(b.Name) {
				return len(a.Name) - len(b.Name)
			}
			return strings.Compare(a.Name, b.Name)
		})
	}
	if t.open != "" || !slices.Contains([]Kind{Int, Str, Bool, Set, List, Map, Tuple, Record, Sum}, t.Kind) {
		return unknown
	}
	return t.mapped(p.settle)
}

// declaration returns the declared record or sum type that t must be, or nil.
func (p *program) declaration(t *Type) *Type {
	if t.Kind != Record && t.Kind != Sum || t.Kind == Record && t.open != "" {
		return nil
	}
	if p.declared == nil {
		for _, m := range slices.Backward(p.Modules) { // an importer's own names come first
			for _, d := range m.Declarations {
				if d.Kind == "typedef" {
					p.declared = append(p.declared, p.alias(d))
				}
			}
		}
	}
	for _, d := range p.declared {
		if d.Kind == t.Kind && d.open == "" && !merge(d, t).isMixed() {
			return d
		}
	}
	return nil
}

func (t *Type) isMixed() bool {
	return t.Kind == mixed || slices.ContainsFunc(t.Elems, (*Type).isMixed) ||
		slices.ContainsFunc(t.Fields, func(f Field) bool { return f.Type.isMixed() })
}
