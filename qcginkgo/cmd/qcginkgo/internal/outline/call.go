package outline

import (
	"slices"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/quintexec/ir"
)

// call is a call on a route, linked to those around it.
type call struct {
	ir.Call
	outer *call
	inner []*call
	// spans is set if it leads to several states.
	spans bool
}

// route has a nameless call for each state, which holds the outermost ones.
type route []*call

func link(routes []ir.Route) (linked []route) {
	for _, r := range routes {
		var tops route
		for i, calls := range r {
			tops = append(tops, newCall(ir.Call{Calls: calls}, nil))
			if i > 0 {
				markSpans(tops[i-1], tops[i])
			}
		}
		linked = append(linked, tops)
	}
	return linked
}

func newCall(c ir.Call, outer *call) *call {
	linked := &call{Call: c, outer: outer}
	for _, inner := range c.Calls {
		linked.inner = append(linked.inner, newCall(inner, linked))
	}
	return linked
}

// markSpans marks the calls that are open at the end of one state, and go on to the next.
func markSpans(before, after *call) {
	for len(after.inner) > 0 && after.inner[0].Continued && len(before.inner) > 0 {
		before, after = before.inner[len(before.inner)-1], after.inner[0]
		before.spans, after.spans = true, true
	}
}

// all returns c and every call within it, the outer ones first.
func (c *call) all() []*call {
	calls := []*call{c}
	for _, inner := range c.inner {
		calls = append(calls, inner.all()...)
	}
	return calls
}

// has reports whether something holds for c or a call within it.
func (c *call) has(holds func(*call) bool) bool {
	return holds(c) || slices.ContainsFunc(c.inner, func(inner *call) bool { return inner.has(holds) })
}

func (c *call) isWithin(outer *call) bool {
	return c == outer || c.outer != nil && c.outer.isWithin(outer)
}

func (c *call) changes() bool { return c.has(func(c *call) bool { return c.Changes }) }

// chooses reports whether an any within c decides what it does.
func (c *call) chooses() bool { return c.has(func(c *call) bool { return c.Branches != nil }) }

// parts returns the calls that do the work of c: those that choose or change
// something, or if none does, the first that assigns. A guard is none of them.
func (c *call) parts() []*call {
	var working, assigning []*call
	for _, inner := range c.inner {
		isChosen := inner.Kind == itf.Branch && inner.Assigns && c.Branches != nil
		if inner.changes() || inner.chooses() || isChosen {
			working = append(working, inner)
		}
		if inner.Kind == itf.Action {
			assigning = append(assigning, inner)
		}
	}
	if working == nil && assigning != nil {
		return assigning[:1]
	}
	return working
}

// picks returns those that are made within c, the outer ones first.
func (c *call) picks() (picks []ir.Pick) {
	for _, inner := range c.all() {
		picks = append(picks, inner.Picks...)
	}
	return picks
}

// visiblePicks returns the picks that a handler of c gets before its arguments, the innermost first.
func (c *call) visiblePicks() []ir.Pick {
	picks := c.picks()
	for outer := c.outer; outer != nil; outer = outer.outer {
		picks = slices.Concat(outer.Picks, picks)
	}
	slices.Reverse(picks)
	return picks
}

// handlers is the names that have a handler.
type handlers []string

// of returns the name of the handler for a call, or "".
func (h handlers) of(c *call) (fit string) {
	for _, name := range h {
		if len(name) > len(fit) && itf.NameFits(name, c.Name) {
			fit = name
		}
	}
	return fit
}

// running returns the calls whose handlers stand for the way to a state.
func (h handlers) running(top *call) []*call {
	for _, c := range top.all() {
		if c.Labels && h.of(c) != "" {
			return []*call{c}
		}
	}
	return h.outermost(top)
}

func (h handlers) outermost(c *call) (calls []*call) {
	if h.of(c) != "" {
		return []*call{c}
	}
	for _, inner := range c.inner {
		calls = append(calls, h.outermost(inner)...)
	}
	return calls
}

// turn is the handlers that run on the way to one state.
type turn struct {
	top   *call
	calls []*call
}

// turns returns what runs on a route. A state has no turn if an earlier handler covers it.
func (h handlers) turns(r route) (turns []turn) {
	var open string // the call whose handler ran last, if it goes on
	for _, top := range r {
		isOpen := func(c *call) bool { return c.Continued && c.Name == open }
		if top.has(isOpen) {
			continue
		}
		t := turn{top, slices.DeleteFunc(h.running(top), func(c *call) bool { return c.Continued })}
		open = ""
		for _, c := range t.calls {
			if c.spans {
				open = c.Name
			}
		}
		turns = append(turns, t)
	}
	return turns
}
