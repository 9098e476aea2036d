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
	if t.stopped(ctx) {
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
	if t.stopped(ctx) {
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
	if d.AfterStep.Do != nil {
		t.call(ctx, &d.AfterStep, "AfterStep", part)
		if t.failed() {
			return nil
		}
		t.run.running(h)
	}
	return wrongResult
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
	} else if err != nil && !t.stopped(ctx) {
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

// stopped records that the context has ended, if it has.
func (t *turn) stopped(ctx context.Context) bool {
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

// settle polls until the state has agreed for the driver's Hold. If that has
// not begun within Settle, it returns what it last saw.
func (t *turn) settle(ctx context.Context) ([]Difference, error) {
	const firstPause, longestPause = 50 * time.Microsecond, 20 * time.Millisecond
	d := t.run.driver
	deadline := time.Now().Add(d.Settle)
	var agreedSince time.Time
	for pause := firstPause; ; pause = min(2*pause, longestPause) {
		differences, err := t.run.plan.compare(ctx, &d.Codec, t.step)
		now := time.Now()
		agrees := err == nil && len(differences) == 0
		mayPass := errors.Is(err, ErrRead) || errors.Is(err, ErrIncomparable)
		switch {
		case err != nil && !mayPass:
			return nil, err
		case !agrees && !now.Before(deadline):
			return differences, err
		case !agrees:
			agreedSince = time.Time{}
		case agreedSince.IsZero():
			agreedSince, pause = now, firstPause
		}
		if agrees && now.Sub(agreedSince) >= d.Hold {
			return nil, nil
		}
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return nil, &StepError{Step: t.step.Index, Err: stoppedUnsettled(ctx, differences)}
		}
	}
}

// stoppedUnsettled is the error for a context that ended while the state was polled.
func stoppedUnsettled(ctx context.Context, last []Difference) error {
	err := fmt.Errorf("%w: %w", ErrStopped, context.Cause(ctx))
	if len(last) == 0 {
		return err
	}
	d := last[0]
	return fmt.Errorf("%w, before %s settled: the spec has %s, the application %s",
		err, d.Path, d.Spec.Brief(60), d.App.Brief(60))
}
