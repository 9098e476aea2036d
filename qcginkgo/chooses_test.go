package qcginkgo_test

import (
	"maps"
	"os"
	"slices"
	"time"

	. "github.com/onsi/ginkgo/v2"
	"github.com/onsi/ginkgo/v2/types"
	. "github.com/onsi/gomega"

	. "github.com/quintconnectginkgo/quint-connect-ginkgo/qcginkgo"
)

// twoKeys is a cache that has a policy name the key to evict.
type twoKeys struct {
	Cached map[string]bool `quint:"cached"`
	policy func(keys []string) string
	// soundFor, if not 0, is how many evictions come before one of a key that it does not hold.
	soundFor, evictions int
}

//quint:action add chooses=victim
func (c *twoKeys) Add(key string) (victim *string) {
	if !c.Cached[key] && len(c.Cached) == 2 {
		evicted := c.policy(slices.Collect(maps.Keys(c.Cached)))
		if c.soundFor > 0 && c.evictions == c.soundFor {
			evicted = "z"
		}
		c.evictions++
		delete(c.Cached, evicted)
		victim = &evicted
	}
	c.Cached[key] = true
	return victim
}

var evictionPolicies = map[string]func(keys []string) string{
	"map order": func(keys []string) string { return keys[0] },
	"first":     slices.Min[[]string],
	"last":      slices.Max[[]string],
	"ghost":     slices.Max[[]string],
}

func describeCache(name, policy string, sources func(), options ...any) {
	DescribeModel(name, Spec("testdata/any-victim.qnt"), options, func() {
		var c *twoKeys
		Init(func() {
			c = &twoKeys{Cached: map[string]bool{}, policy: evictionPolicies[policy]}
			if policy == "ghost" {
				c.soundFor = 4
			}
		})
		Scan(func() *twoKeys { return c })
		sources()
	})
}

var _ = fixture("choices", func() {
	describeCache("random", "map order", func() { GeneratedTraces(20) })
	describeCache("first", "first", func() { ScriptedRun("fillTest") })
	describeCache("last", "last", func() {
		var began time.Time
		AfterStep(func(step Step) {
			if step.Index == 0 {
				began = time.Now()
			}
			Expect(time.Since(began)).To(BeZero(), "the clock moved while Quint was asked")
		})
		ScriptedRun("fillTest")
	}, Synctest())
})

var _ = fixture("choices by policy", func() {
	describeCache("cache", os.Getenv("POLICY"), func() {
		GeneratedTraces(3, Seed(1))
		CommittedTraces("testdata/*.victim.itf.json")
	})
})

// evictsA is a trace of plain quint run --mbt, in which the victim is "a".
const evictsA = `{"vars":["cached","mbt::actionTaken","mbt::nondetPicks"],"states":[
{"cached":{"#set":[]},"mbt::actionTaken":"init","mbt::nondetPicks":{"key":` + noPick + `,"victim":` + noPick + `}},
{"cached":{"#set":["a"]},"mbt::actionTaken":"add",
 "mbt::nondetPicks":{"key":{"tag":"Some","value":"a"},"victim":` + noPick + `}},
{"cached":{"#set":["a","b"]},"mbt::actionTaken":"add",
 "mbt::nondetPicks":{"key":{"tag":"Some","value":"b"},"victim":` + noPick + `}},
{"cached":{"#set":["b","c"]},"mbt::actionTaken":"add",
 "mbt::nondetPicks":{"key":{"tag":"Some","value":"c"},"victim":{"tag":"Some","value":"a"}}},
{"cached":{"#set":["b","c"]},"mbt::actionTaken":"add",
 "mbt::nondetPicks":{"key":{"tag":"Some","value":"b"},"victim":` + noPick + `}}]}`

const noPick = `{"tag":"None","value":{"#tup":[]}}`

func cacheProject(fixture string) *project {
	GinkgoHelper()
	p := newProject(fixture)
	spec, err := os.ReadFile("testdata/choices/any-victim.qnt")
	Expect(err).NotTo(HaveOccurred())
	p.write("testdata/any-victim.qnt", string(spec))
	p.write("testdata/a.victim.itf.json", evictsA)
	return p
}

var _ = describe("Chooses", func() {
	It("follows any victim, at full length, in generated traces and in runs", thorough, needsQuint, func() {
		o := cacheProject("choices").ginkgo()
		Expect(o.code).To(BeZero())
		Expect(o.output).To(ContainSubstring("add 400"))
		passed := o.entries(types.SpecStatePassed)
		Expect(passed).To(ContainElements("first scripted fillTest", "last scripted fillTest"))
	})

	It("shrinks a forbidden fifth choice, and replays it with the same choices", thorough, needsQuint, func() {
		p := cacheProject("choices by policy").with("POLICY=ghost", "QUINT_SHRINK=2m")
		o := p.ginkgo("--label-filter", "simulated", "--fail-fast")
		expectGolden("choice-forbidden", o.spec("cache generated trace0").Failure.Message)

		const saved = "cache generated saved: add makes a choice that the spec forbids"
		again := p.with("QUINT_SHRINK=off").ginkgo("--focus", "saved", "--focus", "trace0")
		Expect(again.spec(saved).Failure.Message).To(ContainSubstring("diverged from any-victim.qnt at step 7 of 7"))
		Expect(again.spec("cache generated trace0").Failure.Message).To(ContainSubstring(`chose victim "z"`))
	})

	It("follows a committed trace without calls", needsQuint, func() {
		o := cacheProject("choices by policy").with("POLICY=last").ginkgo("--label-filter", "committed")
		Expect(o.code).To(BeZero())
		Expect(o.output).To(ContainSubstring("add 4"))
	})

	It("needs Quint only if the choice is not the trace's", func() {
		p := cacheProject("choices by policy").with("QUINT_BIN=no-such-quint")
		Expect(p.with("POLICY=first").ginkgo("--label-filter", "committed").code).To(BeZero())
		o := p.with("POLICY=last").ginkgo("--label-filter", "committed")
		expectGolden("choice-unjudged", o.spec("cache committed a.victim.itf.json").Failure.Message)
	})
})
