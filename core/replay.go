package core

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
)

// Replay runs a trace against the application until they first differ, and then
// halts it. The error is the result's Err; the result says how far the replay
// got even then.
func Replay(ctx context.Context, d *Driver, trace *itf.Trace) (Result, error) {
	r := NewRun(d)
	r.Load(trace)
	func() {
		defer r.Halt(ctx) // also if a handler ends the goroutine, as t.Fatal does
		for r.Next(ctx) {
		}
	}()
	result := r.Result()
	return result, result.Err
}

// Run is a replay that its caller advances one step at a time. A [Guide] may replace the steps to come.
// Result, InFlight and Halt may be called while another goroutine replays.
type Run struct {
	driver   *Driver
	handlers *handlers
	plan     *plan
	guide    Guide
	trace    *itf.Trace
	started  atomic.Bool // Init has succeeded, and Halt has not been called

	lock    sync.Mutex
	result  Result
	current int // the step that began last
	// forbidden is the call that is being tried after that step, or that has failed.
	forbidden *Forbidden
}

// NewRun prepares a replay that has no steps yet, without touching the application.
func NewRun(d *Driver) *Run { return &Run{driver: d} }

// Load gives the run the steps of a trace. If the driver does not fit one of them, the run fails at once.
func (r *Run) Load(trace *itf.Trace) {
	steps, err := r.driver.View.Steps(trace)
	if err == nil {
		steps, err = r.admit(steps)
	}
	r.trace = trace
	r.lock.Lock()
	defer r.lock.Unlock()
	r.result.Steps, r.result.Err = steps, err
}

// admit gives the steps their handlers, and checks that the driver fits them.
func (r *Run) admit(steps []Step) (_ []Step, err error) {
	if r.handlers == nil {
		r.handlers, err = r.driver.handlers()
	}
	if err != nil {
		return steps, err
	}
	steps, err = r.handlers.dispatch(steps)
	if err == nil && r.plan == nil {
		r.plan, err = newPlan(r.driver, &steps[0])
	}
	if err != nil {
		return steps, err
	}
	return steps, r.plan.checkFits(steps)
}

// Next takes one step and compares the state. It reports whether it did: there
// is no step after the last, a divergence or an error.
func (r *Run) Next(ctx context.Context) bool {
	step := r.begin()
	if step == nil {
		return false
	}
	t := turn{run: r, step: step}
	t.take(ctx)
	r.lock.Lock()
	defer r.lock.Unlock()
	r.result.Divergence, r.result.Err = t.divergence, t.err
	if t.divergence != nil {
		t.divergence.Forbidden = r.forbidden
	}
	if !t.failed() {
		r.result.Agreed++
	}
	return true
}

// begin returns the step to take next, or nil.
func (r *Run) begin() *Step {
	r.lock.Lock()
	defer r.lock.Unlock()
	if r.result.Failed() || r.result.Agreed == len(r.result.Steps) {
		return nil
	}
	r.current = r.result.Agreed
	return &r.result.Steps[r.current]
}

// running notes which handler is running.
func (r *Run) running(h *Handler) {
	r.lock.Lock()
	defer r.lock.Unlock()
	r.result.Handler = h.At
}

// Result returns the outcome so far.
func (r *Run) Result() Result {
	r.lock.Lock()
	defer r.lock.Unlock()
	return r.result
}

// InFlight returns the outcome as it would be if the step that began last failed with err.
func (r *Run) InFlight(err error) Result {
	r.lock.Lock()
	defer r.lock.Unlock()
	result := r.result
	step, failed := result.FailedAt()
	if !failed {
		step = r.current
	}
	result.Agreed = min(result.Agreed, step)
	result.Divergence, result.Err = &Divergence{Step: step, Err: err, Forbidden: r.forbidden}, nil
	return result
}

// Reject makes the outcome that of [Run.InFlight]. It is for a failure that only
// the caller can see, such as an [Assertion].
func (r *Run) Reject(err error) {
	result := r.InFlight(err)
	r.lock.Lock()
	defer r.lock.Unlock()
	r.result = result
}

// Fitted tells, by [Reader.Path], whether a reader's path has found something in
// any state so far. A path that could not be tried yet is not listed.
func (r *Run) Fitted() map[string]bool {
	if r.plan == nil {
		return nil
	}
	return r.plan.fitted()
}

// haltTimeout bounds a Halt whose replay's context has already ended.
const haltTimeout = 30 * time.Second

// Halt stops the application, if Init succeeded and Halt was not called before.
// Its handler gets a live context even if ctx has ended. Its failure becomes
// the outcome, unless the replay had failed already.
func (r *Run) Halt(ctx context.Context) {
	wasStarted := r.started.Swap(false)
	if r.driver.Halt.Do == nil || !wasStarted {
		return
	}
	if ctx.Err() != nil {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(context.WithoutCancel(ctx), haltTimeout)
		defer cancel()
	}
	last := r.InFlight(nil)
	t := turn{run: r, step: &last.Steps[last.Divergence.Step]}
	t.halt(ctx)
	r.lock.Lock()
	defer r.lock.Unlock()
	if t.failed() && !r.result.Failed() {
		r.result.Divergence, r.result.Err = t.divergence, t.err
	} else {
		r.result.Handler = last.Handler
	}
}
