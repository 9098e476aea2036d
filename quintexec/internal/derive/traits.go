package derive

import "github.com/quintconnectginkgo/quint-connect-ginkgo/quintexec/ir"

// origin is an expression of the user's spec, where a tree reaches it.
type origin struct {
	node *ir.Node
	in   scope
}

// operand returns the origin of one of its arguments.
func (o origin) operand(i int) origin { return origin{o.node.Args[i], o.in} }

// guard is a part of a condition that can be false by itself.
type guard struct {
	text   string
	origin origin
}

func (b *builder) condition(e *ir.Node, s scope) condition {
	if e.Opcode != "and" || b.program.Table[e.ID] != nil {
		printed := b.expr(e, s)
		return condition{printed, []guard{{printed.text, origin{e, s}}}}
	}
	var operands []expr
	var guards []guard
	for _, arg := range e.Args {
		operand := b.condition(arg, s)
		operands, guards = append(operands, operand.expr), append(guards, operand.guards...)
	}
	return condition{format(mark(e)+"and { %s }", commas(operands)), guards}
}

// traits are what the value of an expression depends on. A constant has none.
type traits uint8

const (
	readsState traits = 1 << iota
	readsLocal        // a pick, a parameter or a nested definition from around it
	readsLuck         // a nondet of its own, which nothing steers
)

// surveyor finds the traits of expressions.
type surveyor struct {
	*builder
	ofDefinition map[int]traits
	ofLocal      map[*local]traits
}

func newSurveyor(s *Spec) *surveyor {
	return &surveyor{newBuilder(s), map[int]traits{}, map[*local]traits{}}
}

func (v *surveyor) traits(o origin) (t traits) {
	e := o.node
	if e.Qualifier == "nondet" {
		t = readsLuck
	}
	for _, part := range append([]*ir.Node{e.Expr, e.Opdef}, e.Args...) {
		if part != nil {
			t |= v.traits(origin{part, o.in})
		}
	}
	if e.Kind == "name" || e.Kind == "app" {
		t |= v.named(o)
	}
	return t
}

// named returns the traits of what a name, or the operator of an application, refers to.
func (v *surveyor) named(o origin) traits {
	l, def := v.local(o.node, o.in), v.program.Table[o.node.ID]
	switch {
	case l != nil:
		return readsLocal | v.behind(l)
	case def == nil:
		return 0
	case def.Kind == "var":
		return readsState
	case def.Kind != "def":
		return 0
	}
	if _, known := v.ofDefinition[def.ID]; !known {
		v.ofDefinition[def.ID] = v.traits(origin{node: def.Expr})
	}
	return v.ofDefinition[def.ID]
}

// behind returns the traits of what a local name gets its value from.
func (v *surveyor) behind(l *local) traits {
	t, known := v.ofLocal[l]
	switch {
	case known:
	case l.alias != nil:
		t = v.traits(l.alias.origin)
	case l.source != nil:
		t = v.traits(origin{l.source, l.in})
	}
	v.ofLocal[l] = t
	return t
}
