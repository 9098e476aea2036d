package check

// This file reports the verdicts on recorded runs, in their entries and in the summary.

import (
	"fmt"
	"slices"
	"strings"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/core/report"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/qcginkgo/internal/invocation"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/qcginkgo/internal/model"
)

// endRecorded ends an entry with the verdicts on its logs. A failure is located at the first faulty line.
func (a *Attempt) endRecorded() *Raised {
	failed := slices.DeleteFunc(slices.Clone(a.trace.logs), func(log judgedLog) bool { return log.Failure == nil })
	if len(failed) == 0 {
		a.publish(Outcome{}, nil)
		return nil
	}
	first := failed[0]
	verb := "cannot be checked against"
	if first.Failure.Diverged {
		verb = "diverged from"
	}
	var others []string
	for _, log := range failed[1:] {
		others = append(others, log.place())
	}
	const width = 600
	footer := []report.Row{{Label: "also", Text: report.Clip(strings.Join(others, ", "), width)}, a.reproduce()}
	if first.name != a.entry.Name { // the next run has an entry for the file, if it is still there
		command := invocation.Focus(a.entry.table.fullText(first.name), nil, a.overrides.environment())
		footer = append(footer, report.Row{Label: "or if kept", Text: command})
	}
	f := &failure{Cause: headline(first.Failure.Cause)}
	f.Step = first.Failure.Line
	f.Text = fmt.Sprintf("%s %s %s at %s\n\n%s\n\n%s",
		a.names.Model, verb, a.names.Spec, first.place(), first.Failure.Text, report.Rows(footer...))
	a.publish(Outcome{}, f)
	return &Raised{Message: f.Text, At: model.Location{File: absolute(first.file), Line: max(1, first.Failure.Line)}}
}

// place is where a log fails.
func (l judgedLog) place() string {
	if l.Failure.Line == 0 {
		return l.file
	}
	return fmt.Sprintf("%s:%d", l.file, l.Failure.Line)
}

// logTally counts logs, the steps in them that the spec allowed, and those of the steps that had a state.
type logTally struct{ Files, Steps, States int }

func tallyLogs(some []judgedLog) (t logTally) {
	for _, log := range some {
		t = t.plus(logTally{1, log.Steps, log.States})
	}
	return t
}

func (t logTally) plus(more logTally) logTally {
	return logTally{t.Files + more.Files, t.Steps + more.Steps, t.States + more.States}
}

// logs says how much of recorded runs was checked, or nothing if there were none.
func (s summary) logs() string {
	var t logTally
	for _, r := range s.records {
		t = t.plus(r.Logs)
	}
	if t.Files == 0 {
		return ""
	}
	return fmt.Sprintf("%s, %s (%d with a state)", plural(t.Files, "run"), plural(t.Steps, "step"), t.States)
}
