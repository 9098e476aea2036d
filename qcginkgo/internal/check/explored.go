package check

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/core/report"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/qcginkgo/internal/explore"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/quintexec"
)

// explored is the source of the traces that a guided search keeps.
type explored struct{ numbered }

// Explored returns a source of n explored traces.
func Explored(t *Table, n int) (Source, error) {
	source := explored{numbered{t, n}}
	return source, source.check()
}

func (explored) Kind() Kind {
	labels := []string{"generated", "explored"}
	return Kind{Text: "explored", Labels: labels, NeedsQuint: true, Seeded: true, Numbered: true, Steady: true}
}

func (x explored) Prepare(ctx context.Context, o overrides) { _, _ = x.explore(ctx, o) }

func (x explored) Load(ctx context.Context, i int, o overrides) (*Trace, error) {
	batch, err := x.explore(ctx, o)
	if err != nil {
		return nil, err
	}
	trace, err := readBatch(ctx, batch, i)
	if err != nil {
		return nil, err
	}
	trace.Summary = findingRows(explore.ReportOf(batch))
	return trace, nil
}

func (x explored) explore(ctx context.Context, o overrides) (*quintexec.Batch, error) {
	t := x.table
	request := explore.Request{
		Steering: t.steering(o), Seed: t.seed(o),
		Traces: cmp.Or(o.Traces, x.n), MaxSteps: cmp.Or(o.MaxSteps, t.Settings.MaxSteps),
	}
	request.Reaching = t.Settings.Reaching
	return t.steeredOnce(ctx, request.Spec, request, func(r *quintexec.Runner) (*quintexec.Batch, error) {
		return explore.Traces(ctx, r, request)
	})
}

func findingRows(r explore.Report) []report.Row {
	last := "the last round found no new one"
	if r.New > 0 {
		last = fmt.Sprintf("%d were new in the last round, so more traces would find more", r.New)
	}
	found := fmt.Sprintf("%s, from %s; %s", plural(r.Behaviours, "behaviour"), plural(r.Steps, "step"), last)
	return []report.Row{
		{Label: "explored", Text: found},
		{Label: "unreached", Text: strings.Join(r.Unreached, ", ")},
		{Label: "unobserved", Text: strings.Join(r.Unobserved, ", ")},
	}
}
