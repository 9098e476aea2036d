package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/qcginkgo/internal/explore"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/quintexec"
)

// exploredAtOnce is how many traces the search ranks together, the best first.
const exploredAtOnce = 100

// explore makes the traces that ExploredTraces would.
func (o *recordOptions) explore(ctx context.Context) (*quintexec.Batch, error) {
	if o.sim.MaxSamples > 0 {
		warn("--max-samples has no effect with --cover; --traces makes the search longer")
	}
	traces := cmp.Or(o.sim.Traces, exploredAtOnce)
	if traces > exploredAtOnce { // whole hundreds, so that each ranking starts at one
		traces = (traces + exploredAtOnce - 1) / exploredAtOnce * exploredAtOnce
	}
	batch, err := explore.Traces(ctx, runner, explore.Request{
		Steering: quintexec.Steering{Spec: o.sim.Spec, Invariants: o.sim.Invariants, Reaching: o.sim.Reaching},
		Traces:   traces, MaxSteps: o.sim.MaxSteps, Seed: o.sim.Seed,
	})
	if errors.Is(err, quintexec.ErrUnsteerable) {
		return nil, fmt.Errorf("%w\n--cover has to steer the spec; leave it out to record random traces", err)
	}
	return batch, err
}

// covering returns the essential traces of each hundred, and any other that
// takes an action which those lack, so that RequireActions holds for them too.
func covering(traces []surveyed, essential int) []surveyed {
	var kept, rest []surveyed
	for _, trace := range traces {
		if trace.index%exploredAtOnce < essential {
			kept = append(kept, trace)
		} else {
			rest = append(rest, trace)
		}
	}
	taken := actionsIn(kept)
	isNew := func(action string) bool { return !slices.Contains(taken, action) }
	for _, trace := range rest {
		if slices.ContainsFunc(trace.actions, isNew) {
			kept = append(kept, trace)
			taken = append(taken, trace.actions...)
		}
	}
	return kept
}

// sayFindings says what the search found, and what it never did.
func sayFindings(out io.Writer, r explore.Report) {
	lastRound := "none in its last round"
	if r.New > 0 {
		lastRound = fmt.Sprintf("%d in its last round, so more --traces would find more", r.New)
	}
	say(out, "the search found %s in %s; %s", count(r.Behaviours, "behaviour"), count(r.Steps, "step"), lastRound)
	if len(r.Unreached) > 0 {
		say(out, "never reached: %s", strings.Join(r.Unreached, ", "))
	}
	if len(r.Unobserved) > 0 {
		say(out, "never observed: %s", strings.Join(r.Unobserved, ", "))
	}
}
