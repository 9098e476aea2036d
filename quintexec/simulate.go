package quintexec

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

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
	// for each trace, more if a trace then has no step, or 2,000 for each with Reaching.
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
	maxResampling       = 100 // samples for each trace
)

// Simulate runs quint run --mbt, split over several processes if the batch is
// large. It returns all the traces that were asked for, or an error.
func (r *Runner) Simulate(ctx context.Context, sim Simulation) (*Batch, error) {
	sim.MaxSteps = cmp.Or(sim.MaxSteps, defaultSteps)
	if sim.Reaching != "" {
		sim.MaxSamples = cmp.Or(sim.MaxSamples, sim.Traces*samplesToReach)
	}
	switch {
	case sim.Traces < 1 || sim.Traces > maxTraces || sim.MaxSteps < 1 || sim.MaxSteps > maxSteps:
		return nil, errorf(ErrSetting, "%d traces of %d steps were asked for; each number must be from 1 to a million", sim.Traces, sim.MaxSteps)
	case sim.MaxSamples != 0 && sim.MaxSamples < sim.Traces:
		return nil, errorf(ErrSetting, "%d samples cannot give %d traces; raise MaxSamples", sim.MaxSamples, sim.Traces)
	}
	return withBackend(ctx, r, sim.Spec, func(s *session) (*Batch, error) { return s.simulate(ctx, sim) })
}

// simulate makes a batch and judges it. Quint ends a trace at an unlucky pick
// from a large set, which a trace without a step gives away: the batch is then
// made again from more samples, at some five times the work that was asked for.
func (s *session) simulate(ctx context.Context, sim Simulation) (*Batch, error) {
	defer s.runner.waiting(fmt.Sprintf("Quint to generate %d traces of %s", sim.Traces, s.File))()
	asked, automatic := sim.Traces*sim.MaxSteps, sim.MaxSamples == 0
	sim.MaxSamples = cmp.Or(sim.MaxSamples, sim.Traces)
	items, entries, err := s.sample(ctx, sim)
	resampled := err == nil && automatic && total(entries, idleFact) > 0
	if resampled {
		sim.MaxSamples *= min(maxResampling, 5*asked/max(1, total(entries, stepsFact)))
		items, entries, err = s.sample(ctx, sim)
	}
	if err != nil {
		return nil, err
	}
	var e *Error
	switch steps, idle := total(entries, stepsFact), total(entries, idleFact); {
	case len(items) < sim.Traces:
		e = errorf(ErrNotReached, "only %d of %d traces of %s reached %s, in %d samples of %d steps; raise MaxSamples or MaxSteps",
			len(items), sim.Traces, s.File, sim.Reaching, sim.MaxSamples, sim.MaxSteps)
	case steps == 0 && sim.Reaching != "":
		e = errorf(ErrNoTraces, "%s holds in the initial state of %s, so no trace has a step; aim at a later state", sim.Reaching, s.File)
	case steps == 0:
		e = errorf(ErrNoTraces, "no step of %s was ever enabled, so there is nothing to replay; check the guards of its actions", s.File)
	case idle > 0 && sim.Reaching == "":
		e = errorf(ErrPartial, "%d of %d traces of %s have no step, and would check only the initial state", idle, sim.Traces, s.File)
		e.Output = unluckyPicks + "\nOr raise MaxSamples."
	case resampled && steps < asked/4:
		e = errorf(ErrPartial, "the longest %d of %d traces of %s took only %d of %d steps", sim.Traces, sim.MaxSamples, s.File, steps, asked)
		e.Output = unluckyPicks + "\nIf the spec is meant to end this soon, lower MaxSteps."
	default:
		batch := s.batch(items, entries)
		if sim.Reaching == "" {
			batch.Steps = sim.MaxSteps
		}
		return batch, nil
	}
	first := sim.nextParts(0, 0)[0]
	e.Command = s.simulation(sim, 0, first, sim.samples(first)).args.String()
	return nil, e
}

const unluckyPicks = "Quint ends a trace when a pick from a set of 100 or more leaves no action enabled.\n" +
	"Pick from a smaller or filtered set, or set " + RetryVariable + " above its size."

// sample runs all the parts of a batch.
func (s *session) sample(ctx context.Context, sim Simulation) (items []item, entries []*cache.Entry, err error) {
	for asked := 0; asked < sim.Traces; {
		counts := sim.nextParts(asked, total(entries, sizeFact))
		jobs := make([]job, len(counts))
		for i, count := range counts {
			jobs[i] = s.simulation(sim, len(entries)+i, count, sim.samples(asked+count)-sim.samples(asked))
			jobs[i].long, asked = len(counts) > 1, asked+count
		}
		made, err := s.doAll(ctx, jobs)
		if err != nil {
			return nil, nil, err
		}
		for i, e := range made {
			for k := 0; k < counts[i] && (sim.Reaching == "" || len(e.Sums) > 0); k++ {
				items = append(items, item{job: jobs[i], entry: e, file: traceFile(k)})
			}
		}
		entries = append(entries, made...)
	}
	return items, entries, nil
}

// simulation returns the job for one part of a batch.
func (s *session) simulation(sim Simulation, part, traces, samples int) job {
	base := s.command("run").with("--init", s.Init).with("--step", s.Step)
	base = s.seeded(append(base, "--mbt"), sim.Seed, part).
		with("--max-steps", strconv.Itoa(sim.MaxSteps)).with("--max-samples", strconv.Itoa(samples))
	invariant := strings.Join(sim.Invariants, "")
	if len(sim.Invariants) > 1 {
		invariant = "(" + strings.Join(sim.Invariants, ") and (") + ")"
	}
	args := base.with("--n-traces", strconv.Itoa(traces))
	// Before --observation, the condition is sought as a counterexample, and a
	// real violation has to show as a failed assertion.
	asCounterexample := sim.Reaching != "" && !s.quint.atLeast("0.35.0")
	if asCounterexample {
		args = args.with("--invariant", fmt.Sprintf("if (%s) not(%s) else assert(false)", cmp.Or(invariant, "true"), sim.Reaching))
	} else {
		args = args.with("--invariant", invariant).with("--observation", sim.Reaching)
	}
	return job{args: args, pattern: tracePattern, collect: func(ctx context.Context, o *outcome, dir string, e *cache.Entry) error {
		switch {
		case o.Status == "not observed", asCounterexample && o.Status == "ok":
			return nil
		case o.Status == "violation" && !s.violated(dir):
			return s.explain(o, errorf(ErrNoTraces, "the init action of %s was disabled, and the Rust backend stops there; loosen its guards", s.File))
		case asCounterexample && o.Status == "violation":
		case o.Status == "violation", asCounterexample && o.mentions("QNT508") && !slices.ContainsFunc(o.Errors, complaint.placed):
			return s.violation(ctx, base, sim.Invariants)
		default:
			if err := s.failure(o); err != nil {
				return err
			}
			if sim.Reaching != "" && o.Status != "observed" {
				return s.explain(o, errorf(ErrNoResult, "Quint did not say whether %s was reached", sim.Reaching))
			}
		}
		return s.collect(o, dir, traces, e, s.checkAssigned)
	}}
}

var violatedLine = regexp.MustCompile(`(?m)^\s*❌ (.+?)\s*$`)

// violation names the invariants that failed. Unless just one was checked, that
// takes another run, up to the first violation.
func (s *session) violation(ctx context.Context, args flags, names []string) error {
	for _, name := range names {
		args = args.with("--invariants", name)
	}
	if len(names) != 1 {
		names = nil
		for _, match := range violatedLine.FindAllStringSubmatch(s.retell(ctx, s.dir, args, "1"), -1) {
			names = append(names, match[1])
		}
	}
	e := errorf(ErrViolation, "%s breaks its own invariant, so no trace is replayed; fix the spec, or choose others with Invariants", s.File)
	e.Command = args.String()
	for _, name := range names {
		d := s.definition(name)
		d.Text = "Invariant violated: " + name
		e.Diagnostics = append(e.Diagnostics, d)
	}
	return e
}
