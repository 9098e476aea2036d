package scaffold

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/quintexec/ir"
)

// goTypes chooses Go types for a spec's, by the table of package itf.
type goTypes struct {
	scope   scope
	wide    bool
	imports map[string]bool
	named   map[string]string // by the structure of the spec's type

	declarations []string
	variants     []string
}

// of returns the Go type for t. The hint names it if the spec does not.
func (g *goTypes) of(t *ir.Type, hint string) string {
	switch {
	case t.Kind == ir.Int && g.wide:
		return g.from("math/big", "*big.Int")
	case t.Kind == ir.Int, t.Kind == ir.Bool:
		return string(t.Kind)
	case t.Kind == ir.Str:
		return "string"
	case t.Kind == ir.Set, t.Kind == ir.List:
		return "[]" + g.of(t.Elems[0], hint+"_item")
	case t.Kind == ir.Map && g.isKey(t.Elems[0]):
		return "map[" + g.of(t.Elems[0], hint+"_key") + "]" + g.of(t.Elems[1], hint+"_value")
	case t.Kind == ir.Map:
		return g.from("iter", "iter.Seq2["+g.of(t.Elems[0], hint+"_key")+", "+g.of(t.Elems[1], hint+"_value")+"]")
	case t.IsUnit():
		return "struct{}"
	case isOption(t):
		return "*" + g.of(t.Field("Some"), hint)
	case isArray(t):
		return fmt.Sprintf("[%d]%s", len(t.Fields), g.of(t.Fields[0].Type, hint+"_item"))
	case isOpaque(t):
		return g.from(module+"/itf", "itf.Value")
	}
	return g.declare(t, hint)
}

func (g *goTypes) from(path, goType string) string {
	g.imports[path] = true
	return goType
}

func isOption(t *ir.Type) bool {
	none := t.Field("None")
	return t.Kind == ir.Sum && len(t.Fields) == 2 && t.Field("Some") != nil && none != nil && none.IsUnit()
}

func isArray(t *ir.Type) bool {
	isLikeFirst := func(f ir.Field) bool { return f.Type.String() == t.Fields[0].Type.String() }
	return t.Kind == ir.Tuple && all(t.Fields, isLikeFirst)
}

func isEnum(t *ir.Type) bool {
	return t.Kind == ir.Sum && all(t.Fields, func(f ir.Field) bool { return f.Type.IsUnit() })
}

// isOpaque reports whether t is unknown, or has tags that Go types cannot be named as.
func isOpaque(t *ir.Type) bool {
	isNameable := func(f ir.Field) bool { return isClear(f.Name, t.Fields) }
	return t.Kind == ir.Unknown || t.Kind == ir.Sum && !isEnum(t) && !all(t.Fields, isNameable)
}

// isClear reports whether the Go name for one of some fields leads back to it alone.
func isClear(name string, fields []ir.Field) bool {
	isTwin := func(f ir.Field) bool { return f.Name != name && itf.SameName(f.Name, name) }
	return itf.SameName(exported(name), name) && !slices.ContainsFunc(fields, isTwin)
}

// isKey reports whether == compares the Go type for t by value.
func (g *goTypes) isKey(t *ir.Type) bool {
	if t.Elems != nil || t.Kind == ir.Int && g.wide || isOption(t) || isOpaque(t) {
		return false
	}
	return all(t.Fields, func(f ir.Field) bool { return g.isKey(f.Type) })
}

func all[T any](items []T, holds func(T) bool) bool {
	return !slices.ContainsFunc(items, func(item T) bool { return !holds(item) })
}

// declare returns the name of the Go type for a record, a tuple or a sum.
func (g *goTypes) declare(t *ir.Type, hint string) string {
	if name, ok := g.named[t.String()]; ok {
		return name
	}
	name, at := g.scope.declare(unexported(cmp.Or(t.Name, hint))), len(g.declarations)
	g.named[t.String()] = name
	var text string
	switch {
	case isEnum(t):
		text = g.enum(name, t)
	case t.Kind == ir.Sum:
		text = g.sum(name, t)
	default:
		text = "type " + name + " " + g.structure(name, t)
	}
	g.declarations = slices.Insert(g.declarations, at, text)
	return name
}

func (g *goTypes) structure(name string, t *ir.Type) string {
	text, fields := "struct {\n", scope{}
	for i, f := range t.Fields {
		field, tag := fields.declare(exported(f.Name)), ""
		if t.Kind == ir.Tuple {
			field = fmt.Sprint("V", i+1)
		} else if !isClear(f.Name, t.Fields) {
			tag = fmt.Sprintf(" `quint:%q`", f.Name)
		}
		text += field + " " + g.of(f.Type, name+"_"+field) + tag + "\n"
	}
	return text + "}"
}

func (g *goTypes) enum(name string, t *ir.Type) string {
	text := "type " + name + " string\n\nconst (\n"
	for _, tag := range t.Fields {
		constant := g.scope.declare(strings.TrimRight(name, "_") + exported(tag.Name))
		text += fmt.Sprintf("%s %s = %q\n", constant, name, tag.Name)
	}
	return text + ")"
}

// sum declares an interface, and a struct named as each tag.
func (g *goTypes) sum(name string, t *ir.Type) string {
	marker := "is" + strings.ToUpper(name[:1]) + name[1:] + "()"
	var members, methods string
	for _, tag := range t.Fields {
		member, content := g.scope.declare(unexported(tag.Name)), "struct{}"
		g.variants = append(g.variants, member+"{}")
		payload := tag.Type
		switch {
		case payload.Kind == ir.Record && payload.Name != "":
			content = g.of(payload, member)
		case payload.Kind == ir.Record:
			content = g.structure(member, payload)
		case !payload.IsUnit():
			content = "struct{ Value " + g.of(payload, member+"_value") + " }"
		}
		members += member + " " + content + "\n"
		methods += "\nfunc (" + member + ") " + marker + " {}"
	}
	return "type " + name + " interface{ " + marker + " }\n\ntype (\n" + members + ")\n" + methods
}
