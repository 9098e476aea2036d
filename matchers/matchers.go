// Package matchers has Gomega matchers that compare Go values and applications
// with a Quint spec. They work under Ginkgo and, through gomega.NewWithT, in
// plain tests.
//
// A matcher that is given the wrong kind of value returns an error, so negating
// it cannot pass.
package matchers

import (
	"errors"
	"fmt"

	"github.com/onsi/gomega/types"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/core"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/core/report"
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
	m.differences, err = m.compare(actual)
	if err != nil {
		return false, fmt.Errorf("cannot match the spec's %s: %w", m.what, err)
	}
	return len(m.differences) == 0, nil
}

func (m *valueMatcher) FailureMessage(any) string {
	return fmt.Sprintf("the Go value differs from the spec's %s\n\n%s", m.what, report.Differences(m.differences))
}

func (m *valueMatcher) NegatedFailureMessage(any) string {
	const width = 160
	return fmt.Sprintf("the Go value was expected to differ from the spec's %s\n\n  %s", m.what, m.want.Brief(width))
}
