package quintexec

import (
	"errors"
	"fmt"
	"strings"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/quintexec/internal/cache"
)

// The kinds of [Error], for [errors.Is].
var (
	ErrSetting    = errors.New("bad setting")
	ErrNotFound   = errors.New("no Quint")
	ErrTooOld     = errors.New("Quint is too old")
	ErrEvaluator  = errors.New("no Rust evaluator")
	ErrSpec       = errors.New("broken spec")
	ErrViolation  = errors.New("invariant violated")
	ErrNoTraces   = errors.New("no traces")
	ErrPartial    = errors.New("partial batch")
	ErrNotReached = errors.New("condition not reached")
	ErrNoRun      = errors.New("no such run")
	ErrRunFailed  = errors.New("run failed")
	ErrDeadlock   = errors.New("deadlock")
	ErrChecker    = errors.New("model checker failed")
	ErrNoResult   = errors.New("no result")
	ErrCache      = cache.ErrCache
)

// Error is a request that Quint did not fulfil. The first line of its text
// stands by itself.
type Error struct {
	Kind error
	// Summary says what happened, and the next move.
	Summary string
	// Diagnostics are Quint's own words about places in the spec.
	Diagnostics []Diagnostic
	// Output is what else Quint printed that helps.
	Output string
	// Command is the call that failed, to be run in the spec's folder.
	Command string
}

// Diagnostic is one complaint of Quint's.
type Diagnostic struct {
	// File is empty if Quint named no place. Line and Column count from 1.
	File         string
	Line, Column int
	Text         string
}

func (d Diagnostic) String() string {
	if d.File == "" {
		return d.Text
	}
	return d.place() + ": " + d.Text
}

func (d Diagnostic) place() string { return fmt.Sprintf("%s:%d:%d", d.File, d.Line, d.Column) }

func (e *Error) Error() string {
	const mostDiagnostics = 8
	var details []string
	for i, d := range e.Diagnostics {
		if i == mostDiagnostics {
			details = append(details, fmt.Sprintf("... and %d more", len(e.Diagnostics)-i))
			break
		}
		details = append(details, excerpt(d.String()))
	}
	output := excerpt(e.Output)
	if output != "" {
		details = append(details, output)
	}
	if e.Command != "" {
		details = append(details, "command: "+e.Command)
	}
	text := fmt.Sprintf("%v: %s", e.Kind, e.Summary)
	if details != nil {
		text += "\n\n  " + strings.ReplaceAll(strings.Join(details, "\n"), "\n", "\n  ")
	}
	return text
}

func (e *Error) Unwrap() error { return e.Kind }

func errorf(kind error, format string, args ...any) *Error {
	return &Error{Kind: kind, Summary: fmt.Sprintf(format, args...)}
}

// excerpt shortens text to its first and last lines, and drops blank ones.
func excerpt(text string) string {
	const half, width = 10, 300
	var lines []string
	for line := range strings.Lines(text) {
		line = strings.TrimRight(line, " \r\n")
		if len(line) > width {
			line = line[:width] + "..."
		}
		if line != "" {
			lines = append(lines, strings.ToValidUTF8(line, ""))
		}
	}
	if len(lines) > 2*half+1 {
		lines = append(append(lines[:half], "..."), lines[len(lines)-half:]...)
	}
	return strings.Join(lines, "\n")
}
