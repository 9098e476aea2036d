package qcginkgo_test

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/google/go-cmp/cmp/cmpopts"
	. "github.com/onsi/gomega"

	. "github.com/quintconnectginkgo/quint-connect-ginkgo/qcginkgo"
)

var _ = dslCases("results", func() {
	// returning declares a trace of one step that sets out from one value to another.
	returning := func(name, from, to string, handler any, options ...Option) {
		dslModel(name, `init {} {"out":`+from+"}\n"+`get {} {"out":`+to+`}`, func() {
			Init(dslNothing)
			Action("get", handler, Returns("out", options...))
		})
	}
	const none, some = `{"tag":"None","value":{"#tup":[]}}`, `{"tag":"Some","value":4}`
	errFull := errors.New("full")

	returning("a value", "0", "4", func() int { return 4 })
	returning("a value and no error", "0", "4", func() (int, error) { return 4, nil })
	returning("a wrong value fails", "0", "4", func() int { return 5 })
	returning("a wrong value that the spec keeps fails", "4", "4", func() int { return 5 })
	returning("the right value with an error fails", "0", "4", func() (int, error) { return 4, errFull })
	returning("a tuple", `{"#tup":[0,false]}`, `{"#tup":[4,true]}`, func() (int, bool, error) { return 4, true, nil })
	returning("a wrong tuple fails", `{"#tup":[0,""]}`, `{"#tup":[4,"a"]}`, func() (int, string) { return 4, "b" })
	returning("a value and ok", none, some, func() (int, bool) { return 4, true })
	returning("a value and not ok", some, none, func() (int, bool) { return 9, false })
	returning("not ok for Some fails", none, some, func() (int, bool) { return 4, false })
	returning("ok for None fails", some, none, func() (int, bool) { return 0, true })

	verdict := CompareWith(func(ok bool) OmegaMatcher {
		if ok {
			return Succeed()
		}
		return MatchError(errFull)
	})
	returning("an error that the spec expects", "true", "false", func() error { return errFull }, verdict)
	returning("no error, as the spec expects", "false", "true", func() *dslError { return nil }, verdict)
	returning("an error in place of a value", "true", "false", func() (int, error) { return 0, errFull }, verdict)
	returning("an error that a matcher of values accepts fails", "0", "4", func() (int, error) { return 0, errFull },
		CompareWith(func(int) OmegaMatcher { return Not(BeZero()) }))
	returning("a missing error fails", "true", "false", func() error { return nil }, verdict)
	returning("an unexpected error fails", "false", "true", func() error { return &dslError{"own"} }, verdict)
	returning("several results for a matcher", "0", "4", func() (int, string) { return 4, "a" },
		CompareWith(func(want int) OmegaMatcher { return Equal([]any{want, "a"}) }))
	returning("a want of another type fails", "0", "4", dslZero, verdict)
	returning("no matcher fails", "0", "4", dslZero, CompareWith(func(int) OmegaMatcher { return nil }))

	dslModel("a handler and its matcher on one line", dslCounting, func() {
		n := dslCounter()
		Action("add", func(by int) int { *n += by; return *n },
			Returns("n", CompareWith(func(want int) OmegaMatcher { return Equal(want) })))
	})
	dslModel("a result of an action without Returns fails", `
		init {} {"out":0}
		put  {} {"out":3}`, func() {
		Init(dslNothing)
		Action("get", dslZero, Returns("out"))
		Action("put", dslNothing)
	})
})

type dslNode struct {
	View int
	Log  []string
}

var _ = dslCases("readers", func() {
	const nodes = `init {} {"app::nodes":{"#map":[["a",{"view":1,"log":["x","y"],"ghost":5}],["b",{"view":2,"log":[],"ghost":6}]]},"app::n":0}`
	reading := func(name string, readers func()) {
		dslModel(name, nodes, func() {
			dslCounter()
			readers()
		})
	}
	cluster := func(view int, log ...string) func() map[string]dslNode {
		return func() map[string]dslNode { return map[string]dslNode{"a": {1, log}, "b": {View: view}} }
	}
	reading("a field ignored in every element", func() {
		State("nodes", cluster(2, "x", "y"))
		IgnoreState("nodes[*].ghost")
	})
	reading("a difference beside an ignored field fails", func() {
		State("nodes", cluster(3, "x", "y"))
		IgnoreState("nodes[*].ghost")
	})
	reading("a field that Go lacks fails", func() { State("nodes", cluster(2, "x", "y")) })
	reading("parts that add up", func() {
		State("nodes[*].view", func() map[string]int { return map[string]int{"a": 1, "b": 2} })
		State(`nodes["a"].log`, func() []string { return []string{"x", "y"} })
		IgnoreState(`nodes["b"].log`, "nodes[*].ghost")
	})
	reading("a part that nothing reads fails", func() {
		State("nodes[*].view", func() map[string]int { return map[string]int{"a": 1, "b": 2} })
		IgnoreState("nodes[*].ghost")
	})
	reading("a wrong part fails", func() {
		State(`nodes["a"].log[1]`, func() string { return "z" })
		IgnoreState("nodes")
	})
	reading("ignoring no variable fails", func() { IgnoreState("nodes", "node") })
	reading("ignoring no field fails", func() { IgnoreState("nodes", "nodes[*].gost") })
	reading("States with a key that is no variable fails", func() {
		IgnoreState("nodes")
		States(func() map[string]int { return map[string]int{"m": 0} })
	})

	unordered := CompareWith(func(want map[string]dslNode) OmegaMatcher {
		return BeComparableTo(want, cmpopts.SortSlices(strings.Compare), cmpopts.EquateEmpty())
	})
	reading("go-cmp's options", func() {
		State("nodes", cluster(2, "y", "x"), unordered)
		IgnoreState("nodes[*].ghost")
	})
	reading("a want that lacks a field fails", func() { State("nodes", cluster(2, "y", "x"), unordered) })
	near := CompareWith(func(want int) OmegaMatcher { return BeNumerically("~", want, 0.5) })
	reading("a matcher's complaint fails", func() {
		State(`nodes["a"].view`, func() float64 { return 1.25 }, near)
		State(`nodes["b"].view`, func() float64 { return 1.25 }, near)
		IgnoreState("nodes")
	})
	reading("a negated matcher's refusal fails", func() {
		State(`nodes["a"].view`, dslZero, CompareWith(func(int) OmegaMatcher { return Not(BeEmpty()) }))
		IgnoreState("nodes")
	})
})

var _ = dslCases("settling", func() {
	// lagging declares a counter that is right when fresh says so, given how
	// often it was read since the last action.
	lagging := func(name string, fresh func(reads int) bool, options ...any) {
		dslModel(name, dslCounting, func() {
			var n, stale, reads int
			Init(func() { n, stale = 0, 0 })
			Action("add", func(by int) { n, stale, reads = n+by, n, 0 })
			State("n", func() int {
				reads++
				if fresh(reads) {
					return n
				}
				return stale
			})
		}, options...)
	}
	late := func(reads int) bool { return reads > 3 }
	lagging("a late system", late, Settle(time.Minute, 0))
	lagging("a late system without Settle fails", late)
	lagging("a system that never settles fails", func(int) bool { return false }, Settle(10*time.Millisecond, 0))
	lagging("a system that does not hold fails", func(reads int) bool { return reads == 1 },
		Settle(10*time.Millisecond, 10*time.Millisecond))

	dslModel("a reader that recovers", dslCounting, func() {
		var n, reads int
		Init(func() { n = 0 })
		Action("add", func(by int) { n, reads = n+by, 0 })
		State("n", func(ctx context.Context) (int, error) {
			reads++
			if reads < 3 {
				return 0, errors.New("no leader yet")
			}
			return n, ctx.Err()
		})
	}, Settle(time.Minute, time.Millisecond))
	dslModel("variables that never agree at once fails", `init {} {"a":1,"b":1}`, func() {
		Init(dslNothing)
		turn := 0
		State("a", func() int { turn = 1 - turn; return turn })
		State("b", func() int { return 1 - turn })
	}, Settle(time.Nanosecond, 0))
	dslModel("AfterStep drains a queue", dslCounting, func() {
		n, queued, steps := dslCounter(), 0, 0
		Action("add", func(by int) { queued = by })
		AfterStep(func(_ context.Context, step Step) {
			Expect(step.Index).To(Equal(steps))
			*n, queued, steps = *n+queued, 0, steps+1
		})
	})
})
