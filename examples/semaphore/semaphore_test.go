package semaphore_test

import (
	"context"
	"slices"
	"sync"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"golang.org/x/sync/semaphore"

	. "github.com/quintconnectginkgo/quint-connect-ginkgo/qcginkgo"
)

const size = 3

// weighted is the API of [semaphore.Weighted].
type weighted interface {
	Acquire(ctx context.Context, n int64) error
	TryAcquire(n int64) bool
	Release(n int64)
}

// call is an Acquire that has not returned.
type call struct {
	client string
	n      int64
	cancel context.CancelFunc
}

// clients are the goroutines that use a semaphore, and what it has told them.
type clients struct {
	sem     weighted
	lock    sync.Mutex
	held    map[string]int64
	blocked []*call
}

// acquire calls Acquire on a goroutine of its own, since it may block.
func (c *clients) acquire(ctx context.Context, g string, n int64) {
	ctx, cancel := context.WithCancel(ctx)
	this := &call{g, n, cancel}
	c.blocked = append(c.blocked, this)
	go func() {
		err := c.sem.Acquire(ctx, n)
		c.lock.Lock()
		defer c.lock.Unlock()
		c.blocked = slices.DeleteFunc(c.blocked, func(other *call) bool { return other == this })
		if err == nil {
			c.held[g] = n
		}
	}()
}

func (c *clients) tryAcquire(g string, n int64) bool {
	got := c.sem.TryAcquire(n)
	if got {
		c.held[g] = n
	}
	return got
}

func (c *clients) release(g string) {
	n := c.held[g]
	c.held[g] = 0
	c.sem.Release(n)
}

func (c *clients) cancel(g string) {
	i := slices.IndexFunc(c.blocked, func(waiting *call) bool { return waiting.client == g })
	c.blocked[i].cancel()
}

// drive declares the driver and its generated traces.
func drive(newSemaphore func() weighted) {
	var c *clients

	Init(func() {
		c = &clients{sem: newSemaphore(), held: map[string]int64{"g1": 0, "g2": 0, "g3": 0, "g4": 0}}
	})
	Action("acquire", func(ctx context.Context, g string, n int64) { c.acquire(ctx, g, n) })
	Action("tryAcquire", func(g string, n int64) bool { return c.tryAcquire(g, n) }, Returns("got"))
	Action("release", func(g string) { c.release(g) })
	Action("cancel", func(g string) { c.cancel(g) })

	State("held", func() map[string]int64 { return c.held })
	State("queue", func() []*call { return c.blocked })

	GeneratedTraces(100, MaxSteps(40))
}

var options = []Option{
	Spec("testdata/semaphore.qnt"),
	Synctest(),
	FieldNames[call](map[string]string{"_1": "client", "_2": "n"}),
}

var _ = DescribeModel("semaphore", options, func() {
	drive(func() weighted { return semaphore.NewWeighted(size) })
})

func TestSemaphore(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "Semaphore")
}
