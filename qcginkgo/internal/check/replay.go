package check

import (
	"context"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/core"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/matchers"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/qcginkgo/internal/model"
)

// Outcome is how one replay ended.
type Outcome struct {
	core.Result
	// Raised is the assertion or the skip that ended it, if one did. The result
	// has either as a divergence.
	Raised *Raised
	// Fitted is that of [core.Run.Fitted].
	Fitted map[string]bool
}

// Skipped reports whether a handler skipped the test.
func (o Outcome) Skipped() bool { return o.Raised != nil && o.Raised.Ending == Skipped }

// Replay starts the application, takes it through a trace and halts it. Nothing
// that happens in it fails the running test, so a test may call it many times.
// If watch is not nil, it is given the run before the first step.
func Replay(ctx context.Context, host Stage, d *model.Driver, trace *itf.Trace, watch func(*core.Run)) Outcome {
	d.Reset()
	if watch == nil {
		watch = func(*core.Run) {}
	}
	r := &replay{host: host, trace: trace, halts: d.Halt.Do != nil, call: func(f func() bool) bool { return f() }}
	if d.Synctest {
		b := newBubble(ctx, d.Driver)
		r.run = b.run
		watch(r.run)
		return b.replay(r)
	}
	r.run = core.NewRun(&d.Driver)
	watch(r.run)
	defer r.run.Halt(ctx) // in case a handler ends the goroutine
	return r.play(ctx)
}

type replay struct {
	host  Stage
	trace *itf.Trace
	halts bool
	run   *core.Run
	// call runs whatever touches the application, and returns its result.
	call   func(f func() bool) bool
	raised *Raised
}

func (r *replay) play(ctx context.Context) Outcome {
	r.guard(ctx, func() {
		r.run.Load(r.trace)
		r.takeSteps(ctx)
	})
	outcome := r.outcome()
	if !r.halts {
		return outcome
	}
	halt := func() {
		r.call(func() bool {
			r.run.Halt(ctx)
			return true
		})
	}
	if outcome.Failed() {
		r.host.Intercept(halt) // what Halt asserts now is not the cause
		return outcome
	}
	r.guard(ctx, halt)
	return r.outcome()
}

func (r *replay) outcome() Outcome {
	return Outcome{Result: r.run.Result(), Raised: r.raised, Fitted: r.run.Fitted()}
}

func (r *replay) takeSteps(ctx context.Context) {
	inStep := matchers.BeInStep()
	next := func() bool { return r.run.Next(ctx) }
	for r.call(next) {
		agrees, _ := inStep.Match(r.run) // the run's result has the error
		if !agrees || r.host.HasCaught() {
			return
		}
	}
}

// guard runs f, and makes what was raised the outcome of the step that began
// last. Once ctx has ended, a failed assertion is only an effect of that.
func (r *replay) guard(ctx context.Context, f func()) {
	raised := r.host.Intercept(f)
	if ctx.Err() == nil {
		r.reject(raised)
	}
}

func (r *replay) reject(raised *Raised) {
	if raised != nil {
		r.raised = raised
		r.run.Reject(&core.Assertion{Message: raised.Message, At: raised.At.String()})
	}
}
