package check

import (
	"context"
	"fmt"
	"path/filepath"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/core"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/quintexec"
)

// known is the source of the failures that earlier runs of a table saved.
type known struct {
	table    *Table
	failures []knownFailure
}

// addKnownFailures gives the table an entry for each.
func (t *Table) addKnownFailures() {
	if !t.Kind.Seeded || t.Settings.FailuresDir == "" {
		return
	}
	quintexec.DependOn(t.inFailures(t.ledgerName()))
	source := known{t, t.earlier().Known}
	for i, name := range source.Names() {
		e := t.newEntry(source, i, name)
		e.Saved = true
		t.Entries = append(t.Entries, e)
	}
}

func (known) Kind() Kind { return Kind{} }

func (k known) Names() (names []string) {
	for _, f := range k.failures {
		names = append(names, k.table.knownName(f))
	}
	return names
}

// knownName names the entry of a known failure after its cause, so that it stays
// the same when a shorter trace takes its place.
func (t *Table) knownName(f knownFailure) string {
	if t.Kind.Numbered {
		return "saved: " + f.Cause
	}
	return t.Entries[0].Name + " saved: " + f.Cause
}

func (known) Prepare(context.Context, overrides) {}

func (k known) Load(_ context.Context, i int, _ overrides) (*Trace, error) {
	f := k.failures[i]
	file := k.table.inFailures(f.File)
	if f.Version != k.table.specVersion() {
		why := "is a failure of another version of " + k.table.Settings.Spec.File
		return &Trace{PassedOver: passedOver(file, why)}, nil
	}
	trace, err := itf.ReadFile(file)
	return &Trace{ITF: trace, File: file, known: &f}, err
}

func passedOver(file, why string) string {
	return fmt.Sprintf("%s %s, so it is passed over; delete it if it is of no more use", filepath.ToSlash(file), why)
}

// isOutgrown reports whether a known failure was saved without calls, and its handlers have since come to need them.
func (t *Trace) isOutgrown(result core.Result) bool {
	if t.known == nil || t.ITF.HasCalls || headline(result.Cause()) == t.known.Cause {
		return false
	}
	return isAny(result.Err, core.ErrPick, core.ErrUnknownAction, core.ErrAnonymousAction)
}

// specVersion changes whenever a trace of the table may no longer be one of its spec.
func (t *Table) specVersion() string {
	spec := t.Settings.Spec
	content, _ := fingerprint(spec.File) // the other entries report its error
	return digest(fmt.Appendf(nil, "%q", []string{content, spec.Main, spec.Init, spec.Step}))
}
