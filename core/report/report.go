// Package report puts the outcome of a replay into plain text of a bounded size.
// The matchers, the Ginkgo entries, the command and the page all use its words.
package report

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/core"
)

// Names are those of the application, the spec and the trace. Each is optional.
type Names struct{ Model, Spec, Trace string }

// Explain describes a failed replay: a headline, what went wrong, the steps that
// led there, and the places in the source followed by the footer.
func (n Names) Explain(result core.Result, footer ...Row) string {
	if !result.Failed() {
		return ""
	}
	blocks := []string{n.headline(result), fault(result)}
	if step, ok := result.FailedAt(); ok {
		blocks = append(blocks, stepRows(result.Steps, step, refusalRows(result)))
	}
	blocks = append(blocks, Rows(append(places(result), footer...)...))
	return strings.TrimSpace(strings.Join(blocks, "\n\n"))
}

// Brief is like [Names.Explain] for a cause that is explained elsewhere. It
// leaves out the steps, the places, and the advice of a broken set-up.
func (n Names) Brief(result core.Result, footer ...Row) string {
	what := fault(result)
	if result.Err != nil {
		what, _, _ = strings.Cut(what, "; ")
	}
	return n.headline(result) + "\n" + what + "\n" + Rows(footer...)
}

func (n Names) headline(result core.Result) string {
	verb := "diverged from"
	if errors.Is(result.Err, core.ErrStopped) {
		verb = "was stopped while following"
	} else if result.Err != nil {
		verb = "cannot be checked against"
	}
	text := fmt.Sprintf("%s %s %s", cmp.Or(n.Model, "the application"), verb, cmp.Or(n.Spec, "the spec"))
	if step, ok := result.FailedAt(); ok {
		text += fmt.Sprintf(" at step %d of %d", step, len(result.Steps)-1)
	}
	if n.Trace != "" {
		text += " (" + n.Trace + ")"
	}
	return plain(text)
}

// fault says what went wrong.
func fault(result core.Result) string {
	if result.Divergence != nil && result.Divergence.Forbidden != nil {
		return refusalFault(result)
	}
	var at *core.StepError
	var panicked *core.Panic
	d := result.Divergence
	switch {
	case errors.As(result.Err, &at):
		return Paragraph(at.Err.Error())
	case result.Err != nil:
		return Paragraph(result.Err.Error())
	case errors.As(d.Err, &panicked):
		return Paragraph(d.In + " panicked: " + strings.TrimPrefix(d.Err.Error(), "panic: "))
	case d.Err != nil && d.In == "":
		return Paragraph(d.Err.Error())
	case d.Err != nil:
		return Paragraph(d.In + " returned an error: " + d.Err.Error())
	case d.Waited > 0:
		return fmt.Sprintf("  the state did not settle within %v; last seen:\n%s", d.Waited, Differences(d.Differences))
	}
	return Differences(d.Differences)
}

// places returns where the handler and the readers of a failure are declared.
func places(result core.Result) []Row {
	rows := []Row{{"handler", result.Handler}}
	if at, ok := errors.AsType[*core.StepError](result.Err); ok {
		return append(rows, Row{"reader", at.Reader})
	}
	if result.Divergence == nil {
		return rows
	}
	differences := result.Divergence.Differences
	if step, ok := result.FailedAt(); ok && len(differences) > 0 {
		rows = append(rows, Row{"unhandled", Clip(strings.Join(result.Steps[step].Unhandled(), ", "), lineWidth)})
	}
	for _, d := range differences[:min(len(differences), maxDifferences)] {
		row := Row{"reader", d.Reader}
		if !slices.Contains(rows, row) {
			rows = append(rows, row)
		}
	}
	return rows
}
