package qcginkgo

import "github.com/quintconnectginkgo/quint-connect-ginkgo/qcginkgo/internal/model"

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
