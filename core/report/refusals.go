package report

import (
	"errors"
	"fmt"
	"strings"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/core"
)

// refusalFault says what went wrong with a forbidden call, and what forbids it.
func refusalFault(result core.Result) string {
	d := *result.Divergence
	call, guard := Step(d.Forbidden.Step), d.Forbidden.Guard
	lines := []string{Paragraph("the spec forbids " + call + " here, and the application " + answer(d))}
	if guard.At != "" {
		lines = append(lines, Paragraph("it is forbidden by "+guard.At+": "+guard.Text))
	}
	switch {
	case errors.Is(d.Err, core.ErrAccepted):
	case errors.Is(d.Err, core.ErrWrongError):
		_, complaint, _ := strings.Cut(d.Err.Error(), "\n")
		lines = append(lines, "", Paragraph(complaint))
	default:
		d.Forbidden, result.Divergence = nil, &d
		lines = append(lines, "", fault(result))
	}
	return strings.Join(lines, "\n")
}

func answer(d core.Divergence) string {
	switch {
	case errors.Is(d.Err, core.ErrAccepted):
		return "accepted it"
	case errors.Is(d.Err, core.ErrWrongError):
		return "refused it with the wrong error"
	case d.Err != nil:
		return "failed on it"
	}
	return "refused it, but changed its state"
}

// refusals are the forbidden calls that a failure lists among its steps.
type refusals struct {
	calls []core.Step
	// hasMark is set if the last of them is the one that failed.
	hasMark bool
}

// refusalRows returns the call that failed, and those before it if they are few, as after shrinking.
func refusalRows(result core.Result) (r refusals) {
	const most = 4
	if len(result.Refused) <= most {
		r.calls = append(r.calls, result.Refused...)
	}
	d := result.Divergence
	if d != nil && d.Forbidden != nil {
		r.calls, r.hasMark = append(r.calls, d.Forbidden.Step), true
	}
	return r
}

// lines returns the rows that follow that of a step, whose number has a width.
func (r refusals) lines(step, width int) (lines []string) {
	for i, call := range r.calls {
		marker := " "
		if r.hasMark && i == len(r.calls)-1 {
			marker = ">"
		}
		if call.Index == step {
			lines = append(lines, fmt.Sprintf("  %s %*s  forbidden: %s", marker, width, "", Step(call)))
		}
	}
	return lines
}
