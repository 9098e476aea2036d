package qcginkgo

import (
	"github.com/quintconnectginkgo/quint-connect-ginkgo/qcginkgo/internal/check"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/qcginkgo/internal/model"
)

// ExploredTraces declares n entries, trace0 and so on, that replay the traces
// that cover the most of the spec, out of many more. Their seed is fixed, so Quint
// starts only when the spec has changed. Its options are [MaxSteps], [Seed],
// [Invariants] and [Reaching].
func ExploredTraces(n int, args ...any) {
	open := func(t *check.Table) (check.Source, error) { return check.Explored(t, n) }
	called("ExploredTraces", args).declareTable(model.OnExplored, args, open)
}

// GeneratedTraces declares n entries, trace0 and so on, that replay random
// traces of the spec. Quint starts only if one of them runs. Its options are
// [MaxSteps], [MaxSamples], [Seed], [Invariants] and [Reaching].
func GeneratedTraces(n int, args ...any) {
	open := func(t *check.Table) (check.Source, error) { return check.Generated(t, n) }
	called("GeneratedTraces", args).declareTable(model.OnGenerated, args, open)
}

// ScriptedRun declares an entry that replays one of the spec's runs, once Quint
// has passed it. Its options are [Seed] and [MaxSamples].
func ScriptedRun(name string, args ...any) {
	open := func(t *check.Table) (check.Source, error) { return check.Scripted(t, name) }
	called("ScriptedRun", args).declareTable(model.OnScripted, args, open)
}

// CommittedTraces declares an entry for each file that a glob matches, named
// after the file; ** matches any folders. These need neither Quint nor Node. A
// glob that matches nothing fails, and so does a recording of the model's [Spec]
// once that has changed. Saved failures match only if it names their folder.
func CommittedTraces(glob string, args ...any) {
	open := func(t *check.Table) (check.Source, error) { return check.Committed(t, glob) }
	called("CommittedTraces", args).declareTable(model.OnCommitted, args, open)
}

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

// Verify declares an entry that has quint verify check an invariant. A violation
// always fails; its counterexample is saved and replayed, to tell whether the
// application shares it, which needs [ActionPath] or [ActionFrom]. Its options
// are [MaxSteps] and [Checker].
func Verify(invariant string, args ...any) {
	open := func(t *check.Table) (check.Source, error) { return check.Verified(t, invariant, false) }
	called("Verify", args).declareTable(model.OnVerify, args, open)
}

// VerifyTemporal is like [Verify] for a temporal property. It is checked by TLC,
// which gives a verdict and no trace, or by Veil.
func VerifyTemporal(property string, args ...any) {
	open := func(t *check.Table) (check.Source, error) { return check.Verified(t, property, true) }
	called("VerifyTemporal", args).declareTable(model.OnVerify, args, open)
}
