package quintexec

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/quintexec/internal/cache"
)

// Script asks for the traces of a spec's runs.
type Script struct {
	Spec
	Seed uint64
	// Runs are the names, qualified where a suffix would fit several. They share
	// one random stream, so pass the same ones whichever will be read.
	Runs []string
	// MaxSamples is how often a randomized run is tried; 0 means once.
	MaxSamples int
}

// Test judges all the runs with one quint test. The batch has a trace for each
// run, with no action names in it. Reading that of a run that failed, or does
// not exist, gives that run's error.
func (r *Runner) Test(ctx context.Context, script Script) (*Batch, error) {
	if len(script.Runs) == 0 || script.MaxSamples < 0 {
		return nil, errorf(ErrSetting, "a script needs at least one run, and at least one sample")
	}
	return withBackend(ctx, r, script.Spec, func(s *session) (*Batch, error) {
		j := s.test(script)
		defer r.waiting("quint test " + s.File)()
		entries, err := s.doAll(ctx, []job{j})
		if err != nil {
			return nil, err
		}
		items := make([]item, len(script.Runs))
		for i, run := range script.Runs {
			items[i] = item{job: j, entry: entries[0]}
			full, e := s.verdict(entries[0], run)
			if items[i].file = testFile(full); e != nil {
				e.Command, items[i].err = j.args.String(), e
			}
		}
		return s.batch(items, entries), nil
	})
}

func testFile(run string) string { return "test_" + run + ".itf.json" }

// The facts of a test's entry, by qualified name, are these or why it failed.
const (
	runPassed  = "passed"
	runIgnored = "ignored"
	runFailed  = "failed: "
)

func (s *session) test(script Script) job {
	// --match sees the declared name, which may be any suffix of the given one.
	var names []string
	for _, run := range script.Runs {
		for more := true; more; _, run, more = strings.Cut(run, "::") {
			names = append(names, regexp.QuoteMeta(run))
		}
	}
	slices.Sort(names)
	args := s.seeded(s.command("test"), script.Seed, "test").
		with("--max-samples", strconv.Itoa(max(script.MaxSamples, 1))).
		with("--match", "^("+strings.Join(slices.Compact(names), "|")+")$")
	return job{args: args, pattern: testFile("{test}"), collect: func(ctx context.Context, o *outcome, dir string, e *cache.Entry) error {
		if err := s.failure(o); err != nil && len(o.Failed) == 0 && !o.mentions("no tests matched") {
			return err
		}
		for _, run := range o.Ignored {
			e.Facts[run] = runIgnored
		}
		for _, run := range o.Passed {
			data, err := os.ReadFile(filepath.Join(dir, testFile(run)))
			var trace *itf.Trace
			if err == nil {
				trace, err = itf.Parse(data)
			}
			if err != nil {
				return s.explain(o, errorf(ErrPartial, "Quint passed the run %s of %s, but wrote no whole trace of it", run, s.File))
			}
			if e.Facts[run] = runPassed; len(trace.States) == 0 || trace.States[0].Vars.Len() == 0 {
				e.Facts[run] = runIgnored // a Boolean val passes too
			}
			e.Add(testFile(run), data)
		}
		if len(o.Failed) == 0 {
			return nil
		}
		told := &outcome{args: args}
		told.exit.Output = s.retell(ctx, s.dir, args, "2")
		if err := s.failure(told); ctx.Err() != nil || told.mentions("QNT516", "QNT517", "QNT600", "QNT601") {
			return errors.Join(context.Cause(ctx), err) // the backend is at fault, not the run
		}
		for _, run := range o.Failed {
			e.Facts[run] = runFailed + s.reason(told.exit.Output, run)
		}
		return nil
	}}
}

// reason cuts the account of one failed run out of what quint test printed. The
// spec's folder is left as a NUL, since the same spec may be used elsewhere.
func (s *session) reason(output, run string) string {
	section := regexp.MustCompile(`(?s)\n\s*\d+\) ` + regexp.QuoteMeta(run) + `:\r?\n(.*?)\n\s*Use --seed`).FindStringSubmatch(output)
	if section == nil {
		return ""
	}
	text := regexp.MustCompile(`(?m)^ {1,7}`).ReplaceAllString(section[1], "")
	return strings.ReplaceAll(text, s.dir+string(filepath.Separator), "\x00")
}

// verdict returns the qualified name of the run that a name means, or why it has no trace.
func (s *session) verdict(e *cache.Entry, run string) (string, *Error) {
	var fits []string
	for full := range e.Facts {
		if full == run {
			fits = []string{full}
			break
		}
		if strings.HasSuffix(full, "::"+run) {
			fits = append(fits, full)
		}
	}
	switch slices.Sort(fits); {
	case len(fits) == 0:
		return "", errorf(ErrNoRun, "%s has no run called %s; check its spelling, and that Main names the module it is in", s.File, run)
	case len(fits) > 1:
		for i, full := range fits {
			if _, rest, _ := strings.Cut(full, "::"); strings.Contains(rest, "::") {
				fits[i] = rest // without the main module, which is how Label needs it
			}
		}
		return "", errorf(ErrNoRun, "%s fits %s in %s; give a longer name", run, strings.Join(fits, " and "), s.File)
	case e.Facts[fits[0]] == runIgnored:
		return "", errorf(ErrNoRun, "%s of %s takes parameters or is not a run, so it has no trace", run, s.File)
	case e.Facts[fits[0]] == runPassed:
		return fits[0], nil
	}
	failed := errorf(ErrRunFailed, "%s fails in %s itself, so the fault is in the spec and the application was not tried", run, s.File)
	folder := strings.TrimSuffix(s.display(filepath.Join(s.dir, "x")), "x")
	failed.Output = strings.ReplaceAll(strings.TrimPrefix(e.Facts[fits[0]], runFailed), "\x00", folder)
	return "", failed
}

// Label returns a batch of one trace of a run, with the action names and picks
// that quint run --mbt records. The run is named as the main module would name
// it. The verdict on it, with the reason, comes from [Runner.Test].
func (r *Runner) Label(ctx context.Context, spec Spec, seed uint64, run string) (*Batch, error) {
	return withBackend(ctx, r, spec, func(s *session) (*Batch, error) {
		// Either form makes an error of a last action that is disabled, where a bare
		// run would just lack that step. The first also keeps declared observations
		// off the empty state after .fail(), but Rust would call it a violation.
		whole := "all { %s.then(false) }"
		if s.Backend == rust {
			whole = "all { assert(%s) }"
		}
		args := s.seeded(append(s.command("run"), "--mbt"), seed, run).
			with("--init", fmt.Sprintf(whole, run)).with("--step", "true").with("--invariant", "true").with("--max-steps", "0")
		j := job{args: args, pattern: tracePattern, collect: func(_ context.Context, o *outcome, dir string, e *cache.Entry) error {
			switch {
			case o.mentions("QNT404") && o.Stage == "running":
				return s.explain(o, errorf(ErrNoRun, "the main module of %s knows no run as %s; name it as that module would, such as A::name for an instance A", s.File, run))
			case o.mentions("QNT508", "QNT513"):
				return s.explain(o, errorf(ErrRunFailed, "%s fails in %s itself on some of its random choices, so the fault is in the spec", run, s.File))
			}
			if err := s.failure(o); err != nil {
				return err
			}
			return s.collect(o, dir, 1, e, func(*itf.Trace) *Error { return nil })
		}}
		defer r.waiting("Quint to trace the run " + run + " of " + s.File)()
		entries, err := s.doAll(ctx, []job{j})
		if err != nil {
			return nil, err
		}
		return s.batch([]item{{job: j, entry: entries[0], file: traceFile(0)}}, entries), nil
	})
}
