package quintexec

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/quintexec/internal/cache"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/quintexec/internal/imports"
)

// started is when the process did. Cache entries used since then are kept.
var started = time.Now().Add(-time.Second)

// job is one call of Quint whose result is cached.
type job struct {
	args    flags
	pattern string
	long    bool // a part of a batch that was split
	// collect checks what Quint left in dir, and adds it to the entry.
	collect func(ctx context.Context, o *outcome, dir string, e *cache.Entry) error
	// compose, in place of collect, is for a job of several calls, whose args only
	// name it. It does what must not happen under the entry's lock, and returns the rest.
	compose func(ctx context.Context) (fill, error)
}

// fill makes a cache entry in an empty folder.
type fill = func(dir string, e *cache.Entry) error

// do returns the job's entry, running Quint if there is no usable one.
func (s *session) do(ctx context.Context, j job, usable func(*cache.Entry) bool) (*cache.Entry, error) {
	if j.compose != nil {
		return s.doComposed(ctx, j, usable)
	}
	return s.store.Get(ctx, s.key(j.args), usable, func(dir string, e *cache.Entry) error {
		release, err := s.takeSlot(ctx, j.long)
		if err != nil {
			return err
		}
		defer release()
		var trimming sync.WaitGroup
		trimming.Go(func() { s.store.Trim(maxCacheBytes, maxCacheEntries, started) })
		o, err := s.call(ctx, s.dir, dir, nil, j.args, j.pattern)
		trimming.Wait()
		if err != nil {
			return err
		}
		now, err := s.at(s.files[0].Path)
		if err != nil || now.digest(false) != s.digest(false) {
			return errorf(ErrSpec, "%s changed while Quint was reading it; run again", s.File)
		}
		return j.collect(ctx, o, dir, e)
	})
}

func (s *session) doComposed(ctx context.Context, j job, usable func(*cache.Entry) bool) (*cache.Entry, error) {
	e := s.store.Lookup(s.key(j.args))
	if e != nil && (usable == nil || usable(e)) {
		return e, nil
	}
	fill, err := j.compose(ctx)
	if err != nil {
		return nil, err
	}
	s.store.Trim(maxCacheBytes, maxCacheEntries, started)
	return s.store.Get(ctx, s.key(j.args), usable, fill)
}

func (s *session) cached(j job) bool { return s.store.Lookup(s.key(j.args)) != nil }

// headStart begins a job that will probably be needed, if there is a core for
// it. Whoever needs it finds it in the cache, or else makes it again.
func (s *session) headStart(ctx context.Context, j job) (abandon func()) {
	ctx, cancel := context.WithCancel(ctx)
	var running sync.WaitGroup
	if len(slots()) > 1 {
		j.long = true
		running.Go(func() { _, _ = s.do(ctx, j, nil) })
	}
	return func() {
		cancel()
		running.Wait()
	}
}

// doAll runs jobs, as many at once as there are slots, and checks the imports.
// Its error is that of the first import or job to have one, so it is the same
// on every run: a job that fails cancels only those after it.
func (s *session) doAll(ctx context.Context, jobs []job) ([]*cache.Entry, error) {
	entries := make([]*cache.Entry, len(jobs))
	errs := make([]error, len(jobs))
	contexts := make([]context.Context, len(jobs))
	cancels := make([]context.CancelFunc, len(jobs))
	for i := range jobs {
		contexts[i], cancels[i] = context.WithCancel(ctx)
		defer cancels[i]()
	}
	var group errgroup.Group
	group.SetLimit(len(slots()))
	for i, j := range jobs {
		group.Go(func() error {
			if contexts[i].Err() != nil { // the cause comes before it among the errors
				return nil
			}
			entries[i], errs[i] = s.do(contexts[i], j, nil)
			if errs[i] != nil {
				for _, cancel := range cancels[i+1:] {
					cancel()
				}
			}
			return nil
		})
	}
	broken := make([]error, len(s.files)-1)
	for i, file := range s.files[1:] {
		group.Go(func() error {
			broken[i] = s.checkImport(ctx, file)
			return nil
		})
	}
	_ = group.Wait() // the errors are in the slices
	return entries, cmp.Or(context.Cause(ctx), cmp.Or(broken...), cmp.Or(errs...))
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
	collect := func(_ context.Context, o *outcome, _ string, _ *cache.Entry) error {
		// Only syntax counts: a name may well resolve in the importer alone, and
		// a byte-order mark is no loss.
		o.Errors = slices.DeleteFunc(o.Errors, func(c complaint) bool {
			return !strings.HasPrefix(c.Explanation, "[QNT0") || strings.HasSuffix(c.Explanation, strayMark)
		})
		if o.raw != nil && len(o.Errors) == 0 {
			return nil
		}
		return own.failure(o)
	}
	_, err = own.do(ctx, job{args: own.command("parse"), collect: collect}, nil)
	return err
}
