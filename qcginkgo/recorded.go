package qcginkgo

import (
	"github.com/quintconnectginkgo/quint-connect-ginkgo/qcginkgo/internal/check"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/qcginkgo/internal/model"
)

// RecordedRuns declares an entry for each log that a glob matches, which passes if
// the spec allows the run that the log tells of. It starts no application, so a
// model with only this source needs no handlers or readers. A log is JSON Lines:
//
//	{"action": "pay", "args": {"owner": "ada", "amount": 20}, "state": {"funds": {"ada": 5}}}
//
// Its state is optional, and other keys and other records are passed over. Files
// are read when their entries run; the first entry also judges those that have
// appeared since the suite began.
func RecordedRuns(glob string, args ...any) {
	open := func(t *check.Table) (check.Source, error) { return check.Recorded(t, glob) }
	called("RecordedRuns", args).declareTable(model.OnRecorded, args, open)
}
