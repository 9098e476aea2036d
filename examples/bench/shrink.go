package bench

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/core/search"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/quintexec"
)

// shrinkTime is the default of QUINT_SHRINK.
const shrinkTime = 30 * time.Second

// Shrunk is what shrinking made of a failure.
type Shrunk struct {
	Steps int
	Time  time.Duration
}

// Shrink shrinks each of the trial's catches, as a suite does the first failure of a cause.
func (t Trial) Shrink(ctx context.Context) error {
	st, err := new(quintexec.Runner).Steer(ctx, t.Model.steering())
	if err != nil {
		return err
	}
	for _, bug := range t.Model.Bugs {
		catch, caught := t.Caught[bug.Name]
		if !caught {
			continue
		}
		catch.Shrunk, err = shrink(ctx, st, &judge{model: t.Model, bug: bug.Name}, catch.Trace)
		if err != nil {
			return fmt.Errorf("%q: %w", bug.Name, err)
		}
		t.Caught[bug.Name] = catch
	}
	return nil
}

func shrink(ctx context.Context, st *quintexec.Steerer, j *judge, trace *itf.Trace) (*Shrunk, error) {
	start := time.Now()
	original, err := Replay(ctx, j.model.refusingDriver(j.bug), trace)
	if err != nil {
		return nil, err
	}
	j.cause, j.steps = original.Cause, original.Steps
	limited, cancel := context.WithTimeout(ctx, shrinkTime)
	defer cancel()
	err = search.Shrink(limited, st, search.Failure{Trace: trace, State: original.State}, j)
	if errors.Is(err, context.DeadlineExceeded) {
		err = ctx.Err()
	}
	return &Shrunk{Steps: j.steps, Time: time.Since(start)}, err
}

// judge is a [search.Judge] for one bug and one cause.
type judge struct {
	model      Model
	bug, cause string
	// last is the length of the last failure, and steps that of the best.
	last, steps int
}

func (j *judge) Fails(ctx context.Context, trace *itf.Trace) (int, bool) {
	verdict, err := Replay(ctx, j.model.refusingDriver(j.bug), trace)
	j.last = verdict.Steps
	return verdict.State, err == nil && verdict.Cause == j.cause
}

func (j *judge) Improved(search.Failure) { j.steps = j.last }
