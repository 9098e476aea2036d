package qcginkgo

import (
	"encoding/json"
	"path/filepath"
	"strconv"

	"github.com/onsi/ginkgo/v2"
	"github.com/onsi/ginkgo/v2/types"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/core"
)

// recordName names the report entry that carries a record to the first process.
const recordName = "replay"

// record is what the summary needs to know of one attempt.
type record struct {
	Seed string `json:",omitempty"`
	// Hash is the same for equal traces, and empty if there was none.
	Hash    string         `json:",omitempty"`
	Actions map[string]int `json:",omitempty"`
	// Short is set if a random trace has fewer steps than were asked for.
	Short   bool     `json:",omitempty"`
	Failure *failure `json:",omitempty"`

	entry  *entry
	passed bool
}

// property adds a value to the JUnit and JSON reports.
func property(name, value string) {
	ginkgo.AddReportEntry(name, value, ginkgo.ReportEntryVisibilityNever)
}

// properties returns the values that a spec added under a name.
func properties(spec types.SpecReport, name string) (values []string) {
	for _, entry := range spec.ReportEntries {
		if value, ok := entry.GetRawValue().(string); ok && entry.Name == name {
			values = append(values, value)
		}
	}
	return values
}

// publish reports the attempt's outcome. A failure in teardown replaces a pass.
func (a *attempt) publish(result core.Result, f *failure) {
	forwardNotices()
	r := record{Seed: a.overrides.Seed, Actions: result.Coverage(), Failure: f}
	if a.run.Load() != nil {
		r.Hash, r.Short = a.loaded.hash(), a.loaded.short
	}
	if a.index >= 0 && (r.Hash != "" || f != nil && f.ofSpec) {
		a.remember(lastFailure{Overrides: a.overrides, Hash: r.Hash}, f != nil)
	}
	if f != nil && f.File != "" && a.loaded.file == "" {
		property("saved", filepath.ToSlash(f.File))
	}
	text, _ := json.Marshal(r) // as a string, it reaches the first process unchanged
	property(recordName, string(text))
}

func (l *loaded) hash() string { return strconv.FormatUint(l.trace.Hash(), 36) }

// records returns the last attempt of each of our entries that ran.
func records(report ginkgo.Report) map[*entry]record {
	all := map[*entry]record{}
	for _, spec := range report.SpecReports {
		e := tree.entries[specText(spec.ContainerHierarchyTexts, spec.LeafNodeText)]
		if e == nil || spec.LeafNodeType != types.NodeTypeIt || spec.State.Is(types.SpecStateSkipped|types.SpecStatePending|types.SpecStateInterrupted) {
			continue
		}
		var r record
		if texts := properties(spec, recordName); texts != nil {
			_ = json.Unmarshal([]byte(texts[len(texts)-1]), &r) // a user's entry of that name leaves it empty
		}
		if r.entry, r.passed = e, spec.State == types.SpecStatePassed; !r.passed && r.Failure == nil {
			r.Failure = &failure{Cause: headline(spec.Failure.Message) + " (in " + spec.Failure.FailureNodeType.String() + ")"}
			r.Failure.Text = r.Failure.Cause
		}
		all[e] = r
	}
	return all
}
