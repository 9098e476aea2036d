package check

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/core"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/core/report"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/core/search"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/qcginkgo/internal/refusals"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/quintexec"
)

// refusing reports whether any of the table's handlers has Refuses.
func (t *Table) refusing() bool { return search.Refusables(&t.driver().Driver) != nil }

var errRefusesByView = errors.New("Refuses goes by the calls that the spec's steps make, and ActionPath, NondetPath " +
	"and ActionFrom put other names and values in their place; leave out those options, or Refuses")

// refusalRequest stands for a steered request, with the forbidden calls of some actions.
type refusalRequest struct {
	request any
	actions []search.Refusable
}

// steeredOnce is [quint.once] for a steered batch, to which it adds the forbidden calls that the handlers refuse.
func (t *Table) steeredOnce(
	ctx context.Context, spec quintexec.Spec, request any, ask func(*quintexec.Runner) (*quintexec.Batch, error),
) (*quintexec.Batch, error) {
	actions := search.Refusables(&t.driver().Driver)
	if actions != nil && !t.driver().View.ReadsCalls() {
		return nil, errRefusesByView
	}
	request = refusalRequest{request, actions}
	return t.suite.quint.once(ctx, spec, request, func(r *quintexec.Runner) (*quintexec.Batch, error) {
		batch, err := ask(r)
		if err != nil {
			return nil, err
		}
		return refusals.Add(ctx, batch, actions)
	})
}

// quoteGuards looks up what forbids the calls of a trace that Quint has just made, and that has failed.
func (a *Attempt) quoteGuards(ctx context.Context, outcome Outcome) {
	if outcome.Divergence == nil || !a.entry.kind.Numbered || !a.entry.table.refusing() || a.trace.File != "" {
		return
	}
	o, _ := a.entry.chosen()
	quotes, err := a.entry.table.suite.quint.runner().Quotes(ctx, a.entry.table.spec(o))
	if err != nil {
		return // the failure stands without them
	}
	quotes.Fill(a.trace.ITF)
	a.trace.Data = a.trace.ITF.Encode()
	best := a.best.Load()
	if best != nil {
		quotes.Fill(best.trace)
	}
	forbidden := outcome.Divergence.Forbidden
	if forbidden != nil {
		forbidden.Guard = quotes[forbidden.Guard.Node]
	}
}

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

func (s summary) refusalRows() []report.Row {
	untried := map[string]int{}
	for _, r := range s.records {
		for name, n := range r.Refusals.Untried {
			untried[name] += n
		}
	}
	rows := []report.Row{{Label: "refused", Text: listCounts(refusalCounts(s.records))}}
	if s.groups == nil { // a failure cuts a trace short
		rows = append(rows, report.Row{Label: "never forbidden", Text: strings.Join(neverForbidden(s.records), ", ")})
	}
	if len(untried) > 0 {
		const advice = "; a forbidden call needs a handler that has Refuses and takes just its arguments"
		rows = append(rows, report.Row{Label: "not tried", Text: listCounts(untried) + advice})
	}
	return rows
}

func listCounts(counts map[string]int) string {
	var texts []string
	for _, name := range slices.Sorted(maps.Keys(counts)) {
		if counts[name] > 0 {
			texts = append(texts, fmt.Sprintf("%s %d", name, counts[name]))
		}
	}
	return strings.Join(texts, ", ")
}

// unforbiddenActions complains of each required action that has Refuses and was never forbidden.
func (m *Model) unforbiddenActions(all records) (complaints []string) {
	for _, r := range m.required {
		tables := m.TablesWithin(r.scope)
		ran := all.of(tables...)
		isUnasked := func(name string) bool { return len(r.names) > 0 && !slices.Contains(r.names, name) }
		missed := slices.DeleteFunc(neverForbidden(ran), isUnasked)
		if len(missed) > 0 && all.complete(tables...) && !anyFailed(ran) {
			const complaint = "%s: no trace had a forbidden call of %s, " +
				"which Refuses and RequireActions at %s ask for; " +
				"raise the number of traces or MaxSteps, record with --refuses, or leave out Refuses if it has no guard"
			complaints = append(complaints, fmt.Sprintf(complaint, m.Name, strings.Join(missed, ", "), r.call.At))
		}
	}
	return complaints
}
