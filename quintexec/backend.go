package quintexec

import (
	"context"
	"errors"
)

const (
	rust       = "rust"
	typescript = "typescript"
)

// Backend returns the backend that q would run a spec with, and why. Asked is
// the spec's own choice, if it has one. The first call may start Quint, which
// downloads its Rust evaluator.
func (r *Runner) Backend(ctx context.Context, q *Quint, asked string) (name, why string, err error) {
	name, why, err = q.env.chosenBackend(asked)
	if err != nil || name == typescript {
		return name, why, err
	}
	verdict, err := r.evaluator(ctx, q, name == rust)
	if err != nil {
		return "", "", err
	}
	if name == "" && verdict != evaluatorWorks {
		r.notice("Quint's Rust evaluator cannot be had (%s), so the typescript backend is used; "+
			"set QUINT_BACKEND to choose", verdict)
	}
	return settleBackend(name, why, verdict)
}

// ExpectedBackend is [Runner.Backend] for a spec without a choice of its own, as
// far as that is known without starting Quint. Its results are for people to read.
func (q *Quint) ExpectedBackend() (name, why string, err error) {
	name, why, err = q.env.chosenBackend("")
	if err != nil || name == typescript {
		return name, why, err
	}
	store, err := q.env.store()
	if err != nil {
		return "", "", err
	}
	verdict := q.knownVerdict(store, name == rust)
	switch {
	case verdict != "":
		return settleBackend(name, why, verdict)
	case name == rust:
		return rust, why + "; its evaluator is untried, and Quint downloads it on first use", nil
	}
	return "rust, or else typescript", "the first run finds out whether Quint can download its Rust evaluator", nil
}

// chosenBackend returns the user's choice, or "", and where it was made.
func (e environment) chosenBackend(asked string) (name, where string, err error) {
	name, where = e.get("QUINT_BACKEND"), "QUINT_BACKEND"
	if name == "" {
		name, where = asked, "the Backend option"
	}
	if name != "" && name != rust && name != typescript {
		return "", "", errorf(ErrSetting, "%s is %q; it must be rust or typescript", where, name)
	}
	return name, where, nil
}

// settleBackend decides by the verdict on the evaluator, when Rust or nothing was chosen.
func settleBackend(chosen, where, verdict string) (name, why string, err error) {
	switch {
	case verdict == evaluatorWorks && chosen == rust:
		return rust, where, nil
	case verdict == evaluatorWorks:
		return rust, "Quint's default", nil
	case chosen == rust:
		return "", "", errorf(ErrEvaluator,
			"%s asks for it, and Quint says: %s; set QUINT_BACKEND=typescript to do without", where, verdict)
	}
	return typescript, "the Rust evaluator cannot be had: " + verdict, nil
}

// withBackend opens a session and runs do in it. If an evaluator that used to
// work no longer does, it asks for the backend once more.
func withBackend[T any](ctx context.Context, r *Runner, spec Spec, do func(*session) (T, error)) (T, error) {
	var none T
	s, err := r.open(ctx, spec)
	if err != nil {
		return none, err
	}
	for attempt := 0; ; attempt++ {
		s.Backend, _, err = r.Backend(ctx, s.quint, spec.Backend)
		if err != nil {
			return none, err
		}
		result, err := do(s)
		if !errors.Is(err, ErrEvaluator) || attempt > 0 {
			return result, err
		}
		if err := s.store.SetNote(s.quint.evaluatorNote(), ""); err != nil {
			return none, err
		}
	}
}
