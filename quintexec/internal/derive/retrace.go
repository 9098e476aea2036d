package derive

import (
	"slices"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf/steer"
)

// Retrace returns the script that makes a trace of plain quint run --mbt again.
func (s *Spec) Retrace(trace *itf.Trace) (script steer.Script, err error) {
	for states, t := trace.States, s.starts[0]; len(states) > 0; t = s.step {
		routes, err := t.routes()
		if err != nil {
			return nil, err
		}
		routes = fitting(routes, states)
		length := len(routes[0].legs)
		script = append(script, retraceStep(routes, states[:min(length, len(states))]))
		states = states[min(length, len(states)):]
	}
	return script, nil
}

// fitting returns the longest of the routes that Quint would record as the first
// of the states are. An action in the condition of an if may have given the label,
// so if none has that, the picks alone decide.
func fitting(routes []*walker, states []itf.State) []*walker {
	for _, fits := range []func(*leg, itf.State) bool{(*leg).hasPicksOf, (*leg).hasLabelOf} {
		fit := slices.DeleteFunc(slices.Clone(routes), func(w *walker) bool {
			return len(w.legs) > len(states) || !slices.EqualFunc(w.legs, states[:len(w.legs)], fits)
		})
		if len(fit) > 0 {
			routes = fit
		}
	}
	longest := slices.MaxFunc(routes, func(a, b *walker) int { return len(a.legs) - len(b.legs) })
	return slices.DeleteFunc(slices.Clone(routes), func(w *walker) bool { return len(w.legs) < len(longest.legs) })
}

func (l *leg) hasLabelOf(state itf.State) bool { return l.name() == state.Action.Str() }

func (l *leg) hasPicksOf(state itf.State) bool {
	for name, v := range state.Picks.All() {
		if (v.Kind() != itf.Absent) != (l.recorded[name] != nil) {
			return false
		}
	}
	return true
}

// retraceStep pins what Quint recorded. Where that leaves a choice, the state itself decides.
func retraceStep(routes []*walker, states []itf.State) (step steer.Step) {
	open := false
	for _, w := range routes {
		move := steer.Move{Route: w.branchPins(false)}
		pinned := map[*pick]bool{}
		for _, d := range w.route {
			for i, l := range w.legs[:min(len(w.legs), len(states))] {
				d.Value, _ = states[i].Picks.Get(d.Pick)
				if d.pick != nil && l.recorded[d.Pick] == d.pick && d.Value.Kind() != itf.Absent {
					move.Route, pinned[d.pick] = append(move.Route, d.Choice), true
				}
			}
		}
		open = open || slices.ContainsFunc(w.used, func(k *pick) bool { return !pinned[k] })
		if !slices.ContainsFunc(step.Moves, func(other steer.Move) bool { return sameRoute(other.Route, move.Route) }) {
			step.Moves = append(step.Moves, move)
		}
	}
	for i := range step.Moves {
		if (open || len(step.Moves) > 1) && len(states) == 1 {
			step.Moves[i].Vars = states[0].Vars
		}
	}
	return step
}

func sameRoute(a, b []itf.Choice) bool {
	return slices.EqualFunc(a, b, func(x, y itf.Choice) bool { return x.Place == y.Place && x.Value.Equal(y.Value) })
}
