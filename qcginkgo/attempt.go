package qcginkgo

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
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
	"github.com/quintconnectginkgo/quint-connect-ginkgo/qcginkgo/internal/source"
)

// attempt is one run of an entry. Ginkgo's goroutines, and the application's,
// may look at it while it replays.
type attempt struct {
	*entry
	ctx       context.Context
	overrides overrides
	recalled  *lastFailure
	// loaded and report are set before run is.
	loaded *loaded
	report matchers.Report
	run    atomic.Pointer[core.Run]

	saved   func() (string, error)
	failing sync.Mutex              // held while a failed assertion is explained
	failure atomic.Pointer[failure] // the first, once it is explained
	agreed  atomic.Bool             // the replay reached its end
}

// replaying is the attempt whose handlers are running, if any.
var replaying atomic.Pointer[attempt]

// replayEntry is the body of every entry.
func replayEntry(ctx ginkgo.SpecContext, e *entry) {
	a := &attempt{entry: e, ctx: ctx}
	a.choose()
	a.saved = sync.OnceValues(a.save)
	config, _ := ginkgo.GinkgoConfiguration()
	ginkgo.DeferOnFailure(a.afterFailure, ginkgo.NodeTimeout(config.GracePeriod)) // its Halt may hang too
	defer ctx.AttachProgressReporter(a.progress)()

	o, _ := e.chosen()
	l, err := e.load(ctx, o)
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

// choose settles the overrides, and drops those that do not shape this entry.
func (a *attempt) choose() {
	if a.overrides, a.recalled = a.chosen(); !a.random {
		a.overrides = overrides{}
		return
	}
	a.overrides.Seed = strconv.FormatUint(a.overrides.seedFor(a.settings), 10)
	a.overrides.Backend = cmp.Or(os.Getenv("QUINT_BACKEND"), a.overrides.Backend)
	if a.index < 0 {
		a.overrides.Traces, a.overrides.MaxSteps, a.overrides.MaxSamples = 0, 0, 0
	}
	property("seed", a.overrides.Seed)
}

// begin takes in what was loaded, and reports where it came from.
func (a *attempt) begin(l *loaded, err error) {
	a.loaded, a.report = l, matchers.Report{Model: a.model.name, Spec: filepath.Base(a.settings.spec.File), Trace: a.name, Footer: a.footer}
	if a.settings.spec.File == "" {
		a.report.Spec = ""
	}
	if a.random {
		a.report.Trace += ", seed " + a.overrides.Seed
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
	if a.recalled != nil {
		ginkgo.AddReportEntry("replaying", a.at, a.recalled.describe(a.name, l))
	}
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
		if ctx.Err() != nil {
			return false // Ginkgo has failed the spec already
		}
		a.stopIfFailed(run)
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
	a.agreed.Store(true)
	a.publish(result, nil)
}

// stopIfFailed ends the entry after a failed assertion on any goroutine, and
// passes on the panic of a Fail or a Skip, which the replay has caught.
func (a *attempt) stopIfFailed(run *core.Run) {
	a.failing.Lock()
	defer a.failing.Unlock()
	if f := a.failure.Load(); f != nil {
		ginkgo.Fail(f.Text) // Ginkgo keeps the first failure, if it was told of one
	}
	result, _ := run.Result()
	if p := (*core.Panic)(nil); result.Divergence != nil && errors.As(result.Divergence.Err, &p) {
		if _, ginkgos := p.Value.(types.GinkgoError); ginkgos {
			replaying.CompareAndSwap(a, nil) // what Halt asserts is not the cause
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
	depth := append(skip, 0)[0] + 1
	if a := replaying.Load(); a != nil && a.ctx.Err() == nil {
		a.failing.Lock()
		defer a.failing.Unlock()
		if a.failure.Load() == nil {
			at := types.NewCodeLocation(depth)
			result := a.run.Load().InFlight(assertion{message, source.Display(at.FileName, at.LineNumber)})
			message = a.failed(a.report.Explain(result, nil), result, nil)
		}
	}
	plainFail(message, depth)
}

// progress is for Ginkgo's progress reports, which a timeout prints too.
func (a *attempt) progress() string {
	run := a.run.Load()
	switch {
	case run == nil && a.isCommitted():
		return inert(a.fullText() + " is reading its file")
	case run == nil:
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
// as it happened: a timeout, a direct call of Fail, or a failure in teardown.
func (a *attempt) afterFailure(ctx ginkgo.SpecContext) {
	spec, run := ginkgo.CurrentSpecReport(), a.run.Load()
	replaying.CompareAndSwap(a, nil)
	if run == nil {
		if spec.State == types.SpecStateTimedout && a.failure.Load() == nil {
			explain(a.at, a.failedWaiting())
		}
		a.publish(core.Result{}, a.failure.Load())
		return
	}
	defer run.Halt(ctx) // if a handler hangs, nothing else will
	if spec.State == types.SpecStateInterrupted {
		return
	}
	result := run.InFlight(errors.New(spec.Failure.Message))
	switch {
	case a.failure.Load() != nil:
	case a.agreed.Load():
		result, _ = run.Result()
		explain(a.at, a.failedAside(result, spec.Failure.Message))
	case spec.State == types.SpecStateTimedout:
		stopped := &core.StepError{Step: result.Divergence.Step, Err: fmt.Errorf("%w: %s", core.ErrStopped, spec.Failure.Message)}
		explain(a.at, a.failed(a.report.Explain(result, stopped), result, nil))
	default:
		explain(a.at, a.failed(a.report.Explain(result, nil), result, nil))
	}
	a.publish(result, a.failure.Load())
}

// explain adds a text to a failure whose message Ginkgo has already.
func explain(at types.CodeLocation, text string) {
	ginkgo.AddReportEntry("where", at, ginkgo.ReportEntryVisibilityFailureOrVerbose, inert(text))
}
