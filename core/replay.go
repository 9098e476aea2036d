package core

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
)

// Replay runs a trace against the application until they first differ, and then
// halts it. The error is for a broken set-up or an ended context; the result
// says how far the replay got even then.
func Replay(ctx context.Context, d *Driver, trace *itf.Trace) (Result, error) {
	r := NewRun(d, trace)
	func() {
		defer r.Halt(ctx) // also if a handler ends the goroutine, as t.Fatal does
		for r.Next(ctx) {
		}
	}()
	return r.Result()
}

// Run is a replay that its caller advances a step at a time.
type Run struct {
	driver   *Driver
	trace    *itf.Trace
	plan     *plan
	handlers []*Handler
	result   Result
	err      error
	in       string // what is running, for a panic

	current atomic.Int64
	started atomic.Bool
	active  atomic.Pointer[Handler]
}

// NewRun prepares a replay without touching the application. If the driver does
// not fit the trace, [Run.Result] has the error.
func NewRun(d *Driver, trace *itf.Trace) *Run {
	r := &Run{driver: d, trace: trace}
	if r.result.Steps, r.err = d.View.Steps(trace); r.err != nil {
		return r
	}
	if r.handlers, r.err = d.handlersFor(r.result.Steps); r.err == nil {
		r.plan, r.err = newPlan(d, &r.result.Steps[0])
	}
	if r.err == nil {
		r.err = r.plan.checkFits(r.result.Steps)
	}
	return r
}

// Trace returns the trace that is being replayed.
func (r *Run) Trace() *itf.Trace { return r.trace }

// Result returns the outcome so far.
func (r *Run) Result() (Result, error) {
	result := r.result
	if h := r.active.Load(); h != nil {
		result.Handler = h.At
	}
	return result, r.err
}

// InFlight returns the outcome as it would be if the step under way failed with
// err. Unlike the other methods, it may be called while another goroutine replays.
func (r *Run) InFlight(err error) Result {
	step := int(r.current.Load())
	result := Result{Steps: r.result.Steps, Agreed: step, Divergence: &Divergence{Step: step, Err: err}}
	if h := r.active.Load(); h != nil {
		result.Handler = h.At
	}
	return result
}

// Next takes one step and compares the state. It reports whether it did: there
// is no step after the last, a divergence or an error.
func (r *Run) Next(ctx context.Context) bool {
	i := r.result.Agreed
	if r.err != nil || r.result.Divergence != nil || i == len(r.result.Steps) {
		return false
	}
	r.current.Store(int64(i))
	r.step(ctx, &r.result.Steps[i], r.handlers[i])
	if r.err == nil && r.result.Divergence == nil {
		r.result.Agreed++
	}
	return true
}

func (r *Run) step(ctx context.Context, step *Step, h *Handler) {
	defer r.catch(step)
	if r.stopped(ctx, step) {
		return
	}
	name := step.Action
	if step.Index == 0 {
		name = "Init"
	}
	result, ok := r.call(ctx, step, h, name)
	if ok && step.Index == 0 {
		r.started.Store(true)
	}
	if !ok || r.stopped(ctx, step) {
		return
	}
	r.in = "a comparison"
	returned, err := r.plan.compareResult(&r.driver.Codec, step, h, result)
	if err != nil {
		r.err = &StepError{Step: step.Index, Err: err}
		return
	}
	if r.driver.AfterStep.Do != nil {
		if _, ok := r.call(ctx, step, &r.driver.AfterStep, "AfterStep"); !ok {
			return
		}
		r.active.Store(h)
	}
	r.in = "a reader"
	var differences []Difference
	var waited time.Duration
	if r.driver.Settle > 0 && returned == nil {
		differences, r.err = r.settle(ctx, step)
		waited = r.driver.Settle
	} else {
		differences, r.err = r.plan.compare(ctx, &r.driver.Codec, step)
	}
	if returned != nil {
		r.err = nil // a wrong result may be why the state cannot be read
	}
	if differences = append(returned, differences...); r.err == nil && len(differences) > 0 {
		r.result.Divergence = &Divergence{Step: step.Index, Differences: differences, Waited: waited}
	} else if r.err == nil {
		r.err = r.plan.checkOtherResults(step, h)
	}
}

// call runs a handler, and records its failure.
func (r *Run) call(ctx context.Context, step *Step, h *Handler, name string) (any, bool) {
	r.in = name
	r.active.Store(h)
	result, err := h.Do(ctx, *step)
	switch {
	case err == nil:
		return result, true
	case errors.Is(err, ErrPick):
		r.err = &StepError{Step: step.Index, Err: err}
	case !r.stopped(ctx, step):
		r.result.Divergence = &Divergence{Step: step.Index, Err: err, In: name}
	}
	return nil, false
}

// catch records a panic as a divergence. It must be deferred.
func (r *Run) catch(step *Step) {
	if value := recover(); value != nil {
		r.result.Divergence = &Divergence{Step: step.Index, Err: recovered(value), In: r.in}
	}
}

// stopped records that the context has ended, if it has.
func (r *Run) stopped(ctx context.Context, step *Step) bool {
	if ctx.Err() != nil {
		r.err = &StepError{Step: step.Index, Err: fmt.Errorf("%w: %w", ErrStopped, context.Cause(ctx))}
	}
	return r.err != nil
}

// settle polls until the state has agreed for the driver's Hold. If that has
// not begun within Settle, it returns what it last saw.
func (r *Run) settle(ctx context.Context, step *Step) ([]Difference, error) {
	const firstPause, longestPause = 50 * time.Microsecond, 20 * time.Millisecond
	deadline := time.Now().Add(r.driver.Settle)
	var agreedSince time.Time
	for pause := firstPause; ; pause = min(2*pause, longestPause) {
		differences, err := r.plan.compare(ctx, &r.driver.Codec, step)
		now := time.Now()
		switch agrees := err == nil && len(differences) == 0; {
		case err != nil && !errors.Is(err, ErrRead) && !errors.Is(err, ErrIncomparable):
			return nil, err
		case !agrees && !now.Before(deadline):
			return differences, err
		case !agrees:
			agreedSince = time.Time{}
		case agreedSince.IsZero():
			agreedSince, pause = now, firstPause
		}
		if !agreedSince.IsZero() && now.Sub(agreedSince) >= r.driver.Hold {
			return nil, nil
		}
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			if r.stopped(ctx, step); len(differences) > 0 {
				d := differences[0]
				r.err = &StepError{Step: step.Index, Err: fmt.Errorf("%w, before %s settled: the spec has %s, the application %s",
					errors.Unwrap(r.err), d.Path, d.Spec.Brief(60), d.App.Brief(60))}
			}
			return nil, r.err
		}
	}
}

// haltTimeout bounds a Halt whose replay's context has already ended.
const haltTimeout = 30 * time.Second

// Halt stops the application, if Init succeeded and Halt was not called before.
// Its handler gets a live context even if ctx has ended. Its failure becomes
// the divergence, unless the replay had failed already.
func (r *Run) Halt(ctx context.Context) {
	if r.driver.Halt.Do == nil || !r.started.Swap(false) {
		return
	}
	if ctx.Err() != nil {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(context.WithoutCancel(ctx), haltTimeout)
		defer cancel()
	}
	// A handler that hangs may still be using r, so the outcome is kept apart.
	halting, step := &Run{}, &r.result.Steps[r.current.Load()]
	last := r.active.Swap(&r.driver.Halt)
	func() {
		defer halting.catch(step)
		halting.call(ctx, step, &r.driver.Halt, "Halt")
	}()
	if failed := halting.err != nil || halting.result.Divergence != nil; failed && r.err == nil && r.result.Divergence == nil {
		r.result.Divergence, r.err = halting.result.Divergence, halting.err
	} else {
		r.active.Store(last)
	}
}
