package tuning

import (
	"slices"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/core"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/examples/bench"
)

const (
	evictsOnce    = "shrinking evicts one key at most"
	countLeaks    = "removing the only key leaves it counted"
	hotNotMoved   = "fetching the same key again does not count as a use"
	hotSurvives   = "a key that shrinking evicts can still be fetched"
	neverOutgrows = "the cache never grows past its first size"
)

var lruModel = bench.Model{
	Name:   "lru",
	Spec:   bench.Beside("../../lru/testdata/lru.qnt"),
	Driver: lruDriver,
	Bugs: []bench.Bug{
		// Two keys must go and one stays, so three are added first.
		bench.Planted(evictsOnce, `add("a", 1)`, `add("b", 1)`, `add("c", 1)`, `resize(1)`),
		// After the removal, two more steps fill the smallest cache: two adds, or an add and a resize.
		bench.Planted(countLeaks, `add("a", 1)`, `remove("a")`, `add("a", 1)`, `add("b", 1)`),
		// Two hits, with another key used between them.
		bench.Planted(hotNotMoved, `add("a", 1)`, `fetch("a")`, `add("b", 1)`, `fetch("a")`),
		// A hit, a newer key, the eviction, and a fetch to see it.
		bench.Planted(hotSurvives, `add("a", 1)`, `fetch("a")`, `add("b", 1)`, `resize(1)`, `fetch("a")`),
		// The first size is two or more, so a resize and three keys.
		bench.Planted(neverOutgrows, `resize(3)`, `add("a", 1)`, `add("b", 1)`, `add("c", 1)`),
	},
}

func lruDriver(bug string) *core.Driver {
	c := new(cache)
	start := func(limit int) { *c = cache{bug: bug, first: limit, limit: limit, values: map[string]int{}} }
	return &core.Driver{
		Init: bench.Do("init", start, "limit"),
		Actions: []core.Handler{
			bench.Returning("reply.Evicted", bench.Do("add", c.add, "key", "value")),
			bench.Returning("reply.Found", bench.Do("fetch", c.fetch, "key")),
			bench.Returning("reply.Found", bench.Do("peek", c.peek, "key")),
			bench.Returning("reply.Removed", bench.Do("remove", c.remove, "key")),
			bench.Returning("reply.Dropped", bench.Do("resize", c.resize, "limit")),
		},
		Readers: []core.Reader{
			bench.Read("order", func() []string { return c.order }),
			bench.Read("stored", func() map[string]int { return c.values }),
		},
		Ignore: []string{"capacity", "reply.Nothing"},
	}
}

// cache is an LRU cache with a fast path for the key that was last fetched.
type cache struct {
	bug                 string
	first, limit, count int
	order               []string // the least recently used first
	values              map[string]int
	hot                 string
	hotValue            int
}

func (c *cache) unlink(key string) {
	c.order = slices.DeleteFunc(c.order, func(other string) bool { return other == key })
}

func (c *cache) use(key string) {
	c.unlink(key)
	c.order = append(c.order, key)
}

func (c *cache) drop(key string) {
	c.unlink(key)
	delete(c.values, key)
	c.count--
}

func (c *cache) cool(key string) {
	if c.hot == key {
		c.hot = ""
	}
}

func (c *cache) add(key string, value int) (evicted bool) {
	if _, ok := c.values[key]; !ok {
		c.count++
	}
	c.cool(key)
	c.values[key] = value
	c.use(key)
	if c.count <= c.limit {
		return false
	}
	c.cool(c.order[0])
	c.drop(c.order[0])
	return true
}

func (c *cache) fetch(key string) (int, bool) {
	if key != c.hot {
		value, ok := c.values[key]
		if !ok {
			return 0, false
		}
		c.hot, c.hotValue = key, value
	} else if c.bug == hotNotMoved {
		return c.hotValue, true
	}
	c.use(key)
	return c.hotValue, true
}

func (c *cache) peek(key string) (int, bool) {
	value, ok := c.values[key]
	return value, ok
}

func (c *cache) remove(key string) bool {
	if _, ok := c.values[key]; !ok {
		return false
	}
	c.cool(key)
	c.drop(key)
	if c.bug == countLeaks && len(c.order) == 0 {
		c.count++
	}
	return true
}

func (c *cache) resize(limit int) (evicted int) {
	c.limit = limit
	if c.bug == neverOutgrows {
		c.limit = min(limit, c.first)
	}
	for c.count > c.limit && len(c.order) > 0 {
		if c.bug != hotSurvives {
			c.cool(c.order[0])
		}
		c.drop(c.order[0])
		evicted++
		if c.bug == evictsOnce {
			break
		}
	}
	return evicted
}
