package quintexec

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/quintexec/internal/cache"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/quintexec/internal/imports"
)

// Label returns a batch of one trace of a run, with the action names and picks
// that quint run --mbt records. The run is named as for [Runner.Test], which
// also gives the verdict on it, with the reason.
func (r *Runner) Label(ctx context.Context, spec Spec, seed uint64, run string) (*Batch, error) {
	return withBackend(ctx, r, spec, func(s *session) (*Batch, error) {
		defer r.waiting("Quint to trace the run " + run + " of " + s.File)()
		batch, err := s.label(ctx, seed, run)
		if batch != nil || err != nil {
			return batch, err
		}

		if !s.spells(run) {
			return nil, s.noRun(run)
		}
		// The main module calls the run by some end of the name that quint test prints.
		entries, err := s.doAll(ctx, []job{s.test(Script{Seed: seed, Runs: []string{run}})})
		if err != nil {
			return nil, err
		}
		printed, e := s.verdict(entries[0], run)
		if e != nil {
			return nil, e
		}
		for _, name := range suffixes(printed) {
			batch, err = s.label(ctx, seed, name)
			if batch != nil || err != nil {
				return batch, err
			}
		}
		return nil, errorf(ErrNoRun, "the main module of %s has no name for the run %s; import it there", s.File, run)
	})
}

// spells reports whether the last part of a name is a word in the spec, which
// spares a call of Quint for most that are misspelt.
func (s *session) spells(name string) bool {
	all := suffixes(name)
	word := regexp.MustCompile(`\b` + regexp.QuoteMeta(strings.ToValidUTF8(all[len(all)-1], "?")) + `\b`)
	return slices.ContainsFunc(s.files, func(f imports.File) bool { return word.Match(f.Text) })
}

// suffixes returns a::b::c, b::c and c for a::b::c.
func suffixes(name string) (all []string) {
	for more := true; more; _, name, more = strings.Cut(name, "::") {
		all = append(all, name)
	}
	return all
}

// A run is traced as the init of a simulation with no steps. Each of these forms
// makes an error of a last action that is disabled, which a bare run would just lack.
const (
	// This one ends with the run's last state, on which Quint evaluates the declared observations.
	asserted = "all { assert(%s) }"
	// This one leaves init disabled, so none is evaluated. The Rust evaluator calls that a violation.
	disabled = "all { %s.then(false) }"
)

// label returns no batch and no error if the main module does not know the name.
func (s *session) label(ctx context.Context, seed uint64, name string) (*Batch, error) {
	forms := []string{disabled}
	if s.Backend == rust {
		forms = []string{asserted, disabled}
	}
	for _, form := range forms {
		j := s.labelling(seed, name, form)
		entries, err := s.doAll(ctx, []job{j})
		if err != nil {
			return nil, err
		}
		if len(entries[0].Sums) > 0 {
			return s.batch([]item{{job: j, entry: entries[0], file: traceFile(0)}}, entries), nil
		}
		if total(entries, stoppedFact) == 0 {
			break
		}
	}
	return nil, nil
}

// labelling returns the job for one form. Its entry has no trace if the name is
// unknown, or if Quint stopped at the state after .fail(), which has no variables.
func (s *session) labelling(seed uint64, name, form string) job {
	args := s.seeded(append(s.command("run"), "--mbt"), seed, name).
		with("--init", fmt.Sprintf(form, name)).
		with("--step", "true").with("--invariant", "true").with("--max-steps", "0")
	collect := func(_ context.Context, o *outcome, dir string, e *cache.Entry) error {
		err := s.failure(o)
		switch {
		case o.mentions("QNT404") && o.Stage == "running":
			return nil
		case o.mentions("QNT502") && form == asserted:
			e.Facts[stoppedFact] = "1"
			return nil
		case o.mentions("QNT508", "QNT513"):
			return s.explain(o, errorf(ErrRunFailed,
				"%s fails in %s itself on some of its random choices, so the fault is in the spec", name, s.File))
		case err != nil && o.Status != "violation":
			return err
		}
		return s.collect(o, dir, 1, e, func(*itf.Trace) *Error { return nil })
	}
	return job{args: args, pattern: tracePattern, collect: collect}
}
