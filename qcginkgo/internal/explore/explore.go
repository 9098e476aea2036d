// Package explore joins the search of package core/search to Quint and its cache,
// for ExploredTraces and for record --cover.
package explore

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/core/search"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/quintexec"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/quintexec/ir"
)

// The defaults of an exploration.
const (
	DefaultSteps = 40
	DefaultSeed  = 1
)

// mostSteps keeps a round, which has each trace at its full length, within memory.
const mostSteps = 10_000

// Request asks for explored traces. A MaxSteps of 0 means [DefaultSteps].
type Request struct {
	quintexec.Steering
	Traces, MaxSteps int
	Seed             uint64
}

// Report is what an exploration found.
type Report struct {
	search.Findings
	// Unreached names the spec's actions, and Unobserved its observations, that no trace has.
	Unreached, Unobserved []string
}

// ReportOf returns the report of a batch that [Traces] gave.
func ReportOf(batch *quintexec.Batch) (r Report) {
	_ = json.Unmarshal([]byte(batch.Report), &r) // the cache vouches for it
	return r
}

// Traces explores a spec, unless the cache has the traces.
func Traces(ctx context.Context, runner *quintexec.Runner, r Request) (*quintexec.Batch, error) {
	r.MaxSteps = cmp.Or(r.MaxSteps, DefaultSteps)
	if r.MaxSteps > mostSteps {
		summary := fmt.Sprintf("explored traces have at most %d steps, and %d were asked for", mostSteps, r.MaxSteps)
		return nil, &quintexec.Error{Kind: quintexec.ErrSetting, Summary: summary}
	}
	name := fmt.Sprint("explore ", search.Version, r.Traces, r.MaxSteps, r.Seed)
	return runner.Search(ctx, quintexec.Search{Steering: r.Steering, Name: name, Find: r.find})
}

func (r Request) find(ctx context.Context, st *quintexec.Steerer, keep quintexec.Keep) (string, error) {
	e := search.Exploration{Traces: r.Traces, MaxSteps: r.MaxSteps, Seed: r.Seed, Reaching: r.Reaching != ""}
	e.Progress = func(done, planned, behaviours int) {
		const doing = "round %d of %d in exploring %s, after %d behaviours"
		st.Doing(fmt.Sprintf(doing, done+1, planned, r.File, behaviours))
	}
	findings, err := search.Explore(ctx, st, e, keep)
	if err != nil {
		return "", r.explain(err)
	}
	report := Report{Findings: findings, Unobserved: lacking(st.Observations(), findings.Observed)}
	outline, err := st.Outline()
	if err == nil { // or else the spec has too many routes to list
		report.Unreached = lacking(actionsOf(outline.Steps), findings.Calls)
	}
	text, err := json.Marshal(report)
	return string(text), err
}

// explain words the errors of the search as Quint's others are.
func (r Request) explain(err error) error {
	e := &quintexec.Error{Kind: quintexec.ErrNoTraces}
	switch {
	case errors.Is(err, search.ErrNoInit):
		e.Summary = fmt.Sprintf("the init action of %s was not enabled; check its guards", r.File)
	case errors.Is(err, search.ErrNoStep):
		e.Summary = fmt.Sprintf("no step of %s was ever enabled, so there is nothing to replay; "+
			"check the guards of its actions", r.File)
	case errors.Is(err, search.ErrNotReached):
		e.Kind = quintexec.ErrNotReached
		e.Summary = fmt.Sprintf("no explored trace of %s reached %s; raise MaxSteps or the number of traces, "+
			"or script the way there with a run", r.File, r.Reaching)
	default:
		return err
	}
	return e
}

// actionsOf names the calls of some routes that change the state.
func actionsOf(routes []ir.Route) (names []string) {
	var add func(calls []ir.Call)
	add = func(calls []ir.Call) {
		for _, c := range calls {
			if c.Kind == itf.Action || c.Kind == itf.Branch {
				names = append(names, c.Name)
			}
			add(c.Calls)
		}
	}
	for _, route := range routes {
		add(slices.Concat(route...))
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func lacking(all, found []string) []string {
	return slices.DeleteFunc(slices.Clone(all), func(name string) bool { return slices.Contains(found, name) })
}
