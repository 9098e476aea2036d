package check

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"sync"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/qcginkgo/internal/gotest"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/quintexec"
)

// generated is the source of Quint's random simulations.
type generated struct{ numbered }

// Generated returns a source of n random traces.
func Generated(t *Table, n int) (Source, error) {
	source := generated{numbered{t, n}}
	if err := source.check(); err != nil {
		return nil, err
	}
	samples := t.Settings.MaxSamples
	if samples != 0 && samples < n {
		return nil, fmt.Errorf("MaxSamples(%d) cannot give %d traces. Raise it, or leave it out.", samples, n)
	}
	return source, nil
}

func (generated) Kind() Kind {
	labels := []string{"generated", "simulated"}
	return Kind{Text: "generated", Labels: labels, NeedsQuint: true, Seeded: true, Numbered: true}
}

func (g generated) Prepare(ctx context.Context, o overrides) {
	if g.table.refusing() {
		_, _ = g.steered(ctx, o)
		return
	}
	// Whether calls are needed shows only in the plain batch. If they were last time, both are made at once.
	note := "needs calls " + gotest.PackageDir + " " + g.table.fullText("")
	last := g.table.suite.quint.note(note)
	early, abandon := context.WithCancel(ctx)
	var steering sync.WaitGroup
	defer steering.Wait()
	defer abandon()
	if last != "" {
		steering.Go(func() { _, _ = g.steered(early, o) })
	}

	plain, err := g.plain(ctx, o)
	now := ""
	if err == nil && g.needsCalls(plain) {
		now = "yes"
		_, _ = g.steered(ctx, o)
	}
	if now != last {
		g.table.suite.quint.setNote(note, now)
	}
}

func (g generated) Load(ctx context.Context, i int, o overrides) (*Trace, error) {
	if g.table.refusing() {
		batch, err := g.steered(ctx, o)
		if err != nil {
			return nil, err
		}
		return readBatch(ctx, batch, i)
	}
	plain, err := g.plain(ctx, o)
	if err != nil {
		return nil, err
	}
	if !g.needsCalls(plain) {
		return readBatch(ctx, plain, i)
	}
	steered, err := g.steered(ctx, o)
	if err != nil {
		return fallBack(err, func() (*Trace, error) { return readBatch(ctx, plain, i) })
	}
	return readBatch(ctx, steered, i)
}

// needsCalls judges the whole batch, so that every entry, process and focus has the same traces.
func (g generated) needsCalls(plain *quintexec.Batch) bool {
	d := g.table.driver()
	return d.Chooses() || d.View.ReadsCalls() && (plain.Misleading || d.NeedsCalls(plain.Seen.Labels, plain.Seen.Picks))
}

func (g generated) plain(ctx context.Context, o overrides) (*quintexec.Batch, error) {
	sim := g.simulation(o)
	ask := func(r *quintexec.Runner) (*quintexec.Batch, error) { return r.Simulate(ctx, sim) }
	return g.table.suite.quint.once(ctx, sim.Spec, sim, ask)
}

func (g generated) steered(ctx context.Context, o overrides) (*quintexec.Batch, error) {
	sim := g.simulation(o)
	ask := func(r *quintexec.Runner) (*quintexec.Batch, error) { return r.SimulateCalls(ctx, sim) }
	return g.table.steeredOnce(ctx, sim.Spec, withCalls{sim}, ask)
}

func (g generated) simulation(o overrides) quintexec.Simulation {
	s := g.table.Settings
	sim := quintexec.Simulation{
		Spec: g.table.spec(o), Seed: g.table.seed(o), Invariants: s.Invariants, Reaching: s.Reaching,
		Traces: cmp.Or(o.Traces, g.n), MaxSteps: cmp.Or(o.MaxSteps, s.MaxSteps), MaxSamples: o.MaxSamples,
	}
	if sim.MaxSamples == 0 { // the option's is scaled with the traces
		sim.MaxSamples = int(math.Ceil(float64(s.MaxSamples) * float64(sim.Traces) / float64(g.n)))
	}
	return sim
}
