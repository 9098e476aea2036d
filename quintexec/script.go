package quintexec

import (
	"cmp"
	"context"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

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
			full, e := s.verdict(entries[0], run)
			items[i] = item{job: j, entry: entries[0], file: testFile(full)}
			if e != nil {
				e.Command = j.args.String()
				items[i].err = e
			}
		}
		return s.batch(items, entries), nil
	})
}

func testFile(run string) string { return "test_" + run + ".itf.json" }

// The facts of a test's entry, by qualified name, are these.
const (
	runPassed     = "passed"
	runIgnored    = "ignored"
	runOverflowed = "overflowed"
	runFailed     = "failed: " // and why
)

func (s *session) test(script Script) job {
	// --match sees the declared name, which may be any suffix of the given one.
	var names []string
	for _, run := range script.Runs {
		names = append(names, suffixes(regexp.QuoteMeta(run))...)
	}
	slices.Sort(names)
	args := s.seeded(s.command("test"), script.Seed, "test").
		with("--max-samples", strconv.Itoa(max(script.MaxSamples, 1))).
		with("--match", "^("+strings.Join(slices.Compact(names), "|")+")$")
	return job{args: args, pattern: testFile("{test}"), collect: s.collectRuns}
}

// collectRuns adds the verdict on each run to the entry, and the traces of those that passed.
func (s *session) collectRuns(ctx context.Context, o *outcome, dir string, e *cache.Entry) error {
	if len(o.Failed) == 0 && !o.mentions("no tests matched") {
		if err := s.failure(o); err != nil {
			return err
		}
	}
	for _, run := range o.Ignored {
		e.Facts[run] = runIgnored
	}
	for _, run := range o.Passed {
		data, trace, err := readTrace(filepath.Join(dir, testFile(run)))
		if err != nil {
			return s.explain(o, errorf(ErrPartial, "Quint passed the run %s of %s, but wrote no whole trace of it",
				run, s.File))
		}
		e.Add(testFile(run), data)
		e.Facts[run] = runPassed
		if len(trace.States) == 0 || trace.States[0].Vars.Len() == 0 { // a Boolean val passes too
			e.Facts[run] = runIgnored
		}
	}
	if len(o.Failed) == 0 {
		return nil
	}
	return s.collectFailedRuns(ctx, o, e)
}

// collectFailedRuns calls Quint again, as it only prints why a run failed.
func (s *session) collectFailedRuns(ctx context.Context, o *outcome, e *cache.Entry) error {
	output := s.retell(ctx, s.dir, o.args, "2")
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	for _, run := range o.Failed {
		reason := s.reason(output, run)
		told := &outcome{args: o.args}
		told.exit.Output = cmp.Or(reason, output)
		switch {
		case told.mentions("QNT516") && told.mentions("Expected boolean"): // the Rust evaluator, on what is no run
			e.Facts[run] = runIgnored
		case told.mentions("QNT516", "QNT517"): // the backend is at fault, and may not be the next time
			return s.failure(told)
		case told.overflowed():
			e.Facts[run] = runOverflowed
		default:
			e.Facts[run] = runFailed + reason
		}
	}
	return nil
}

// folderMark stands for the spec's folder in a reason, as the same spec may be used elsewhere.
const folderMark = "\x00"

var indentation = regexp.MustCompile(`(?m)^ {1,7}`)

// reason cuts the account of one failed run out of what quint test printed.
func (s *session) reason(output, run string) string {
	account := regexp.MustCompile(`(?s)\n\s*\d+\) ` + regexp.QuoteMeta(run) + `:\r?\n(.*?)\n\s*Use --seed`)
	match := account.FindStringSubmatch(output)
	if match == nil {
		return ""
	}
	text := indentation.ReplaceAllString(match[1], "")
	return strings.ReplaceAll(text, s.dir+string(filepath.Separator), folderMark)
}

// verdict returns the qualified name of the run that a name means, or why it has no trace.
func (s *session) verdict(e *cache.Entry, run string) (string, *Error) {
	full, err := s.qualify(e, run)
	if err != nil {
		return "", err
	}
	switch e.Facts[full] {
	case runPassed:
		return full, nil
	case runIgnored:
		return "", errorf(ErrNoRun, "%s of %s takes parameters or is not a run, so it has no trace", run, s.File)
	case runOverflowed:
		return "", s.overflow()
	}
	failed := errorf(ErrRunFailed,
		"%s fails in %s itself, so the fault is in the spec and the application was not tried", run, s.File)
	folder := strings.TrimSuffix(s.display(filepath.Join(s.dir, "x")), "x")
	failed.Output = strings.ReplaceAll(strings.TrimPrefix(e.Facts[full], runFailed), folderMark, folder)
	return "", failed
}

func (s *session) noRun(run string) *Error {
	return errorf(ErrNoRun,
		"%s has no run called %s; check its spelling, and that Main names the module it is in", s.File, run)
}

// qualify returns the one name in a test's entry that is run, or ends in it.
func (s *session) qualify(e *cache.Entry, run string) (string, *Error) {
	if _, ok := e.Facts[run]; ok {
		return run, nil
	}
	var fits []string
	for _, full := range slices.Sorted(maps.Keys(e.Facts)) {
		if strings.HasSuffix(full, "::"+run) {
			fits = append(fits, full)
		}
	}
	switch len(fits) {
	case 0:
		return "", s.noRun(run)
	case 1:
		return fits[0], nil
	}
	for i, full := range fits {
		names := suffixes(full)
		if len(names) > 2 {
			fits[i] = names[1] // the main module's name tells none apart
		}
	}
	return "", errorf(ErrNoRun, "%s fits %s in %s; give a longer name", run, strings.Join(fits, " and "), s.File)
}
