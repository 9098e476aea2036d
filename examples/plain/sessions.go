// Package plain keeps the sessions of users, and ends those that are idle.
package plain

import (
	"maps"
	"slices"
	"sync"
	"time"
)

// SweepEvery is how long a session may outlast its limit.
const SweepEvery = 500 * time.Millisecond

// Sessions knows who is logged in. It is safe for concurrent use.
type Sessions struct {
	lock sync.Mutex
	seen map[string]time.Time
	stop chan struct{}
}

// New returns sessions that end once they have been idle for limit.
func New(limit time.Duration) *Sessions {
	s := &Sessions{seen: map[string]time.Time{}, stop: make(chan struct{})}
	go s.sweep(limit)
	return s
}

func (s *Sessions) sweep(limit time.Duration) {
	for ticks := time.Tick(SweepEvery); ; {
		select {
		case <-s.stop:
			return
		case <-ticks:
			s.lock.Lock()
			maps.DeleteFunc(s.seen, func(_ string, seen time.Time) bool { return time.Since(seen) >= limit })
			s.lock.Unlock()
		}
	}
}

// Close stops the ending of idle sessions.
func (s *Sessions) Close() { close(s.stop) }

// Login starts a user's session.
func (s *Sessions) Login(user string) {
	s.lock.Lock()
	defer s.lock.Unlock()
	s.seen[user] = time.Now()
}

// Visit reports whether the user has a session, and keeps it alive.
func (s *Sessions) Visit(user string) bool {
	s.lock.Lock()
	defer s.lock.Unlock()
	_, ok := s.seen[user]
	if ok {
		s.seen[user] = time.Now()
	}
	return ok
}

// Logout ends a user's session.
func (s *Sessions) Logout(user string) {
	s.lock.Lock()
	defer s.lock.Unlock()
	delete(s.seen, user)
}

// Users returns those who have a session, in any order.
func (s *Sessions) Users() []string {
	s.lock.Lock()
	defer s.lock.Unlock()
	return slices.Collect(maps.Keys(s.seen))
}
