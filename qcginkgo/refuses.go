package qcginkgo

import (
	"errors"
	"slices"

	gomegatypes "github.com/onsi/gomega/types"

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
