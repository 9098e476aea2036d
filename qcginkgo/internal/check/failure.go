package check

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/core"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/core/report"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/qcginkgo/internal/page"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/quintexec"
)

// failure is what the summary needs to know of a failed entry. Its Text is the
// whole explanation, even where the entry's own message is brief.
type failure struct {
	page.Failure
	// Cause is the same for failures that one bug probably explains.
	Cause     string
	Reproduce string `json:",omitempty"`
	// File holds the trace, if there is one that can be shown.
	File string `json:",omitempty"`
	// Saved is set if this attempt wrote that file, and Version is then the spec's.
	Saved   savedFile `json:",omitzero"`
	Version string    `json:",omitempty"`

	// Shrunk is set if the trace is as short as shrinking could make it.
	Shrunk bool `json:",omitempty"`

	// Mistake is set if it lies in the set-up.
	Mistake bool `json:",omitempty"`

	// ofSpec is set if Quint met a fault in the spec, which another seed may not.
	ofSpec bool
}

// newFailure describes a failed replay, and saves its trace.
func (a *Attempt) newFailure(result core.Result, text string) *failure {
	const mostDifferences, widestValue = 100, 4000
	f := &failure{Cause: headline(result.Cause()), Mistake: isMistake(result)}
	if best := a.best.Load(); best != nil {
		f.Shrunk = best.shrunk
	}
	f.Saved, _ = a.saved() // the footer reports its error
	f.File, f.Text = cmp.Or(a.trace.File, f.Saved.Path), text
	if f.Saved.Path != "" {
		f.Version = a.entry.table.specVersion()
	}
	step, blamed := result.FailedAt()
	if !blamed {
		step = max(0, result.Agreed-1)
	}
	f.Step = step
	if result.Divergence == nil {
		return f
	}
	differences := result.Divergence.Differences
	for _, d := range differences[:min(len(differences), mostDifferences)] {
		path, spec, app, was := report.Cells(d)
		app = report.Clip(app, widestValue)
		f.Differences = append(f.Differences, page.Difference{Path: path, Spec: spec, App: app, Was: was})
	}
	return f
}

// failReplay ends an entry whose replay failed, or whose trace is a counterexample.
// Of a container's entries with one cause, the first explains it in full.
func (a *Attempt) failReplay(outcome Outcome) *Raised {
	t, result := a.entry.table, outcome.Result
	end := Raised{At: cmp.Or(t.driver().Locations[result.Handler], t.Call.At)}
	if outcome.Raised != nil {
		end = *outcome.Raised
	}
	f := a.newFailure(result, a.names.Explain(result, a.footer()...))
	end.Message = f.Text
	first, brief := a.explainer(a.causeKey(outcome))
	if a.trace.Violation != "" {
		f.Cause, f.Text = a.trace.Violation, a.explainCounterexample(result)
		end.Message = f.Text
	} else if brief {
		end.Message = a.names.Brief(result, report.Row{Label: "as in", Text: first}, a.reproduce())
	}
	a.publish(outcome, f)
	return &end
}

// causeKey is the same for the failures that one entry explains, and shrinks.
// A known failure that is not shrunk yet leaves that to another entry.
func (a *Attempt) causeKey(outcome Outcome) string {
	t, known := a.entry.table, a.trace.known
	awaitsShrinking := known != nil && !known.Shrunk && t.shrinkTime > 0 && outcome.mayShrink()
	return fmt.Sprint(JoinTexts(t.Containers), "\n", t.Kind.Numbered && !awaitsShrinking, headline(outcome.Cause()))
}

// explainer returns the entry that explains something in full, and whether that is another.
func (a *Attempt) explainer(key string) (first string, another bool) {
	first = a.entry.table.suite.duties.take("explain "+key, a.entry.FullText)
	return first, first != a.entry.FullText
}

func (a *Attempt) explainCounterexample(result core.Result) string {
	fate := "the application reproduces the counterexample to its last step, so it has the same fault"
	details := a.names.Explain(result, a.footer()...)
	switch {
	case result.Err != nil:
		fate = "the counterexample cannot be replayed, so whether the application shares the fault is unknown"
	case result.Divergence != nil:
		fate = fmt.Sprintf("the application departs from the counterexample at step %d, "+
			"so the fault may be the spec's alone", result.Divergence.Step)
	default:
		details = report.Steps(result.Steps) + "\n\n" + report.Rows(a.footer()...)
	}
	return a.trace.Violation + "\n" + fate + "\n\n" + details
}

// failAside explains a failure that came after the last step had agreed.
func (a *Attempt) failAside(result core.Result, message string) string {
	const title = "%s agreed at every step (%s), but failed in teardown or on another goroutine"
	text := fmt.Sprintf(title+"\n\n  %s\n\n%s\n\n%s",
		a.names.Model, a.names.Trace, headline(message), report.Steps(result.Steps), report.Rows(a.footer()...))
	result.Err = errors.New(message)
	f := a.newFailure(result, text)
	f.Mistake = false // the error is the framework's, and may well come and go
	a.publish(Outcome{Result: result}, f)
	return text
}

// failWaiting explains a timeout that came before the trace did.
func (a *Attempt) failWaiting() string {
	f := &failure{Cause: "the time ran out while Quint was running"}
	f.Text = fmt.Sprintf("%s: %s\n\n%s", a.entry.FullText, f.Cause, report.Rows(a.reproduce()))
	a.publish(Outcome{}, f)
	return f.Text
}

// failToLoad ends an entry that has no trace. Of the entries that share an error,
// the first gives its details.
func (a *Attempt) failToLoad(err error) *Raised {
	if errors.Is(err, quintexec.ErrNotFound) {
		err = fmt.Errorf("%w; to replay only committed traces, run ginkgo --label-filter=committed", err)
	}
	gist, details, _ := strings.Cut(err.Error(), "\n")
	title := fmt.Sprintf("%s has no trace to replay (%s)", a.names.Model, a.names.Trace)
	f := &failure{Cause: gist, ofSpec: errors.Is(err, quintexec.ErrViolation) || errors.Is(err, quintexec.ErrSpec)}
	f.Text = title + "\n\n  " + err.Error() + "\n\n" + report.Rows(a.reproduce())
	end := &Raised{Message: f.Text, At: a.entry.table.Call.At}
	first, brief := a.explainer(err.Error())
	if brief && details != "" {
		end.Message = title + "\n  " + gist + "\n" + report.Rows(report.Row{Label: "as in", Text: first}, a.reproduce())
		f.Step = 1 // so that the summary points to the one with the details
	}
	a.publish(Outcome{}, f)
	return end
}

// footer saves the trace, and returns the rows that end a failure.
func (a *Attempt) footer() []report.Row {
	t := a.trace
	if t.File != "" {
		return []report.Row{{Label: "trace", Text: filepath.ToSlash(t.File)}, a.reproduce()}
	}
	file, err := a.saved()
	saved := report.Row{Label: "saved", Text: filepath.ToSlash(file.Path)}
	if err != nil {
		saved = report.Row{Label: "not saved", Text: err.Error()}
	}
	shrunk := report.Row{Label: "shrunk"}
	if best := a.best.Load(); best != nil {
		shrunk.Text = best.note
	}
	origin := fmt.Sprintf("%s (%s, %s)", cmp.Or(t.Command, "steered"), t.Version, t.Backend)
	if t.Version == "" { // it started as a file
		origin = ""
	}
	return []report.Row{shrunk, saved, a.reproduce(), {Label: "quint", Text: origin}}
}

// headline returns the start of a text's first line.
func headline(text string) string {
	const width = 160
	line, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	return report.Clip(line, width)
}

// isMistake reports whether a replay failed for its set-up, and not for something that the application did.
func isMistake(result core.Result) bool {
	mayBeTheApplications := isAny(result.Err, core.ErrRead, core.ErrIncomparable, core.ErrStopped, core.ErrOtherChoice)
	return result.Err != nil && !mayBeTheApplications
}

func isAny(err error, kinds ...error) bool {
	return slices.ContainsFunc(kinds, func(kind error) bool { return errors.Is(err, kind) })
}
