package lru_test

import (
	"github.com/quintconnectginkgo/quint-connect-ginkgo/examples/internal/twin"
	. "github.com/quintconnectginkgo/quint-connect-ginkgo/qcginkgo"
)

type firstInFirstOut struct{ cache }

func (c firstInFirstOut) Get(key string) (int, bool) { return c.Peek(key) }

type peekCounts struct{ cache }

func (c peekCounts) Peek(key string) (int, bool) { return c.Get(key) }

type keepsOldValue struct{ cache }

func (c keepsOldValue) Add(key string, value int) bool {
	if old, ok := c.Peek(key); ok {
		value = old
	}
	return c.cache.Add(key, value)
}

// falseEviction stores all the right things; only Returns can see its bug.
type falseEviction struct{ cache }

func (c falseEviction) Add(key string, value int) bool {
	before := len(c.Keys())
	c.cache.Add(key, value)
	return len(c.Keys()) == before
}

var _ = twin.Describe([]twin.Planted[func(cache) cache]{
	{
		Name: "Get does not count as a use",
		Twin: func(c cache) cache { return firstInFirstOut{c} },
		At:   "fetch", Shows: `order\b.* spec `, Quick: true,
	},
	{
		Name: "Peek counts as a use",
		Twin: func(c cache) cache { return peekCounts{c} },
		At:   "peek", Shows: `order\b.* spec `,
	},
	{
		Name: "Add keeps the old value",
		Twin: func(c cache) cache { return keepsOldValue{c} },
		At:   "add", Shows: `stored\["\w"\] +spec \d +app \d`,
	},
	{
		Name: "Add reports an update as an eviction",
		Twin: func(c cache) cache { return falseEviction{c} },
		At:   "add", Shows: `reply\.Evicted +spec false +app true`,
	},
}, drive, Spec("testdata/lru.qnt"))
