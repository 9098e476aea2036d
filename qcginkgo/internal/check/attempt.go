package check

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/core"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/core/report"
)

// Attempt is one run of an entry.
type Attempt struct {
	entry    *Entry
	host     Host
	recalled *lastFailure
	// saved writes the trace to the failures folder on its first call.
	saved func() (savedFile, error)

	// The framework's goroutines read these only once run is set, or Run is over.
	overrides overrides
	names     report.Names
	trace     *Trace
	run       atomic.Pointer[core.Run]
	// best is set while a failure is being shrunk, and after that.
	best atomic.Pointer[finding]

	failed, agreed atomic.Bool // how Run ended, if it has
}

// Attempt begins a run of the entry.
func (e *Entry) Attempt() *Attempt {
	t := e.table
	t.suite.duties.resign(e.FullText) // a retry may pass, and then explains nothing
	a := &Attempt{entry: e, host: t.suite.host, trace: &Trace{}}
	a.saved = sync.OnceValues(a.save)
	a.names = report.Names{Model: t.model.Name, Trace: e.Name}
	if t.Settings.Spec.File != "" {
		a.names.Spec = filepath.Base(t.Settings.Spec.File)
	}
	if !e.kind.Seeded {
		return a
	}
	o, recalled := e.chosen()
	a.recalled = recalled
	if e.kind.Numbered { // the counts shape no other entry
		a.overrides = o
	}
	a.overrides.Seed = strconv.FormatUint(t.seed(o), 10)
	a.overrides.Backend = cmp.Or(os.Getenv("QUINT_BACKEND"), o.Backend)
	a.names.Trace += ", seed " + a.overrides.Seed
	a.host.Attach("seed", a.overrides.Seed)
	return a
}

// Run loads the entry's trace and replays it. It returns how the test is to end,
// or nil if it passed or if ctx has ended, which the framework knows.
func (a *Attempt) Run(ctx context.Context) *Raised {
	e := a.entry
	o, _ := e.chosen()
	trace, err := e.source.Load(ctx, e.index, o)
	if ctx.Err() != nil {
		return nil
	}
	if err != nil {
		return a.failToLoad(err)
	}
	a.takeIn(trace)
	if trace.ITF == nil {
		return a.endWithoutTrace()
	}
	outcome := a.replay(ctx)
	a.quoteGuards(ctx, outcome)
	switch {
	case ctx.Err() != nil:
		return nil
	case outcome.Skipped():
		a.publish(outcome, nil)
		return outcome.Raised
	case trace.isOutgrown(outcome.Result):
		trace.PassedOver = passedOver(trace.File, "has only Quint's own labels and picks, and the handlers need more")
		return a.endWithoutTrace()
	case outcome.Failed() || trace.Violation != "":
		return a.failReplay(outcome)
	}
	a.agreed.Store(true)
	a.publish(outcome, nil)
	if a.recalled != nil {
		e.notePass(*a.recalled)
	}
	return nil
}

// takeIn keeps a loaded trace, and reports where it came from.
func (a *Attempt) takeIn(trace *Trace) {
	a.trace = trace
	if a.names.Spec == "" && trace.ITF != nil {
		a.names.Spec = trace.ITF.Source
	}
	if a.entry.kind.Seeded {
		a.overrides.Backend = trace.Backend
	}
	if trace.Version != "" {
		a.host.Attach("quint", trace.Version)
		a.host.Attach("backend", trace.Backend)
	}
	if a.recalled != nil {
		a.host.Show("replaying", a.entry.table.Call.At, a.recalled.describe(a.entry.Name, trace))
	}
}

// endWithoutTrace ends an entry whose source has a verdict, and nothing to replay.
func (a *Attempt) endWithoutTrace() *Raised {
	t, at := a.trace, a.entry.table.Call.At
	switch {
	case t.logs != nil:
		return a.endRecorded()
	case t.PassedOver != "":
		a.host.Notice(t.PassedOver)
		return &Raised{Ending: Skipped, Message: t.PassedOver, At: at}
	case t.Violation != "":
		f := &failure{Cause: t.Violation}
		f.Text = t.Violation + "\n" + t.Finding + "\n\n" + report.Rows(a.footer()...)
		a.publish(Outcome{}, f)
		return &Raised{Message: f.Text, At: at}
	}
	a.host.Show(a.entry.kind.Text, at, t.Finding)
	a.publish(Outcome{}, nil)
	return nil
}

// Progress says what the attempt is doing. It may be called from any goroutine.
func (a *Attempt) Progress() string {
	e, run := a.entry, a.run.Load()
	if run == nil && e.kind.NeedsQuint {
		return fmt.Sprintf("%s is waiting for Quint to run %s", e.FullText, e.table.Settings.Spec.File)
	}
	if run == nil {
		return e.FullText + " is reading its file"
	}
	result := run.InFlight(nil)
	at, ok := result.FailedAt()
	if !ok {
		return ""
	}
	rows := report.Rows(report.Row{Label: "handler", Text: result.Handler}, a.reproduce())
	return fmt.Sprintf("%s (%s) is at step %d of %d: %s\n%s",
		a.names.Model, a.names.Trace, at, len(result.Steps)-1, report.Step(result.Steps[at]), rows)
}

// AfterFailure is to be called when the test has failed, before any teardown. It
// explains and saves a failure that Run did not see: a timeout, or one in teardown.
func (a *Attempt) AfterFailure(ctx context.Context, ending Ending, message string) (explanation string) {
	run := a.run.Load()
	if run != nil {
		defer run.Halt(ctx) // if a handler hangs, nothing else will
	}
	switch {
	case a.failed.Load():
		return ""
	case a.best.Load() != nil: // the run was stopped while a failure was being shrunk
		return a.failReplay(a.best.Load().outcome).Message
	case ending == Interrupted:
		return ""
	case run == nil && ending == TimedOut:
		return a.failWaiting()
	case run == nil:
		return ""
	case a.agreed.Load():
		return a.failAside(run.Result(), message)
	}
	result := run.InFlight(errors.New(message))
	if ending == TimedOut {
		stopped := fmt.Errorf("%w: %s", core.ErrStopped, message)
		result.Divergence, result.Err = nil, &core.StepError{Step: result.Divergence.Step, Err: stopped}
	}
	f := a.newFailure(result, a.names.Explain(result, a.footer()...))
	a.publish(Outcome{Result: result}, f)
	return f.Text
}

// publish leaves the attempt's record. A later one replaces it.
func (a *Attempt) publish(outcome Outcome, f *failure) {
	r := record{Seed: a.overrides.Seed, Actions: outcome.Coverage(), Fitted: outcome.Fitted, Failure: f}
	r.Summary, r.Saves = a.trace.Summary, a.entry.saves.all()
	r.Started, r.Logs = outcome.Agreed > 0, tallyLogs(a.trace.logs)
	r.Refusals = tallyRefusals(outcome.Result)
	a.entry.table.noteStrays(&r, a.trace.Names)
	// A whole variable always fits, and would only make every record longer.
	maps.DeleteFunc(r.Fitted, func(path string, _ bool) bool { return !strings.ContainsAny(path, ".[") })
	if a.run.Load() != nil {
		r.Hash, r.Short = a.trace.hash(), a.trace.Short
	}
	if f != nil {
		a.failed.Store(true)
		f.Reproduce = a.reproduce().Text
		if a.entry.kind.Numbered && (r.Hash != "" || f.ofSpec) {
			a.entry.setLastFailure(&lastFailure{Overrides: a.overrides, Hash: r.Hash, Time: time.Now().Unix()})
		}
		if f.Saved.Path != "" {
			a.host.Attach("saved", filepath.ToSlash(f.Saved.Path))
		}
	}
	a.host.Attach(RecordName, r.encode())
}
