package core

import (
	"context"
	"errors"
	"fmt"
	"time"
)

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
