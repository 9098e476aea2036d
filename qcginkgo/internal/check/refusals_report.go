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

// recordingAdvice returns the flags with which committed traces would have forbidden calls of
// some actions. It is empty if Quint made any of the traces, as it then looked for such calls.
func recordingAdvice(some []record, actions []string) string {
	flags := map[string]string{}
	for _, r := range some {
		if r.entry.table.Kind.NeedsQuint && !r.entry.Saved {
			return ""
		}
		for _, h := range r.entry.table.driver().Actions {
			if slices.Contains(actions, h.Name) {
				flags[h.Name] = "--refuses " + shellescape.Quote(h.Name+"("+strings.Join(h.Picks, ", ")+")")
			}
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
	if s.groups == nil { // a failure cuts a trace short
		never := neverForbidden(s.records)
		text := strings.Join(never, ", ") + recordingAdvice(s.records, never)
		rows = append(rows, report.Row{Label: "never forbidden", Text: text})
	}
	if len(untried) > 0 {
		const advice = "; a forbidden call needs a handler that has Refuses and takes just its arguments"
		rows = append(rows, report.Row{Label: "not tried", Text: listCounts(untried) + advice})
	}
	return rows
}
