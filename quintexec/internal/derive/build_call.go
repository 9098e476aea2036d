package derive

import (
	"slices"
	"strings"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/quintexec/ir"
)

// callee is what an expression calls.
type callee struct {
	// def is a definition, or else an expression that was passed as an argument.
	def *ir.Node
	// in is the scope in which def was named or written.
	in scope
	// name is how it was named there.
	name     string
	isNested bool
}

// lambda returns the callee's parameters and body.
func (c callee) lambda() ([]ir.Parameter, *ir.Node) {
	body := c.def
	if body.Kind == "def" {
		body = body.Expr
	}
	if body.Kind == "lambda" {
		return body.Params, body.Expr
	}
	return nil, body
}

// callee returns the action that a name or an application calls, if it calls one.
func (b *builder) callee(e *ir.Node, s scope) (callee, bool) {
	def := b.program.Table[e.ID]
	if def == nil || e.Kind != "name" && e.Kind != "app" {
		return callee{}, false
	}
	l := b.local(e, s)
	switch {
	case l == nil:
		isCall := def.Kind == "def" && (isAction(def) || b.assigns(e, s))
		return callee{def: def, in: s, name: e.Name + e.Opcode}, isCall
	case !l.inlined:
		return callee{}, false
	case l.source.Kind == "name":
		return b.callee(l.source, l.in)
	}
	return callee{def: l.source, in: l.in, name: l.source.Name, isNested: true}, true
}

// call builds the call that the expression e makes in the scope s.
func (b *builder) call(called callee, e *ir.Node, s scope) action {
	c := &call{signature: b.signature(called, e.Args, s), mark: mark(e)}
	for _, arg := range e.Args {
		def := b.program.Table[arg.ID]
		if arg.Kind == "app" && def != nil && def.Kind == "def" && !b.assigns(arg, s) {
			operator := b.signature(callee{def: def, in: s, name: arg.Opcode}, arg.Args, s)
			operator.kind = itf.Operator
			c.operators = append(c.operators, operator)
		}
	}
	c.takesAction = slices.ContainsFunc(e.Args, func(arg *ir.Node) bool { return b.assigns(arg, s) })
	inPlace := called.isNested || c.takesAction
	if !inPlace {
		c.lifted = b.fresh("a")
	}

	inner := b.calleeScope(called, e.Args, s)
	if c.kind != "" {
		inner.owner = &owner{name: c.name}
	}
	params, body := called.lambda()
	for i, arg := range c.args {
		l := local{id: params[i].ID, alias: arg.alias, source: e.Args[i], in: s, passed: true}
		l.expr, l.inlined = expr{arg.param, arg.value.uses}, b.assigns(e.Args[i], s)
		if inPlace && !l.inlined {
			c.declarations += b.declare("val", arg.param, e.Args[i], s).text + "; "
		}
		inner = inner.with(l)
	}
	shifts := b.shifts
	c.body = b.action(body, inner)
	if inPlace && b.shifts > shifts {
		c.held = b.valueParameters(c.args, e.Args, s)
	}
	return c
}

// valueParameters returns the names of the parameters that are given neither an action nor an operator.
func (b *builder) valueParameters(args []*argument, given []*ir.Node, s scope) (names []string) {
	for i, arg := range args {
		if !b.assigns(given[i], s) && arg.typ.Kind != ir.Operator && given[i].Kind != "lambda" {
			names = append(names, arg.param)
		}
	}
	return names
}

// calleeScope returns the scope of a callee's body, as yet without its parameters.
func (b *builder) calleeScope(called callee, args []*ir.Node, caller scope) scope {
	inner := called.in
	if !called.isNested {
		qualifier := strings.TrimSuffix(called.name, called.def.Name)
		inner = scope{instance: b.enter(called.def, inner.instance), prefix: inner.prefix + qualifier}
	}
	inner.owner = caller.owner
	params, _ := called.lambda()
	declared, bindings := b.program.TypeOf(called.def.ID), ir.Bindings{}
	for i, arg := range args[:min(len(args), len(params))] {
		actual := b.typeOf(arg.ID, caller)
		bindings.Bind(b.program.TypeOf(params[i].ID), actual)
		if i < len(declared.Elems) {
			bindings.Bind(declared.Elems[i], actual)
		}
	}
	inner.types = append([]ir.Bindings{bindings}, inner.types...)
	return inner
}

func (b *builder) signature(called callee, args []*ir.Node, s scope) *signature {
	sig := &signature{name: called.in.prefix + called.name, slot: noSlot}
	if called.def.Qualifier == "action" {
		sig.kind, sig.label = itf.Guard, called.def.Name
		passesAction := slices.ContainsFunc(args, func(arg *ir.Node) bool { return b.assigns(arg, s) })
		if passesAction || b.assigns(called.def, called.in) {
			sig.kind = itf.Action
		}
	}
	b.callNames = appendNew(b.callNames, sig.name)
	params, _ := called.lambda()
	if len(params) != len(args) {
		b.refuse("%s is applied to parameters that it does not name", called.name)
		return sig
	}
	for i, e := range args {
		arg := b.argument(params[i].Name, e, s)
		if arg.place != 0 && sig.slot == noSlot {
			sig.slot = b.newSlot()
		}
		sig.args = append(sig.args, arg)
	}
	return sig
}

func (b *builder) argument(name string, e *ir.Node, s scope) *argument {
	if strings.HasPrefix(name, "__") && strings.HasSuffix(name, "Param") { // of a variant's constructor
		name = "value"
	}
	typ := b.typeOf(e.ID, s)
	arg := &argument{name: name, typ: b.program.Settle(typ), param: b.fresh("x")}
	if b.assigns(e, s) {
		return arg
	}
	arg.value, arg.origin = b.expr(e, s), origin{e, s}
	l, def := b.local(e, s), b.program.Table[e.ID]
	switch {
	case e.Kind == "lambda" || typ.Kind == ir.Operator || b.extent(e, s).large: // a trace cannot hold it
	case l != nil && l.alias != nil:
		arg.alias = l.alias
	case def != nil && def.Kind == "var":
		arg.variable = b.variable(def, s.instance)
	default:
		arg.place = b.newPlace(place{typ: arg.typ})
	}
	return arg
}
