package bench

import (
	"context"
	"fmt"
	"reflect"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/core"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
)

// Do returns a handler that calls the function fn with the named picks. A last
// result of type error is the handler's error.
func Do(action string, fn any, picks ...string) core.Handler {
	f := reflect.ValueOf(fn)
	do := func(_ context.Context, step core.Step) (any, error) {
		args := make([]reflect.Value, len(picks))
		for i, pick := range picks {
			arg := reflect.New(f.Type().In(i))
			if err := step.Pick(pick, arg.Interface()); err != nil {
				return nil, err
			}
			args[i] = arg.Elem()
		}
		return outcomeOf(f.Call(args))
	}
	return core.Handler{Name: action, Picks: picks, Do: do}
}

// outcomeOf turns a function's results into a handler's.
func outcomeOf(values []reflect.Value) (any, error) {
	var results core.Results
	for _, value := range values {
		if value.Type() != reflect.TypeFor[error]() {
			results = append(results, value.Interface())
		} else if !value.IsNil() {
			return nil, value.Interface().(error)
		}
	}
	switch len(results) {
	case 0:
		return nil, nil
	case 1:
		return results[0], nil
	}
	return results, nil
}

// Returning has the result of a handler compared with a part of the next state.
func Returning(path string, h core.Handler) core.Handler {
	h.Returns = path
	return h
}

// Read returns a reader of the state at a path.
func Read[T any](path string, read func() T) core.Reader {
	return core.Reader{Path: path, Read: func(context.Context) (any, error) { return read(), nil }}
}

// Verdict is the outcome of replaying one trace.
type Verdict struct {
	// Steps counts those that were taken after init, with the one that failed.
	Steps int
	// Failure is empty if the application agreed with the spec.
	Failure string
	// Cause is the same for the failures of one bug, and State is where in the trace it failed.
	Cause string
	State int
}

// Replay runs a trace against a driver. Its error is for a broken set-up.
func Replay(ctx context.Context, d *core.Driver, trace *itf.Trace) (Verdict, error) {
	result, err := core.Replay(ctx, d, trace)
	if err != nil {
		return Verdict{}, err
	}
	if result.Divergence == nil {
		return Verdict{Steps: len(trace.States) - 1}, nil
	}
	verdict := Verdict{Steps: result.Divergence.Step, Failure: fmt.Sprintf("%+v", *result.Divergence)}
	verdict.Cause = result.Cause()
	verdict.State, _ = result.FailedState()
	if result.Divergence.Forbidden != nil {
		verdict.Steps++ // as a witness counts that call
	}
	return verdict, nil
}
