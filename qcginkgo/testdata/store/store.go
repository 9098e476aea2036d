// Package store is the application in the documentation's examples.
package store

import (
	"errors"
	"fmt"
	"maps"
)

// ErrMissing is the error for a key that is not stored.
var ErrMissing = errors.New("no such key")

// Store maps keys to numbers.
type Store struct {
	data  map[string]int `quint:"data"`
	stats struct {
		writes int `quint:"writes"`
	}
	misses int
}

// Reset empties the store.
//
//quint:init
func (s *Store) Reset() { *s = Store{data: map[string]int{}} }

// Put stores a value.
//
//quint:action insert,update
func (s *Store) Put(key string, value int) {
	s.data[key] = value
	s.stats.writes++
}

// Delete removes a key.
//
//quint:action delete picks=key
//quint:action deleteMissing picks=key want=error
func (s *Store) Delete(k string) error {
	if _, ok := s.Get(k); !ok {
		return ErrMissing
	}
	delete(s.data, k)
	return nil
}

// Get looks a key up.
//
//quint:action get returns=found
func (s *Store) Get(key string) (int, bool) {
	value, ok := s.data[key]
	if !ok {
		s.misses++
	}
	return value, ok
}

// Misses counts the keys that were looked for in vain.
//
//quint:state misses
func (s *Store) Misses() int { return s.misses }

// Data returns all that is stored.
func (s *Store) Data() map[string]int { return maps.Clone(s.data) }

// New returns an empty store.
func New() *Store { return &Store{data: map[string]int{}} }

// JobID is chosen by a Queue.
type JobID string

// Queue holds jobs until they are cancelled.
type Queue struct {
	Waiting map[JobID]bool
	made    int
}

// Submit adds a job.
func (q *Queue) Submit() JobID {
	q.made++
	id := JobID(fmt.Sprint("job-", q.made))
	q.Waiting[id] = true
	return id
}

// Cancel removes a job.
func (q *Queue) Cancel(id JobID) { delete(q.Waiting, id) }

// NewQueue returns an empty queue.
func NewQueue() *Queue { return &Queue{Waiting: map[JobID]bool{}} }
