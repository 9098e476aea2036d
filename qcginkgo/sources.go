package qcginkgo

import (
	"context"
	"fmt"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/qcginkgo/internal/gotest"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/quintexec"
)

// maxEntries is well above what Ginkgo runs in a day.
const maxEntries = 1_000_000

// GeneratedTraces declares n entries, trace0 and so on, that replay random
// traces of the spec. Quint starts only if one of them runs. Its options are
// [MaxSteps], [MaxSamples], [Seed], [Invariants] and [Reaching].
func GeneratedTraces(n int, args ...any) {
	t := called("GeneratedTraces", args).table(onGenerated, args, "generated", "generated", "simulated")
	if n < 1 || n > maxEntries {
		t.refuse("The number of traces is %d, and must be from 1 to a million.", n)
	}
	if s := t.settings; s.maxSamples != 0 && s.maxSamples < n {
		t.refuse("MaxSamples(%d) cannot give %d traces. Raise it, or leave it out.", s.maxSamples, n)
	}
	for i := range t.environment.simulation(t.settings, n).Traces {
		e := t.add("trace" + strconv.Itoa(i))
		e.index, e.random = i, true
		simulate := func(ctx context.Context, o overrides) (*quintexec.Batch, error) {
			sim := o.simulation(t.settings, n)
			return once(ctx, sim.Spec, sim, func() (*quintexec.Batch, error) { return runner.Simulate(ctx, sim) })
		}
		e.generate = []generator{simulate}
		e.load = func(ctx context.Context, o overrides) (*loaded, error) {
			batch, err := simulate(ctx, o)
			return readBatch(ctx, batch, i, err)
		}
	}
	t.declare()
}

// ScriptedRun declares an entry that replays one of the spec's runs, once quint
// test has passed it. Literal arguments reach the handlers only through
// [ActionPath]. Its options are [Seed] and [MaxSamples].
func ScriptedRun(name string, args ...any) {
	t := called("ScriptedRun", args).table(onScripted, args, "scripted", "generated", "scripted")
	if name == "" {
		t.refuse("ScriptedRun needs the name of a run of the spec.")
	}
	e := t.add(name)
	e.random, e.run = true, name
	test := func(ctx context.Context, o overrides) (*quintexec.Batch, error) {
		script := e.script(o)
		return once(ctx, script.Spec, script, func() (*quintexec.Batch, error) { return runner.Test(ctx, script) })
	}
	label := func(ctx context.Context, o overrides) (*quintexec.Batch, error) {
		s := e.script(o)
		return once(ctx, s.Spec, []any{s.Spec, s.Seed, name}, func() (*quintexec.Batch, error) { return runner.Label(ctx, s.Spec, s.Seed, name) })
	}
	tracked := t.settings.view.ActionPath != ""
	if e.generate = []generator{test}; !tracked {
		e.generate = append(e.generate, label)
	}
	e.load = func(ctx context.Context, o overrides) (*loaded, error) {
		batch, err := test(ctx, o)
		l, err := readBatch(ctx, batch, slices.Index(e.script(o).Runs, name), err)
		if err != nil || tracked && e.hasPicks(l.trace) {
			return l, err
		}
		batch, err = label(ctx, o)
		return readBatch(ctx, batch, 0, err)
	}
	t.declare()
}

// hasPicks reports whether a trace has all the picks that its handlers take. One
// from quint test has only those that the spec keeps in its state.
func (e *entry) hasPicks(trace *itf.Trace) bool {
	d := e.scope.driver(e.settings)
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
func (e *entry) script(o overrides) quintexec.Script {
	script := quintexec.Script{Spec: o.spec(e.settings), Seed: o.seedFor(e.settings), MaxSamples: e.settings.maxSamples}
	for _, other := range e.model.entries {
		s := other.settings
		if other.run != "" && s.spec == e.settings.spec && reflect.DeepEqual(s.seed, e.settings.seed) && s.maxSamples == script.MaxSamples {
			script.Runs = append(script.Runs, other.run)
		}
	}
	return script
}

// CommittedTraces declares an entry for each file that a glob matches, named
// after the file; ** matches any folders. These need neither Quint nor Node. A
// glob that matches nothing fails. Saved failures match only if it names their folder.
func CommittedTraces(glob string, args ...any) {
	t := called("CommittedTraces", args).table(onCommitted, args, "committed", "committed")
	files, err := doublestar.FilepathGlob(glob, doublestar.WithFilesOnly(), doublestar.WithFailOnIOErrors())
	if err != nil {
		t.refuse("The glob %q cannot be read: %v.", glob, err)
	}
	base, _ := doublestar.SplitPattern(filepath.ToSlash(filepath.Clean(glob)))
	base = filepath.FromSlash(base)
	quintexec.DependOn(base)
	if failures := t.settings.failuresDir; failures != "" && !isWithin(base, failures) {
		files = slices.DeleteFunc(files, func(file string) bool { return isWithin(file, failures) })
	}
	if len(files) == 0 {
		t.add(glob).load = func(context.Context, overrides) (*loaded, error) {
			return nil, fmt.Errorf("no file matches %s, from the test's package; record traces with go tool qcginkgo record, or correct the glob", glob)
		}
	}
	slices.Sort(files)
	for _, file := range files {
		name, err := filepath.Rel(base, file)
		t.check(err)
		quintexec.DependOn(file)
		quintexec.DependOn(filepath.Dir(file))
		t.add(filepath.ToSlash(name)).load = func(context.Context, overrides) (*loaded, error) {
			trace, err := itf.ReadFile(gotest.FromPackage(file))
			return &loaded{trace: trace, file: file}, err
		}
	}
	t.declare()
}

func isWithin(path, dir string) bool {
	relative, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(relative)
}

// Verify declares an entry that has quint verify check an invariant. A violation
// always fails; its counterexample is saved and replayed, to tell whether the
// application shares it, which needs [ActionPath] or [ActionFrom]. Its options
// are [MaxSteps] and [Checker].
func Verify(invariant string, args ...any) { verify(called("Verify", args), invariant, false, args) }

// VerifyTemporal is like [Verify] for a temporal property. It is checked by TLC,
// which gives a verdict and no trace.
func VerifyTemporal(property string, args ...any) {
	verify(called("VerifyTemporal", args), property, true, args)
}

func verify(c call, property string, temporal bool, args []any) {
	t := c.table(onVerify, args, "verified", "generated", "verified")
	s := t.settings
	switch exhaustive := temporal || s.checker != "" && s.checker != "apalache"; {
	case property == "":
		t.refuse("%s needs the name of a property of the spec.", t.name)
	case temporal && s.checker != "" && s.checker != "tlc":
		t.refuse("Only TLC checks temporal properties; Apalache would pass without checking. Leave out Checker.")
	case exhaustive && s.maxSteps != 0:
		t.refuse("MaxSteps only bounds Apalache; the other checkers explore every state. Bound the spec itself, or add SpecTimeout.")
	}
	t.add(property).load = func(ctx context.Context, _ overrides) (*loaded, error) {
		v, err := runner.Verify(ctx, quintexec.Verification{Spec: overrides{}.spec(s), Property: property, Temporal: temporal, Checker: s.checker, MaxSteps: s.maxSteps})
		l := &loaded{data: v.Counterexample, version: v.Version, backend: v.Checker, command: v.Command, verdict: &v}
		if err == nil && l.data != nil {
			l.trace, l.unreadable = itf.Parse(l.data)
		}
		return l, err
	}
	t.declare()
}

// loaded is what an entry replays, and where it came from.
type loaded struct {
	trace *itf.Trace
	// A committed trace has a file; any other has Quint's bytes and their origin.
	file                      string
	data                      []byte
	version, backend, command string
	cached, short             bool
	// verdict is set for a verification, whose trace may be missing or unreadable.
	verdict    *quintexec.Verdict
	unreadable error
}

func readBatch(ctx context.Context, batch *quintexec.Batch, i int, err error) (*loaded, error) {
	if err != nil {
		return nil, err
	}
	l := &loaded{version: batch.Version, backend: batch.Backend, command: batch.Command(i), cached: batch.Cached}
	if l.data, err = batch.Read(ctx, i); err == nil {
		l.trace, err = itf.Parse(l.data)
	}
	l.short = err == nil && len(l.trace.States) <= batch.Steps
	return l, err
}
