package check

import (
	"context"
	"errors"
	"reflect"
	"slices"
	"sync"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/quintexec"
)

// scripted is the source of one of a spec's runs.
type scripted struct {
	table *Table
	run   string
}

// Scripted returns the source of the run of that name.
func Scripted(t *Table, run string) (Source, error) {
	if run == "" {
		return nil, errors.New("ScriptedRun needs the name of a run of the spec.")
	}
	return scripted{t, run}, nil
}

func (scripted) Kind() Kind {
	return Kind{Text: "scripted", Labels: []string{"generated", "scripted"}, NeedsQuint: true, Seeded: true}
}

func (s scripted) Names() []string { return []string{s.run} }

func (s scripted) Prepare(ctx context.Context, o overrides) {
	var labelling sync.WaitGroup
	defer labelling.Wait()
	if s.table.Settings.View.ActionFrom != nil && s.table.Settings.View.ActionPath == "" {
		labelling.Go(func() { _, _ = s.label(ctx, o) }) // it is sure to be needed
	}
	_, _ = s.Load(ctx, 0, o)
}

func (s scripted) Load(ctx context.Context, _ int, o overrides) (*Trace, error) {
	script, view := s.script(o), s.table.Settings.View
	switch {
	case !view.ReadsCalls() && s.table.refusing():
		return nil, errRefusesByView
	case !view.ReadsCalls():
		return s.plain(ctx, script, o)
	}
	ask := func(r *quintexec.Runner) (*quintexec.Batch, error) { return r.TestCalls(ctx, script) }
	batch, err := s.table.suite.quint.once(ctx, script.Spec, withCalls{script}, ask)
	switch {
	case err == nil:
		return readBatch(ctx, batch, slices.Index(script.Runs, s.run))
	case s.table.refusing(): // a plain trace lacks the call of a closing .fail()
		return nil, err
	}
	return fallBack(err, func() (*Trace, error) { return s.plain(ctx, script, o) })
}

// plain has quint test judge the run. Its trace has no labels, so it serves only through ActionPath.
func (s scripted) plain(ctx context.Context, script quintexec.Script, o overrides) (*Trace, error) {
	ask := func(r *quintexec.Runner) (*quintexec.Batch, error) { return r.Test(ctx, script) }
	batch, err := s.table.suite.quint.once(ctx, script.Spec, script, ask)
	if err != nil {
		return nil, err
	}
	trace, err := readBatch(ctx, batch, slices.Index(script.Runs, s.run))
	if err != nil {
		return nil, err
	}
	if s.table.Settings.View.ActionPath != "" && s.hasPicks(trace.ITF) {
		return trace, nil
	}
	return s.label(ctx, o)
}

// label makes a trace of the run that has the actions' names and picks.
func (s scripted) label(ctx context.Context, o overrides) (*Trace, error) {
	spec, seed := s.table.spec(o), s.table.seed(o)
	ask := func(r *quintexec.Runner) (*quintexec.Batch, error) { return r.Label(ctx, spec, seed, s.run) }
	batch, err := s.table.suite.quint.once(ctx, spec, []any{spec, seed, s.run}, ask)
	if err != nil {
		return nil, err
	}
	return readBatch(ctx, batch, 0)
}

// hasPicks reports whether a trace has all the picks that its handlers take. One
// from quint test has only those that the spec keeps in its state.
func (s scripted) hasPicks(trace *itf.Trace) bool {
	d := s.table.driver()
	taken := map[string][]string{"init": d.Init.Picks}
	for _, h := range d.Actions {
		taken[h.Name] = h.Picks
	}
	steps, _ := d.View.Steps(trace) // the replay reports its error
	for _, step := range steps {
		for _, name := range taken[step.Action] {
			if _, err := step.Lookup(name); err != nil {
				return false
			}
		}
	}
	return true
}

// script asks for all of the model's runs that can share a quint test with this
// one, whether they are selected or not, since they share its random stream.
// Overrides have no say in which those are, or a reproduce line would regroup them.
func (s scripted) script(o overrides) quintexec.Script {
	ours := s.table.Settings
	script := quintexec.Script{Spec: s.table.spec(o), Seed: s.table.seed(o), MaxSamples: ours.MaxSamples}
	for _, t := range s.table.model.Tables {
		other, isRun := t.source.(scripted)
		sameSampling := reflect.DeepEqual(t.Settings.Seed, ours.Seed) && t.Settings.MaxSamples == ours.MaxSamples
		if isRun && t.Settings.Spec == ours.Spec && sameSampling {
			script.Runs = append(script.Runs, other.run)
		}
	}
	return script
}
