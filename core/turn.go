package core

import (
	"context"
	"errors"
	"fmt"
	"time"
)

// turn is the taking of one step: its handlers, AfterStep, and the comparison.
type turn struct {
	run  *Run
	step *Step
	in   string // what is running, for a panic

	divergence *Divergence
	err        error
}

func (t *turn) failed() bool { return t.divergence != nil || t.err != nil }

func (t *turn) take(ctx context.Context) {
	defer t.catch()
	if t.failIfStopped(ctx) {
		return
	}
	var wrongResults []Difference
	for i := 0; t.step.part(i) != nil; i++ { // a choice may replace the step
		wrongResults = append(wrongResults, t.act(ctx, i)...)
		if t.failed() {
			return
		}
	}
	t.compareState(ctx, wrongResults)
	if !t.failed() {
		t.err = t.run.plan.checkOtherResults(t.step)
	}
	t.tryForbidden(ctx)
}

// act runs one of the step's handlers and AfterStep, and returns what is wrong with the handler's result.
func (t *turn) act(ctx context.Context, i int) []Difference {
	part := t.step.part(i)
	d, h := t.run.driver, part.handler
	name := part.Action
	if part.Index == 0 {
		name = "Init"
	}
	result := t.call(ctx, h, name, part)
	if t.failed() {
		return nil
	}
	if part.Index == 0 {
		t.run.started.Store(true)
	}
	if t.failIfStopped(ctx) {
		return nil
	}
	t.in = "a comparison"
	t.followChoices(ctx, i, result)
	if t.failed() {
		return nil
	}
	part = t.step.part(i)
	wrongResult, err := t.run.plan.compareResult(&d.Codec, part, h, result)
	if err != nil {
		t.err = &StepError{Step: part.Index, Err: err}
		return nil
	}
	t.afterStep(ctx, part)
	return wrongResult
}

// afterStep runs AfterStep, if there is one. Unless that fails, the step's handler answers for what follows.
func (t *turn) afterStep(ctx context.Context, step *Step) {
	after := &t.run.driver.AfterStep
	if after.Do == nil {
		return
	}
	t.call(ctx, after, "AfterStep", step)
	if !t.failed() {
		t.run.running(step.handler)
	}
}

func (t *turn) halt(ctx context.Context) {
	defer t.catch()
	t.call(ctx, &t.run.driver.Halt, "Halt", t.step)
}

// call runs a handler, and records its failure.
func (t *turn) call(ctx context.Context, h *Handler, name string, step *Step) any {
	t.in = name
	t.run.running(h)
	result, err := h.Do(ctx, t.given(step))
	if errors.Is(err, ErrPick) {
		t.err = &StepError{Step: t.step.Index, Err: err}
	} else if err != nil && !t.failIfStopped(ctx) {
		t.divergence = &Divergence{Step: t.step.Index, Err: err, In: name}
	}
	return result
}

// given returns a step as the user's code gets it, which decodes with the driver's codec.
func (t *turn) given(step *Step) Step {
	given, codec := *step, &t.run.driver.Codec
	given.Before.Codec, given.After.Codec = codec, codec
	return given
}

// catch records a panic as a divergence. It must be deferred.
func (t *turn) catch() {
	value := recover()
	if value != nil {
		t.divergence, t.err = &Divergence{Step: t.step.Index, Err: recovered(value), In: t.in}, nil
	}
}

// failIfStopped records that the context has ended, and reports whether it has.
func (t *turn) failIfStopped(ctx context.Context) bool {
	if ctx.Err() == nil {
		return false
	}
	t.err = &StepError{Step: t.step.Index, Err: fmt.Errorf("%w: %w", ErrStopped, context.Cause(ctx))}
	return true
}

// compareState reads the state, and records its differences after those of the handler's result.
func (t *turn) compareState(ctx context.Context, wrongResult []Difference) {
	d := t.run.driver
	t.in = "a reader"
	var differences []Difference
	var waited time.Duration
	if d.Settle > 0 && wrongResult == nil {
		differences, t.err = t.settle(ctx)
		waited = d.Settle
	} else {
		differences, t.err = t.run.plan.compare(ctx, &d.Codec, t.step)
	}
	if wrongResult != nil {
		differences = append(wrongResult, differences...)
		t.err = nil // a wrong result may be why the state cannot be read
	}
	if t.err == nil && len(differences) > 0 {
		t.divergence = &Divergence{Step: t.step.Index, Differences: differences, Waited: waited}
	}
}
