package outline

import (
	"fmt"
	"slices"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/quintexec/ir"
)

// use is one call for which a handler runs.
type use struct {
	*call
	turn turn
}

// start returns the handler for init, which takes the picks of all its states.
func (p *plan) start() Action {
	var uses []use
	for _, r := range p.starts {
		whole := &call{inner: r}
		for _, top := range r {
			top.outer = whole
		}
		uses = append(uses, use{whole, turn{whole, []*call{whole}}})
	}
	a := p.action("init", uses)
	a.Unclear = isUnclear(uses)
	return a
}

// actions returns the handlers that run on some route.
func (p *plan) actions() (actions []Action) {
	uses := map[string][]use{}
	add := func(routes []route) {
		for _, t := range p.handlers.allTurns(routes) {
			for _, c := range t.calls {
				name := p.handlers.of(c)
				uses[name] = append(uses[name], use{c, t})
			}
		}
	}
	add(p.steps)
	unclear := map[string]bool{}
	for name, onSteps := range uses {
		unclear[name] = isUnclear(onSteps)
	}
	add(p.scripted)
	for _, name := range p.handlers {
		if uses[name] != nil {
			a := p.action(p.shortName(name), uses[name])
			a.Unclear = unclear[name]
			actions = append(actions, a)
		}
	}
	return actions
}

// action returns a handler with all the values that any of its uses needs.
func (p *plan) action(name string, uses []use) Action {
	a, names := Action{Name: name}, slices.Clone(p.pickNames)
	for _, u := range uses {
		for _, arg := range u.Args {
			names = appendNew(names, arg.Name)
		}
		a.Guarded = a.Guarded || u.has(func(c *call) bool { return c.Guards })
		needed, hidden := p.needs(u)
		a.Hidden, a.Covers = appendNew(a.Hidden, hidden...), appendNew(a.Covers, namesOf(u.covered())...)
		for outer := u.outer; outer != nil; outer = outer.outer {
			if outer.Changes && p.handlers.of(outer) != "" { // u has the label, which comes first
				a.Covers = appendNew(a.Covers, outer.Name)
			}
		}
		for _, f := range needed {
			if !slices.ContainsFunc(a.Params, func(param Param) bool { return param.Name == f.Name }) {
				a.Params = append(a.Params, Param{Field: f})
			}
		}
	}
	for i := range a.Params {
		param := &a.Params[i]
		param.Type, param.Ambiguous = nil, ambiguous(param.Name, names)
		for _, u := range uses {
			got, _ := u.value(param.Name)
			param.Type, param.Optional = ir.Merge(param.Type, got), param.Optional || got == nil
		}
		if param.Type.IsMixed() {
			param.Type = &ir.Type{Kind: ir.Unknown}
		}
	}
	return a
}

// needs returns the arguments and picks that tell what a call does, and a phrase
// for each that no parameter can get.
func (p *plan) needs(u use) (needed []ir.Field, hidden []string) {
	var passed, computedFrom []int // the picks that reach the handler in its arguments
	direct := u.picksReadOutside()
	for i, arg := range u.Args {
		_, place := u.value(arg.Name)
		switch {
		case isState(arg), u.Kind == itf.Operator && p.stateArgument(u.call) == &u.Args[i]:
			direct = append(direct, arg.Reads...)
		case place != arg.Pick:
			hidden = append(hidden, "its argument "+arg.Name)
			direct = append(direct, arg.Reads...)
		default:
			needed = append(needed, arg.Field)
			passed, computedFrom = append(passed, arg.Pick), append(computedFrom, arg.Reads...)
		}
	}
	for _, pick := range u.turn.top.picks() {
		isImplied := slices.Contains(computedFrom, pick.Place) || u.isOfAnother(pick)
		isSpare := isImplied && !slices.Contains(direct, pick.Place)
		if isSpare || slices.Contains(passed, pick.Place) {
			continue
		}
		_, place := u.value(pick.Name)
		if place == pick.Place {
			needed = append(needed, pick.Field)
		} else {
			hidden = append(hidden, "one of the picks called "+pick.Name)
		}
	}
	return needed, hidden
}

// value returns the type of what a parameter gets, or nil, and the place of the pick
// that this is, or 0.
func (u use) value(name string) (_ *ir.Type, place int) {
	if pick, ok := named(u.visiblePicks(), name); ok {
		return pick.Type, pick.Place
	}
	for _, arg := range u.Args {
		if arg.Name == name {
			return arg.Type, arg.Pick
		}
	}
	pick, _ := named(u.turn.top.visiblePicks(), name)
	return pick.Type, pick.Place
}

// named returns the first pick of a name. Where spellings clash, the suite gives the exact one.
func named(picks []ir.Pick, name string) (ir.Pick, bool) {
	i := slices.IndexFunc(picks, func(pick ir.Pick) bool { return pick.Name == name })
	if i < 0 {
		return ir.Pick{}, false
	}
	return picks[i], true
}

// picksReadOutside returns the picks that go into the state other than through a handled call.
func (u use) picksReadOutside() (places []int) {
	for _, c := range u.turn.top.all() {
		switch {
		case u.Kind == itf.Operator && c == u.outer:
			for _, arg := range c.Args {
				places = append(places, arg.Pick)
			}
		case !u.turn.handles(c):
			places = append(places, c.Reads...)
		}
	}
	return places
}

// isOfAnother reports whether a pick is made in, or passed to, another call whose handler runs.
func (u use) isOfAnother(pick ir.Pick) bool {
	reads := func(arg ir.Argument) bool { return slices.Contains(arg.Reads, pick.Place) }
	has := func(c *call) bool { return slices.Contains(c.picks(), pick) || slices.ContainsFunc(c.Args, reads) }
	return !has(u.call) && slices.ContainsFunc(u.turn.calls, has)
}

// handles reports whether a handler runs for c, for a call around it, or for the work that it stores.
func (t turn) handles(c *call) bool {
	return slices.ContainsFunc(t.calls, func(handled *call) bool {
		return c.isWithin(handled) || handled.Kind == itf.Operator && c.isWithin(handled.outer)
	})
}

// covered returns the outermost calls that change something beside u, and whose handlers do not run.
func (u use) covered() (calls []*call) {
	if u.turn.calls[0] != u.call {
		return nil
	}
	isHandled := u.turn.handles
	for _, c := range u.turn.top.all()[1:] {
		if c.changes() && !c.has(isHandled) && c.outer.has(isHandled) {
			calls = append(calls, c)
		}
	}
	return calls
}

// isUnclear reports whether a handler runs for different branches, with the same other
// handlers and no value to tell which.
func isUnclear(uses []use) bool {
	seen := map[string]string{}
	for _, u := range uses {
		var picks []string
		for _, pick := range u.turn.top.picks() {
			picks = append(picks, pick.Name)
		}
		// Arguments tell apart the branches that lead to a call, but not those within it.
		hasArguments := slices.ContainsFunc(u.turn.calls, func(c *call) bool { return c.Args != nil })
		var branches []int
		for _, c := range u.turn.top.all() {
			if !hasArguments || c.isWithin(u.call) {
				branches = append(branches, c.Branches...)
			}
		}
		if branches == nil {
			continue
		}
		shown, taken := fmt.Sprint(namesOf(u.turn.calls), picks), fmt.Sprint(branches, namesOf(u.covered()))
		if before, ok := seen[shown]; ok && before != taken {
			return true
		}
		seen[shown] = taken
	}
	return false
}
