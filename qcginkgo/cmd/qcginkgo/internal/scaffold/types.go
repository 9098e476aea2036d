package scaffold

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/qcginkgo/cmd/qcginkgo/internal/outline"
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
func (g *goTypes) of(t *outline.Type, hint string) string {
	switch {
	case t.Kind == outline.Int && g.wide:
		return g.from("math/big", "*big.Int")
	case t.Kind == outline.Int, t.Kind == outline.Bool:
		return string(t.Kind)
	case t.Kind == outline.Str:
		return "string"
	case t.Kind == outline.Set, t.Kind == outline.List:
		return "[]" + g.of(t.Elems[0], hint+"_item")
	case t.Kind == outline.Map && g.isKey(t.Elems[0]):
		return "map[" + g.of(t.Elems[0], hint+"_key") + "]" + g.of(t.Elems[1], hint+"_value")
	case t.Kind == outline.Map:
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

func isOption(t *outline.Type) bool {
	return t.Kind == outline.Sum && len(t.Fields) == 2 && t.Field("Some") != nil && t.Field("None") != nil && t.Field("None").IsUnit()
}

func isArray(t *outline.Type) bool {
	return t.Kind == outline.Tuple && all(t.Fields, func(f outline.Field) bool { return f.Type.String() == t.Fields[0].Type.String() })
}

func isEnum(t *outline.Type) bool {
	return t.Kind == outline.Sum && all(t.Fields, func(f outline.Field) bool { return f.Type.IsUnit() })
}

// isOpaque reports whether t is unknown, or has tags that Go types cannot be named as.
func isOpaque(t *outline.Type) bool {
	return t.Kind == outline.Unknown ||
		t.Kind == outline.Sum && !isEnum(t) && !all(t.Fields, func(f outline.Field) bool { return isClear(f.Name, t.Fields) })
}

// isClear reports whether the Go name for one of some fields leads back to it alone.
func isClear(name string, fields []outline.Field) bool {
	return itf.SameName(exported(name), name) && all(fields, func(f outline.Field) bool { return f.Name == name || !itf.SameName(f.Name, name) })
}

// isKey reports whether == compares the Go type for t by value.
func (g *goTypes) isKey(t *outline.Type) bool {
	if t.Elems != nil || t.Kind == outline.Int && g.wide || isOption(t) || isOpaque(t) {
		return false
	}
	return all(t.Fields, func(f outline.Field) bool { return g.isKey(f.Type) })
}

func all[T any](items []T, holds func(T) bool) bool {
	return !slices.ContainsFunc(items, func(item T) bool { return !holds(item) })
}

// declare returns the name of the Go type for a record, a tuple or a sum.
func (g *goTypes) declare(t *outline.Type, hint string) string {
	if name, ok := g.named[t.String()]; ok {
		return name
	}
	name, at := g.scope.declare(unexported(cmp.Or(t.Name, hint))), len(g.declarations)
	g.named[t.String()] = name
	var text string
	switch {
	case isEnum(t):
		text = g.enum(name, t)
	case t.Kind == outline.Sum:
		text = g.sum(name, t)
	default:
		text = "type " + name + " " + g.structure(name, t)
	}
	g.declarations = slices.Insert(g.declarations, at, text)
	return name
}

func (g *goTypes) structure(name string, t *outline.Type) string {
	text, fields := "struct {\n", scope{}
	for i, f := range t.Fields {
		field, tag := fields.declare(exported(f.Name)), ""
		if t.Kind == outline.Tuple {
			field = fmt.Sprint("V", i+1)
		} else if !isClear(f.Name, t.Fields) {
			tag = fmt.Sprintf(" `quint:%q`", f.Name)
		}
		text += field + " " + g.of(f.Type, name+"_"+field) + tag + "\n"
	}
	return text + "}"
}

func (g *goTypes) enum(name string, t *outline.Type) string {
	text := "type " + name + " string\n\nconst (\n"
	for _, tag := range t.Fields {
		text += fmt.Sprintf("%s %s = %q\n", g.scope.declare(strings.TrimRight(name, "_")+exported(tag.Name)), name, tag.Name)
	}
	return text + ")"
}

// sum declares an interface, and a struct named as each tag.
func (g *goTypes) sum(name string, t *outline.Type) string {
	marker := "is" + strings.ToUpper(name[:1]) + name[1:] + "()"
	var members, methods string
	for _, tag := range t.Fields {
		member, content := g.scope.declare(unexported(tag.Name)), "struct{}"
		g.variants = append(g.variants, member+"{}")
		switch payload := tag.Type; {
		case payload.Kind == outline.Record && payload.Name != "":
			content = g.of(payload, member)
		case payload.Kind == outline.Record:
			content = g.structure(member, payload)
		case !payload.IsUnit():
			content = "struct{ Value " + g.of(payload, member+"_value") + " }"
		}
		members += member + " " + content + "\n"
		methods += "\nfunc (" + member + ") " + marker + " {}"
	}
	return "type " + name + " interface{ " + marker + " }\n\ntype (\n" + members + ")\n" + methods
}
