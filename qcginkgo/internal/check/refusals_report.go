package check

// This file counts the forbidden calls that were tried, for the summary.

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/core"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/core/report"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/core/search"
)

// refusalTally counts an attempt's forbidden calls by action.
type refusalTally struct {
	Refused, Untried map[string]int `json:",omitempty"`
}

func tallyRefusals(result core.Result) (t refusalTally) {
	if result.Refused == nil && result.Untried == nil {
		return t
	}
	t = refusalTally{map[string]int{}, map[string]int{}}
	for _, call := range result.Refused {
		t.Refused[call.Action]++
	}
	for _, name := range result.Untried {
		t.Untried[cmp.Or(name, "(no call)")]++
	}
	return t
}

// refusalCounts counts the forbidden calls that some records refused, for each action that has Refuses.
func refusalCounts(some []record) map[string]int {
	counts := map[string]int{}
	for _, r := range some {
		for _, h := range r.entry.table.driver().Actions {
			if h.Refuses != nil && r.Hash != "" {
				counts[h.Name] += r.Refusals.Refused[h.Name]
			}
		}
	}
	return counts
}

// neverForbidden returns the actions with Refuses for which the records had no forbidden call.
func neverForbidden(some []record) []string {
	counts := refusalCounts(some)
	return slices.DeleteFunc(slices.Sorted(maps.Keys(counts)), func(name string) bool { return counts[name] > 0 })
}

// recordingAdvice returns the flags that give committed traces their forbidden calls. It has all of them, as a
// recording replaces the last. It is empty if generated or explored traces ran, as such calls were then sought.
func recordingAdvice(some []record) string {
	flags := map[string]string{}
	for _, r := range some {
		table := r.entry.table
		if table.Kind.Numbered && !r.entry.Saved {
			return ""
		}
		if table.Kind.NeedsQuint {
			continue
		}
		for _, a := range search.Refusables(&table.driver().Driver) {
			flags[a.Action] = "--refuses " + shellescape.Quote(a.Action+"("+strings.Join(a.Takes, ", ")+")")
		}
	}
	if len(flags) == 0 {
		return ""
	}
	return "; to try that in committed traces, record with " + strings.Join(slices.Sorted(maps.Values(flags)), " ")
}

func (s summary) refusalRows() []report.Row {
	untried := map[string]int{}
	for _, r := range s.records {
		for name, n := range r.Refusals.Untried {
			untried[name] += n
		}
	}
	rows := []report.Row{{Label: "refused", Text: listCounts(refusalCounts(s.records))}}
	never := neverForbidden(s.records)
	if s.groups == nil && len(never) > 0 { // a failure cuts a trace short
		text := strings.Join(never, ", ") + recordingAdvice(s.records)
		rows = append(rows, report.Row{Label: "never forbidden", Text: text})
	}
	if len(untried) > 0 {
		const advice = "; a forbidden call needs a handler that has Refuses and takes just its arguments"
		rows = append(rows, report.Row{Label: "not tried", Text: listCounts(untried) + advice})
	}
	return rows
}
