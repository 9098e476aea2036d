package quintexec

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf/steer"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/quintexec/internal/cache"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/quintexec/internal/derive"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/quintexec/ir"
)

// Search makes traces by steering. It must give the same ones whenever it has the same Name.
type Search struct {
	Steering
	// Name covers all that decides the traces, other than the Steering and Quint's version.
	Name string
	// Find hands over each trace, with its index from 0, and returns the [Batch.Report].
	Find func(ctx context.Context, st *Steerer, keep Keep) (report string, err error)
}

// Keep stores a trace of a [Search]. It is safe for concurrent use.
type Keep func(index int, trace *itf.Trace) error

const (
	countFact = "count"
	// steeringLayout changes whenever the same request would give other traces.
	steeringLayout = "2"
)

// Search returns the traces of a search, which runs only if the cache lacks them.
func (r *Runner) Search(ctx context.Context, search Search) (*Batch, error) {
	return withBackend(ctx, r, search.Spec, func(s *session) (*Batch, error) {
		prepare := func(ctx context.Context) (*Steerer, error) { return s.steerer(ctx, search.Steering) }
		return s.search(ctx, search, prepare)
	})
}

func (s *session) search(ctx context.Context, search Search, prepare func(context.Context) (*Steerer, error)) (*Batch, error) {
	request := fmt.Sprintf("%q", []any{s.Backend, s.initAndStep(), search.Invariants, search.Reaching, search.Name})
	j := job{args: append(s.command("steer"), steeringLayout, request)}
	j.compose = func(ctx context.Context) (fill, error) {
		st, err := prepare(ctx)
		return func(dir string, e *cache.Entry) (err error) {
			st.wait = &wait{"Quint to steer " + s.File, time.Now()}
			defer s.runner.begin(st.wait)()
			e.Facts[reportFact], err = search.Find(ctx, st, s.keeper(dir, e))
			e.Facts[namesFact] = strings.Join(st.spec.Names(), " ")
			e.Facts[countFact] = strconv.Itoa(len(e.Sums))
			return err
		}, err
	}
	entry, err := s.do(ctx, j, nil)
	if err != nil {
		return nil, err
	}
	entries := []*cache.Entry{entry}
	items := make([]item, total(entries, countFact))
	for i := range items {
		items[i] = item{job: j, entry: entry, file: traceFile(i)}
	}
	batch := s.batch(items, entries)
	batch.steering = &search.Steering
	return batch, nil
}

// Doing says what a [Search] is waiting for, in the words of [Runner.Progress].
func (st *Steerer) Doing(what string) {
	if st.wait != nil {
		st.session.runner.rename(st.wait, what)
	}
}

func (s *session) keeper(dir string, e *cache.Entry) Keep {
	var lock sync.Mutex
	return func(index int, trace *itf.Trace) error {
		data := trace.Encode()
		lock.Lock()
		defer lock.Unlock()
		e.Add(traceFile(index), data)
		return s.store.Fault(os.WriteFile(filepath.Join(dir, traceFile(index)), data, 0o666))
	}
}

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
	search := Search{Steering: Steering{Spec: sim.Spec, Invariants: sim.Invariants}}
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
	traced, err := s.search(ctx, search, func(ctx context.Context) (*Steerer, error) { return s.runSteerer(ctx, passed) })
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
