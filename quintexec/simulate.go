package quintexec

import (
	"cmp"
	"context"
	"fmt"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/quintexec/internal/cache"
)

// Simulation asks for random traces. Which trace has which index depends on its
// fields and on Quint's version, never on the machine or the cache.
type Simulation struct {
	Spec
	Seed uint64
	// Traces is how many are wanted, up to a million.
	Traces int
	// MaxSteps bounds their length; 0 means 20.
	MaxSteps int
	// MaxSamples is how many runs Quint tries, to keep the longest. 0 means one
	// for each trace, or 2,000 for each with Reaching.
	MaxSamples int
	// Invariants, if there are any, replace those that the spec declares.
	Invariants []string
	// Reaching, if not empty, is a condition that each trace must end in.
	Reaching string
}

const (
	maxTraces, maxSteps = 1_000_000, 1_000_000
	defaultSteps        = 20
	samplesToReach      = 2000
)

// Simulate runs quint run --mbt, split over several processes if the batch is
// large. Where a pick leaves init or a step disabled, Quint picks again. It
// returns all the traces that were asked for, or an error.
func (r *Runner) Simulate(ctx context.Context, sim Simulation) (*Batch, error) {
	sim, err := sim.settled()
	if err != nil {
		return nil, err
	}
	return withBackend(ctx, r, sim.Spec, func(s *session) (*Batch, error) { return s.simulate(ctx, sim) })
}

// settled fills in the defaults, and checks the numbers.
func (sim Simulation) settled() (Simulation, error) {
	sim.MaxSteps = cmp.Or(sim.MaxSteps, defaultSteps)
	if sim.Reaching != "" {
		sim.MaxSamples = cmp.Or(sim.MaxSamples, sim.Traces*samplesToReach)
	}
	sim.MaxSamples = cmp.Or(sim.MaxSamples, sim.Traces)
	switch {
	case sim.Traces < 1, sim.Traces > maxTraces, sim.MaxSteps < 1, sim.MaxSteps > maxSteps:
		return sim, errorf(ErrSetting, "%d traces of %d steps were asked for; each number must be from 1 to a million",
			sim.Traces, sim.MaxSteps)
	case sim.MaxSamples < sim.Traces:
		return sim, errorf(ErrSetting, "%d samples cannot give %d traces; raise MaxSamples", sim.MaxSamples, sim.Traces)
	}
	return sim, nil
}

// round is one attempt at a batch, all of it at the same effort.
type round struct {
	items   []item
	entries []*cache.Entry
}

// simulate makes a batch with plain Quint, and again with more effort for as
// long as unlucky picks may have cut it short.
func (s *session) simulate(ctx context.Context, sim Simulation) (*Batch, error) {
	defer s.runner.waiting(fmt.Sprintf("Quint to generate %d traces of %s", sim.Traces, s.File))()
	made, err := s.round(ctx, sim, effort{})
	if err != nil {
		return nil, err
	}
	entries := made.entries
	short := made.cutShort(sim)
	if short > 0 {
		for _, next := range sim.efforts(short) {
			made, err = s.round(ctx, sim, next)
			if err != nil {
				return nil, err
			}
			entries = append(entries, made.entries...)
			if total(made.entries, stoppedFact) == 0 {
				break
			}
		}
	}
	e := s.shortfall(sim, made)
	if e != nil {
		e.Command = partCall{s, sim, effort{}, sim.nextParts(progress{})[0]}.args().String()
		return nil, e
	}
	batch := s.batch(made.items, entries)
	if sim.Reaching == "" {
		batch.Steps = sim.MaxSteps
	}
	return batch, nil
}

// cutShort returns how many samples an unlucky pick may have ended.
func (r round) cutShort(sim Simulation) int {
	if len(r.items) < sim.Traces {
		return sim.MaxSamples
	}
	short := total(r.entries, shortFact)
	if short == 0 || sim.Reaching != "" {
		return 0
	}
	return short + sim.MaxSamples - sim.Traces // the samples that Quint dropped were no longer
}

// shortfall says why the last round is no batch, or returns nil.
func (s *session) shortfall(sim Simulation, made round) *Error {
	switch {
	case len(made.items) < sim.Traces:
		return errorf(ErrNotReached,
			"only %d of %d traces of %s reached %s, in %d samples of %d steps; raise MaxSamples or MaxSteps",
			len(made.items), sim.Traces, s.File, sim.Reaching, sim.MaxSamples, sim.MaxSteps)
	case total(made.entries, stepsFact) > 0:
		return nil
	case sim.Reaching != "":
		return errorf(ErrNoTraces, "%s holds in the initial state of %s, so no trace has a step; aim at a later state",
			sim.Reaching, s.File)
	}
	return errorf(ErrNoTraces,
		"no step of %s was ever enabled, so there is nothing to replay; check the guards of its actions", s.File)
}

// round makes the parts of a batch, until there are all or one has stopped.
func (s *session) round(ctx context.Context, sim Simulation, tries effort) (round, error) {
	jobFor := func(p part) job { return partCall{s, sim, tries, p}.job() }
	abandon := func() {}
	rest, likely := sim.likelyRest()
	if likely && !s.cached(jobFor(sim.nextParts(progress{})[0])) {
		abandon = s.headStart(ctx, jobFor(rest))
		defer abandon()
	}

	var r round
	var done progress
	for done.traces < sim.Traces && total(r.entries, stoppedFact) == 0 {
		parts := sim.nextParts(done)
		if done.parts > 0 && parts[0] != rest {
			abandon()
		}
		jobs := make([]job, len(parts))
		for i, p := range parts {
			jobs[i] = jobFor(p)
			jobs[i].long = p.traces < sim.Traces
			done.traces += p.traces
		}
		entries, err := s.doAll(ctx, jobs)
		if err != nil {
			return round{}, err
		}
		for i, e := range entries {
			for k := range len(e.Sums) {
				r.items = append(r.items, item{job: jobs[i], entry: e, file: traceFile(k)})
			}
		}
		r.entries = append(r.entries, entries...)
		done.parts, done.size = len(r.entries), total(r.entries, sizeFact)
	}
	return r, nil
}
