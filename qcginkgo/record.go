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
	Notices []string       `json:",omitempty"`
	Failure *failure       `json:",omitempty"`

	entry  *entry
	passed bool
}

// publish reports the attempt's outcome, once.
func (a *attempt) publish(result core.Result, f *failure) {
	if a.over.Swap(true) {
		return
	}
	r := record{Actions: result.Coverage(), Notices: pendingNotices(), Failure: f}
	if a.random {
		r.Seed = strconv.FormatUint(a.overrides.seedFor(a.settings), 10)
	}
	if a.run.Load() != nil {
		r.Hash = strconv.FormatUint(a.loaded.trace.Hash(), 36)
		if a.index >= 0 {
			a.remember(a.overrides, f != nil)
		}
	}
	if f != nil && f.File != "" && a.loaded.file == "" {
		property("saved", filepath.ToSlash(f.File))
	}
	text, _ := json.Marshal(r) // as a string, it reaches the first process unchanged
	property(recordName, string(text))
}

// records returns the last attempt of each of our entries that ran.
func records(report ginkgo.Report) map[*entry]record {
	all := map[*entry]record{}
	for _, spec := range report.SpecReports {
		e := tree.entries[specText(spec.ContainerHierarchyTexts, spec.LeafNodeText)]
		if e == nil || spec.LeafNodeType != types.NodeTypeIt || spec.State.Is(types.SpecStateSkipped|types.SpecStatePending|types.SpecStateInterrupted) {
			continue
		}
		var r record
		for _, entry := range spec.ReportEntries {
			if text, ok := entry.GetRawValue().(string); ok && entry.Name == recordName {
				r = record{}
				_ = json.Unmarshal([]byte(text), &r) // a user's entry of that name leaves it empty
			}
		}
		if r.entry, r.passed = e, spec.State == types.SpecStatePassed; !r.passed && r.Failure == nil {
			r.Failure = &failure{Cause: headline(spec.Failure.Message) + " (in " + spec.Failure.FailureNodeType.String() + ")"}
			r.Failure.Text = r.Failure.Cause
		}
		all[e] = r
	}
	return all
}
