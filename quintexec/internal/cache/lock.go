package cache

import (
	"context"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/gofrs/flock"
	"golang.org/x/sync/semaphore"
)

// queues has a semaphore for each set of locks, with a place for each lock.
// Goroutines wait there in order, and only those with a place try the files.
var queues sync.Map

// Lock waits for one of the named locks, which all processes share.
func (c Cache) Lock(ctx context.Context, names ...string) (unlock func(), err error) {
	if err := os.MkdirAll(c.path("locks"), 0o777); err != nil {
		return nil, c.Fault(err)
	}
	stored, _ := queues.LoadOrStore(c.path(strings.Join(names, " ")), semaphore.NewWeighted(int64(len(names))))
	queue := stored.(*semaphore.Weighted)
	if err := queue.Acquire(ctx, 1); err != nil {
		return nil, context.Cause(ctx)
	}
	unlockFile, err := c.poll(ctx, names)
	if err != nil {
		queue.Release(1)
		return nil, err
	}
	return func() {
		unlockFile()
		queue.Release(1)
	}, nil
}

// poll waits for other processes. A blocking lock could not be cancelled.
func (c Cache) poll(ctx context.Context, names []string) (unlock func(), err error) {
	const shortest, longest = 2 * time.Millisecond, 25 * time.Millisecond
	for pause := shortest; ; pause = min(2*pause, longest) {
		for _, name := range names {
			unlock, err := c.tryLock(name)
			if unlock != nil || err != nil {
				return unlock, c.Fault(err)
			}
		}
		select {
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		case <-time.After(pause):
		}
	}
}

// tryLock returns a nil unlock if the lock is taken.
func (c Cache) tryLock(name string) (unlock func(), err error) {
	lock := flock.New(c.path("locks", name))
	locked, err := lock.TryLock()
	if !locked {
		return nil, err
	}
	return func() { _ = lock.Close() }, nil
}

// keyLock names the lock of a key. Keys share locks so that their files, which
// cannot safely be removed, stay few.
func keyLock(key string) string { return key[:min(len(key), 3)] }
