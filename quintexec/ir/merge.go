package ir

import (
	"cmp"
	"slices"
)

// Merge returns all that two accounts of one type say. Either may be nil.
func Merge(a, b *Type) *Type {
	switch {
	case a == nil || a.Kind == Unknown:
		return cmp.Or(b, a)
	case b == nil || b.Kind == Unknown:
		return a
	case a.Kind != b.Kind || len(a.Elems) != len(b.Elems):
		return &Type{Kind: mixed}
	case a.excludesFieldsOf(b) || b.excludesFieldsOf(a):
		return &Type{Kind: mixed}
	}
	t := &Type{Kind: a.Kind, Name: cmp.Or(a.Name, b.Name), open: min(a.open, b.open)}
	for i := range a.Elems {
		t.Elems = append(t.Elems, Merge(a.Elems[i], b.Elems[i]))
	}
	for _, f := range a.Fields {
		t.Fields = append(t.Fields, Field{f.Name, Merge(f.Type, b.Field(f.Name))})
	}
	t.Fields = append(t.Fields, b.beyond(a)...)
	return t
}

// Bindings gives the type variables of a polymorphic action, for one call of it.
type Bindings map[string]*Type

// Bind learns the variables of a parameter's type from its argument's.
func (b Bindings) Bind(param, arg *Type) {
	switch {
	case param.Kind == Unknown:
		b[param.open] = Merge(b[param.open], arg)
	case arg != nil && param.Kind == arg.Kind:
		for i := range min(len(param.Elems), len(arg.Elems)) {
			b.Bind(param.Elems[i], arg.Elems[i])
		}
		for _, f := range param.Fields {
			b.Bind(f.Type, arg.Field(f.Name))
		}
		if param.open != "" {
			b[param.open] = Merge(b[param.open], &Type{Kind: arg.Kind, Fields: arg.beyond(param), open: arg.open})
		}
	}
}

// Apply returns t with the variables that are bound filled in.
func (b Bindings) Apply(t *Type) *Type {
	var bound *Type
	if t.open != "" {
		bound = b[t.open]
	}
	if t.Kind == Unknown {
		return cmp.Or(bound, t)
	}
	t = t.mapped(b.Apply)
	if bound != nil && bound.Kind == t.Kind {
		t.Fields, t.open = append(t.Fields, bound.beyond(t)...), bound.open
	}
	return t
}

// excludesFieldsOf reports whether other has a field that t cannot have.
func (t *Type) excludesFieldsOf(other *Type) bool { return t.open == "" && len(other.beyond(t)) > 0 }

// IsMixed reports whether a part of t comes from merging types that do not agree.
func (t *Type) IsMixed() bool {
	return t.Kind == mixed || slices.ContainsFunc(t.Elems, (*Type).IsMixed) ||
		slices.ContainsFunc(t.Fields, func(f Field) bool { return f.Type.IsMixed() })
}
