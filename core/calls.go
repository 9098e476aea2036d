package core

// This file links the calls of a trace's states, and finds the values that each offers to a handler.

import (
	"slices"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
)

// frame is a call on the way to one state. The calls of a state are those of a frame without a name.
type frame struct {
	*itf.Call
	outer *frame
	inner []frame
	// earlier and later are the same call on the way to the states before and after, if it spans them.
	earlier, later *frame
	// taken is set once the call has been given to its handler.
	taken bool
}

// link returns the frame of each step's state.
func link(steps []Step) []frame {
	tops := make([]frame, len(steps))
	for i := range steps {
		tops[i].fill(&itf.Call{Calls: steps[i].After.Calls}, nil)
		if i > 0 {
			join(&tops[i-1], &tops[i])
		}
	}
	return tops
}

func (f *frame) fill(call *itf.Call, outer *frame) {
	f.Call, f.outer, f.inner = call, outer, make([]frame, len(call.Calls))
	for i := range f.inner {
		f.inner[i].fill(&call.Calls[i], f)
	}
}

// join links the calls that are open at the end of one state with their continuations in the next.
func join(before, after *frame) {
	for len(before.inner) > 0 && len(after.inner) > 0 && after.inner[0].Continued {
		before, after = &before.inner[len(before.inner)-1], &after.inner[0]
		before.later, after.earlier = after, before
	}
}

// laterStates counts the states that the call leads to after this one.
func (f *frame) laterStates() (n int) {
	for later := f.later; later != nil; later = later.later {
		n++
	}
	return n
}

// label returns the call within f after which Quint names the step, or nil.
func (f *frame) label() *frame {
	if f.Labels {
		return f
	}
	for i := range f.inner {
		label := f.inner[i].label()
		if label != nil {
			return label
		}
	}
	return nil
}

// ownPicks returns the picks that are made within the call, the innermost last.
func (f *frame) ownPicks() (picks []itf.Named) {
	for ; f != nil; f = f.later {
		picks = append(picks, f.Picks...)
		for c := range itf.AllCalls(f.Calls) {
			picks = append(picks, c.Picks...)
		}
	}
	return picks
}

// outerPicks returns the picks that the enclosing calls have made, the innermost last.
func (f *frame) outerPicks() (picks []itf.Named) {
	for outer := f.outer; outer != nil; outer = outer.outer {
		for part := outer; part != nil; part = part.earlier {
			picks = slices.Concat(part.Picks, picks)
		}
	}
	return picks
}

// arguments returns the call's. Those of a whole state are those of all its calls, the outermost last.
func (f *frame) arguments() []itf.Named {
	if f.outer != nil {
		return f.Args
	}
	var args []itf.Named
	for c := range itf.AllCalls(f.Calls) {
		args = slices.Concat(c.Args, args)
	}
	return args
}

// offer gives a step the values of the call, over any pick of the same name that it has.
func (f *frame) offer(step *Step) {
	args, outer, own := f.arguments(), f.outerPicks(), f.ownPicks()
	step.offered = slices.Concat(args, outer, own)
	step.Picks = overlay(step.Picks, step.offered)
	if len(args) > 0 {
		outer = nil // they would mostly repeat the arguments under other names
	}
	step.used = slices.Concat(args, outer, own)
}

// overlay returns the picks with more values. Of several with one name, the last counts.
func overlay(picks itf.Picks, values []itf.Named) itf.Picks {
	isNews := func(n itf.Named) bool {
		known, _ := picks.Get(n.Name)
		return !known.Equal(n.Value)
	}
	if !slices.ContainsFunc(values, isNews) {
		return picks
	}
	var names []string
	made := map[string]itf.Value{}
	for name, v := range picks.All() {
		names = append(names, name)
		if v.Kind() != itf.Absent {
			made[name] = v
		}
	}
	for _, n := range values {
		made[n.Name] = n.Value
	}
	return itf.NewOptionalPicks(names, made)
}

// OwnCalls returns the calls that led to the step's state, without the spec's
// step action where that only leads to them.
func (s Step) OwnCalls() []itf.Call {
	calls := s.After.Calls
	if len(calls) != 1 || len(calls[0].Calls) == 0 {
		return calls
	}
	if s.isSimulated() || itf.NameFits("step", calls[0].Name) {
		return calls[0].Calls
	}
	return calls
}

// isSimulated reports whether the step is known to go through the step action. In a run, only state 0 has a route.
func (s Step) isSimulated() bool { return s.Index > 0 && len(s.After.Route) > 0 }

// Unhandled names the actions that the step calls beside those that have
// handlers. The application is expected to do their work too.
func (s *Step) Unhandled() (names []string) {
	var handled []*itf.Call
	for part := range s.Parts() {
		if part.Call != nil {
			handled = append(handled, part.Call)
		}
	}
	if handled == nil {
		return nil
	}
	return besides(s.After.Calls, handled)
}

// besides names the outermost actions among some calls that neither are handled nor lead to one that is.
func besides(calls []itf.Call, handled []*itf.Call) (names []string) {
	for i := range calls {
		c := &calls[i]
		leadsToOne := false
		for inner := range itf.AllCalls(c.Calls) {
			leadsToOne = leadsToOne || slices.Contains(handled, inner)
		}
		switch {
		case leadsToOne:
			names = append(names, besides(c.Calls, handled)...)
		case c.Kind == itf.Action && !c.Continued && !slices.Contains(handled, c):
			names = append(names, c.Name)
		}
	}
	return names
}

// isIdle reports whether a step calls nothing and changes nothing.
func (s Step) isIdle() bool {
	for c := range itf.AllCalls(s.OwnCalls()) {
		if c.Kind != itf.Branch {
			return false
		}
	}
	return s.Before.Vars.Equal(s.After.Vars)
}
