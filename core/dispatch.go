package core

// This file decides which handlers take the application from one state of a trace to the next.

import (
	"slices"
	"strings"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
)

// Steps returns the steps of a trace as a replay would take them: each has its
// handlers, and the states that one handler covers make one step. With a
// [StepError], those from that step on are as [View.Steps] gives them.
func (d *Driver) Steps(trace *itf.Trace) ([]Step, error) {
	steps, err := d.View.Steps(trace)
	if err != nil {
		return steps, err
	}
	h, err := d.handlers()
	if err != nil {
		return steps, err
	}
	return h.dispatch(steps)
}

// dispatch gives their handlers to steps that have one state each, and numbers them. It reuses the slice.
func (h *handlers) dispatch(steps []Step) ([]Step, error) {
	for i := range steps {
		steps[i].Index, steps[i].State = i, i
	}
	if steps[0].hasCalls {
		return h.dispatchCalls(steps)
	}
	if err := h.driver.View.checkNotAllInit(steps); err != nil {
		return steps, err
	}
	for i := range steps {
		s := &steps[i]
		s.handler = h.ofLabel(s)
		if s.handler == nil {
			return steps, &StepError{Step: i, Err: h.driver.unhandled(*s)}
		}
		s.Taken = s.handler.Picks
	}
	return steps, nil
}

func (h *handlers) dispatchCalls(steps []Step) (done []Step, err error) {
	tops := link(steps)
	done = steps[:0]
	for i := 0; i < len(steps); {
		step, states := steps[i], 1
		step.Index = len(done)
		if err == nil {
			step, states, err = h.nextStep(steps[i:], tops[i:], len(done))
		}
		done = append(done, step)
		i += states
	}
	return done, err
}

// nextStep makes the step that starts with the first of some states, and tells how many it covers.
func (h *handlers) nextStep(states []Step, tops []frame, index int) (step Step, covered int, err error) {
	step = states[0]
	step.Index = index
	if index == 0 {
		step.handler, step.Taken = &h.driver.Init, h.driver.Init.Picks
		tops[0].offer(&step)
		return step, 1, nil
	}

	var parts []Step
	covered = 1
	take := func(state int, f *frame) {
		last := state + f.laterStates()
		parts = append(parts, h.part(f, states[state:last+1], index))
		covered = max(covered, last+1)
	}
	label := tops[0].label()
	if label != nil && !label.Continued && h.ofCall(label.Name) != nil {
		take(0, label)
	} else {
		for state := 0; state < covered; state++ {
			for _, f := range h.outermost(&tops[state]) {
				take(state, f)
			}
		}
	}

	switch len(parts) {
	case 0:
		if !step.isIdle() {
			return step, 1, &StepError{Step: index, Err: h.driver.unhandledCalls(step)}
		}
		step.Action = ""
	case 1:
		step = parts[0]
	default:
		step = together(parts, states[covered-1])
	}
	return step, covered, nil
}

// outermost returns the calls that begin within f and have a handler, without
// those inside them, or inside a call whose handler has run.
func (h *handlers) outermost(f *frame) (calls []*frame) {
	for i := range f.inner {
		inner := &f.inner[i]
		switch {
		case inner.taken:
		case !inner.Continued && h.ofCall(inner.Name) != nil:
			calls = append(calls, inner)
		default:
			calls = append(calls, h.outermost(inner)...)
		}
	}
	return calls
}

// part returns what the handler of a call is given. The call leads to all of the states.
func (h *handlers) part(f *frame, states []Step, index int) Step {
	part, last := states[0], &states[len(states)-1]
	part.Index, part.State, part.After = index, last.State, last.After
	part.Call, part.handler = f.Call, h.ofCall(f.Name)
	part.Action, part.Taken = part.handler.Name, part.handler.Picks
	f.offer(&part)
	for ; f != nil; f = f.later {
		f.taken = true
	}
	return part
}

// together returns the step in which several handlers run, up to a last state.
func together(parts []Step, last Step) Step {
	names := make([]string, len(parts))
	for i := range parts {
		names[i] = parts[i].Action
	}
	last.Index, last.Before, last.parts = parts[0].Index, parts[0].Before, parts
	last.Action = strings.Join(slices.Compact(names), " and ")
	return last
}
