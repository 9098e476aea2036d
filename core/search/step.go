package search

import (
	"slices"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf/steer"
)

// step is one step of a steered trace, which may lead through several states.
type step struct {
	route         []itf.Choice
	before, after itf.Value
	// action is the same for steps that make the same calls.
	action id
	// last is the index of its last state.
	last int
}

func stepsOf(trace *itf.Trace) (steps []step) {
	var before itf.Value
	for i, state := range trace.States {
		if !state.Continues() {
			steps = append(steps, step{route: state.Route, before: before})
		}
		s := &steps[len(steps)-1]
		for call := range itf.AllCalls(state.Calls) {
			s.action = s.action.and(named(call.Name))
		}
		s.after, s.last, before = state.Vars, i, state.Vars
	}
	return steps
}

func (s step) changesNothing() bool { return s.before.Hash() == s.after.Hash() }

func (s step) change() *change {
	c := &change{}
	c.compare(0, s.before, s.after)
	return c
}

// keys returns what the step was about: its picks, and then the keys that it changed.
func (s step) keys(c *change) (keys []id) {
	for _, pick := range s.picks() {
		keys = append(keys, id(pick.Value.Hash()))
	}
	return append(keys, c.keys...)
}

// picks returns those that the step used.
func (s step) picks() []itf.Choice {
	return slices.DeleteFunc(slices.Clone(s.route), func(c itf.Choice) bool { return !isUsedPick(c) })
}

func isUsedPick(c itf.Choice) bool { return c.Pick != "" && !c.Unused }

// again returns the step of a script that takes the same route.
func (s step) again() steer.Step { return steer.Step{Moves: []steer.Move{{Route: s.route}}} }
