package quintexec

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"al.essio.dev/pkg/shellescape"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/quintexec/internal/cache"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/quintexec/internal/proc"
)

// flags is a command line under construction.
type flags []string

// with adds a flag, unless its value is empty. A value cannot become a flag.
func (f flags) with(name, value string) flags {
	switch {
	case value == "":
		return f
	case strings.HasPrefix(value, "-"):
		return append(slices.Clip(f), name+"="+value)
	}
	return append(slices.Clip(f), name, value)
}

func (f flags) String() string { return "quint " + shellescape.QuoteCommand(f) }

// command starts a command line for the spec, as run in its folder.
func (s *session) command(verb string) flags {
	name := filepath.Base(s.File)
	if strings.HasPrefix(name, "-") {
		name = "./" + name
	}
	return flags{verb, name}.with("--main", s.Main)
}

// outcome is what a call of Quint left: its exit, and its --out file.
type outcome struct {
	Stage, Status, Message  string
	Errors                  []complaint
	Passed, Failed, Ignored []string

	args flags
	exit proc.Exit
	raw  []byte // the --out file, or nil if there is no whole one
}

// complaint is an error in the --out file. Its lines and columns count from 0.
type complaint struct {
	Explanation string
	Locs        []struct {
		Source string
		Start  struct{ Line, Col int }
	}
}

// call runs Quint in the folder in. The traces go to the folder out, under a
// pattern, unless that is empty.
func (s *session) call(ctx context.Context, in, out string, env []string, args flags, pattern string) (*outcome, error) {
	o, file := &outcome{args: args}, filepath.Join(out, "result.json")
	if pattern != "" {
		args = args.with("--verbosity", "0").with("--out-itf", filepath.Join(out, pattern))
	}
	var err error
	if o.exit, err = s.quint.start(ctx, in, env, args.with("--out", file)...); err != nil {
		return nil, err
	}
	if raw, err := os.ReadFile(file); err == nil && json.Unmarshal(raw, o) == nil {
		o.raw = raw
	}
	_ = os.Remove(file) // it holds all of the spec's syntax tree, which is large
	return o, nil
}

// started is when the process did. Cache entries used since then are kept.
var started = time.Now().Add(-time.Second)

// job is one call of Quint whose result is cached.
type job struct {
	args    flags
	pattern string
	long    bool // a part of a batch that was split
	// collect checks what Quint left in dir, and adds it to the entry.
	collect func(ctx context.Context, o *outcome, dir string, e *cache.Entry) error
}

// do returns the job's entry, running Quint if there is no usable one.
func (s *session) do(ctx context.Context, j job, usable func(*cache.Entry) bool) (*cache.Entry, error) {
	return s.store.Get(ctx, s.key(j.args), usable, func(dir string, e *cache.Entry) error {
		release, err := s.takeSlot(ctx, j.long)
		if err != nil {
			return err
		}
		defer release()
		trimmed := make(chan struct{})
		go func() { s.store.Trim(maxCacheBytes, maxCacheEntries, started); close(trimmed) }()
		o, err := s.call(ctx, s.dir, dir, nil, j.args, j.pattern)
		<-trimmed
		if err != nil {
			return err
		}
		if now, err := s.at(s.files[0].Path); err != nil || now.digest(false) != s.digest(false) {
			return errorf(ErrSpec, "%s changed while Quint was reading it; run again", s.File)
		}
		return j.collect(ctx, o, dir, e)
	})
}

// retell runs a call again without --out, for the words that Quint only prints.
func (s *session) retell(ctx context.Context, in string, args flags, verbosity string) string {
	exit, _ := s.quint.start(ctx, in, nil, args.with("--verbosity", verbosity)...) // the first call's verdict stands
	return exit.Output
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
	switch {
	case o.raw != nil && o.exit.Code == 0:
		return nil
	case o.mentions("ENOSPC", "EDQUOT"):
		return s.store.Fault(errors.New("the disk is full"))
	case o.mentions("Rust evaluator exited", "Rust evaluator was killed"):
		return s.explain(o, errorf(ErrNoResult, "Quint's Rust evaluator crashed on %s; try QUINT_BACKEND=typescript", s.File))
	case o.mentions("QNT516"), o.mentions("Fetching Rust evaluator") && !o.mentions("Rust evaluator installed"): // Quint 0.33 crashes
		return s.explain(o, errorf(ErrEvaluator, "Quint cannot fetch or start it; set QUINT_BACKEND=typescript to do without"))
	case o.mentions("QNT600", "QNT601"):
		return s.explain(o, errorf(ErrSpec, "%s needs integers wider than the Rust backend's 64 bits; set QUINT_BACKEND=typescript, or add Backend(\"typescript\")", s.File))
	case o.mentions("heap out of memory"):
		return s.explain(o, errorf(ErrNoResult, "Quint ran out of memory on %s; lower MaxSteps, or raise --max-old-space-size in NODE_OPTIONS", s.File))
	case o.mentions("Expected a Boolean value"): // Quint does not check the types of its flags, and crashes
		e := errorf(ErrSpec, "an invariant or condition given for %s is not true or false; check Invariants and Reaching", s.File)
		e.Command = o.args.String()
		return e
	case o.raw == nil:
		return s.explain(o, errorf(ErrNoResult, "Quint ended (%s) without a verdict on %s", o.exit.Status, s.File))
	}
	e := s.explain(o, errorf(ErrSpec, "Quint rejects %s", s.File))
	if o.Message != "" && len(e.Diagnostics) == 0 {
		e.Summary += " (" + o.Message + ")"
	}
	if len(e.Diagnostics) > 0 && e.Diagnostics[0].File != "" {
		e.Summary += " at " + e.Diagnostics[0].place()
	}
	if o.mentions("Main module", "Uninitialized const") {
		e.Summary += "; if the module to run is another one, name it with Main"
	}
	if o.mentions(strayMark) {
		e.Summary += "; save the file as UTF-8 without a byte-order mark"
	}
	return e
}

// Typecheck returns the JSON that quint typecheck --out writes for a spec.
func (r *Runner) Typecheck(ctx context.Context, file string) (result []byte, err error) {
	s, err := r.open(ctx, Spec{File: file})
	if err != nil {
		return nil, err
	}
	if err := s.checkImports(ctx); err != nil {
		return nil, err
	}
	defer r.waiting("quint typecheck " + file)()
	err = s.env.inScratch(func(dir string) error {
		o, err := s.call(ctx, s.dir, dir, nil, s.command("typecheck"), "")
		if err != nil {
			return err
		}
		if err = s.failure(o); err == nil {
			result = o.raw
		}
		return err
	})
	return result, err
}
