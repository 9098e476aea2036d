package bench

import (
	"context"
	"math/rand/v2"
	"time"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/quintexec"
)

// Search is a way to make traces of a spec.
type Search struct {
	Name string
	// Generate makes the traces. It is timed, and starts with an empty cache.
	// Only a search that is given a wall time looks at the budget.
	Generate func(ctx context.Context, m Model, seed uint64, budget time.Duration) ([]Batch, error)
	// Pace, if not zero, gives the searches after this one a budget of so many times its own time.
	Pace int
	// Paced is set if it needs such a budget.
	Paced bool
}

// Batch is traces in ITF, as a [quintexec.Batch] has them.
type Batch interface {
	Len() int
	Read(ctx context.Context, i int) ([]byte, error)
}

// The names of the searches that are more than a row of the table.
const (
	Explored = "explored"
	Refusing = "refusing"
)

// Searches are all the searches, in the order in which they run.
var Searches = []Search{
	{Name: "plain", Generate: plain, Pace: 8},
	{Name: Explored, Generate: explored, Pace: 1},
	{Name: "timed", Generate: timed, Paced: true},
	{Name: Refusing, Generate: refusing},
}

const plainTraces, plainSteps = 100, 40

func simulate(ctx context.Context, r *quintexec.Runner, m Model, seed uint64, traces int) (Batch, error) {
	spec := quintexec.Spec{File: m.Spec}
	return r.Simulate(ctx, quintexec.Simulation{Spec: spec, Seed: seed, Traces: traces, MaxSteps: plainSteps})
}

// plain is Quint's random simulation: 100 traces of 40 steps.
func plain(ctx context.Context, m Model, seed uint64, _ time.Duration) ([]Batch, error) {
	batch, err := simulate(ctx, new(quintexec.Runner), m, seed, plainTraces)
	return []Batch{batch}, err
}

// timed makes the traces of plain, and then more until the budget is spent. Each batch is
// sized to fill the time that is left, so that little of it goes to starting Quint.
func timed(ctx context.Context, m Model, seed uint64, budget time.Duration) ([]Batch, error) {
	var runner quintexec.Runner
	var batches []Batch
	seeds := rand.NewPCG(seed, 0)
	deadline := time.Now().Add(budget)
	for traces := plainTraces; traces > 0; seed = seeds.Uint64() {
		start := time.Now()
		batch, err := simulate(ctx, &runner, m, seed, traces)
		if err != nil {
			return nil, err
		}
		batches = append(batches, batch)
		perTrace := time.Since(start) / time.Duration(traces)
		traces = int(time.Until(deadline) / perTrace)
	}
	return batches, nil
}
