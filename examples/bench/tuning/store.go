package tuning

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"

	bolt "go.etcd.io/bbolt"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/core"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/examples/bench"
)

const (
	cachesDraft      = "a read caches an uncommitted write"
	keepsMiss        = "a commit leaves a cached miss"
	keepsErased      = "a commit leaves an erased key in the cache"
	eraseDropsWrite  = "erasing a key that the transaction wrote only drops the write"
	logsOnce         = "a key is logged for undo once in a transaction"
	undoesForwards   = "undo applies its log from the oldest entry"
	undoesTooFar     = "undo goes back to the first savepoint"
	undoLosesErasure = "undo forgets an erasure made before the savepoint"
	revisionNotSaved = "a commit that only erases does not save its revision"
)

// Every write takes a begin. A bug in the draft shows only at a read or a commit, and one in the
// cache only at a read. A key is stored after three steps: begin, write and commit.
var storeModel = bench.Model{
	Name:    "store",
	Spec:    bench.Beside("testdata/store.qnt"),
	Driver:  storeDriver,
	Machine: storeMachine,
	Bugs: []bench.Bug{
		// The write is read, and then taken back; a second write would hide the cache.
		bench.Planted(cachesDraft, `begin`, `write("a", 1)`, `read("a")`, `abort`, `read("a")`),
		// A read on each side of storing the key.
		bench.Planted(keepsMiss, `read("a")`, `begin`, `write("a", 1)`, `commit`, `read("a")`),
		// The key is stored, and read on each side of a transaction that erases it.
		bench.Planted(keepsErased, stored(`read("a")`, `begin`, `erase("a")`, `commit`, `read("a")`)...),
		// Only a stored key can come back.
		bench.Planted(eraseDropsWrite, stored(`begin`, `write("a", 2)`, `erase("a")`, `commit`)...),
		// A change on each side of the savepoint.
		bench.Planted(logsOnce, `begin`, `write("a", 1)`, `savepoint`, `write("a", 2)`, `undo`, `commit`),
		// Two changes after the savepoint.
		bench.Planted(undoesForwards, `begin`, `savepoint`, `write("a", 1)`, `write("a", 2)`, `undo`, `commit`),
		// A change between two savepoints.
		bench.Planted(undoesTooFar, `begin`, `savepoint`, `write("a", 1)`, `savepoint`, `undo`, `commit`),
		// Only a stored key can come back, and it is changed on each side of the savepoint.
		bench.Planted(undoLosesErasure,
			stored(`begin`, `erase("a")`, `savepoint`, `write("a", 2)`, `undo`, `commit`)...),
		// Only erasing a stored key makes a revision, and only restart reads it from the file.
		bench.Planted(revisionNotSaved, stored(`begin`, `erase("a")`, `commit`, `restart`)...),
	},
}

// stored returns the calls that store the key "a", followed by more.
func stored(more ...string) []string {
	return append([]string{`begin`, `write("a", 1)`, `commit`}, more...)
}

func storeDriver(bug string) *core.Driver {
	s := &store{bug: bug}
	return &core.Driver{
		Init: bench.Do("init", s.create),
		Halt: bench.Do("halt", s.destroy),
		Actions: []core.Handler{
			bench.Do("begin", s.begin),
			bench.Do("write", s.write, "key", "value"),
			bench.Do("erase", s.erase, "key"),
			bench.Returning("found", bench.Do("read", s.read, "key")),
			bench.Do("savepoint", s.savepoint),
			bench.Do("undo", s.undo),
			bench.Do("commit", s.commit),
			bench.Do("abort", s.abort),
			bench.Do("restart", s.restart),
		},
		Readers: []core.Reader{
			{Path: "committed", Read: func(context.Context) (any, error) { return s.dump() }},
			bench.Read("revision", func() uint64 { return s.revision }),
			bench.Read("open", func() bool { return s.draft != nil }),
		},
		Ignore: []string{"draft", "savepoints"},
	}
}

// store keeps bytes in bbolt, behind a read cache. A transaction's changes stay in memory until it commits.
type store struct {
	bug, dir string
	db       *bolt.DB
	revision uint64
	cache    map[string][]byte // nil for a key that is known to be missing
	draft    map[string][]byte // nil for a key that is erased
	log      []undoEntry
	marks    []int // the length of the log at each savepoint
}

// undoEntry is what the draft had for a key before a change.
type undoEntry struct {
	key     string
	value   []byte
	drafted bool
}

var dataBucket = []byte("data")

func (s *store) create() (err error) {
	s.dir, err = os.MkdirTemp("", "bench-store")
	if err != nil {
		return err
	}
	return s.open()
}

func (s *store) destroy() error { return errors.Join(s.db.Close(), os.RemoveAll(s.dir)) }

func (s *store) open() (err error) {
	s.abort()
	s.cache = map[string][]byte{}
	s.db, err = bolt.Open(filepath.Join(s.dir, "db"), 0o600, &bolt.Options{NoSync: true, NoGrowSync: true})
	if err != nil {
		return err
	}
	return s.db.Update(func(tx *bolt.Tx) error {
		bucket, err := tx.CreateBucketIfNotExists(dataBucket)
		if err == nil {
			s.revision = bucket.Sequence()
		}
		return err
	})
}

func (s *store) restart() error {
	if err := s.db.Close(); err != nil {
		return err
	}
	return s.open()
}

func (s *store) begin()     { s.draft = map[string][]byte{} }
func (s *store) abort()     { s.draft, s.log, s.marks = nil, nil, nil }
func (s *store) savepoint() { s.marks = append(s.marks, len(s.log)) }

func (s *store) change(key string, value []byte) {
	before, drafted := s.draft[key]
	if !drafted || s.bug != logsOnce {
		s.log = append(s.log, undoEntry{key, before, drafted})
	}
	s.draft[key] = value
}

func (s *store) write(key string, value byte) { s.change(key, []byte{value}) }

func (s *store) erase(key string) {
	written := s.draft[key] != nil
	s.change(key, nil)
	if written && s.bug == eraseDropsWrite {
		delete(s.draft, key)
	}
}

func (s *store) undo() {
	last := len(s.marks) - 1
	mark := min(s.marks[last], len(s.log))
	if s.bug == undoesTooFar {
		mark = s.marks[0]
	}
	entries := s.log[mark:]
	s.log, s.marks = s.log[:mark], s.marks[:last]
	if s.bug != undoesForwards {
		slices.Reverse(entries)
	}
	for _, e := range entries {
		s.draft[e.key] = e.value
		forgotten := s.bug == undoLosesErasure && e.value == nil
		if !e.drafted || forgotten {
			delete(s.draft, e.key)
		}
	}
}

func (s *store) read(key string) (_ byte, found bool, err error) {
	value, known := s.draft[key]
	if known && s.bug == cachesDraft && value != nil {
		s.cache[key] = value
	}
	if !known {
		value, known = s.cache[key]
	}
	if !known {
		err = s.db.View(func(tx *bolt.Tx) error {
			value = bytes.Clone(tx.Bucket(dataBucket).Get([]byte(key)))
			s.cache[key] = value
			return nil
		})
	}
	if value == nil {
		return 0, false, err
	}
	return value[0], true, err
}

func (s *store) commit() error {
	defer s.abort()
	return s.db.Update(func(tx *bolt.Tx) (err error) {
		bucket := tx.Bucket(dataBucket)
		var wrote, erased bool
		for key, value := range s.draft {
			s.invalidate(key, value)
			switch {
			case bytes.Equal(bucket.Get([]byte(key)), value):
			case value == nil:
				erased = true
				err = errors.Join(err, bucket.Delete([]byte(key)))
			default:
				wrote = true
				err = errors.Join(err, bucket.Put([]byte(key), value))
			}
		}
		if wrote || erased {
			s.revision++
		}
		if s.bug == revisionNotSaved && !wrote {
			return err
		}
		return errors.Join(err, bucket.SetSequence(s.revision))
	})
}

// invalidate drops a key from the cache, as a commit gives it a value.
func (s *store) invalidate(key string, value []byte) {
	switch {
	case s.bug == keepsMiss && s.cache[key] == nil:
	case s.bug == keepsErased && value == nil:
	default:
		delete(s.cache, key)
	}
}

// dump returns all that is committed.
func (s *store) dump() (map[string]byte, error) {
	data := map[string]byte{}
	err := s.db.View(func(tx *bolt.Tx) error {
		return tx.Bucket(dataBucket).ForEach(func(key, value []byte) error {
			data[string(key)] = value[0]
			return nil
		})
	})
	return data, err
}
