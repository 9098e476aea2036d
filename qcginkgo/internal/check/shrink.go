package check

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/core/search"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
)

// defaultShrinkTime is the time allowed for each cause.
const defaultShrinkTime = 30 * time.Second

// readShrinkTime reads QUINT_SHRINK. It returns 0 for off.
func readShrinkTime(text string) (time.Duration, error) {
	switch text {
	case "":
		return defaultShrinkTime, nil
	case "off":
		return 0, nil
	}
	allowed, err := time.ParseDuration(text)
	if err != nil || allowed < 0 {
		return 0, fmt.Errorf("QUINT_SHRINK is %q; it must be a time such as 30s or 2m, or off", text)
	}
	return allowed, nil
}

// finding is a trace, and how the application failed on it.
type finding struct {
	trace   *itf.Trace
	outcome Outcome
	// note says what came of shrinking it, and shrunk is set if that ran to its end.
	note   string
	shrunk bool
}

// step returns the step that failed.
func (f *finding) step() int {
	step, _ := f.outcome.FailedAt()
	return step
}

// state returns the index in the trace of the state at which it failed.
func (f *finding) state() int {
	state, _ := f.outcome.FailedState()
	return state
}

// cut drops what comes after the failure.
func (f *finding) cut(trace *itf.Trace) {
	f.trace, f.outcome.Steps = trace, f.outcome.Steps[:f.step()+1]
}

// shrinker looks for a shorter trace on which the application fails for one cause.
// It is the search's [search.Judge].
type shrinker struct {
	attempt  *Attempt
	original *finding
	cause    string
	best     *finding
	last     *finding     // that which Fails last accepted
	asked    atomic.Int32 // how many candidates of this round have had Quint judge a choice
}

// replay takes the application through the entry's trace. If that fails, and no
// other entry is to shrink the same cause, the outcome is that of a shorter trace.
func (a *Attempt) replay(ctx context.Context) (outcome Outcome) {
	t := a.entry.table
	replay := func(ctx context.Context) { outcome = a.playEntry(ctx) }
	if !a.entry.kind.Numbered || t.shrinkTime == 0 || !a.host.CanContain() {
		replay(ctx)
		return outcome
	}
	release := a.host.Contain(ctx, replay)
	step, _ := outcome.FailedAt()
	isDivergence := outcome.Divergence != nil && (outcome.Raised == nil || outcome.Raised.Ending == Failed)
	if ctx.Err() != nil || !isDivergence || step == 0 {
		return outcome
	}
	if _, another := a.explainer(t.causeKey(outcome.Result)); another {
		return outcome
	}
	a.shrink(ctx, outcome, release)
	return a.best.Load().outcome
}

// shrink leaves the best failure in a.best, from its first moment on. Release ends the original replay.
func (a *Attempt) shrink(ctx context.Context, outcome Outcome, release Release) {
	s := &shrinker{attempt: a, original: &finding{trace: a.trace.ITF, outcome: outcome}, cause: outcome.Cause()}
	s.best = s.original
	s.report(stoppedEarly)
	release(true)

	allowed := a.entry.table.shrinkTime
	over := fmt.Errorf("the time of %v was over; QUINT_SHRINK allows more", allowed)
	limited, cancel := context.WithTimeoutCause(ctx, allowed, over)
	defer cancel()
	var err error
	a.host.Quietly(ctx, func() { err = s.run(limited) })
	switch {
	case ctx.Err() != nil: // the best so far says that it was stopped
	case limited.Err() != nil:
		s.report(over.Error())
	case err != nil:
		s.report(headline(err.Error()))
	default:
		s.report("")
	}
}

const stoppedEarly = "the run was stopped"

// report publishes the best so far, with the reason why shrinking has not ended properly, if there is one.
func (s *shrinker) report(stopped string) {
	best := *s.best
	from := fmt.Sprintf("from step %d of %s", s.original.step(), s.attempt.entry.Name)
	switch {
	case stopped == "":
		best.note, best.shrunk = from, true
	case s.best == s.original:
		best.note = "no: " + stopped
	default:
		best.note = from + ", until " + stopped
	}
	s.attempt.best.Store(&best)
}

var errFlaky = errors.New("the same trace did not fail this way a second time; " +
	"either the application is flaky, or it is reset in BeforeEach and not in Init")

func (s *shrinker) run(ctx context.Context) error {
	failure, fails := s.failsAgain(ctx)
	if !fails {
		return errFlaky
	}
	if s.takeKnown(ctx) {
		return nil
	}
	a := s.attempt
	o, _ := a.entry.chosen()
	st, err := a.entry.table.suite.quint.runner().Steer(ctx, a.entry.table.steering(o))
	if err != nil {
		return err
	}
	start := *failure.Trace
	if !start.HasCalls {
		start.States = start.States[:failure.State+1]
		annotated, err := st.Annotate(ctx, &start)
		if err != nil {
			return err
		}
		failure.Trace = annotated[0]
		failure.State, fails = s.Fails(ctx, failure.Trace)
		if !fails {
			return errFlaky
		}
	}
	s.Improved(failure.Cut())
	return search.Shrink(ctx, s.follower(st), failure, s)
}

// takeKnown takes what an earlier run shrank this cause to, if that still fails.
func (s *shrinker) takeKnown(ctx context.Context) bool {
	t := s.attempt.entry.table
	l, _ := t.readLedger() // the end of the run reports its error
	i := slices.IndexFunc(l.Known, func(k knownFailure) bool { return k.Cause == headline(s.cause) })
	if i < 0 || !l.Known[i].Shrunk || l.Known[i].Version != t.specVersion() || l.Known[i].Step > s.original.step() {
		return false
	}
	trace, err := itf.ReadFile(t.inFailures(l.Known[i].File))
	if err != nil {
		return false
	}
	state, fails := s.Fails(ctx, trace)
	if fails {
		s.Improved(search.Failure{Trace: trace, State: state}.Cut())
	}
	return fails
}

// Fails replays a candidate, and cleans up after it.
func (s *shrinker) Fails(ctx context.Context, trace *itf.Trace) (state int, fails bool) {
	a := s.attempt
	var outcome Outcome
	release := a.host.Contain(ctx, func(ctx context.Context) {
		driver, stage := a.entry.table.driver(), Stage(impatient{a.host, ctx})
		if driver.Synctest {
			stage = a.host // a bubble has its own way, and must not wait on a channel from outside
		}
		outcome = a.play(ctx, stage, trace, s.journey())
	})
	release(outcome.Failed())
	if ctx.Err() != nil || outcome.Skipped() || outcome.Cause() != s.cause {
		return 0, false
	}
	if outcome.Followed != nil {
		*trace = *outcome.Followed
	}
	s.last = &finding{outcome: outcome}
	return s.last.state(), true
}

// Improved keeps the candidate that has just failed.
func (s *shrinker) Improved(best search.Failure) {
	s.last.cut(best.Trace)
	s.best = s.last
	s.report(stoppedEarly)
}

// impatient leaves behind a candidate's handler that hangs, soon after its context has ended.
type impatient struct {
	Stage
	ctx context.Context
}

func (i impatient) Intercept(f func()) *Raised {
	const grace = 2 * time.Second
	return i.Stage.Intercept(func() {
		done := make(chan struct{})
		go func() {
			defer close(done)
			f()
		}()
		select {
		case <-done:
			return
		case <-i.ctx.Done():
		}
		select {
		case <-done:
		case <-time.After(grace):
		}
	})
}
