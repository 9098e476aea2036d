package quintexec

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/quintexec/internal/cache"
)

// partCall is the call of quint run that makes one part of a batch. Its entry has
// all the part's traces, or none if it stopped or did not reach the condition.
type partCall struct {
	session *session
	sim     Simulation
	effort  effort
	part    part
}

func (c partCall) job() job { return job{args: c.args(), pattern: tracePattern, collect: c.collect} }

// sampling returns the flags that decide which samples Quint draws.
func (c partCall) sampling() flags {
	init, step := c.effort.actions(c.session.Spec)
	args := append(c.session.command("run").with("--init", init).with("--step", step), "--mbt")
	return c.session.seeded(args, c.sim.Seed, c.part.number).
		with("--max-steps", strconv.Itoa(c.sim.MaxSteps)).
		with("--max-samples", strconv.Itoa(c.part.samples))
}

func (c partCall) args() flags {
	args := c.sampling().with("--n-traces", strconv.Itoa(c.part.traces))
	invariant := strings.Join(c.sim.Invariants, "")
	if len(c.sim.Invariants) > 1 {
		invariant = "(" + strings.Join(c.sim.Invariants, ") and (") + ")"
	}
	if c.seeksCounterexample() {
		invariant = fmt.Sprintf("if (%s) not(%s) else assert(false)", cmp.Or(invariant, "true"), c.sim.Reaching)
		return args.with("--invariant", invariant)
	}
	return args.with("--invariant", invariant).with("--observation", c.sim.Reaching)
}

// seeksCounterexample is set for a Quint that has no --observation. The condition
// is then sought as a counterexample, and a real violation fails an assertion.
func (c partCall) seeksCounterexample() bool {
	return c.sim.Reaching != "" && !c.session.quint.atLeast("0.34.0")
}

func (c partCall) collect(ctx context.Context, o *outcome, dir string, e *cache.Entry) error {
	s := c.session
	switch {
	case o.mentions(tooFewTries):
		e.Facts[stoppedFact] = "1"
		return nil
	case o.mentions(neverEnabled), o.Status == "violation" && !c.hasCounterexample(dir):
		return c.initDisabled(e)
	case c.seeksCounterexample():
		return c.collectCounterexample(ctx, o, dir, e)
	case o.Status == "not observed":
		return nil
	case o.Status == "violation":
		return c.violation(ctx)
	}
	if err := s.failure(o); err != nil {
		return err
	}
	if c.sim.Reaching != "" && o.Status != "observed" {
		return c.undecided(o)
	}
	return c.collectTraces(o, dir, e)
}

func (c partCall) collectCounterexample(ctx context.Context, o *outcome, dir string, e *cache.Entry) error {
	assertedInFlag := o.mentions("QNT508") && !slices.ContainsFunc(o.Errors, complaint.placed)
	switch {
	case o.Status == "ok":
		return nil
	case o.Status == "violation":
		return c.collectTraces(o, dir, e)
	case assertedInFlag:
		return c.violation(ctx)
	}
	return cmp.Or(c.session.failure(o), c.undecided(o))
}

func (c partCall) undecided(o *outcome) error {
	return c.session.explain(o, errorf(ErrNoResult, "Quint did not say whether %s was reached", c.sim.Reaching))
}

// collectTraces adds the traces to the entry, and counts those that a pick may have ended.
func (c partCall) collectTraces(o *outcome, dir string, e *cache.Entry) error {
	spec := c.session.derivedFrom(o)
	noteLabels(e, spec)
	short, disabled := 0, false
	var seen Seen
	defer seen.store(e)
	err := c.session.collect(o, dir, c.part.traces, e, func(trace *itf.Trace) *Error {
		seen.addTrace(trace)
		if len(trace.States) == 0 {
			disabled = true
		} else if len(trace.States) <= c.sim.MaxSteps && hasPicks(trace) {
			short++
		}
		if spec != nil && e.Facts[misleadingFact] != "" {
			return nil // a state within a step or within init may well lack a variable
		}
		return c.session.checkAssigned(trace)
	})
	if disabled {
		return c.initDisabled(e)
	}
	e.Facts[shortFact] = strconv.Itoa(short)
	return err
}

// hasPicks reports whether the spec has a nondet, made or not; each state lists them all.
func hasPicks(trace *itf.Trace) bool {
	for range trace.States[0].Picks.All() {
		return true
	}
	return false
}

// initDisabled asks for more tries, unless init has had them.
func (c partCall) initDisabled(e *cache.Entry) error {
	if c.effort == (effort{}) {
		clear(e.Sums)
		e.Facts[stoppedFact] = "1"
		return nil
	}
	err := errorf(ErrNoTraces, "the init action of %s was not enabled in %d tries; check its guards",
		c.session.File, mostTries)
	c.effort = effort{}
	err.Command = c.args().String()
	return err
}

// hasCounterexample reports whether the best trace in dir breaks the invariant.
// The Rust evaluator also calls it a violation when it stops at a disabled init.
func (c partCall) hasCounterexample(dir string) bool {
	if c.session.Backend != rust {
		return true
	}
	trace, err := itf.ReadFile(filepath.Join(dir, traceFile(0)))
	return err == nil && trace.Status == "violation" && len(trace.States) > 0
}

var violatedLine = regexp.MustCompile(`(?m)^\s*❌ (.+?)\s*$`)

// violation names the invariants that failed. Unless just one was checked, that
// takes another run, up to the first violation.
func (c partCall) violation(ctx context.Context) error {
	s, args, names := c.session, c.sampling(), c.sim.Invariants
	for _, name := range names {
		args = args.with("--invariants", name)
	}
	if len(names) != 1 {
		names = nil
		told := s.retell(ctx, s.dir, args, "1")
		for _, match := range violatedLine.FindAllStringSubmatch(told, -1) {
			names = append(names, match[1])
		}
	}
	e := s.brokenInvariants(names)
	e.Command = args.String()
	return e
}

func (s *session) brokenInvariants(names []string) *Error {
	e := errorf(ErrViolation, "%s breaks its own invariant, so no trace is replayed; "+
		"fix the spec, or choose others with Invariants", s.File)
	for _, name := range names {
		d := s.definition(name)
		d.Text = "Invariant violated: " + name
		e.Diagnostics = append(e.Diagnostics, d)
	}
	return e
}
