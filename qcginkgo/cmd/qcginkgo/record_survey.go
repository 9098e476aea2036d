package main

import (
	"cmp"
	"context"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/core"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/quintexec"
)

// surveyed is what record needs to know of a trace in a batch.
type surveyed struct {
	index   int
	hash    uint64
	actions []string
}

// survey reads a batch, and returns its distinct traces in order.
func survey(ctx context.Context, batch *quintexec.Batch, view core.View) ([]surveyed, error) {
	all := make([]surveyed, batch.Len())
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i := range all {
		group.Go(func() (err error) {
			all[i], err = surveyTrace(ctx, batch, i, view)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	var distinct []surveyed
	seen := map[uint64]bool{}
	for _, trace := range all {
		if !seen[trace.hash] {
			seen[trace.hash] = true
			distinct = append(distinct, trace)
		}
	}
	return distinct, nil
}

func surveyTrace(ctx context.Context, batch *quintexec.Batch, i int, view core.View) (surveyed, error) {
	if err := ctx.Err(); err != nil {
		return surveyed{}, err
	}
	data, err := batch.Read(ctx, i)
	if err != nil {
		return surveyed{}, err
	}
	trace, err := itf.Parse(data)
	if err != nil {
		return surveyed{}, err
	}
	steps, err := view.Steps(trace)
	if err != nil {
		return surveyed{}, err
	}
	var actions []string
	for _, step := range steps[1:] {
		action := cmp.Or(actionOf(step), "one with no name")
		if !slices.Contains(actions, action) {
			actions = append(actions, action)
		}
	}
	return surveyed{index: i, hash: trace.Hash(), actions: actions}, nil
}

// actionOf names a step by its label or, where that is a guard or missing, by the first of its calls that acts.
func actionOf(step core.Step) string {
	if !step.HasCalls() {
		return step.Action
	}
	name := ""
	for c := range itf.AllCalls(step.After.Calls) {
		if c.Labels && c.Kind == itf.Action {
			return c.Name
		}
		if c.Kind == itf.Branch {
			name = c.Name
		}
	}
	for _, c := range step.OwnCalls() {
		if name == "" && c.Kind == itf.Action {
			name = c.Name
		}
	}
	return cmp.Or(name, step.Action)
}

// actionsIn returns the actions that some traces take, sorted.
func actionsIn(traces []surveyed) (actions []string) {
	for _, trace := range traces {
		actions = append(actions, trace.actions...)
	}
	slices.Sort(actions)
	return slices.Compact(actions)
}
