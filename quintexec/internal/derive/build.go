package derive

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/quintexec/ir"
)

// maxNodes bounds the trees, which grow with each call of an action.
const maxNodes = 50_000

// action builds the tree of an expression.
func (b *builder) action(e *ir.Node, s scope) action {
	b.nodes++
	if b.nodes > maxNodes {
		b.refuse("with their calls written out, its actions have more than %d parts", maxNodes)
	}
	if b.err != nil {
		return conjunction{}
	}
	if e.Kind == "let" {
		return b.nested(e, s)
	}
	if called, ok := b.callee(e, s); ok {
		return b.call(called, e, s)
	}
	if b.program.Table[e.ID] != nil {
		return b.condition(e, s)
	}
	switch e.Opcode {
	case "assign":
		return b.assignment(e, s)
	case "actionAll":
		return conjunction(b.actions(e.Args, s))
	case "and":
		if b.assigns(e, s) {
			return conjunction(b.actions(e.Args, s))
		}
	case "actionAny":
		return b.choice(e, s)
	case "ite", "matchVariant":
		return b.conditional(e, s)
	case "then", "reps", "expect", "fail":
		b.thorough = true
		return b.scripted(e, s)
	}
	return b.condition(e, s)
}

func (b *builder) actions(nodes []*ir.Node, s scope) (all []action) {
	for _, e := range nodes {
		all = append(all, b.action(e, s))
	}
	return all
}

func (b *builder) assignment(e *ir.Node, s scope) action {
	target, value := e.Args[0], e.Args[1]
	v := b.variable(b.program.Table[target.ID], s.instance)
	// A generic variable, such as Choreo's, has its whole type only in what it is given.
	merged := ir.Merge(v.typ, b.typeOf(value.ID, s))
	if !merged.IsMixed() {
		v.typ = merged
	}
	return assignment{v, b.expr(value, s)}
}

func (b *builder) nested(e *ir.Node, s scope) action {
	def := e.Opdef
	switch {
	case def.Qualifier == "nondet":
		return b.pick(e, s)
	case def.Qualifier == "action" && b.assigns(def, s):
		return b.action(e.Expr, s.with(local{id: def.ID, source: def, in: s, inlined: true}))
	}
	declaration, inner := b.let(def, s)
	return binding{inner.locals.text, declaration, b.action(e.Expr, inner)}
}

func (b *builder) pick(e *ir.Node, s scope) action {
	def := e.Opdef
	if def.Expr.Opcode != "oneOf" {
		b.refuse("the nondet %s is not of the form set.oneOf()", def.Name)
		return conjunction{}
	}
	set := def.Expr.Args[0]
	p := &pick{name: def.Name, text: b.fresh("x"), slot: b.newSlot(), domain: b.expr(set, s), extent: b.extent(set, s)}
	p.has = "(u) => " + b.membership("u", p.whole(), set, s)
	p.origin = origin{def.Expr, s}
	p.typ = b.program.Settle(b.typeOf(def.ID, s))
	p.place = b.newPlace(place{typ: p.typ, pick: p})
	b.pickNames, b.wide = appendNew(b.pickNames, p.name), b.wide || p.extent.wide

	shifts := b.shifts
	uses := appendNew(p.domain.uses, p)
	p.body = b.action(e.Expr, s.with(local{id: def.ID, expr: expr{p.text, uses}, alias: p}))
	p.spans = b.shifts > shifts
	return p
}

// alternatives builds n actions of which one is taken, so that they share slots.
func (b *builder) alternatives(n int, build func(i int) action) []action {
	all := make([]action, n)
	first, next := b.slot, 0
	for i := range all {
		b.slot = first
		all[i] = build(i)
		next = max(next, b.slot)
	}
	b.slot = next
	return all
}

func (b *builder) choice(e *ir.Node, s scope) action {
	c := &choice{text: b.fresh("x"), slot: b.newSlot(), names: make([]*signature, len(e.Args)), thorough: b.thorough}
	shifts := b.shifts
	c.place = b.newPlace(place{branches: len(e.Args), choice: c})
	c.branches = b.alternatives(len(e.Args), func(i int) action {
		before := s.owner.branches
		branch := b.action(e.Args[i], s)
		if s.owner.branches == before {
			s.owner.branches++
			name := fmt.Sprintf("%s#%d", s.owner.name, s.owner.branches)
			b.callNames = appendNew(b.callNames, name)
			c.names[i] = &signature{name: name, kind: itf.Branch, slot: noSlot}
		}
		return branch
	})
	c.spans = b.shifts > shifts
	return c
}

func (b *builder) conditional(e *ir.Node, s scope) action {
	c := &conditional{subject: b.expr(e.Args[0], s), origin: origin{e, s}, slot: b.newSlot()}
	if e.Opcode == "ite" {
		c.sides = b.alternatives(2, func(i int) action { return b.action(e.Args[1+i], s) })
	} else {
		c.sides = b.alternatives(len(e.Args)/2, func(i int) action {
			tag, arm := e.Args[1+2*i], e.Args[2+2*i]
			param, inner := b.parameters(arm, s)
			inner.locals.uses = c.subject.uses
			c.arms = append(c.arms, fmt.Sprintf(`"%s", (%s) =>`, stringOf(tag), param))
			return b.action(arm.Expr, inner)
		})
	}
	if slices.ContainsFunc(c.sides, isEventful) {
		c.place = b.newPlace(place{branches: len(c.sides)})
	} else {
		b.slot, c.slot = c.slot, noSlot
	}
	return c
}

// isEventful reports whether an action has more to it than conditions and assignments.
func isEventful(a action) bool {
	switch a := a.(type) {
	case condition, assignment:
		return false
	case conjunction:
		return slices.ContainsFunc(a, isEventful)
	case binding:
		return isEventful(a.body)
	case *conditional:
		return a.place != 0
	}
	return true
}

// scripted builds the operators that runs are made of.
func (b *builder) scripted(e *ir.Node, s scope) action {
	switch e.Opcode {
	case "then":
		return b.sequence(e.Args[0], e.Args[1], s)
	case "reps":
		return b.repetition(e, s)
	case "expect":
		return expectation{b.action(e.Args[0], s), b.expr(e.Args[1], s), mark(e)}
	}
	refused := &signature{kind: itf.Action, slot: noSlot}
	if called, ok := b.callee(e.Args[0], s); ok {
		refused = b.signature(called, e.Args[0].Args, s)
	}
	return failure{refused, b.action(e.Args[0], s)}
}

func (b *builder) sequence(first, second *ir.Node, s scope) action {
	q := sequence{first: b.action(first, s), depth: b.depth, marks: [2]string{mark(first), mark(second)}}
	b.shifts++
	b.slot = 0 // Quint has written the notes so far, and forgotten them
	b.depth++
	b.sequenceDepths = max(b.sequenceDepths, b.depth)
	q.second = b.action(second, s)
	b.depth--
	return q
}

func (b *builder) repetition(e *ir.Node, s scope) action {
	r := repetition{count: b.expr(e.Args[0], s), times: 1, slot: b.newSlot()}
	times, err := strconv.Atoi(r.count.text)
	if err == nil {
		r.times = times
	}
	b.shifts++
	repeated := e.Args[1]
	if repeated.Kind == "lambda" {
		param, inner := b.parameters(repeated, s)
		r.param, r.body = param, b.action(repeated.Expr, inner)
		return r
	}
	// An action given by its name is applied to the counter.
	const counterID = -1
	r.param = b.fresh("x")
	b.program.Table[counterID] = &ir.Node{ID: counterID, Kind: "param"}
	counter := &ir.Node{ID: counterID, Kind: "name"}
	applied := &ir.Node{ID: repeated.ID, Kind: "app", Opcode: repeated.Name, Args: []*ir.Node{counter}}
	r.body = b.action(applied, s.with(local{id: counterID, text: r.param}))
	return r
}
