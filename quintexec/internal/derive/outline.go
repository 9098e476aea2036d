package derive

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/quintexec/ir"
)

// Outline tells what the spec's traces can hold.
func (s *Spec) Outline() (*ir.Outline, error) {
	o := &ir.Outline{Variables: s.fields()}
	list := func(t *tree) []ir.Route {
		routes, err := t.routes()
		if err != nil {
			routes, o.Sampled = t.sample(maxRoutes/4), true
		}
		return effectsOf(t.root).outline(routes)
	}
	for _, t := range s.starts {
		o.Starts = append(o.Starts, list(t)...)
	}
	if s.step != nil {
		o.Steps = list(s.step)
	}
	return o, nil
}

// OutlineRun tells what the trace of a run can hold.
func OutlineRun(program *ir.Program, def *ir.Node) ir.Run {
	const samples = 50 // the routes of a run multiply with each of its steps
	s, err := New(program, Roots{Starts: []*ir.Node{def}})
	if err != nil {
		return ir.Run{Name: def.Name, Err: err}
	}
	all := effectsOf(s.starts[0].root)
	return ir.Run{Name: def.Name, Routes: all.outline(s.starts[0].sample(samples)), Changes: all[nil].changes}
}

func (s *Spec) fields() (fields []ir.Field) {
	for _, v := range s.variables {
		fields = append(fields, ir.Field{Name: v.name, Type: v.typ})
	}
	return fields
}

// sample imagines n routes, the same ones each time, and returns those that differ.
func (t *tree) sample(n int) (routes []*walker) {
	random, seen := rand.New(rand.NewPCG(1, 1)), map[string]bool{}
	for range n {
		var taken []byte
		w := imagine(t.root, func(_, branches int) int {
			branch := random.IntN(branches)
			taken = fmt.Appendln(taken, branch)
			return branch
		})
		if !seen[string(taken)] {
			seen[string(taken)], routes = true, append(routes, w)
		}
		if taken == nil {
			break
		}
	}
	return routes
}

func (all effects) outline(walkers []*walker) (routes []ir.Route) {
	for _, w := range walkers {
		var route ir.Route
		for _, l := range w.legs {
			route = append(route, all.call(w, l.top, l).Calls)
		}
		routes = append(routes, route)
	}
	return routes
}

func (all effects) call(w *walker, f *frame, l *leg) ir.Call {
	c := ir.Call{Name: f.name, Kind: f.kind, Labels: f == l.label, Continued: f.continued}
	all.describe(&c, f)
	for _, arg := range f.args {
		if arg.isKnown() && !f.continued {
			c.Args = append(c.Args, arg.outline())
		}
	}
	calls, picks := f.flat()
	for _, k := range picks {
		if slices.Contains(w.used, k) {
			c.Picks = append(c.Picks, ir.Pick{Name: k.name, Type: k.typ, Place: k.place})
		}
	}
	for _, inner := range calls {
		c.Calls = append(c.Calls, all.call(w, inner, l))
	}
	return c
}

func (a *argument) outline() ir.Argument {
	arg := ir.Argument{Name: a.name, Type: a.typ, IsVariable: a.variable != nil}
	arg.Reads = placesOf(a.value.uses)
	if a.alias != nil {
		arg.Pick = a.alias.place
	}
	return arg
}

func placesOf(picks []*pick) (places []int) {
	for _, k := range picks {
		places = append(places, k.place)
	}
	return places
}

// Names returns those of the spec's actions, and of the other calls that its steps make.
func (s *Spec) Names() []string {
	names := slices.Clone(s.callNames)
	for _, m := range s.program.Modules {
		for _, d := range m.Declarations {
			if d.Qualifier == "action" && !strings.HasPrefix(d.Name, "q::") {
				names = appendNew(names, d.Name)
			}
		}
	}
	return names
}
