package check

import (
	"encoding/json"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/core/report"
)

// RecordName names the value that an attempt attaches for [Suite.Finish].
const RecordName = "replay"

// Ran is how the last attempt of an entry ended, as the framework reports it.
type Ran struct {
	Passed, Skipped, Interrupted bool
	// Record is the last value attached as [RecordName], if there is one.
	Record string
	// Message and Node are the framework's words for a failure, and for where it was.
	Message, Node string
}

// record is what the end of the suite needs to know of one attempt. It travels
// between processes as JSON.
type record struct {
	Seed string `json:",omitempty"`
	// Hash is the same for equal traces, and empty if there was none.
	Hash    string         `json:",omitempty"`
	Actions map[string]int `json:",omitempty"`
	// Started is set if step 0 agreed.
	Started  bool            `json:",omitempty"`
	Short    bool            `json:",omitempty"`
	Fitted   map[string]bool `json:",omitempty"`
	Logs     logTally        `json:",omitzero"`
	Summary  []report.Row    `json:",omitempty"`
	Refusals refusalTally    `json:",omitzero"`
	Failure  *failure        `json:",omitempty"`
	// Saves has the traces that this attempt saved, and those before it.
	Saves []savedFile `json:",omitempty"`
	// Named and Strays are the nested handlers that the spec has a name for, and the others.
	Named  []string `json:",omitempty"`
	Strays []stray  `json:",omitempty"`

	entry   *Entry
	skipped bool // by a handler
}

func (r record) encode() string {
	text, _ := json.Marshal(r) // it has only strings, numbers and maps of them
	return string(text)
}

// records has one for each entry that ran. One that a handler skipped has run;
// one that was skipped before its replay, or interrupted in it, has not.
type records map[*Entry]record

func (s *Suite) decode(ran map[string]Ran) records {
	all := records{}
	for text, outcome := range ran {
		e := s.entries[text]
		if e == nil || outcome.Skipped && outcome.Record == "" {
			continue
		}
		var r record
		_ = json.Unmarshal([]byte(outcome.Record), &r) // a failure in set-up leaves none
		if outcome.Interrupted && r.Failure == nil {   // with a failure, it was being shrunk
			continue
		}
		r.entry, r.skipped = e, outcome.Skipped
		if outcome.Passed || outcome.Skipped {
			r.Failure = nil
		} else if r.Failure == nil {
			r.Failure = &failure{Cause: headline(outcome.Message) + " (in " + outcome.Node + ")"}
			r.Failure.Text = r.Failure.Cause
		}
		all[e] = r
	}
	return all
}

// of returns the records of some tables, in the order of their entries.
func (all records) of(tables ...*Table) (found []record) {
	for _, t := range tables {
		for _, e := range t.Entries {
			if r, ran := all[e]; ran {
				found = append(found, r)
			}
		}
	}
	return found
}

// complete reports whether every trace of some tables ran, but for pending ones.
func (all records) complete(tables ...*Table) bool {
	for _, t := range tables {
		for _, e := range t.Entries {
			_, ran := all[e]
			if !ran && !t.Pending && !e.Saved {
				return false
			}
		}
	}
	return true
}

// passedWhole reports whether every trace of some tables ran, and none failed.
func (all records) passedWhole(tables ...*Table) bool {
	return all.complete(tables...) && !anyFailed(all.of(tables...))
}

func anyFailed(some []record) bool {
	for _, r := range some {
		if r.Failure != nil {
			return true
		}
	}
	return false
}

// coverage counts how often some records took each action that they have a handler for.
func coverage(some []record) map[string]int {
	counts := map[string]int{}
	for _, r := range some {
		for _, h := range r.entry.table.driver().Actions {
			counts[h.Name] += r.Actions[h.Name]
		}
	}
	return counts
}
