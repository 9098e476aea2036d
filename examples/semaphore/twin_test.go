package semaphore_test

import (
	"context"
	"slices"
	"sync"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/examples/internal/twin"
)

// forgetful is a semaphore that wakes its waiters on a release, but not when the one ahead of them gives up.
type forgetful struct {
	lock    sync.Mutex
	used    int64
	waiters []*waiter
}

type waiter struct {
	n     int64
	ready chan struct{}
}

func (s *forgetful) Acquire(ctx context.Context, n int64) error {
	if s.TryAcquire(n) {
		return nil
	}
	w := &waiter{n, make(chan struct{})}
	s.lock.Lock()
	s.waiters = append(s.waiters, w)
	s.lock.Unlock()
	select {
	case <-w.ready:
		return nil
	case <-ctx.Done():
		s.lock.Lock()
		defer s.lock.Unlock()
		s.waiters = slices.DeleteFunc(s.waiters, func(other *waiter) bool { return other == w })
		return ctx.Err()
	}
}

func (s *forgetful) TryAcquire(n int64) bool {
	s.lock.Lock()
	defer s.lock.Unlock()
	got := len(s.waiters) == 0 && s.used+n <= size
	if got {
		s.used += n
	}
	return got
}

func (s *forgetful) Release(n int64) {
	s.lock.Lock()
	defer s.lock.Unlock()
	s.used -= n
	for len(s.waiters) > 0 && s.used+s.waiters[0].n <= size {
		s.used += s.waiters[0].n
		close(s.waiters[0].ready)
		s.waiters = s.waiters[1:]
	}
}

var _ = twin.Describe([]twin.Planted[func() weighted]{{
	Name:  "a wake-up is lost",
	Twin:  func() weighted { return new(forgetful) },
	At:    "cancel",
	Shows: `held\["g\d"\] +spec [12] +app 0`,
	Quick: true,
}}, drive, options)
