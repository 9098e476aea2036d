package bench

import (
	"context"
	"slices"
	"time"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/core"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/core/search"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/quintexec"
)

// refusingDriver is the model's driver, with the handlers that refuse marked so.
func (m Model) refusingDriver(bug string) *core.Driver {
	d := m.Driver(bug)
	for i, h := range d.Actions {
		if slices.Contains(m.Refusing, h.Name) {
			d.Actions[i].Refuses = &core.Refusal{}
		}
	}
	return d
}

// refusing is random simulation of the size of plain, with forbidden calls between the steps.
func refusing(ctx context.Context, m Model, seed uint64, _ time.Duration) ([]Batch, error) {
	spec := quintexec.Spec{File: m.Spec}
	sim := quintexec.Simulation{Spec: spec, Seed: seed, Traces: plainTraces, MaxSteps: plainSteps}
	batch, err := new(quintexec.Runner).SimulateCalls(ctx, sim)
	if err != nil {
		return nil, err
	}
	return withRefusals(ctx, m, batch)
}

func withRefusals(ctx context.Context, m Model, batch *quintexec.Batch) ([]Batch, error) {
	actions := search.Refusables(m.refusingDriver(""))
	if actions == nil {
		return []Batch{batch}, nil
	}
	add := func(ctx context.Context, st *quintexec.Steerer, traces []*itf.Trace) error {
		return search.AddRefusals(ctx, st, traces, actions, st.Numbers())
	}
	batch, err := batch.Revised(ctx, quintexec.Revision{Name: "refusals", Revise: add})
	return []Batch{batch}, err
}
