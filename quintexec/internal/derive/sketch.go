package derive

import (
	"slices"
	"strings"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/quintexec/ir"
)

// Sketch outlines a spec that has no derived form. It has the variables, and a
// route for each action that is likely to label a step, with picks but no arguments.
func Sketch(program *ir.Program, start, step *ir.Node) *ir.Outline {
	b := newBuilder(&Spec{program: program, places: make([]place, 1)})
	b.root(start) // printing goes on past a refusal, and meets each variable
	b.root(step)
	o := &ir.Outline{Variables: b.fields(), Starts: []ir.Route{b.sketch(start.Name, start)}}
	for i, v := range o.Variables {
		o.Variables[i].Type = program.Settle(v.Type)
	}
	slices.SortFunc(o.Variables, func(a, b ir.Field) int { return strings.Compare(a.Name, b.Name) })
	o.Steps = b.sketchLabels(step.Name, step, step)
	return o
}

// sketchLabels returns a route for a use of an action, or if that has an any, for
// each action that it calls.
func (b *builder) sketchLabels(name string, use, def *ir.Node) (routes []ir.Route) {
	isAny := func(n *ir.Node) bool { return n.Opcode == "actionAny" }
	if !slices.ContainsFunc(b.program.Reach(def), isAny) {
		return []ir.Route{b.sketch(name, use)}
	}
	for pending := []*ir.Node{def.Expr}; len(pending) > 0; {
		e := pending[0]
		pending = pending[1:]
		called := b.program.Table[e.ID]
		switch {
		case called != nil && isAction(called) && b.assigns(called, scope{}):
			routes = append(routes, b.sketchLabels(called.Name, e, called)...)
		case e.Expr != nil:
			pending = slices.Insert(pending, 0, e.Expr)
		default:
			pending = slices.Concat(e.Args, pending)
		}
	}
	return routes
}

func (b *builder) sketch(name string, use *ir.Node) ir.Route {
	c := ir.Call{Name: name, Kind: itf.Action, Labels: true, Assigns: true, Changes: true}
	for _, n := range b.program.Reach(use) {
		if n.Qualifier == "nondet" {
			field := ir.Field{Name: n.Name, Type: b.program.Settle(b.program.TypeOf(n.ID))}
			c.Picks = append(c.Picks, ir.Pick{Field: field, Place: n.ID})
		}
	}
	return ir.Route{{c}}
}
