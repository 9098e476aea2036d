package derive

import (
	"slices"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/quintexec/ir"
)

// Outline tells what the spec's traces can hold.
func (s *Spec) Outline() (*ir.Outline, error) {
	o := &ir.Outline{Faithful: true}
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
			o.Faithful = o.Faithful && w.isFaithful(s.pickNames)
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

// isFaithful reports whether plain Quint's label and picks for the route give a
// handler nothing else than its calls would.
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
