// Package page shows a trace as one self-contained HTML file.
package page

import (
	"bytes"
	_ "embed"
	"fmt"
	"html/template"
	"io"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/core"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/core/report"
)

// Page is a trace, and how an application failed it, if one did.
type Page struct {
	Title   string
	Steps   []core.Step
	Failure *Failure
	// View is the one that gave the steps. The changes at its ActionPath and
	// NondetPath are left out, since each step's heading has them.
	View core.View
}

// Failure is where and how a replay ended.
type Failure struct {
	// Step indexes the page's steps.
	Step int
	// Text is the failure as the console has it.
	Text string
	// Differences is empty if the step failed in another way.
	Differences []Difference
}

// Difference is one part of the state that disagrees, in Quint's syntax.
type Difference struct{ Path, Spec, App, Was string }

//go:embed page.html
var source string

var layout = template.Must(template.New("page").Funcs(template.FuncMap{"clip": report.Clip}).Parse(source))

// Write writes the page. What is too long to show is folded into a count, so
// that the size is bounded whatever the trace.
func Write(w io.Writer, p Page) error {
	view := struct {
		Page
		Last               int
		Failed             step
		State              shortened[change]
		Disagreeing        shortened[Difference]
		Reached, Unreached []step
	}{Page: p, Last: max(len(p.Steps)-1, 0)}

	f := p.Failure
	switch {
	case f == nil:
		view.Reached = p.timeline(p.Steps, maxSteps/2, maxSteps/2)
		for i := range view.Reached[:min(len(view.Reached), openSteps)] {
			view.Reached[i].Open = true
		}
	case f.Step < 0 || f.Step >= len(p.Steps):
		return fmt.Errorf("the failure is at step %d, and the trace has %d states", f.Step, len(p.Steps))
	default:
		view.Reached = p.timeline(p.Steps[:f.Step+1], openSteps, maxSteps-2*openSteps)
		view.Unreached = p.timeline(p.Steps[f.Step+1:], openSteps, 0)
		last := len(view.Reached) - 1
		for i := max(last+1-openSteps, 0); i <= last; i++ {
			view.Reached[i].Open = true
		}
		view.Reached[last].Failed = true
		view.Failed, view.Disagreeing = view.Reached[last], shorten(f.Differences, maxRows)
		view.State = shorten(variables(p.Steps[f.Step].After, stateWidth), maxRows)
	}
	return layout.Execute(w, view)
}

// IsOurs reports whether a file's content is a page that Write wrote.
func IsOurs(content []byte) bool {
	return bytes.Contains(content, []byte(`<meta name="generator" content="qcginkgo">`))
}
