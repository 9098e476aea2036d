package search

import (
	"slices"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/core"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf/steer"
)

// fork is a detour, and where it lies in its trace.
type fork struct {
	*core.Detour
	// legs go up to the one in which the application chose.
	legs []leg
}

func (f fork) leg() leg { return f.legs[len(f.legs)-1] }

// start returns the state before the fork's leg.
func (f fork) start() itf.Value {
	if len(f.legs) == 1 {
		return itf.Value{}
	}
	return f.legs[len(f.legs)-2].end().Vars
}

func (f fork) id() id {
	step := f.Step()
	return routeID(f.leg().route()).and(id(step.State-f.leg().first), named(step.Action), valuesID(f.Chosen))
}

// with returns the trace up to the fork's leg, and then other states.
func (f fork) with(states []itf.State) *itf.Trace {
	trace := *f.Trace
	trace.States, trace.Loop = slices.Concat(trace.States[:f.leg().first], states), -1
	return &trace
}

// pins returns moves for the fork's leg that hold Quint to the application's choice.
func (a *Atlas) pins(f fork) (moves []steer.Move) {
	step, l := f.Step(), f.leg()
	isAimedAt := func(c itf.Choice) bool {
		return slices.ContainsFunc(l.aim, func(aimed itf.Choice) bool { return aimed.Place == c.Place })
	}
	isGiven := func(c itf.Choice) bool {
		hasValue := func(n itf.Named) bool { return n.Value.Equal(c.Value) }
		return isUsedPick(c) && isAimedAt(c) && slices.ContainsFunc(step.Given(), hasValue)
	}
	for i := range l.route() {
		route := f.rerouted(i, isAimedAt)
		if route != nil {
			moves = append(moves, steer.Move{Route: route})
		}
		if route != nil && len(l.states) > 1 { // what comes later in the leg may no longer be allowed
			moves = append(moves, steer.Move{Route: f.rerouted(i, isGiven)})
		}
	}
	if step.Call != nil && !a.IsRun { // any route to the same call will do
		moves = append(moves, steer.Move{Call: step.Call.Name, Args: step.Given(), Chosen: f.Chosen})
	}
	return moves
}

// rerouted returns the leg's route with the application's choices, of which the first
// is its i-th decision, and with the later decisions that are to be kept. It is nil if they do not fit.
func (f fork) rerouted(i int, keep func(itf.Choice) bool) []itf.Choice {
	old, planned := f.leg().route(), f.Step().Choices()
	route, placed := slices.Clone(old[:i]), map[int]bool{}
	for _, c := range old[i:] {
		k := slices.IndexFunc(planned, func(n itf.Named) bool { return decides(c, n, old) && c.Value.Equal(n.Value) })
		switch {
		case k >= 0 && !placed[k] && f.Chosen[k].Value.Kind() != itf.Absent:
			c.Value, placed[k] = f.Chosen[k].Value, true
			route = append(route, c)
		case len(placed) == 0:
			return nil
		case keep(c):
			route = append(route, c)
		}
	}
	for k, chosen := range f.Chosen {
		if !placed[k] && !chosen.Value.Equal(planned[k].Value) {
			return nil
		}
	}
	return route
}
