package derive

import (
	"errors"
	"fmt"
	"slices"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf/steer"
)

// ErrUnassigned marks a step that leaves a variable without a value.
var ErrUnassigned = errors.New("unassigned variable")

var (
	errLost      = fmt.Errorf("%w: Quint's trace lacks a choice that the derived spec notes", ErrUnsupported)
	errAbandoned = fmt.Errorf("%w: the action after a then was not enabled, and Quint keeps the state before it; "+
		"put that action's guard before the then", ErrUnsupported)
)

// Result is what came of one script.
type Result struct {
	Trace *itf.Trace
	Taken []steer.Taken
	// First has the first state in which each watch holds, and Lapse the first in which it does not, or -1.
	First, Lapse []int
}

// Decode cuts the one trace that Quint wrote into those of the scripts.
func (m *Module) Decode(raw *itf.Trace) ([]Result, error) {
	p := m.plan
	results := make([]Result, len(p.attempts))
	for i := range results {
		never := slices.Repeat([]int{-1}, len(p.watches))
		trace := &itf.Trace{Loop: -1, Status: "ok", HasCalls: true}
		results[i] = Result{Trace: trace, First: never, Lapse: slices.Clone(never)}
	}
	var last *Result
	first := 0
	for i, state := range raw.States {
		at, endsStep := state.Vars.Field("at").Int64()
		if !endsStep {
			continue
		}
		if last != nil {
			last.watch(raw.States[first])
			p.inquiry.answer(last, raw.States[first])
		}
		position, move := int(at)/p.widest, int(at)%p.widest
		script, step := position/p.longest, position%p.longest
		if script == len(results) {
			return results, nil
		}
		last = &results[script]
		if err := p.decodeStep(last, script, step, move, raw.States[first:i+1]); err != nil {
			return nil, err
		}
		first = i + 1
	}
	return nil, fmt.Errorf("%w: Quint's trace ends before the last script does", ErrUnsupported)
}

// watch takes in the watches' truth in the result's last state, which the next state holds.
func (r *Result) watch(next itf.State) {
	truths, _ := next.Picks.Get(watched)
	for i := range r.First {
		found := &r.Lapse[i]
		if truths.At(i).Bool() {
			found = &r.First[i]
		}
		if *found < 0 {
			*found = len(r.Trace.States) - 1
		}
	}
}

// decodeStep adds the states of one step to a result.
func (p *plan) decodeStep(r *Result, script, step, move int, raw []itf.State) error {
	t := p.step
	if step == 0 {
		t = p.starts[p.startOf(script)]
	}
	w := p.reader(r.Trace, raw).follow(t.root)
	if w.abandoned {
		return errAbandoned
	}
	if w.lost || len(w.legs) != len(raw) {
		return errLost
	}
	states := make([]itf.State, len(raw))
	for i, leg := range w.legs {
		states[i] = p.state(w, leg, raw[i])
	}
	states[0].Route = w.choices()
	states = w.withRefusals(states)
	if step == 0 {
		states = afterInit(states, p.step == nil)
	}

	made := p.attempts[script][step][move]
	taken := steer.Taken{Step: step, Move: made.move, First: len(r.Trace.States)}
	r.Trace.States = append(r.Trace.States, states...)
	taken.Last = len(r.Trace.States) - 1
	r.Taken = append(r.Taken, taken)
	return checkAssigned(r.Trace.States, taken.First)
}

// reader returns a walker over the raw states of a step that follows a trace.
func (p *plan) reader(sofar *itf.Trace, raw []itf.State) *walker {
	return &walker{
		read: func(state, slot int) (v itf.Value) {
			if state < len(raw) {
				v, _ = raw[state].Picks.Get(slotName(slot))
			}
			return v
		},
		labelOf: func(state int) string {
			if state < len(raw) {
				return raw[state].Action.Str()
			}
			return ""
		},
		before: func(state int, v *variable) itf.Value {
			switch {
			case state > 0:
				return raw[min(state, len(raw))-1].Vars.Field(v.text)
			case len(sofar.States) > 0:
				return sofar.States[len(sofar.States)-1].Vars.Field(v.name)
			}
			return itf.Value{}
		},
	}
}

// state returns a raw state under the user's names, with the calls of its leg.
func (p *plan) state(w *walker, l *leg, raw itf.State) itf.State {
	vars := make(map[string]itf.Value, len(p.variables))
	for _, v := range p.variables {
		value := raw.Vars.Field(v.text)
		if value.Kind() != itf.Absent {
			vars[v.name] = value
		}
	}
	picks := map[string]itf.Value{}
	made := l.picked
	if p.step != nil { // else the route is a whole run
		made = slices.Concat(w.route, made)
	}
	for _, d := range made {
		if d.pick != nil {
			picks[d.Pick] = d.Value
		}
	}
	return itf.State{
		Vars:   itf.NewRecord(vars),
		Action: itf.NewStr(l.name()),
		Picks:  itf.NewOptionalPicks(p.pickNames, picks),
		Calls:  w.call(l.top, l).Calls,
	}
}

// name returns the label that plain Quint gives the leg.
func (l *leg) name() string {
	if l.label == nil {
		return ""
	}
	return l.label.label
}

func (w *walker) call(f *frame, l *leg) itf.Call {
	c := itf.Call{Name: f.name, Kind: f.kind, Labels: f == l.label, Continued: f.continued}
	for i, v := range f.values {
		if v.Kind() != itf.Absent {
			c.Args = append(c.Args, itf.Named{Name: f.args[i].name, Value: v})
		}
	}
	calls, picks := f.flat()
	for _, k := range picks {
		i := slices.IndexFunc(l.picked, func(d decision) bool { return d.pick == k }) // a reps makes it anew
		if slices.Contains(w.used, k) {
			c.Picks = append(c.Picks, itf.Named{Name: k.name, Value: l.picked[i].Value})
		}
	}
	for _, inner := range calls {
		c.Calls = append(c.Calls, w.call(inner, l))
	}
	return c
}

// choices returns the route without the sides of conditionals, which follow from the state.
func (w *walker) choices() (route []itf.Choice) {
	for _, d := range w.route {
		if !d.isSide {
			d.Unused = d.pick != nil && !slices.Contains(w.used, d.pick)
			route = append(route, d.Choice)
		}
	}
	return route
}

// withRefusals drops the state without variables that a closing .fail() leaves,
// and gives its call to the state before.
func (w *walker) withRefusals(states []itf.State) []itf.State {
	last := len(states) - 1
	if w.refused == nil || last == 0 || states[last].Vars.Len() > 0 {
		return states
	}
	refused := w.call(w.refused[len(w.refused)-1], &leg{})
	states[last-1].Refused = []itf.Call{refused}
	return states[:last]
}

// afterInit drops the states within init, so that a trace starts once init is
// over. The init of a run is its first call.
func afterInit(states []itf.State, isRun bool) []itf.State {
	for len(states) > 1 && (!isRun || states[1].Continues()) {
		states[1].Route, states[1].Action = states[0].Route, states[0].Action
		states[1].Calls = joinCalls(states[0].Calls, states[1].Calls)
		states = states[1:]
	}
	return states
}

// joinCalls returns the calls of two legs as if they were one.
func joinCalls(first, second []itf.Call) []itf.Call {
	if len(first) == 0 || len(second) == 0 || !second[0].Continued {
		return slices.Concat(first, second)
	}
	open := &first[len(first)-1]
	open.Picks = slices.Concat(open.Picks, second[0].Picks)
	open.Calls = joinCalls(open.Calls, second[0].Calls)
	return slices.Concat(first, second[1:])
}

// checkAssigned fails if a state, from the first given on, has other variables than the one before.
func checkAssigned(states []itf.State, first int) error {
	for i := max(first, 1); i < len(states); i++ {
		name, lacking := oddVariable(states[i-1], states[i])
		if name != "" {
			step := i - 1 + lacking
			return fmt.Errorf("%w: the action %s leaves %s unassigned at step %d",
				ErrUnassigned, states[step].Action, name, step)
		}
	}
	return nil
}

// oddVariable returns a variable that only one of two states has, and which of them lacks it.
func oddVariable(states ...itf.State) (name string, lacking int) {
	if states[0].Vars.SameFields(states[1].Vars) {
		return "", 0
	}
	for lacking, state := range states {
		other := states[1-lacking]
		for name := range other.Vars.Fields() {
			if state.Vars.Field(name).Kind() == itf.Absent {
				return other.ShortName(name), lacking
			}
		}
	}
	return "", 0
}
