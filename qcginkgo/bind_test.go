package qcginkgo_test

import (
	"context"
	"errors"
	"fmt"
	"math/big"
	"syscall"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
	. "github.com/quintconnectginkgo/quint-connect-ginkgo/qcginkgo"
)

type dslError struct{ text string }

func (e *dslError) Error() string { return e.text }

func (c *dslCount) Add(amount int) { c.n += amount }

type (
	dslOp    interface{ isOp() }
	dslPut   struct{ Key string }
	dslClear struct{}
	dslLevel int
)

func (dslPut) isOp()              {}
func (*dslClear) isOp()           {}
func (l dslLevel) String() string { return []string{"Low", "High"}[l] }

var _ = dslCases("handlers", func() {
	counting := func(name string, handler func(n *int) any, options ...Option) {
		dslModel(name, dslCounting, func() { Action("add", handler(dslCounter()), options...) })
	}
	counting("by name", func(n *int) any { return func(by int) { *n += by } })
	counting("in any case, with underscores", func(n *int) any { return func(B_Y int8) { *n += int(B_Y) } })
	counting("skipping _", func(n *int) any { return func(_ string, by int, _ error) { *n += by } })
	counting("by Picks", func(n *int) any { return func(_ Step, a, other int) { *n += a + other } }, Picks("_", "by"))
	counting("a name that is no pick fails", func(*int) any { return func(buy int) {} })
	counting("a pointer that is no pick fails", func(*int) any { return func(buy *int) {} })
	counting("a pick that was not made fails", func(n *int) any { return func(by, other int) { *n += by } })
	counting("a *big.Int that was not picked fails",
		func(n *int) any { return func(by, other *big.Int) { *n += int(by.Int64()) } })
	counting("a pick of another type fails", func(*int) any { return func(by string) {} })
	counting("a pointer is optional", func(n *int) any {
		return func(by, other *int) {
			Expect(other).To(map[int]OmegaMatcher{2: HaveValue(Equal(7)), 3: BeNil()}[*by])
			*n += *by
		}
	})
	counting("a **big.Int is optional", func(n *int) any {
		return func(by *big.Int, other **big.Int) {
			Expect(other == nil).To(Equal(by.Int64() == 3))
			*n += int(by.Int64())
		}
	})
	counting("contexts and the step, anywhere", func(n *int) any {
		return func(step Step, ctx context.Context, by int, spec SpecContext) {
			var before, after, picked int
			Expect(errors.Join(step.Before.Decode("n", &before), step.After.Decode("n", &after),
				step.Pick("by", &picked), ctx.Err())).To(Succeed())
			Expect([]any{step.Index, step.Action, before, after, picked}).To(
				Equal([]any{by - 1, "add", *n, *n + by, by}))
			Expect(spec.SpecReport().LeafNodeText).To(Equal("t.itf.json"))
			*n += by
		}
	})
	dslModel("a method value with Picks", dslCounting, func() {
		var c dslCount
		Init(func() { c.n = 0 })
		Action("add", c.Add, Picks("by"))
		States(func() *dslCount { return &c })
	})

	counting("nil errors of any type", func(n *int) any {
		return func(by int) (error, *dslError, syscall.Errno) { *n += by; return nil, nil, 0 } //nolint:staticcheck // that is the point
	})
	counting("an error of its own type fails", func(*int) any { return func() *dslError { return &dslError{"own"} } })
	counting("a second error fails",
		func(*int) any { return func() (*dslError, error) { return nil, errors.New("second") } })
	counting("a nil pointer in an error fails", func(*int) any { return func() error { return (*dslError)(nil) } })
	counting("an assertion fails", func(*int) any {
		return func(by int) {
			Expect(by).To(BeZero())
		}
	})
	counting("a panic fails", func(*int) any { return func() { panic("oh") } })

	dslModel("a wide pick", `
		init {"start":{"#bigint":"18446744073709551616"}} {"n":{"#bigint":"18446744073709551616"}}`, func() {
		var n *big.Int
		Init(func(start *big.Int) { n = start })
		State("n", func(context.Context) *big.Int { return n })
	})
	dslModel("a pick that is too wide fails", `init {"start":300} {"n":300}`, func() {
		Init(func(start uint8) {})
		State("n", dslZero)
	})
	dslModel("Init with Picks and state 0, under any label", `step {"a":4} {"n":4,"m":9}`, func() {
		var n, m int
		Init(func(start int, step Step) error { n = start; return step.After.Decode("m", &m) }, Picks("a"))
		States(func(SpecContext) (map[string]int, error) { return map[string]int{"n": n, "m": m}, nil })
	})

	const ops = `
		init {"op":null,"level":null} {"log":""}
		do {"op":{"tag":"DslPut","value":{"key":"k"}},"level":{"tag":"High","value":{"#tup":[]}}} {"log":"{k} High"}
		do {"op":{"tag":"DslClear","value":{"#tup":[]}},"level":{"tag":"Low","value":{"#tup":[]}}} {"log":"&{} Low"}`
	operator := func() {
		var log string
		Init(func() { log = "" })
		Action("do", func(op dslOp, level dslLevel) { log = fmt.Sprint(op, level) })
		State("log", func() string { return log })
	}
	dslModel("variants", ops, operator, Variants(dslPut{}, &dslClear{}), Variants(dslLevel(0), dslLevel(1)))
	dslModel("a tag without its variant fails", ops, operator, Variants(dslPut{}, dslLevel(1)))
	DescribeModel("a source adds variants", Variants(dslPut{}, &dslClear{}), func() {
		operator()
		CommittedTraces(dslTrace(ops), Variants(dslLevel(0), dslLevel(1)))
	})
})

var _ = dslCases("actions", func() {
	const unlabelled = `
		init {"by":null} {"n":0}
		step {"by":2}    {"n":2}
		step {"by":3}    {"n":5}`
	growth := func(s Step) int {
		var before, after int
		Expect(errors.Join(s.Before.Decode("n", &before), s.After.Decode("n", &after))).To(Succeed())
		return after - before
	}
	from := func(name string, fn any) { dslModel(name, unlabelled, func() { dslAdder() }, ActionFrom(fn)) }
	from("a name keeps the step's picks", func(Step) string { return "add" })
	from("a name and an error", func(Step) (string, error) { return "add", nil })
	from("a map", func(s Step) (string, map[string]any) { return "add", map[string]any{"by": growth(s)} })
	from("a struct", func(s Step) (string, struct{ By int }, error) { return "add", struct{ By int }{growth(s)}, nil })
	from("a record", func(s Step) (string, itf.Value) {
		return "add", itf.NewRecord(map[string]itf.Value{"by": itf.NewInt(int64(growth(s)))})
	})
	from("itf.Picks", func(s Step) (string, itf.Picks) { return "add", s.Picks })
	from("a wrong map fails", func(Step) (string, map[string]int) { return "add", map[string]int{"by": 1} })
	from("no picks fails", func(Step) (string, map[string]int) { return "add", nil })
	from("a number for picks fails", func(Step) (string, any) { return "add", 1 })
	from("no name fails", func(Step) string { return "" })
	from("an error fails", func(Step) (string, *dslError) { return "add", &dslError{"unclear"} })
	from("a panic fails", func(Step) string { panic("oh") })

	dslModel("ActionPath", `
		init {} {"n":0,"last":{"tag":"Init","value":{"#tup":[]}}}
		step {} {"n":2,"last":{"tag":"add","value":{"by":2}}}
		step {} {"n":6,"last":{"tag":"times","value":3}}`, func() {
		n := dslAdder()
		Action("times", func(value int) { *n *= value })
	}, ActionPath("last"))
	dslModel("ActionPath and NondetPath, after StatePath", `
		init {} {"s":{"n":0,"mbt":{"name":"","args":{"by":0}}}}
		step {} {"s":{"n":2,"mbt":{"name":"add","args":{"by":2}}}}`, func() { dslAdder() },
		StatePath("s"), ActionPath("mbt.name"), NondetPath("mbt.args"))
})
