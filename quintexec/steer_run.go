package quintexec

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf/steer"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/quintexec/internal/derive"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/quintexec/ir"
)

// SteerRun is like [Runner.Steer] for one of a spec's runs. The one step of each script is the whole run.
func (r *Runner) SteerRun(ctx context.Context, spec Spec, run string) (*Steerer, error) {
	return withBackend(ctx, r, spec, func(s *session) (*Steerer, error) { return s.runSteerer(ctx, []string{run}) })
}

// TestCalls is like [Runner.Test], but the traces have calls. One steered call
// traces all the runs that quint test passes.
func (r *Runner) TestCalls(ctx context.Context, script Script) (*Batch, error) {
	judged, err := r.Test(ctx, script)
	if err != nil {
		return nil, err
	}
	var passed []string
	for i, it := range judged.items {
		if it.err == nil {
			printed, _ := judged.session.qualify(it.entry, script.Runs[i]) // its error would be the item's
			passed = append(passed, printed)
		}
	}
	if passed == nil {
		return judged, nil
	}
	s := judged.session
	search := Search{Name: fmt.Sprintf("runs %d %q", script.Seed, passed)}
	search.Find = func(ctx context.Context, st *Steerer, keep Keep) (string, error) {
		st.Doing("Quint to trace the runs of " + s.File)
		outcomes, err := st.Follow(ctx, script.Seed, slices.Repeat([]steer.Script{{{}}}, len(passed)))
		for i := 0; i < len(outcomes) && err == nil; i++ {
			if len(outcomes[i].Taken) == 0 {
				return "", errorf(ErrRunFailed, "%s fails in %s itself on some of its random choices, "+
					"so the fault is in the spec", passed[i], s.File)
			}
			err = keep(i, outcomes[i].Trace)
		}
		return "", err
	}
	prepare := func(ctx context.Context) (*Steerer, error) { return s.runSteerer(ctx, passed) }
	traced, err := s.search(ctx, search, prepare)
	if err != nil {
		return nil, err
	}
	items := slices.Clone(judged.items)
	for i, it := range items {
		if it.err == nil {
			items[i], traced.items = traced.items[0], traced.items[1:]
		}
	}
	traced.items, traced.Cached = items, traced.Cached && judged.Cached
	return traced, nil
}

// runSteerer returns a steerer whose script i follows run i.
func (s *session) runSteerer(ctx context.Context, runs []string) (*Steerer, error) {
	program, _, err := s.compile(ctx, []string{"true"})
	if err != nil {
		return nil, err
	}
	nodes := make([]*ir.Node, len(runs))
	for i, printed := range runs {
		// The main module calls a run by some end of the name that quint test prints.
		for _, name := range suffixes(printed) {
			nodes[i] = cmp.Or(nodes[i], program.Lookup(program.Module(program.Main), name))
		}
		if nodes[i] == nil {
			return nil, errorf(ErrUnsteerable, "the main module of %s has no name for the run %s", s.File, printed)
		}
	}
	spec, err := derive.New(program, derive.Roots{Starts: nodes})
	if err != nil {
		return nil, s.unsteerable(err)
	}
	return &Steerer{session: s, spec: spec}, nil
}
