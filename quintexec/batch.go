package quintexec

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"
	"golang.org/x/sync/errgroup"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/quintexec/internal/cache"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/quintexec/internal/imports"
)

// Batch is the traces of one request. They stay on disk until they are read.
type Batch struct {
	// Version and Backend are those of the Quint that made them.
	Version, Backend string
	// Cached is set if Quint did not have to run.
	Cached bool
	// Steps is how many each trace has unless it ended early, or 0 if no number is expected.
	Steps int

	session *session
	items   []item
}

// item is where one trace of a batch is, or why there is none.
type item struct {
	job   job
	entry *cache.Entry
	file  string
	err   error
}

// Len returns the number of traces.
func (b *Batch) Len() int { return len(b.items) }

// Command returns the call of Quint that makes trace i, in the spec's folder.
func (b *Batch) Command(i int) string { return b.items[i].job.args.String() }

// Read returns trace i as Quint wrote it. If the cache has lost or damaged the
// file, Quint makes it again.
func (b *Batch) Read(ctx context.Context, i int) ([]byte, error) {
	it := b.items[i]
	if it.err != nil {
		return nil, it.err
	}
	data, ok := it.entry.Read(it.file)
	if ok {
		return data, nil
	}
	defer b.session.runner.waiting("Quint to make a lost trace of " + b.session.File + " again")()
	whole := func(e *cache.Entry) bool { data, ok = e.Read(it.file); return ok }
	e, err := b.session.do(ctx, it.job, whole)
	if err == nil && !ok && !whole(e) {
		err = b.session.store.Fault(errors.New("a trace is gone as soon as it is written"))
	}
	return data, err
}

// doAll runs jobs, as many at once as there are slots, and checks the imports.
// Its error is that of the first import or job to have one, so it is
// the same on every run.
func (s *session) doAll(ctx context.Context, jobs []job) ([]*cache.Entry, error) {
	entries, errs := make([]*cache.Entry, len(jobs)), make([]error, len(jobs))
	contexts, cancels := make([]context.Context, len(jobs)), make([]context.CancelFunc, len(jobs))
	for i := range jobs {
		contexts[i], cancels[i] = context.WithCancel(ctx)
		defer cancels[i]()
	}
	var group errgroup.Group
	group.SetLimit(len(slots()))
	for i, j := range jobs {
		group.Go(func() error {
			if errs[i] = contexts[i].Err(); errs[i] == nil {
				entries[i], errs[i] = s.do(contexts[i], j, nil)
			}
			for later := i + 1; errs[i] != nil && later < len(jobs); later++ {
				cancels[later]()
			}
			return nil
		})
	}
	broken := make([]error, len(s.files)-1)
	for i, file := range s.files[1:] {
		group.Go(func() error { broken[i] = s.checkImport(ctx, file); return nil })
	}
	_ = group.Wait() // the errors are in the slices
	return entries, cmp.Or(slices.Concat([]error{context.Cause(ctx)}, broken, errs)...)
}

func (s *session) checkImports(ctx context.Context) error {
	defer s.runner.waiting("Quint to parse the imports of " + s.File)()
	_, err := s.doAll(ctx, nil)
	return err
}

// checkImport parses an imported file by itself. Quint drops the syntax errors
// of imports, and would run what it salvaged.
func (s *session) checkImport(ctx context.Context, file imports.File) error {
	if file.Text == nil {
		return nil
	}
	own, err := s.at(file.Path)
	if err != nil {
		return err
	}
	_, err = own.do(ctx, job{args: own.command("parse"), collect: func(_ context.Context, o *outcome, _ string, _ *cache.Entry) error {
		// Only syntax counts: a name may well resolve in the importer alone, and
		// a byte-order mark is no loss.
		o.Errors = slices.DeleteFunc(o.Errors, func(c complaint) bool {
			return !strings.HasPrefix(c.Explanation, "[QNT0") || strings.HasSuffix(c.Explanation, strayMark)
		})
		if o.raw != nil && len(o.Errors) == 0 {
			return nil
		}
		return own.failure(o)
	}}, nil)
	return err
}

func (s *session) batch(items []item, entries []*cache.Entry) *Batch {
	made := slices.ContainsFunc(entries, func(e *cache.Entry) bool { return e.Made })
	return &Batch{Version: s.quint.Version, Backend: s.Backend, Cached: !made, session: s, items: items}
}

// seeded adds the backend, and a seed derived from the user's and a purpose.
// Quint's seed is a counter, so nearby ones would give overlapping traces.
func (s *session) seeded(args flags, seed uint64, purpose any) flags {
	derived := xxhash.Sum64String(fmt.Sprint(seed, " ", purpose)) >> 16
	args = args.with("--backend", s.Backend).with("--seed", fmt.Sprintf("%#x", derived))
	if s.Backend == rust && args[0] == "run" {
		args = args.with("--n-threads", "1")
	}
	return args
}

// definition returns where the spec seems to define a name, for a message.
func (s *session) definition(name string) Diagnostic {
	for _, f := range s.files {
		for i, line := range strings.Split(string(f.Text), "\n") {
			words := strings.FieldsFunc(line, func(r rune) bool { return strings.ContainsRune(" \t\r=:(", r) })
			if at := slices.Index(words, name); at > 0 && at < 3 && slices.Contains([]string{"invariant", "val", "def"}, words[at-1]) {
				return Diagnostic{File: s.display(filepath.Clean(f.Path)), Line: i + 1, Column: strings.Index(line, words[0]) + 1}
			}
		}
	}
	return Diagnostic{}
}
