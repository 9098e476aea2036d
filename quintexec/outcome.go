package quintexec

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/quintexec/internal/proc"
)

// outcome is what a call of Quint left: its exit, and its --out file.
type outcome struct {
	Stage, Status, Message  string
	Errors                  []complaint
	Passed, Failed, Ignored []string

	args flags
	exit proc.Exit
	raw  []byte // the --out file without its trace, or nil if there is no whole one
}

// complaint is an error in the --out file. Its lines and columns count from 0.
type complaint struct {
	Explanation string
	Locs        []struct {
		Source string
		Start  struct{ Line, Col int }
	}
}

func (s *session) diagnostics(o *outcome) (all []Diagnostic) {
	for _, e := range o.Errors {
		d := Diagnostic{Text: strings.TrimSpace(e.Explanation)}
		if e.placed() {
			at := e.Locs[0]
			d.File, d.Line, d.Column = s.display(at.Source), at.Start.Line+1, at.Start.Col+1
		}
		if !slices.Contains(all, d) {
			all = append(all, d)
		}
	}
	return all
}

// placed reports whether the error lies in a file, and not in a flag.
func (c complaint) placed() bool { return len(c.Locs) > 0 && filepath.IsAbs(c.Locs[0].Source) }

// mentions reports whether one of the texts is in an error, or in the output of a call that left no file.
func (o *outcome) mentions(texts ...string) bool {
	return slices.ContainsFunc(texts, func(text string) bool {
		for _, e := range o.Errors {
			if strings.Contains(e.Explanation, text) {
				return true
			}
		}
		return o.raw == nil && strings.Contains(o.exit.Output, text)
	})
}

// explain completes an error with what the call left.
func (s *session) explain(o *outcome, e *Error) *Error {
	e.Diagnostics, e.Command = append(e.Diagnostics, s.diagnostics(o)...), o.args.String()
	if e.Output == "" && len(e.Diagnostics) == 0 {
		e.Output = o.exit.Output
	}
	return e
}

// strayMark is how Quint complains of a byte-order mark.
const strayMark = "error at: '\uFEFF'"

// failure returns the error of a call that failed in a way all commands share,
// or nil if it succeeded.
func (s *session) failure(o *outcome) error {
	fetchCrashed := o.mentions("Fetching Rust evaluator") && !o.mentions("Rust evaluator installed") // Quint 0.33
	var e *Error
	switch {
	case o.raw != nil && o.exit.Code == 0:
		return nil
	case o.mentions("ENOSPC", "EDQUOT"):
		return s.store.Fault(errors.New("the disk is full"))
	case o.mentions("Rust evaluator exited", "Rust evaluator was killed"):
		e = errorf(ErrNoResult, "Quint's Rust evaluator crashed on %s; try QUINT_BACKEND=typescript", s.File)
	case o.mentions("QNT516"), fetchCrashed:
		e = errorf(ErrEvaluator, "Quint cannot fetch or start it; set QUINT_BACKEND=typescript to do without")
	case o.overflowed():
		e = s.overflow()
	case o.mentions("heap out of memory"):
		e = errorf(ErrNoResult,
			"Quint ran out of memory on %s; lower MaxSteps, or raise --max-old-space-size in NODE_OPTIONS", s.File)
	case o.mentions("Expected a Boolean value", "Expected boolean"): // Quint does not check the types of its flags
		e = errorf(ErrSpec,
			"an invariant or condition given for %s is not true or false; check Invariants and Reaching", s.File)
		e.Command = o.args.String()
		return e
	case o.raw == nil:
		e = errorf(ErrNoResult, "Quint ended (%s) without a verdict on %s", o.exit.Status, s.File)
	default:
		return s.rejection(o)
	}
	return s.explain(o, e)
}

func (o *outcome) overflowed() bool { return o.mentions("QNT600", "QNT601") }

func (s *session) overflow() *Error {
	return errorf(ErrSpec, "%s needs integers wider than the Rust backend's 64 bits; "+
		"set QUINT_BACKEND=typescript, or add Backend(\"typescript\")", s.File)
}

// rejection is the error for a fault that Quint found in the spec.
func (s *session) rejection(o *outcome) *Error {
	e := s.explain(o, errorf(ErrSpec, "Quint rejects %s", s.File))
	if o.Message != "" && len(e.Diagnostics) == 0 {
		e.Summary += " (" + o.Message + ")"
	}
	if len(e.Diagnostics) > 0 && e.Diagnostics[0].File != "" {
		e.Summary += " at " + e.Diagnostics[0].place()
	}
	if o.mentions("Main module", "Uninitialized const", "Name 'init' not found") {
		e.Summary += "; if the module to run is another one, name it with Main, or --main for record"
	}
	if o.mentions("Name 'init' not found") {
		e.Summary += "; if its first action has another name, give that to InitAction, or --init"
	}
	if o.mentions(strayMark) {
		e.Summary += "; save the file as UTF-8 without a byte-order mark"
	}
	return e
}
