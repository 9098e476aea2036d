package check

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/core"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/core/search"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
)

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

// mayShrink reports whether the application has failed after some steps.
func (o Outcome) mayShrink() bool {
	step, _ := o.FailedAt()
	diverged := o.Divergence != nil && (o.Raised == nil || o.Raised.Ending == Failed)
	return step > 0 && (diverged || isAny(o.Err, core.ErrRead, core.ErrIncomparable))
}

// takeShrinkingTurn takes one of a container's few turns. An error whose words differ on
// every trace would otherwise be given the whole time for each.
func (a *Attempt) takeShrinkingTurn() bool {
	t := a.entry.table
	for turn := range maxCauses {
		key := fmt.Sprint("shrink ", turn, " ", JoinTexts(t.Containers))
		holder := t.suite.duties.take(key, a.entry.FullText)
		if holder == a.entry.FullText {
			return true
		}
	}
	return false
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
	earlier, isShrunk := s.knownFailure(ctx)
	if earlier != nil {
		failure = *earlier
		s.Improved(failure.Cut())
	}
	if isShrunk {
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

// knownFailure returns what an earlier run saved for this cause, if that has no more steps and still fails.
func (s *shrinker) knownFailure(ctx context.Context) (_ *search.Failure, isShrunk bool) {
	t := s.attempt.entry.table
	all := t.earlier().Known
	i := slices.IndexFunc(all, func(k knownFailure) bool { return k.Cause == headline(s.cause) })
	if i < 0 || all[i].Version != t.specVersion() || all[i].Step > s.original.step() {
		return nil, false
	}
	trace, err := itf.ReadFile(t.inFailures(all[i].File))
	if err != nil {
		return nil, false
	}
	state, fails := s.Fails(ctx, trace)
	if !fails {
		return nil, false
	}
	return &search.Failure{Trace: trace, State: state}, all[i].Shrunk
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

// failsAgain replays the original trace, and returns it as the application followed it if it fails as before.
// An application that chooses at random gets several tries, and may fail at another step.
func (s *shrinker) failsAgain(ctx context.Context) (_ search.Failure, fails bool) {
	const triesIfChoosing = 50
	tries, chooses := 1, s.attempt.entry.table.driver().Chooses()
	if chooses {
		tries = triesIfChoosing
	}
	for ; tries > 0 && ctx.Err() == nil; tries-- {
		trace := *s.original.trace
		state, fails := s.Fails(ctx, &trace)
		if fails && (chooses || s.last.step() == s.original.step()) {
			return search.Failure{Trace: &trace, State: state}, true
		}
	}
	return search.Failure{}, false
}
