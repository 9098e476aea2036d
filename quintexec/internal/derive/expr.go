package derive

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/quintexec/ir"
)

// expr is a printed expression that assigns nothing.
type expr struct {
	text string
	uses []*pick
}

// format prints expressions into a pattern.
func format(pattern string, parts ...expr) (e expr) {
	texts := make([]any, len(parts))
	for i, part := range parts {
		texts[i], e.uses = part.text, appendNew(e.uses, part.uses...)
	}
	e.text = fmt.Sprintf(pattern, texts...)
	return e
}

func commas(parts []expr) expr {
	return format(strings.TrimSuffix(strings.Repeat("%s, ", len(parts)), ", "), parts...)
}

func (b *builder) expr(e *ir.Node, s scope) expr {
	switch e.Kind {
	case "int":
		b.numbers = appendNew(b.numbers, string(e.Value))
		return expr{text: string(e.Value)}
	case "bool":
		return expr{text: string(e.Value)}
	case "str":
		return expr{text: `"` + stringOf(e) + `"`} // Quint has no escapes
	case "name":
		return b.name(e, s)
	case "lambda":
		params, inner := b.parameters(e, s)
		return format("("+params+") => %s", b.expr(e.Expr, inner))
	case "let":
		declaration, inner := b.let(e.Opdef, s)
		return format("{ %s %s }", expr{text: declaration}, b.expr(e.Expr, inner))
	}
	printed := b.application(e, s)
	printed.text = mark(e) + printed.text
	return printed
}

func (b *builder) exprs(nodes []*ir.Node, s scope) (all []expr) {
	for _, e := range nodes {
		all = append(all, b.expr(e, s))
	}
	return all
}

func stringOf(e *ir.Node) (text string) {
	_ = json.Unmarshal(e.Value, &text) // Quint wrote it as a string
	return text
}

// name prints what a name, or the operator of an application, refers to.
func (b *builder) name(e *ir.Node, s scope) expr {
	l := b.local(e, s)
	if l != nil {
		if l.inlined {
			b.refuse("the action %s is used as a value", e.Name+e.Opcode)
		}
		return l.expr
	}
	def := b.program.Table[e.ID]
	switch {
	case def == nil: // built in
		return expr{text: e.Name + e.Opcode}
	case def.Kind == "var":
		return expr{text: b.variable(def, s.instance).text}
	}
	return expr{text: b.definition(def, s.instance)}
}

func (b *builder) application(e *ir.Node, s scope) expr {
	args := b.exprs(e.Args, s)
	if b.program.Table[e.ID] != nil {
		if len(args) == 0 {
			return b.name(e, s)
		}
		return format("%s(%s)", b.name(e, s), commas(args))
	}
	switch e.Opcode {
	case "assign", "then", "reps", "expect", "fail":
		b.refuse("an action that assigns variables stands where a value is read")
	case "ite":
		return format("{ if (%s) %s else %s }", args...)
	case "and", "actionAll":
		return format("and { %s }", commas(args))
	case "or", "actionAny":
		return format("or { %s }", commas(args))
	case "variant":
		return format(constructor(&b.tags, stringOf(e.Args[0]))+"(%s)", args[1])
	case "q::debug":
		return args[len(args)-1]
	}
	return format(e.Opcode+"(%s)", commas(args))
}

// constructor returns the operator that makes a variant, and adds its tag to a list.
func constructor(tags *[]string, tag string) string {
	*tags = appendNew(*tags, tag)
	return "c" + strconv.Itoa(slices.Index(*tags, tag))
}

// parameters names those of a lambda.
func (b *builder) parameters(lambda *ir.Node, s scope) (list string, inner scope) {
	names := make([]string, len(lambda.Params))
	for i, param := range lambda.Params {
		names[i] = b.fresh("x")
		s = s.with(local{id: param.ID, text: names[i]})
	}
	return strings.Join(names, ", "), s
}

// let prints a nested definition, and returns the scope that has it.
func (b *builder) let(def *ir.Node, s scope) (declaration string, inner scope) {
	name, qualifier := b.fresh("x"), def.Qualifier
	if s.isInAction() { // where a pick or a parameter may come to read variables
		qualifier = strings.TrimPrefix(qualifier, "pure")
	}
	printed := b.declare(qualifier, name, def.Expr, s)
	l := local{id: def.ID, expr: expr{name, printed.uses}, source: def.Expr, in: s}
	return printed.text + ";", s.with(l)
}

// declare prints a definition of a name.
func (b *builder) declare(qualifier, name string, value *ir.Node, s scope) expr {
	if qualifier == "nondet" { // in a guard that is read as a value, so there is nothing to steer
		return format("nondet "+scratch+" = %s; val "+name+" = "+scratch, b.expr(value, s))
	}
	keyword, typ := keywords[qualifier], b.typeOf(value.ID, s)
	switch {
	case value.Kind == "lambda":
		params, inner := b.parameters(value, s)
		return format(keyword.operator+" "+name+"("+params+") = %s", b.expr(value.Expr, inner))
	case value.Kind == "name" && typ.Kind == ir.Operator && len(typ.Elems) > 1: // a val cannot hold an operator
		params := make([]string, len(typ.Elems)-1)
		for i := range params {
			params[i] = b.fresh("x")
		}
		list := "(" + strings.Join(params, ", ") + ")"
		return format(keyword.operator+" "+name+list+" = %s"+list, b.expr(value, s))
	}
	return format(keyword.value+" "+name+" = %s", b.expr(value, s))
}

// keywords start a definition without and with parameters, for each of Quint's qualifiers.
var keywords = map[string]struct{ value, operator string }{
	"pureval":     {"pure val", "pure def"},
	"puredef":     {"pure val", "pure def"},
	"val":         {"val", "def"},
	"def":         {"val", "def"},
	"invariant":   {"val", "def"},
	"observation": {"val", "def"},
	"temporal":    {"val", "def"},
	"action":      {"action", "action"},
	"run":         {"action", "action"},
}

type definitionKey struct {
	id       int
	instance *instance
}

// definition prints a constant or a top-level definition, once, and returns its name.
func (b *builder) definition(def *ir.Node, from *instance) string {
	value, in, qualifier := def.Expr, b.enter(def, from), def.Qualifier
	if def.Kind == "const" {
		value, in = b.override(def, from)
		qualifier = "pureval"
	}
	if value == nil {
		b.refuse("the constant %s has no value; name the module that gives it one with Main", def.Name)
		return def.Name
	}
	isConstructor := value.Opcode == "variant" || value.Kind == "lambda" && value.Expr.Opcode == "variant"
	if isConstructor {
		qualifier = "pureval" // Quint's own constructors say val and def, though pure code calls them
	}
	key := definitionKey{value.ID, in}
	if name, done := b.printed[key]; done {
		return name
	}
	name := b.fresh("d")
	b.printed[key] = name
	text := b.declare(qualifier, name, value, scope{instance: in}).text
	b.definitions = append(b.definitions, text)
	if qualifier == "pureval" && b.program.TypeOf(value.ID).Kind == ir.Int {
		b.numbers = append(b.numbers, name)
	}
	return name
}
