package check

import (
	"context"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/qcginkgo/internal/gotest"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/quintexec"
)

// quint is a suite's way to Quint. It keeps the answer to each request.
type quint struct {
	host Host
	// settled is the environment as the suite began, less our own variables.
	settled []string

	lock    sync.Mutex
	runners map[string]*quintexec.Runner // by our variables
	answers map[string]*answer
}

// answer is what Quint gave for one request. Only the holder of turn may touch it.
type answer struct {
	turn  chan struct{}
	done  bool
	batch *quintexec.Batch
	err   error
}

func isOurVariable(setting string) bool { return strings.HasPrefix(setting, "QUINT_") }

func newQuint(host Host, environment []string) *quint {
	return &quint{
		host:    host,
		settled: slices.DeleteFunc(environment, isOurVariable),
		runners: map[string]*quintexec.Runner{},
		answers: map[string]*answer{},
	}
}

// runner returns one for the settled environment, with the QUINT_ variables as
// they are now: a setup node that sets one of those means it for us.
func (q *quint) runner() *quintexec.Runner {
	ours := slices.DeleteFunc(os.Environ(), func(setting string) bool { return !isOurVariable(setting) })
	slices.Sort(ours)
	key := strings.Join(ours, "\x00")
	q.lock.Lock()
	defer q.lock.Unlock()
	if q.runners[key] == nil {
		q.runners[key] = &quintexec.Runner{
			Env: slices.Concat(q.settled, ours), Dir: gotest.PackageDir,
			Notice: q.host.Notice, Progress: q.host.Progress,
		}
	}
	return q.runners[key]
}

// once returns what the first call of ask for a request gave, while the spec and
// our variables stay the same. Across processes, the cache has Quint run once.
func (q *quint) once(
	ctx context.Context, spec quintexec.Spec, request any, ask func(*quintexec.Runner) (*quintexec.Batch, error),
) (*quintexec.Batch, error) {
	version := func() string { return fmt.Sprint(quintexec.Fingerprint(gotest.FromPackage(spec.File))) }
	runner, before := q.runner(), version()
	a := q.answerFor(fmt.Sprintf("%#v %p %s", request, runner, before))
	select {
	case a.turn <- struct{}{}:
		defer func() { <-a.turn }()
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
	if !a.done {
		a.batch, a.err = ask(runner)
		a.done = ctx.Err() == nil && version() == before
	}
	return a.batch, a.err
}

func (q *quint) answerFor(key string) *answer {
	q.lock.Lock()
	defer q.lock.Unlock()
	if q.answers[key] == nil {
		q.answers[key] = &answer{turn: make(chan struct{}, 1)}
	}
	return q.answers[key]
}

// forgetErrors has the requests that failed asked again. None may be under way.
func (q *quint) forgetErrors() {
	q.lock.Lock()
	defer q.lock.Unlock()
	maps.DeleteFunc(q.answers, func(_ string, a *answer) bool { return a.err != nil })
}

// note returns what the cache remembers under a key, or "".
func (q *quint) note(key string) string {
	cache, err := q.runner().Cache()
	if err != nil {
		return ""
	}
	return cache.Note(key)
}

// setNote has the cache remember a text. Notes are a convenience, so a cache that cannot keep one is no error.
func (q *quint) setNote(key, text string) {
	cache, err := q.runner().Cache()
	if err == nil {
		_ = cache.SetNote(key, text)
	}
}
