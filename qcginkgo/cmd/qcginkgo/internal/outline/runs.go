package outline

import (
	"slices"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/quintexec/ir"
)

// takesStep reports whether a run has a state, and does not just assert something of constants.
func takesStep(run ir.Run) bool {
	isAction := func(c ir.Call) bool { return c.Kind == itf.Action }
	return run.Changes || slices.ContainsFunc(run.Routes[0][0], isAction)
}

// addRun gives a run the handlers that it needs, if needsHandlers is set, or returns
// why the suite cannot replay it.
func (p *plan) addRun(run ir.Run, needsHandlers bool) (obstacle string) {
	if run.Err != nil {
		return run.Err.Error()
	}
	var routes []route
	for _, r := range link(run.Routes) {
		steps, ok := p.afterInit(r)
		if !ok {
			return "it has a start of its own, which Init can read from a Step parameter"
		}
		routes = append(routes, steps)
	}
	if !needsHandlers {
		return ""
	}
	more := slices.Clone(p.handlers)
	for _, top := range slices.Concat(routes...) {
		parts := top.parts()
		if parts == nil { // a step that calls only a guard still needs a handler
			parts = slices.DeleteFunc(slices.Clone(top.inner), func(c *call) bool { return c.Kind != itf.Guard })
		}
		for _, part := range parts {
			more = appendNew(more, namesOf(p.lacking(part))...)
		}
	}
	for _, t := range more.allTurns(routes) {
		if len(t.calls) == 0 && (run.Changes || t.top.changes()) {
			return "one of its steps calls no action; see ActionFrom"
		}
	}
	sameCalls := func(a, b turn) bool { return slices.Equal(a.calls, b.calls) }
	earlier := slices.Concat(p.steps, p.scripted)
	isNew := len(more) > len(p.handlers)
	if isNew && !slices.EqualFunc(p.handlers.allTurns(earlier), more.allTurns(earlier), sameCalls) {
		return "its handlers would run in place of others, so it needs a container of its own"
	}
	p.handlers, p.scripted = more, append(p.scripted, routes...)
	return ""
}

// afterInit returns the steps of a run, and whether it starts with init and nothing else.
func (p *plan) afterInit(r route) (route, bool) {
	init := p.starts[0][0].inner[0].Name
	first := r[0]
	for !itf.NameFits(init, first.Name) {
		parts := first.parts()
		if len(parts) != 1 {
			return nil, false
		}
		first = parts[0]
	}
	// All the states of a run's first call lie within its start.
	length := len(p.starts[0])
	if len(r) > length && len(r[length].inner) > 0 && r[length].inner[0].Continued {
		return nil, false
	}
	return r[min(length, len(r)):], true
}

// lacking returns the calls within c that need a handler beyond those that there are.
func (p *plan) lacking(c *call) []*call {
	if p.isServed(c) {
		return nil
	}
	return p.wanted(c)
}

// isServed reports whether there are handlers for all that a call does.
func (p *plan) isServed(c *call) bool {
	isHandledWork := func(inner *call) bool { return inner.Kind == itf.Operator && p.handlers.of(inner) != "" }
	if p.handlers.of(c) != "" || slices.ContainsFunc(c.inner, isHandledWork) {
		return true
	}
	parts := c.parts()
	isLeft := func(part *call) bool { return !p.isServed(part) }
	return parts != nil && !c.Changes && !slices.ContainsFunc(parts, isLeft)
}
