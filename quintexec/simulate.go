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
// large. It returns all the traces that were asked for, or an error.
func (r *Runner) Simulate(ctx context.Context, sim Simulation) (*Batch, error) {
	sim.MaxSteps = cmp.Or(sim.MaxSteps, defaultSteps)
	if sim.Reaching != "" {
		sim.MaxSamples = cmp.Or(sim.MaxSamples, sim.Traces*samplesToReach)
	}
	switch sim.MaxSamples = cmp.Or(sim.MaxSamples, sim.Traces); {
	case sim.Traces < 1 || sim.Traces > maxTraces || sim.MaxSteps < 1 || sim.MaxSteps > maxSteps:
		return nil, errorf(ErrSetting, "%d traces of %d steps were asked for; each number must be from 1 to a million", sim.Traces, sim.MaxSteps)
	case sim.MaxSamples < sim.Traces:
		return nil, errorf(ErrSetting, "%d samples cannot give %d traces; raise MaxSamples", sim.MaxSamples, sim.Traces)
	}
	return withBackend(ctx, r, sim.Spec, func(s *session) (*Batch, error) { return s.simulate(ctx, sim) })
}

func (s *session) simulate(ctx context.Context, sim Simulation) (*Batch, error) {
	defer s.runner.waiting(fmt.Sprintf("Quint to generate %d traces of %s", sim.Traces, s.File))()
	var (
		jobs        []job
		entries     []*cache.Entry
		items       []item
		asked, size int
		moved       bool
	)
	for asked < sim.Traces {
		counts, first := sim.nextParts(asked, size), len(jobs)
		for _, count := range counts {
			j := s.simulation(sim, len(jobs), count, sim.samples(asked+count)-sim.samples(asked))
			j.long = len(counts) > 1
			jobs, asked = append(jobs, j), asked+count
		}
		made, err := s.doAll(ctx, jobs[first:])
		if err != nil {
			return nil, err
		}
		for i, e := range made {
			bytes, _ := strconv.Atoi(e.Facts[sizeFact])
			entries, size, moved = append(entries, e), size+bytes, moved || e.Facts[stepsFact] != ""
			for k := 0; k < counts[i] && (sim.Reaching == "" || len(e.Sums) > 0); k++ {
				items = append(items, item{job: jobs[first+i], entry: e, file: traceFile(k)})
			}
		}
	}
	var e *Error
	switch {
	case len(items) < sim.Traces:
		e = errorf(ErrNotReached, "only %d of %d traces of %s reached %s, in %d samples of %d steps; raise MaxSamples or MaxSteps",
			len(items), sim.Traces, s.File, sim.Reaching, sim.MaxSamples, sim.MaxSteps)
	case !moved && sim.Reaching != "":
		e = errorf(ErrNoTraces, "%s holds in the initial state of %s, so no trace has a step; aim at a later state", sim.Reaching, s.File)
	case !moved:
		e = errorf(ErrNoTraces, "no step of %s was ever enabled, so there is nothing to replay; check the guards of its actions", s.File)
	default:
		return s.batch(items, entries), nil
	}
	e.Command = jobs[0].args.String()
	return nil, e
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
