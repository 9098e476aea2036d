package core

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
)

// Refusal says how a handler answers a call that the spec forbids: with an error, and
// with no change to the state. The zero Refusal takes any error.
type Refusal struct {
	// Judge, if not nil, returns "" if the error is a right one, and else what is wrong with it.
	Judge func(err error) (complaint string)
	// Unless, if not nil, reports whether a call is to be left untried.
	Unless func(ctx context.Context, call Step) (bool, error)
}

// Forbidden is a call that the spec forbids, as its handler is given it, and the reason.
type Forbidden struct {
	Step
	Guard itf.Quote
}

// The wrong answers to a forbidden call, as a [Divergence.Err] wraps them.
var (
	ErrAccepted   = errors.New("accepted")
	ErrWrongError = errors.New("refused with the wrong error")
)

// tryForbidden makes the forbidden calls of the step's state, until one is not refused as it should be.
func (t *turn) tryForbidden(ctx context.Context) {
	after := t.step
	for _, call := range after.After.Refused {
		if t.failed() || t.failIfStopped(ctx) {
			return
		}
		h := t.run.handlers.ofCall(call.Name)
		if !h.canRefuse(call) {
			t.run.leftUntried(call.Name)
			continue
		}
		f := &Forbidden{forbiddenStep(after, &call, h), call.Guard}
		t.step = &f.Step
		t.run.trying(f)
		tried := t.refuse(ctx)
		if !t.failed() {
			t.run.passed(tried)
		}
	}
}

// canRefuse reports whether a forbidden call may be put to a handler, which may be nil. One that
// does not take all the arguments cannot tell the call from an allowed one.
func (h *Handler) canRefuse(call itf.Call) bool {
	if h == nil || h.Refuses == nil {
		return false
	}
	isUnseen := func(arg itf.Named) bool {
		return !slices.ContainsFunc(h.Picks, func(taken string) bool { return itf.SameName(taken, arg.Name) })
	}
	return h.Picks == nil || !slices.ContainsFunc(call.Args, isUnseen)
}

// forbiddenStep returns what a handler is given for a forbidden call after a step.
func forbiddenStep(after *Step, call *itf.Call, h *Handler) Step {
	return Step{
		Index: after.Index, State: after.State, Before: after.After, After: after.After, Forbidden: true,
		Action: h.Name, Call: call, Picks: overlay(itf.Picks{}, call.Args), Taken: h.Picks,
		hasCalls: true, used: call.Args, handler: h,
	}
}

// refuse makes the forbidden call that is the turn's step, and records its failure.
// It reports whether the call was made.
func (t *turn) refuse(ctx context.Context) (tried bool) {
	call, h := t.given(t.step), t.step.handler
	t.in = h.Name
	t.run.running(h)
	exempt, err := h.Refuses.exempts(ctx, call)
	if err != nil && !errors.Is(err, ErrPick) {
		t.err = &StepError{Step: call.Index, Err: err}
		return false
	}
	if err == nil && !exempt {
		_, err = h.Do(ctx, call)
	}
	var unfit *itf.ValueError
	switch {
	case exempt:
	case errors.Is(err, ErrPick) && errors.As(err, &unfit): // such as -1 for a uint, or an id that was never given
	case errors.Is(err, ErrPick): // the trace has no value for a parameter
		t.run.leftUntried(call.Call.Name)
	case !t.failIfStopped(ctx):
		t.judgeRefusal(ctx, err)
		return true
	}
	return false
}

func (r *Refusal) exempts(ctx context.Context, call Step) (bool, error) {
	if r.Unless == nil {
		return false, nil
	}
	return r.Unless(ctx, call)
}

// judgeRefusal checks a handler's answer to a forbidden call, and then the state.
func (t *turn) judgeRefusal(ctx context.Context, answer error) {
	h := t.step.handler
	if err := h.Refuses.fault(answer); err != nil {
		t.divergence = &Divergence{Step: t.step.Index, Err: err, In: h.Name}
		return
	}
	t.afterStep(ctx, t.step)
	if !t.failed() {
		t.compareState(ctx, nil)
	}
}

func (r *Refusal) fault(answer error) error {
	if answer == nil {
		return ErrAccepted
	}
	if r.Judge == nil {
		return nil
	}
	complaint := r.Judge(answer)
	if complaint != "" {
		return fmt.Errorf("%w\n%s", ErrWrongError, complaint)
	}
	return nil
}

func (r *Run) leftUntried(call string) {
	r.lock.Lock()
	defer r.lock.Unlock()
	r.result.Untried = append(r.result.Untried, call)
}

// trying notes the forbidden call that is being made.
func (r *Run) trying(f *Forbidden) {
	r.lock.Lock()
	defer r.lock.Unlock()
	r.forbidden = f
}

// passed notes that the forbidden call was refused as it should be, or else not tried.
func (r *Run) passed(tried bool) {
	r.lock.Lock()
	defer r.lock.Unlock()
	if tried {
		r.result.Refused = append(r.result.Refused, r.forbidden.Step)
	}
	r.forbidden = nil
}
