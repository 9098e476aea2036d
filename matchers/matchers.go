// Package matchers has Gomega matchers that compare Go values and applications
// with a Quint spec, and the text that explains where they part ways. They work
// under Ginkgo and, through gomega.NewWithT, in plain tests.
//
// A matcher that is given the wrong kind of value returns an error, so negating
// it cannot pass.
package matchers

import (
	"context"
	"errors"
	"fmt"

	"github.com/onsi/gomega/types"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/core"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
)

// MatchSpecValue succeeds if the actual Go value stands for the spec's value,
// by the table of package [itf].
func MatchSpecValue(value itf.Value) types.GomegaMatcher {
	return &valueMatcher{what: "value", want: value, compare: func(actual any) ([]core.Difference, error) {
		if value.Kind() == itf.Absent {
			return nil, errors.New("it was given the zero itf.Value, which no trace holds")
		}
		app, err := itf.Marshal(actual, value)
		if err != nil {
			return nil, err
		}
		return core.Diff(value, app), nil
	}}
}

// MatchSpecState succeeds if the actual struct or string-keyed map supplies
// every variable of the state, and each agrees.
func MatchSpecState(state itf.State) types.GomegaMatcher {
	return &valueMatcher{what: "state", want: state.Vars, compare: func(actual any) ([]core.Difference, error) {
		return core.CompareState(state, actual)
	}}
}

type valueMatcher struct {
	what        string
	want        itf.Value
	compare     func(actual any) ([]core.Difference, error)
	differences []core.Difference
}

func (m *valueMatcher) Match(actual any) (ok bool, err error) {
	if m.differences, err = m.compare(actual); err != nil {
		return false, fmt.Errorf("cannot match the spec's %s: %w", m.what, err)
	}
	return len(m.differences) == 0, nil
}

func (m *valueMatcher) FailureMessage(any) string {
	return fmt.Sprintf("the Go value differs from the spec's %s\n\n%s", m.what, differenceRows(m.differences))
}

func (m *valueMatcher) NegatedFailureMessage(any) string {
	return fmt.Sprintf("the Go value was expected to differ from the spec's %s\n\n  %s", m.what, m.want.Brief(valueWidth))
}

// ConformTo succeeds if the application follows the trace. The actual value is
// a [core.Driver] or a pointer to one, which it replays the whole trace with.
// It may also be a *[core.Run] of that trace, whose steps so far it judges.
func ConformTo(trace *itf.Trace) types.GomegaMatcher { return Report{}.ConformTo(trace) }

// ConformTo is like the function [ConformTo], and fails in the report's words.
func (r Report) ConformTo(trace *itf.Trace) types.GomegaMatcher {
	if r.Spec == "" && trace != nil {
		r.Spec = trace.Source
	}
	return &conformMatcher{report: r, trace: trace}
}

type conformMatcher struct {
	report Report
	trace  *itf.Trace
	result core.Result
}

func (m *conformMatcher) Match(actual any) (bool, error) {
	var err error
	if d, ok := actual.(core.Driver); ok {
		actual = &d
	}
	if d, ok := actual.(*core.Driver); ok && d != nil {
		m.result, err = core.Replay(context.Background(), d, m.trace)
	} else if run, ok := actual.(*core.Run); ok && run != nil && run.Trace() == m.trace {
		if m.result, err = run.Result(); err == nil && m.result.Agreed == 0 && m.result.Divergence == nil {
			return false, errors.New("ConformTo was given a run that has taken no step")
		}
	} else {
		return false, fmt.Errorf("ConformTo needs a *core.Driver, or a *core.Run of its trace, and was given %T", actual)
	}
	if err != nil {
		return false, &explained{m.report.Explain(m.result, err), err}
	}
	return m.result.Divergence == nil, nil
}

func (m *conformMatcher) FailureMessage(any) string { return m.report.Explain(m.result, nil) }

func (m *conformMatcher) NegatedFailureMessage(any) string {
	return fmt.Sprintf("the application was expected to diverge, and agreed with all %d states", m.result.Agreed)
}

// explained is a broken set-up in a report's words.
type explained struct {
	text  string
	cause error
}

func (e *explained) Error() string { return e.text }

func (e *explained) Unwrap() error { return e.cause }
