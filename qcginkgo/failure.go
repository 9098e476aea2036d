package qcginkgo

import (
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/onsi/ginkgo/v2"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/core"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/matchers"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/qcginkgo/internal/invocation"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/qcginkgo/internal/page"
)

// failure is what the summary needs to know of a failed entry.
type failure struct {
	page.Failure
	// Cause is the same for failures that one bug probably explains.
	Cause     string
	Reproduce string `json:",omitempty"`
	// File holds the trace, if there is one that can be shown.
	File string `json:",omitempty"`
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

var particulars = regexp.MustCompile(`"[^"]*"|0x[0-9a-f]+|\d+`)

// cause describes a failure without what varies from trace to trace.
func cause(result core.Result, err error) string {
	if e := (*core.StepError)(nil); errors.As(err, &e) {
		err = e.Err
	}
	d := result.Divergence
	switch {
	case errors.Is(err, core.ErrUnknownAction):
		return headline(err.Error())
	case err != nil:
		return particulars.ReplaceAllString(headline(err.Error()), "_")
	case d == nil || d.Step >= len(result.Steps):
		return "a failure before the first step"
	case d.Err != nil:
		return result.Steps[d.Step].Action + " fails: " + particulars.ReplaceAllString(headline(d.Err.Error()), "_")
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
	if a.text != "committed" {
		env = a.overrides.environment()
	}
	return matchers.Row{Label: "reproduce", Text: invocation.Focus(a.fullText(), env)}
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
	if details != "" {
		if by := explainer(err.Error(), a.fullText()); by == a.fullText() {
			text += "\n" + details
		} else {
			text += fmt.Sprintf("\n  The details are in the failure of %q.", by)
		}
	}
	text += "\n\n" + matchers.FormatRows([]matchers.Row{a.reproduce()})
	a.failure.Store(&failure{Failure: page.Failure{Text: text}, Cause: first, Reproduce: a.reproduce().Text})
	ginkgo.Fail(text)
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
