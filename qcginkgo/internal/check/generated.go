package check

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"strconv"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/quintexec"
)

// maxTraces is well above what Ginkgo runs in a day.
const maxTraces = 1_000_000

// generated is the source of Quint's random simulations.
type generated struct {
	table *Table
	n     int
}

// Generated returns a source of n random traces.
func Generated(t *Table, n int) (Source, error) {
	if n < 1 || n > maxTraces {
		return nil, fmt.Errorf("The number of traces is %d, and must be from 1 to a million.", n)
	}
	samples := t.Settings.MaxSamples
	if samples != 0 && samples < n {
		return nil, fmt.Errorf("MaxSamples(%d) cannot give %d traces. Raise it, or leave it out.", samples, n)
	}
	return generated{t, n}, nil
}

func (generated) Kind() Kind {
	labels := []string{"generated", "simulated"}
	return Kind{Text: "generated", Labels: labels, NeedsQuint: true, Seeded: true, Numbered: true}
}

func (g generated) Names() []string {
	names := make([]string, cmp.Or(g.table.environment.Traces, g.n))
	for i := range names {
		names[i] = "trace" + strconv.Itoa(i)
	}
	return names
}

func (g generated) Prepare(ctx context.Context, o overrides) { _, _ = g.simulate(ctx, o) }

func (g generated) Load(ctx context.Context, i int, o overrides) (*Trace, error) {
	batch, err := g.simulate(ctx, o)
	if err != nil {
		return nil, err
	}
	return readBatch(ctx, batch, i)
}

func (g generated) simulate(ctx context.Context, o overrides) (*quintexec.Batch, error) {
	s := g.table.Settings
	sim := quintexec.Simulation{
		Spec: g.table.spec(o), Seed: g.table.seed(o), Invariants: s.Invariants, Reaching: s.Reaching,
		Traces: cmp.Or(o.Traces, g.n), MaxSteps: cmp.Or(o.MaxSteps, s.MaxSteps), MaxSamples: o.MaxSamples,
	}
	if sim.MaxSamples == 0 { // the option's is scaled with the traces
		sim.MaxSamples = int(math.Ceil(float64(s.MaxSamples) * float64(sim.Traces) / float64(g.n)))
	}
	return g.table.suite.quint.once(ctx, sim.Spec, sim, func(r *quintexec.Runner) (*quintexec.Batch, error) {
		return r.Simulate(ctx, sim)
	})
}
