package quintexec

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"
)

const (
	rust       = "rust"
	typescript = "typescript"

	evaluatorWorks = "works"
	// A missing evaluator is looked for again after this long.
	evaluatorRetry = time.Hour
)

// Backend returns the backend that q would run a spec with, and why. Asked is
// the spec's own choice, if it has one. The first call may start Quint, which
// downloads its Rust evaluator.
func (r *Runner) Backend(ctx context.Context, q *Quint, asked string) (name, why string, err error) {
	name, why = q.env.get("QUINT_BACKEND"), "QUINT_BACKEND"
	if name == "" {
		name, why = asked, "the Backend option"
	}
	if name != "" && name != rust && name != typescript {
		return "", "", errorf(ErrSetting, "%s is %q; it must be rust or typescript", why, name)
	}
	if name == typescript {
		return name, why, nil
	}
	verdict, err := r.evaluator(ctx, q, name == rust)
	switch {
	case err != nil:
		return "", "", err
	case verdict == evaluatorWorks && name == "":
		return rust, "Quint's default", nil
	case verdict == evaluatorWorks:
		return rust, why, nil
	case name == rust:
		return "", "", errorf(ErrEvaluator, "%s asks for it, and Quint says: %s; set QUINT_BACKEND=typescript to do without", why, verdict)
	}
	r.notice("Quint's Rust evaluator cannot be had (%s), so the typescript backend is used; set QUINT_BACKEND to choose", verdict)
	return typescript, "the Rust evaluator cannot be had: " + verdict, nil
}

func evaluatorNote(q *Quint) string { return "evaluator " + q.identity + " " + q.env.get("QUINT_HOME") }

// evaluator returns evaluatorWorks, or why it does not. One process at a time
// finds out, as Quint's download takes no lock, and the answer is kept.
func (r *Runner) evaluator(ctx context.Context, q *Quint, needed bool) (string, error) {
	store, err := q.env.store()
	if err != nil {
		return "", err
	}
	known := func() string {
		if verdict, age := store.Note(evaluatorNote(q)); verdict == evaluatorWorks || age < evaluatorRetry && !needed {
			return verdict
		}
		return ""
	}
	if verdict := known(); verdict != "" {
		return verdict, nil
	}
	defer r.waiting("Quint to fetch its Rust evaluator")()
	unlock, err := store.Lock(ctx, "evaluator")
	if err != nil {
		return "", err
	}
	defer unlock()
	if verdict := known(); verdict != "" {
		return verdict, nil
	}
	verdict, err := probe(ctx, q)
	if err != nil {
		return "", err
	}
	return verdict, store.SetNote(evaluatorNote(q), verdict)
}

// thrownLine finds the reason in Node's account of a crash.
var thrownLine = regexp.MustCompile(`(?m)^\w*Error: .*`)

// probe runs the smallest spec on the Rust backend.
func probe(ctx context.Context, q *Quint) (verdict string, err error) {
	const spec = "module probe { var x: int  action init = x' = 0  action step = x' = x }"
	err = q.env.inScratch(func(dir string) error {
		if err := os.WriteFile(filepath.Join(dir, "probe.qnt"), []byte(spec), 0o666); err != nil {
			return err
		}
		s := &session{quint: q, dir: dir}
		o, err := s.call(ctx, dir, dir, nil, []string{"run", "probe.qnt", "--backend", rust, "--seed", "1", "--max-steps", "1"}, tracePattern)
		if err != nil {
			return err
		}
		if verdict = evaluatorWorks; o.exit.Code != 0 {
			words := cmp.Or(thrownLine.FindString(o.exit.Output), strings.TrimSpace(o.exit.Output))
			if len(o.Errors) > 0 {
				words = o.Errors[0].Explanation
			}
			verdict, _, _ = strings.Cut(cmp.Or(excerpt(words), o.exit.Status), "\n")
		}
		return nil
	})
	return verdict, err
}

// withBackend opens a session and runs do in it. If an evaluator that used to
// work is gone, it asks for the backend once more.
func withBackend[T any](ctx context.Context, r *Runner, spec Spec, do func(*session) (T, error)) (result T, err error) {
	s, err := r.open(ctx, spec)
	for attempt := 0; err == nil; attempt++ {
		if s.Backend, _, err = r.Backend(ctx, s.quint, spec.Backend); err != nil {
			break
		}
		if result, err = do(s); !errors.Is(err, ErrEvaluator) || attempt > 0 {
			break
		}
		err = s.store.SetNote(evaluatorNote(s.quint), "")
	}
	return result, err
}
