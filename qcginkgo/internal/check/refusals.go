package check

// This file has Quint add forbidden calls to a table's traces, and say what forbids them.

import (
	"context"
	"errors"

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
