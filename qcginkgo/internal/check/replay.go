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
func Replay(ctx context.Context, host Interceptor, d *model.Driver, trace *itf.Trace, watch func(*core.Run)) Outcome {
	d.Reset()
	r := replay{host: host, run: core.NewRun(&d.Driver)}
	if watch != nil {
		watch(r.run)
	}
	defer r.run.Halt(ctx) // in case a handler ends the goroutine

	r.guard(ctx, func() {
		r.run.Load(trace)
		r.takeSteps(ctx)
	})
	if d.Halt.Do != nil {
		r.halt(ctx)
	}
	return Outcome{Result: r.run.Result(), Raised: r.raised, Fitted: r.run.Fitted()}
}

type replay struct {
	host   Interceptor
	run    *core.Run
	raised *Raised
}

func (r *replay) takeSteps(ctx context.Context) {
	inStep := matchers.BeInStep()
	for r.run.Next(ctx) {
		agrees, _ := inStep.Match(r.run) // the run's result has the error
		if !agrees || r.host.HasCaught() {
			return
		}
	}
}

func (r *replay) halt(ctx context.Context) {
	halt := func() { r.run.Halt(ctx) }
	if r.run.Result().Failed() {
		r.host.Intercept(halt) // what Halt asserts now is not the cause
		return
	}
	r.guard(ctx, halt)
}

// guard runs f, and makes what was raised the outcome of the step that began
// last. Once ctx has ended, a failed assertion is only an effect of that.
func (r *replay) guard(ctx context.Context, f func()) {
	raised := r.host.Intercept(f)
	if raised == nil || ctx.Err() != nil {
		return
	}
	r.raised = raised
	r.run.Reject(&core.Assertion{Message: raised.Message, At: raised.At.String()})
}
