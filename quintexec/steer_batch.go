package quintexec

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/quintexec/internal/cache"
)

// Search makes traces by steering. It must give the same ones whenever it has the same Name.
type Search struct {
	Steering
	// Name covers all that decides the traces, other than the Steering and Quint's version.
	Name string
	// Find hands over each trace, with its index from 0, and returns the [Batch.Report].
	Find func(ctx context.Context, st *Steerer, keep Keep) (report string, err error)
}

// Keep stores a trace of a [Search]. It is safe for concurrent use.
type Keep func(index int, trace *itf.Trace) error

const (
	countFact = "count"
	// steeringLayout changes whenever the same request would give other traces.
	steeringLayout = "2"
)

// Search returns the traces of a search, which runs only if the cache lacks them.
func (r *Runner) Search(ctx context.Context, search Search) (*Batch, error) {
	return withBackend(ctx, r, search.Spec, func(s *session) (*Batch, error) {
		prepare := func(ctx context.Context) (*Steerer, error) { return s.steerer(ctx, search.Steering) }
		return s.search(ctx, search, prepare)
	})
}

// preparation makes the steerer of a search that the cache lacks.
type preparation func(context.Context) (*Steerer, error)

func (s *session) search(ctx context.Context, search Search, prepare preparation) (*Batch, error) {
	request := fmt.Sprintf("%q", []any{s.Backend, s.initAndStep(), search.Invariants, search.Reaching, search.Name})
	j := job{args: append(s.command("steer"), steeringLayout, request)}
	j.compose = func(ctx context.Context) (fill, error) {
		st, err := prepare(ctx)
		return func(dir string, e *cache.Entry) (err error) {
			st.wait = &wait{"Quint to steer " + s.File, time.Now()}
			defer s.runner.begin(st.wait)()
			e.Facts[reportFact], err = search.Find(ctx, st, s.keeper(dir, e))
			e.Facts[namesFact] = strings.Join(st.spec.Names(), " ")
			e.Facts[countFact] = strconv.Itoa(len(e.Sums))
			return err
		}, err
	}
	entry, err := s.do(ctx, j, nil)
	if err != nil {
		return nil, err
	}
	entries := []*cache.Entry{entry}
	items := make([]item, total(entries, countFact))
	for i := range items {
		items[i] = item{job: j, entry: entry, file: traceFile(i)}
	}
	batch := s.batch(items, entries)
	batch.steering = &search.Steering
	return batch, nil
}

// Doing says what a [Search] is waiting for, in the words of [Runner.Progress].
func (st *Steerer) Doing(what string) {
	if st.wait != nil {
		st.session.runner.rename(st.wait, what)
	}
}

func (s *session) keeper(dir string, e *cache.Entry) Keep {
	var lock sync.Mutex
	return func(index int, trace *itf.Trace) error {
		data := trace.Encode()
		lock.Lock()
		defer lock.Unlock()
		e.Add(traceFile(index), data)
		return s.store.Fault(os.WriteFile(filepath.Join(dir, traceFile(index)), data, 0o666))
	}
}
