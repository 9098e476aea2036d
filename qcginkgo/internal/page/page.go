// Package page shows a trace as one self-contained HTML file.
package page

import (
	"html/template"
	"io"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/core"
)

// Page is a trace, and how an application failed it, if one did.
type Page struct {
	Title   string
	Steps   []core.Step
	Failure *Failure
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

// Write writes the page.
func Write(w io.Writer, p Page) error {
	return template.Must(template.New("").Parse(`<title>{{.Title}}</title>{{with .Failure}}<pre>{{.Text}}</pre>{{end}}`)).Execute(w, p)
}
