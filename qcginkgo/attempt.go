package qcginkgo

import (
	"errors"
	"fmt"
	"path/filepath"
	"reflect"
	"strconv"
	"sync"
	"sync/atomic"

	"github.com/onsi/ginkgo/v2"
	"github.com/onsi/ginkgo/v2/types"
	"github.com/onsi/gomega"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/core"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/matchers"
)

// attempt is one run of an entry. Ginkgo's goroutines, and the application's,
// may look at it while it replays.
type attempt struct {
	*entry
	overrides overrides
	recalled  bool
	// loaded and report are set before run is.
	loaded *loaded
	report matchers.Report
	run    atomic.Pointer[core.Run]

	saved   func() (string, error)
	failure atomic.Pointer[failure] // the first, once it is explained
	over    atomic.Bool             // its outcome is published
}

// replaying is the attempt whose handlers are running, if any.
var replaying atomic.Pointer[attempt]

// replayEntry is the body of every entry.
func replayEntry(ctx ginkgo.SpecContext, e *entry) {
	a := &attempt{entry: e}
	a.overrides, a.recalled = e.overrides(currentFilter())
	a.saved = sync.OnceValues(a.save)
	ginkgo.DeferOnFailure(a.afterFailure)
	defer ctx.AttachProgressReporter(a.progress)()

	l, err := e.load(ctx, a.overrides)
	if ctx.Err() != nil {
		return // Ginkgo has failed the spec already
	}
	a.begin(l, err)
	if l.verdict != nil && l.trace == nil {
		a.judgeWithoutTrace()
		return
	}
	a.replay(ctx)
}

// begin takes in what was loaded, and reports where it came from.
func (a *attempt) begin(l *loaded, err error) {
	a.loaded, a.report = l, matchers.Report{Model: a.model.name, Spec: filepath.Base(a.settings.spec.File), Trace: a.name, Footer: a.footer}
	if a.settings.spec.File == "" {
		a.report.Spec = ""
	}
	if a.random {
		a.overrides.Seed = strconv.FormatUint(a.overrides.seedFor(a.settings), 10)
		a.report.Trace += ", seed " + a.overrides.Seed
		property("seed", a.overrides.Seed)
	}
	if a.index < 0 {
		a.overrides.Traces, a.overrides.MaxSteps, a.overrides.MaxSamples = 0, 0, 0
	}
	if err != nil {
		a.failToLoad(err)
	}
	if a.random {
		a.overrides.Backend = l.backend
	}
	if l.version != "" {
		property("quint", l.version)
		property("backend", l.backend)
	}
	if a.recalled {
		origin := map[bool]string{true: "from the cache", false: "generated again"}[l.cached]
		ginkgo.AddReportEntry("replaying", a.at, fmt.Sprintf(
			"the %s that last failed (seed %s), %s; set QUINT_SEED for another", a.name, a.overrides.Seed, origin))
	}
}

// property adds a value to the JUnit and JSON reports.
func property(name, value string) {
	ginkgo.AddReportEntry(name, value, ginkgo.ReportEntryVisibilityNever)
}

func (a *attempt) replay(ctx ginkgo.SpecContext) {
	d := a.scope.driver(a.settings)
	for _, reset := range d.resets {
		reset()
	}
	if a.report.Spec == "" {
		a.report.Spec = a.loaded.trace.Source
	}
	run := core.NewRun(&d.Driver, a.loaded.trace)
	a.run.Store(run)
	interceptAssertions()
	replaying.Store(a)
	defer replaying.CompareAndSwap(a, nil)
	defer run.Halt(ctx)

	conform := a.report.ConformTo(a.loaded.trace)
	g := gomega.NewGomega(func(message string, _ ...int) {
		result, err := run.Result()
		ginkgo.Fail(a.failed(message, result, err))
	})
	// assert reports whether the replay goes on.
	assert := func() bool {
		if ctx.Err() != nil || a.failure.Load() != nil {
			return false // it has failed already, from outside or on another goroutine
		}
		rethrow(run)
		return g.Expect(run).To(conform)
	}
	for run.Next(ctx) {
		if !assert() {
			return
		}
	}
	if run.Halt(ctx); !assert() {
		return
	}
	result, _ := run.Result()
	if a.loaded.verdict != nil {
		ginkgo.Fail(a.failed(matchers.FormatSteps(result.Steps)+"\n\n"+matchers.FormatRows(a.footer()), result, nil))
	}
	a.publish(result, nil)
}

// rethrow passes on the panic of a Fail or a Skip, which the replay has caught.
func rethrow(run *core.Run) {
	result, _ := run.Result()
	if p := (*core.Panic)(nil); result.Divergence != nil && errors.As(result.Divergence.Err, &p) {
		if _, ginkgos := p.Value.(types.GinkgoError); ginkgos {
			panic(p.Value)
		}
	}
}

// plainFail is Gomega's fail handler from before interceptAssertions.
var plainFail = ginkgo.Fail

// interceptAssertions has the failed assertions of handlers say which step they are in.
func interceptAssertions() {
	g, ok := gomega.Default.(*gomega.WithT)
	if ok && g.Fail != nil && reflect.ValueOf(g.Fail).Pointer() != reflect.ValueOf(failStep).Pointer() {
		plainFail, g.Fail = g.Fail, failStep
	}
}

// failStep fails the spec at the caller's line, with the step under way, if any.
func failStep(message string, skip ...int) {
	if a := replaying.Load(); a != nil && a.failure.Load() == nil {
		result := a.run.Load().InFlight(errors.New(message))
		message = a.failed(a.report.Explain(result, nil), result, nil)
	}
	plainFail(message, append(skip, 0)[0]+1)
}

// progress is for Ginkgo's progress reports, which a timeout prints too.
func (a *attempt) progress() string {
	run := a.run.Load()
	if run == nil {
		return inert(fmt.Sprintf("%s is waiting for Quint to run %s", a.fullText(), a.settings.spec.File))
	}
	result := run.InFlight(nil)
	if len(result.Steps) == 0 {
		return ""
	}
	step := result.Steps[result.Divergence.Step]
	return inert(fmt.Sprintf("%s (%s) is at step %d of %d: %s\n%s", a.model.name, a.report.Trace, step.Index, len(result.Steps)-1,
		matchers.FormatStep(step), matchers.FormatRows([]matchers.Row{{Label: "handler", Text: result.Handler}, a.reproduce()})))
}

// afterFailure runs before any teardown. It explains what could not be explained
// as it happened: a timeout, or a handler's own call of Fail.
func (a *attempt) afterFailure(ctx ginkgo.SpecContext) {
	spec, run := ginkgo.CurrentSpecReport(), a.run.Load()
	replaying.CompareAndSwap(a, nil)
	if run == nil {
		a.publish(core.Result{}, a.failure.Load())
		return
	}
	defer run.Halt(ctx) // if a handler hangs, nothing else will
	if spec.State == types.SpecStateInterrupted || a.over.Load() {
		return
	}
	result := run.InFlight(errors.New(spec.Failure.Message))
	if a.failure.Load() == nil {
		ginkgo.AddReportEntry("where", a.at, ginkgo.ReportEntryVisibilityFailureOrVerbose, inert(a.failed(a.report.Explain(result, nil), result, nil)))
	}
	a.publish(result, a.failure.Load())
}
