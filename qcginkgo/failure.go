package qcginkgo

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/onsi/ginkgo/v2"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/core"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/matchers"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/qcginkgo/internal/invocation"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/qcginkgo/internal/page"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/quintexec"
)

// failure is what the summary needs to know of a failed entry.
type failure struct {
	page.Failure
	// Cause is the same for failures that one bug probably explains.
	Cause     string
	Reproduce string `json:",omitempty"`
	// File holds the trace, if there is one that can be shown.
	File string `json:",omitempty"`

	// ofSpec is set if Quint met a fault in the spec, which another seed may not.
	ofSpec bool
}

// failed records the attempt's first failure, and returns its whole text.
func (a *attempt) failed(text string, result core.Result, err error) string {
	f := &failure{Cause: cause(result, err), Reproduce: a.reproduce().Text, File: a.loaded.file}
	if a.loaded.verdict != nil {
		text, f.Cause = a.violation()+"\n"+counterexampleFate(result, err)+"\n\n"+text, a.violation()
	}
	if f.Text, f.Step = text, result.Agreed; f.File == "" {
		f.File, _ = a.saved() // the footer reports its error
	}
	if e := (*core.StepError)(nil); errors.As(err, &e) {
		f.Step = e.Step
	} else if d := result.Divergence; d != nil {
		f.Step = d.Step
		for _, difference := range d.Differences[:min(len(d.Differences), 100)] {
			path, spec, app, was := matchers.FormatDifference(difference)
			f.Differences = append(f.Differences, page.Difference{Path: path, Spec: spec, App: app[:min(len(app), 4000)], Was: was})
		}
	}
	f.Step = max(0, min(f.Step, len(result.Steps)-1))
	a.failure.CompareAndSwap(nil, f)
	return text
}

// failedAside records a failure that belongs to no step: one in teardown, or a
// goroutine's call of Fail, which Ginkgo only tells of when the entry is over.
func (a *attempt) failedAside(result core.Result, message string) string {
	text := fmt.Sprintf("%s agreed at every step (%s), but failed in teardown or on another goroutine\n\n  %s\n\n%s\n\n%s",
		a.model.name, a.report.Trace, headline(message), matchers.FormatSteps(result.Steps), matchers.FormatRows(a.footer()))
	return a.failed(text, result, errors.New(message))
}

// failedWaiting records a timeout that came before the trace did.
func (a *attempt) failedWaiting() string {
	f := &failure{Cause: "the time ran out before there was a trace; a timeout covers the wait for Quint too", Reproduce: a.reproduce().Text}
	f.Text = fmt.Sprintf("%s: %s\n\n%s", a.fullText(), f.Cause, matchers.FormatRows([]matchers.Row{a.reproduce()}))
	a.failure.Store(f)
	return f.Text
}

// assertion is the failure of a Gomega assertion, and its place in the source.
type assertion struct{ message, at string }

func (e assertion) Error() string { return e.message }

var particulars = regexp.MustCompile(`"[^"]*"|0x[0-9a-f]+|\d+`)

// cause describes a failure without what varies from trace to trace.
func cause(result core.Result, err error) string {
	if e := (*core.StepError)(nil); errors.As(err, &e) {
		err = e.Err
	}
	var asserted assertion
	d := result.Divergence
	switch {
	case errors.Is(err, core.ErrUnknownAction):
		return headline(err.Error())
	case err != nil:
		return particulars.ReplaceAllString(headline(err.Error()), "_")
	case d == nil || d.Step >= len(result.Steps):
		return "a failure before the first step"
	case errors.As(d.Err, &asserted):
		return "the assertion at " + asserted.at + " fails"
	case d.Err != nil:
		return cmp.Or(d.In, result.Steps[d.Step].Action) + " fails: " + particulars.ReplaceAllString(headline(d.Err.Error()), "_")
	}
	var path itf.Path
	for _, segment := range d.Differences[0].Path {
		path = append(path, itf.Segment{Name: segment.Name})
	}
	return fmt.Sprintf("%s differs after %s", path, result.Steps[d.Step].Action)
}

// headline returns the start of a text's first line.
func headline(text string) string {
	const width = 160
	line, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	if len(line) > width {
		return strings.ToValidUTF8(line[:width], "") + "..."
	}
	return line
}

func (a *attempt) reproduce() matchers.Row {
	var env []string
	if !a.isCommitted() {
		env = a.overrides.environment()
	}
	var longer []string // the entries that a focus on this one would run too
	own := specText(a.allTexts, a.shown)
	for text, other := range tree.entries {
		if other != a.entry && strings.HasSuffix(text, own) {
			longer = append(longer, other.fullText())
		}
	}
	slices.Sort(longer)
	return matchers.Row{Label: "reproduce", Text: invocation.Focus(a.fullText(), longer, env)}
}

// footer saves the trace, and returns the rows that end a failure.
func (a *attempt) footer() []matchers.Row {
	l := a.loaded
	if l.file != "" {
		return []matchers.Row{{Label: "trace", Text: filepath.ToSlash(l.file)}, a.reproduce()}
	}
	file, err := a.saved()
	saved := matchers.Row{Label: "saved", Text: filepath.ToSlash(file)}
	if err != nil {
		saved = matchers.Row{Label: "not saved", Text: err.Error()}
	}
	return []matchers.Row{saved, a.reproduce(), {Label: "quint", Text: fmt.Sprintf("%s (%s, %s)", l.command, l.version, l.backend)}}
}

// failToLoad fails an entry that has no trace. An error that many entries share
// is explained in full by the first.
func (a *attempt) failToLoad(err error) {
	first, details, _ := strings.Cut(err.Error(), "\n")
	text := fmt.Sprintf("%s has no trace to replay (%s)\n\n  %s", a.model.name, a.report.Trace, first)
	f := &failure{Cause: first, Reproduce: a.reproduce().Text, ofSpec: errors.Is(err, quintexec.ErrViolation) || errors.Is(err, quintexec.ErrSpec)}
	if details != "" {
		if by := explainer(err.Error(), a.fullText()); by == a.fullText() {
			text += "\n" + details
		} else {
			f.Step = 1 // so that the summary points to the one with the details
			text += fmt.Sprintf("\n  The details are in the failure of %q.", by)
		}
	}
	f.Text = text + "\n\n" + matchers.FormatRows([]matchers.Row{a.reproduce()})
	a.failure.Store(f)
	ginkgo.Fail(f.Text)
}

func (a *attempt) violation() string {
	return fmt.Sprintf("%s violates %s, says %s", a.report.Spec, a.name, a.loaded.verdict.Checker)
}

func counterexampleFate(result core.Result, err error) string {
	switch {
	case err != nil:
		return "the counterexample cannot be replayed, so whether the application shares the fault is unknown"
	case result.Divergence != nil:
		return fmt.Sprintf("the application departs from the counterexample at step %d, so the fault may be the spec's alone", result.Divergence.Step)
	}
	return "the application reproduces the counterexample to its last step, so it has the same fault"
}

// judgeWithoutTrace ends a verification that has nothing to replay.
func (a *attempt) judgeWithoutTrace() {
	v := a.loaded.verdict
	if v.Holds {
		scope := "in every reachable state"
		if v.Bound > 0 {
			scope = fmt.Sprintf("in every execution of up to %d steps", v.Bound)
		}
		ginkgo.AddReportEntry("verified", a.at, inert(fmt.Sprintf("%s holds %s (%s)", a.name, scope, v.Checker)))
		a.publish(core.Result{}, nil)
		return
	}
	why := v.Checker + " writes no trace, so the application was not tried"
	if a.loaded.unreadable != nil {
		why = "its counterexample cannot be read: " + a.loaded.unreadable.Error()
	}
	text := a.violation() + "\n" + why + "\n\n" + matchers.FormatRows(a.footer())
	a.failure.Store(&failure{Failure: page.Failure{Text: text}, Cause: a.violation(), Reproduce: a.reproduce().Text})
	ginkgo.Fail(text)
}
