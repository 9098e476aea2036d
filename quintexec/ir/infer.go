package ir

import (
	"cmp"
	"slices"
	"strings"
)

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

// TypeOf returns the type that Quint inferred for a node.
func (p *Program) TypeOf(id int) *Type { return p.convert(p.Types[id].Type) }

func (p *Program) convert(raw *rawType) *Type {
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
func (p *Program) alias(def *Node) *Type {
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

// Settle gives an inferred type the names and the order of fields that the
// spec declares, and makes Unknown whatever is still in doubt.
func (p *Program) Settle(t *Type) *Type {
	declared := p.declaration(t)
	if declared != nil {
		name := cmp.Or(t.Name, declared.Name)
		t = Merge(declared, t)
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
	isValue := slices.Contains([]Kind{Int, Str, Bool, Set, List, Map, Tuple, Record, Sum}, t.Kind)
	if t.open != "" || !isValue {
		return unknown
	}
	return t.mapped(p.Settle)
}

// declaration returns the declared record or sum type that t must be, or nil.
func (p *Program) declaration(t *Type) *Type {
	if t.Kind != Record && t.Kind != Sum || t.Kind == Record && t.open != "" {
		return nil
	}
	for _, d := range p.declared {
		if d.Kind == t.Kind && d.open == "" && !Merge(d, t).IsMixed() {
			return d
		}
	}
	return nil
}

// declaredTypes returns the types that have names, an importer's own first.
func (p *Program) declaredTypes() (types []*Type) {
	for _, m := range slices.Backward(p.Modules) {
		for _, d := range m.Declarations {
			if d.Kind == "typedef" {
				types = append(types, p.alias(d))
			}
		}
	}
	return types
}
