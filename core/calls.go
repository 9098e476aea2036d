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

// arguments returns the call's or, for the frame of a whole state, those of all its calls, the outermost last.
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
	differsFromPick := func(n itf.Named) bool {
		known, _ := picks.Get(n.Name)
		return !known.Equal(n.Value)
	}
	if !slices.ContainsFunc(values, differsFromPick) {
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
