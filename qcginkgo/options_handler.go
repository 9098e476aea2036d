package qcginkgo

import (
	"errors"
	"slices"

	gomegatypes "github.com/onsi/gomega/types"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/qcginkgo/internal/model"
)

// Refuses has an [Action]'s handler called between steps too, with arguments for
// which the spec forbids the action in that state. It must then return an error
// that all the matchers accept, and the state must not change. A run's
// .then(action.fail()) is such a call as well.
func Refuses(matchers ...gomegatypes.GomegaMatcher) Option {
	return model.NewOption("Refuses", model.OnAction, func(s *settings) error {
		s.Refuses, s.RefusalMatchers = true, matchers
		if slices.Contains(matchers, nil) {
			return errors.New("a matcher is nil")
		}
		return nil
	})
}

// Unless exempts some forbidden calls of an [Action] from [Refuses], such as those of
// a guard that only keeps the model small. Its argument is a function that returns
// true for them. That takes any of the handler's parameters, under the spec's names.
func Unless(exempt any) Option {
	return model.NewOption("Unless", model.OnAction, func(s *settings) error {
		f, err := model.Exemption(exempt)
		s.Unless = &f
		return err
	})
}

// Chooses leaves some picks of an [Action] or of [Init] to the application, such as
// which key to evict. The handler returns a value for each, or a nil pointer for one
// that it did not make; a single pick may also be returned as (value, ok). A choice
// that the spec forbids is a failure. After any other, the trace goes on from the
// state that it leads to, which takes Quint.
func Chooses(picks ...string) Option {
	return model.NewOption("Chooses", model.OnAction|model.OnInit, func(s *settings) error {
		s.Chooses = picks
		return model.CheckChosen(picks)
	})
}

// Picks names the picks that the parameters of an [Action] or [Init] take, in
// order, so that the Go source is not needed. "_" skips a parameter.
func Picks(names ...string) Option {
	return model.NewOption("Picks", model.OnAction|model.OnInit, func(s *settings) error {
		s.Picks = append([]string{}, names...)
		return nil
	})
}

// Returns compares the result of an [Action] with a part of the spec's next
// state, which then needs no reader. Several results match a tuple, and a value
// with a bool matches Some or None. Given [CompareWith], the matcher receives
// the handler's error in place of its result, if there is one or no other.
func Returns(path string, options ...Option) Option {
	return model.NewOption("Returns", model.OnAction, func(s *settings) error {
		s.Returns = path
		_, err := itf.ParsePath(path)
		return errors.Join(err, s.Apply(model.OnReturns, options))
	})
}

// CompareWith has a Gomega matcher judge a [State] or [Returns]. The spec's
// value is decoded into a T for making it.
func CompareWith[T any](matcher func(want T) gomegatypes.GomegaMatcher) Option {
	return model.NewOption("CompareWith", model.OnState|model.OnReturns, func(s *settings) error {
		s.Compare = model.Comparing(matcher)
		if matcher == nil {
			return errors.New("its function is nil")
		}
		return nil
	})
}
