package derive

import (
	"slices"
	"strings"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/quintexec/ir"
)

// Outline tells what the spec's traces can hold.
func (s *Spec) Outline() (*ir.Outline, error) {
	o := &ir.Outline{}
	for _, v := range s.variables {
		o.Variables = append(o.Variables, ir.Field{Name: v.name, Type: v.typ})
	}
	for _, t := range slices.Concat(s.starts, []*tree{s.step}) {
		if t == nil {
			continue
		}
		routes, err := t.routes()
		if err != nil {
			return nil, err
		}
		list := &o.Starts
		if t == s.step {
			list = &o.Steps
		}
		for _, w := range routes {
			*list = append(*list, w.outline())
		}
	}
	return o, nil
}

func (w *walker) outline() (route ir.Route) {
	for _, l := range w.legs {
		route = append(route, w.outlineCall(l.top, l).Calls)
	}
	return route
}

func (w *walker) outlineCall(f *frame, l *leg) ir.Call {
	c := ir.Call{Name: f.name, Kind: f.kind, Labels: f == l.label, Continued: f.continued}
	for _, arg := range f.args {
		if arg.isKnown() && !f.continued {
			c.Args = append(c.Args, ir.Argument{Field: ir.Field{Name: arg.name, Type: arg.typ}, Pick: arg.pickName()})
		}
	}
	calls, picks := f.flat()
	for _, k := range picks {
		if slices.Contains(w.used, k) {
			c.Picks = append(c.Picks, ir.Field{Name: k.name, Type: k.typ})
		}
	}
	for _, inner := range calls {
		c.Calls = append(c.Calls, w.outlineCall(inner, l))
	}
	return c
}

func (a *argument) pickName() string {
	if a.alias == nil {
		return ""
	}
	return a.alias.name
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

// IsFaithful reports whether a handler that plain Quint's label and picks serve
// gets from them just what the step's calls would give it.
func (s *Spec) IsFaithful() bool {
	misleads := func(w *walker) bool { return !w.isFaithful(s.pickNames) }
	for _, t := range []*tree{s.starts[0], s.step} {
		routes, err := t.routes()
		if err != nil || slices.ContainsFunc(routes, misleads) {
			return false
		}
	}
	return true
}

func (w *walker) isFaithful(pickNames []string) bool {
	l := w.legs[0]
	isMisrecorded := func(k *pick) bool { return l.recorded[k.name] != k }
	if len(w.legs) > 1 || w.repeats || slices.ContainsFunc(w.used, isMisrecorded) {
		return false
	}
	if l.label == nil {
		return true
	}
	// A handler would get a pick that the route does not use, in place of the argument.
	return !slices.ContainsFunc(l.label.args, func(arg *argument) bool {
		isNamesake := func(name string) bool { return itf.SameName(name, arg.name) }
		isUsed := slices.ContainsFunc(w.used, func(k *pick) bool { return isNamesake(k.name) })
		return slices.ContainsFunc(pickNames, isNamesake) && !isUsed && arg.pickName() != arg.name
	})
}
