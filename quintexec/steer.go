package quintexec

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf/steer"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/quintexec/internal/derive"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/quintexec/ir"
)

// Steering says which spec to steer, and what to watch for in its states.
type Steering struct {
	Spec
	// Invariants, if there are any, replace those that the spec declares.
	Invariants []string
	// Reaching, if not empty, is the condition of [steer.Outcome.Reached].
	Reaching string
}

// Steerer is a [steer.Follower] for one spec. The traces that it returns have calls.
type Steerer struct {
	session *session
	spec    *derive.Spec
	wait    *wait // of the Search that it serves, if any
	// The derived spec watches the invariants, the observations and Reaching, in that order.
	invariants, observations []string
}

// Steer prepares to steer a spec. That takes one call of Quint, which is cached.
// If Quint runs the spec but it cannot be steered, the error of this or a later
// call is an [ErrUnsteerable].
func (r *Runner) Steer(ctx context.Context, steering Steering) (*Steerer, error) {
	return withBackend(ctx, r, steering.Spec, func(s *session) (*Steerer, error) { return s.steerer(ctx, steering) })
}

func (s *session) steerer(ctx context.Context, steering Steering) (*Steerer, error) {
	expressions := slices.Concat(s.initAndStep(), steering.Invariants)
	if steering.Reaching != "" {
		expressions = append(expressions, steering.Reaching)
	}
	program, nodes, err := s.compile(ctx, expressions)
	if err != nil {
		return nil, err
	}
	st := &Steerer{session: s, invariants: steering.Invariants}
	roots := derive.Roots{Starts: nodes[:1], Step: nodes[1]}
	chosen, reaching := nodes[2:2+len(st.invariants)], nodes[2+len(st.invariants):]
	declared := func(qualifier string) (names []string) {
		for _, def := range program.Declared(program.Module(program.Main), qualifier) {
			names, roots.Watches = append(names, def.Name), append(roots.Watches, def)
		}
		return names
	}
	roots.Watches = slices.Clone(chosen)
	if len(chosen) == 0 {
		st.invariants = declared("invariant")
	}
	st.observations = declared("observation")
	roots.Watches = append(roots.Watches, reaching...)
	st.spec, err = derive.New(program, roots)
	if err != nil {
		return nil, s.unsteerable(err)
	}
	return st, nil
}

// Outline tells what the spec's traces can hold.
func (st *Steerer) Outline() (*ir.Outline, error) {
	outline, err := st.spec.Outline()
	if err != nil {
		return nil, st.session.unsteerable(err)
	}
	return outline, nil
}

// Observations returns the names of those that the spec declares.
func (st *Steerer) Observations() []string { return st.observations }

// Numbers returns the integers that the spec mentions.
func (st *Steerer) Numbers() []int64 { return st.spec.Numbers() }

// Branches implements [steer.Follower].
func (st *Steerer) Branches() map[int]int { return st.spec.Branches() }

// Follow implements [steer.Follower]. A state that breaks an invariant is an [ErrViolation].
func (st *Steerer) Follow(ctx context.Context, seed uint64, scripts []steer.Script) ([]steer.Outcome, error) {
	s := st.session
	wordBits := 2048
	if s.Backend == rust {
		wordBits = 62
	}
	module, err := st.spec.Module(scripts, wordBits)
	if err != nil {
		return nil, s.unsteerable(err)
	}
	raw, size, err := s.runDerived(ctx, module, seed)
	if err != nil {
		return nil, err
	}
	results, err := module.Decode(raw)
	if errors.Is(err, derive.ErrUnassigned) {
		return nil, errorf(ErrSpec, "%s has an %v; every action must assign every variable", s.File, err)
	}
	if err != nil {
		return nil, s.unsteerable(err)
	}
	outcomes := make([]steer.Outcome, len(results))
	for i, result := range results {
		if err := st.checkInvariants(result); err != nil {
			return nil, err
		}
		outcomes[i] = st.outcome(result)
		outcomes[i].Size = size * len(result.Trace.States) / len(raw.States)
	}
	return outcomes, nil
}

func (st *Steerer) checkInvariants(result derive.Result) error {
	var broken []string
	for i, name := range st.invariants {
		if result.Lapse[i] >= 0 {
			broken = append(broken, name)
		}
	}
	if broken == nil {
		return nil
	}
	return st.session.brokenInvariants(broken)
}

func (st *Steerer) outcome(result derive.Result) steer.Outcome {
	result.Trace.Source = filepath.Base(st.session.File)
	o := steer.Outcome{Trace: result.Trace, Taken: result.Taken, Observed: map[string]int{}, Reached: -1}
	for i, first := range result.First[len(st.invariants):] {
		switch {
		case i == len(st.observations):
			o.Reached = first
		case first >= 0:
			o.Observed[st.observations[i]] = first
		}
	}
	return o
}

// Annotate returns traces of plain quint run --mbt as they are with their calls,
// from one call of Quint.
func (st *Steerer) Annotate(ctx context.Context, plain ...*itf.Trace) ([]*itf.Trace, error) {
	scripts := make([]steer.Script, len(plain))
	for i, trace := range plain {
		script, err := st.spec.Retrace(trace)
		if err != nil {
			return nil, st.session.unsteerable(err)
		}
		scripts[i] = script
	}
	outcomes, err := st.Follow(ctx, 0, scripts)
	if err != nil {
		return nil, err
	}
	traces := make([]*itf.Trace, len(plain))
	for i, o := range outcomes {
		if len(o.Taken) < len(scripts[i]) || !endsWithStates(plain[i], o.Trace) {
			return nil, errorf(ErrUnsteerable,
				"a trace of %s cannot be made again from the picks that Quint recorded, past step %d",
				st.session.File, max(len(o.Taken)-1, 0))
		}
		traces[i] = o.Trace
	}
	return traces, nil
}

// endsWithStates reports whether a plain trace has the states of a steered one,
// after any that lie within init.
func endsWithStates(plain, steered *itf.Trace) bool {
	skipped := len(plain.States) - len(steered.States)
	sameVars := func(a, b itf.State) bool { return a.Vars.Equal(b.Vars) }
	return skipped >= 0 && slices.EqualFunc(plain.States[skipped:], steered.States, sameVars)
}

// runDerived returns the one trace of a derived spec, and its size in bytes.
func (s *session) runDerived(ctx context.Context, module *derive.Module, seed uint64) (*itf.Trace, int, error) {
	const specFile, traceFile = "derived.qnt", "derived.itf.json"
	args := s.seeded(flags{"run", specFile, "--mbt"}, seed, "steer").
		with("--init", module.Init).with("--step", module.Step).
		with("--max-steps", strconv.Itoa(module.Steps)).with("--max-samples", "1")
	retry := []string{RetryVariable + "=100"} // the derived spec counts on Quint's default
	var data []byte
	var failed *outcome
	err := s.env.inScratch(func(dir string) error {
		if err := os.WriteFile(filepath.Join(dir, specFile), []byte(module.Text), 0o666); err != nil {
			return err
		}
		release, err := s.takeSlot(ctx, false)
		if err != nil {
			return err
		}
		defer release()
		exit, err := s.quint.start(ctx, dir, retry, args.with("--verbosity", "0").with("--out-itf", traceFile)...)
		if err != nil {
			return err
		}
		data, err = os.ReadFile(filepath.Join(dir, traceFile))
		if err == nil && exit.Code == 0 {
			return nil
		}
		// The --out file takes long to write, so only a call that has failed is asked for it.
		failed, err = s.call(ctx, dir, dir, retry, args, traceFile)
		return err
	})
	if err != nil {
		return nil, 0, err
	}
	if failed != nil {
		return nil, 0, s.derivedFailure(ctx, failed, module)
	}
	raw, err := itf.Parse(data)
	if err != nil {
		return nil, 0, errorf(ErrPartial, "Quint wrote traces of %s that cannot be read (%v)", s.File, err)
	}
	return raw, statesSize(data), nil
}
