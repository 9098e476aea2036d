package matchers

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/core"
)

// Report puts a failed replay into plain text of a bounded size. Every field is
// optional.
type Report struct {
	// Model, Spec and Trace name the application, the spec and the trace.
	Model, Spec, Trace string
	// Footer is called on a failure, for the rows that end the text.
	Footer func() []Row
}

// Row is a labelled line at the end of a failure.
type Row struct{ Label, Text string }

// Explain describes the divergence in result or, if err is not nil, the broken
// set-up: a headline, the cause, the steps that led there, and the footer.
func (r Report) Explain(result core.Result, err error) string {
	verb, step, cause := "diverged from", -1, ""
	rows := []Row{{"handler", result.Handler}}
	var stepErr *core.StepError
	switch d := result.Divergence; {
	case errors.As(err, &stepErr):
		verb, step, cause = "cannot be checked against", stepErr.Step, paragraph(stepErr.Err.Error())
		rows = append(rows, Row{"reader", stepErr.Reader})
		if errors.Is(err, core.ErrStopped) {
			verb = "was stopped while following"
		}
	case err != nil:
		verb, cause = "cannot be checked against", paragraph(err.Error())
	case d == nil:
		return ""
	default:
		step, cause = d.Step, divergenceText(d)
		for _, difference := range d.Differences[:min(len(d.Differences), maxDifferences)] {
			if row := (Row{"reader", difference.Reader}); !slices.Contains(rows, row) {
				rows = append(rows, row)
			}
		}
	}
	headline := fmt.Sprintf("%s %s %s", cmp.Or(r.Model, "the application"), verb, cmp.Or(r.Spec, "the spec"))
	var steps string
	if step >= 0 && step < len(result.Steps) {
		headline += fmt.Sprintf(" at step %d of %d", step, len(result.Steps)-1)
		steps = stepRows(result.Steps, step)
	}
	if r.Trace != "" {
		headline += " (" + r.Trace + ")"
	}
	if r.Footer != nil {
		rows = append(rows, r.Footer()...)
	}
	blocks := []string{plain(headline), cause, steps, FormatRows(rows)}
	return strings.Join(slices.DeleteFunc(blocks, func(b string) bool { return b == "" }), "\n\n")
}

func divergenceText(d *core.Divergence) string {
	var panicked *core.Panic
	switch {
	case errors.As(d.Err, &panicked):
		return paragraph(d.In + " panicked: " + strings.TrimPrefix(d.Err.Error(), "panic: "))
	case d.Err != nil && d.In == "":
		return paragraph(d.Err.Error())
	case d.Err != nil:
		return paragraph(d.In + " returned an error: " + d.Err.Error())
	case d.Waited > 0:
		return fmt.Sprintf("  the state did not settle within %v; last seen:\n%s", d.Waited, differenceRows(d.Differences))
	}
	return differenceRows(d.Differences)
}

// FormatRows lays out the rows that have a text, as the end of a failure has them.
func FormatRows(rows []Row) string {
	var lines []string
	for _, row := range rows {
		if row.Text != "" {
			lines = append(lines, plain(fmt.Sprintf("  %-10s %s", row.Label, row.Text)))
		}
	}
	return strings.Join(lines, "\n")
}
