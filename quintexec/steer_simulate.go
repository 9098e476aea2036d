package quintexec

import (
	"context"
	"fmt"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf/steer"
)

// SimulateCalls is like [Runner.Simulate], but its traces have calls.
func (r *Runner) SimulateCalls(ctx context.Context, sim Simulation) (*Batch, error) {
	sim, err := sim.settled()
	if err != nil {
		return nil, err
	}
	makePart := sim.followFreely
	if sim.Reaching != "" || sim.MaxSamples > sim.Traces { // Quint chooses among its samples
		plain, err := r.Simulate(ctx, sim)
		if err != nil {
			return nil, err
		}
		makePart = plain.annotate
	}
	search := Search{Spec: sim.Spec, Invariants: sim.Invariants}
	search.Name = fmt.Sprint("simulate ", sim.Seed, sim.Traces, sim.MaxSteps, sim.MaxSamples, " ", sim.Reaching)
	search.Find = func(ctx context.Context, st *Steerer, keep Keep) (string, error) {
		st.Doing(fmt.Sprintf("Quint to generate %d traces of %s", sim.Traces, sim.File))
		group, ctx := errgroup.WithContext(ctx)
		group.SetLimit(len(slots()))
		next := 0
		for _, count := range sim.steeredParts() {
			first := next
			next += count
			group.Go(func() error {
				traces, err := makePart(ctx, st, first, count)
				for i := 0; i < len(traces) && err == nil; i++ {
					err = keep(first+i, traces[i])
				}
				return err
			})
		}
		return "", group.Wait()
	}
	batch, err := r.Search(ctx, search)
	if err == nil && sim.Reaching == "" {
		batch.Steps = sim.MaxSteps
	}
	return batch, err
}

// steeredParts returns the number of traces for each call of Quint, which writes
// all of a call's traces into one file.
func (sim Simulation) steeredParts() []int {
	const statesAlone, statesInPair = 2500, 10_000
	states := sim.Traces * (sim.MaxSteps + 1)
	if states <= statesAlone {
		return []int{sim.Traces}
	}
	return shares(sim.Traces, 2*((states-1)/statesInPair+1))
}

// followFreely makes some of a simulation's traces from steps that pin nothing.
func (sim Simulation) followFreely(ctx context.Context, st *Steerer, first, count int) ([]*itf.Trace, error) {
	scripts := slices.Repeat([]steer.Script{make(steer.Script, sim.MaxSteps+1)}, count)
	outcomes, err := st.Follow(ctx, sim.Seed^uint64(first)<<32, scripts)
	if err != nil {
		return nil, err
	}
	traces, longest := make([]*itf.Trace, count), 0
	for i, o := range outcomes {
		if len(o.Taken) == 0 {
			return nil, errorf(ErrNoTraces, "the init action of %s was not enabled; check its guards", sim.File)
		}
		traces[i], longest = o.Trace, max(longest, len(o.Trace.States))
	}
	if longest == 1 {
		return nil, errorf(ErrNoTraces, "no step of %s was ever enabled, so there is nothing to replay; "+
			"check the guards of its actions", sim.File)
	}
	return traces, nil
}

// annotate returns some of a plain batch's traces with their calls.
func (b *Batch) annotate(ctx context.Context, st *Steerer, first, count int) ([]*itf.Trace, error) {
	plain := make([]*itf.Trace, count)
	for i := range plain {
		data, err := b.Read(ctx, first+i)
		if err == nil {
			plain[i], err = itf.Parse(data)
		}
		if err != nil {
			return nil, err
		}
	}
	return st.Annotate(ctx, plain...)
}
