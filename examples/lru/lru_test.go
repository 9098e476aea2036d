package lru_test

import (
	"testing"

	lru "github.com/hashicorp/golang-lru/v2"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	. "github.com/quintconnectginkgo/quint-connect-ginkgo/qcginkgo"
)

// cache is what the spec describes of lru.Cache, which its twins have too.
type cache interface {
	Add(key string, value int) (evicted bool)
	Get(key string) (value int, ok bool)
	Peek(key string) (value int, ok bool)
	Remove(key string) (present bool)
	Resize(size int) (evicted int)
	Keys() []string
	Values() []int
}

// drive declares the driver and its generated traces. Each new cache goes through wrap.
func drive(wrap func(cache) cache) {
	var c cache

	Init(func(limit int) error {
		made, err := lru.New[string, int](limit)
		c = wrap(made)
		return err
	})
	Action("add", func(key string, value int) bool { return c.Add(key, value) }, Returns("reply.Evicted"))
	Action("fetch", func(key string) (int, bool) { return c.Get(key) }, Returns("reply.Found"))
	Action("peek", func(key string) (int, bool) { return c.Peek(key) }, Returns("reply.Found"))
	Action("remove", func(key string) bool { return c.Remove(key) }, Returns("reply.Removed"))
	Action("resize", func(limit int) int { return c.Resize(limit) }, Returns("reply.Dropped"))
	State("order", func() []string { return c.Keys() })
	State("stored", func() map[string]int {
		stored, values := map[string]int{}, c.Values()
		for i, key := range c.Keys() {
			stored[key] = values[i]
		}
		return stored
	})
	IgnoreState("capacity")      // the cache does not tell; it shows in what is evicted
	IgnoreState("reply.Nothing") // no call has been made yet

	GeneratedTraces(50, MaxSteps(40))
}

var _ = DescribeModel("lru", Spec("testdata/lru.qnt"), func() {
	drive(func(c cache) cache { return c })
	CommittedTraces("testdata/traces/*.itf.json")
})

func TestLRU(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "LRU")
}
