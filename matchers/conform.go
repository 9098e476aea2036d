package matchers

import (
	"context"
	"errors"
	"fmt"

	"github.com/onsi/gomega/types"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/core"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/core/report"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
)

// ConformTo succeeds if the application follows the trace. The actual value is
// a [core.Driver] or a pointer to one, which it replays the whole trace with.
func ConformTo(trace *itf.Trace) types.GomegaMatcher {
	m := &replayMatcher{outcome: func(actual any) (core.Result, error) {
		if d, ok := actual.(core.Driver); ok {
			actual = &d
		}
		d, ok := actual.(*core.Driver)
		if !ok || d == nil {
			return core.Result{}, fmt.Errorf("ConformTo needs a *core.Driver, and was given %T", actual)
		}
		result, _ := core.Replay(context.Background(), d, trace) // the result has the error too
		return result, nil
	}}
	if trace != nil {
		m.names.Spec = trace.Source
	}
	return m
}

// BeInStep succeeds if the actual *[core.Run] has agreed with the spec at every step so far.
func BeInStep() types.GomegaMatcher {
	return &replayMatcher{outcome: func(actual any) (core.Result, error) {
		run, ok := actual.(*core.Run)
		if !ok || run == nil {
			return core.Result{}, fmt.Errorf("BeInStep needs a *core.Run, and was given %T", actual)
		}
		result := run.Result()
		if result.Agreed == 0 && !result.Failed() {
			return result, errors.New("BeInStep was given a run that has taken no step")
		}
		return result, nil
	}}
}

type replayMatcher struct {
	// outcome's error is for an actual value of the wrong kind.
	outcome func(actual any) (core.Result, error)
	names   report.Names
	result  core.Result
}

func (m *replayMatcher) Match(actual any) (ok bool, err error) {
	m.result, err = m.outcome(actual)
	if err != nil {
		return false, err
	}
	if m.result.Err != nil {
		return false, &brokenSetUp{m.names, m.result}
	}
	return m.result.Divergence == nil, nil
}

func (m *replayMatcher) FailureMessage(any) string { return m.names.Explain(m.result) }

func (m *replayMatcher) NegatedFailureMessage(any) string {
	return fmt.Sprintf("the application was expected to diverge, and agreed with all %d states", m.result.Agreed)
}

// brokenSetUp is a result's error, with the steps that led to it.
type brokenSetUp struct {
	names  report.Names
	result core.Result
}

func (e *brokenSetUp) Error() string { return e.names.Explain(e.result) }

func (e *brokenSetUp) Unwrap() error { return e.result.Err }
