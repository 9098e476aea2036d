package qcginkgo_test

import (
	"fmt"
	"reflect"
	"sync"

	. "github.com/onsi/ginkgo/v2"

	. "github.com/quintconnectginkgo/quint-connect-ginkgo/qcginkgo"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/qcginkgo/testdata/annotated"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/qcginkgo/testdata/annotated/faults"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/qcginkgo/testdata/annotated/parts"
)

const dslTillTrace = `
	init    {"float":5,"amount":null}  {"cash":5,"sales":0,"refused":0,"left":0}
	sell    {"float":null,"amount":3}  {"cash":8,"sales":1,"refused":0,"left":0}
	tip     {"float":null,"amount":1}  {"cash":9,"sales":2,"refused":0,"left":0}
	refund  {"float":null,"amount":2}  {"cash":7,"sales":2,"refused":0,"left":7}
	decline {"float":null,"amount":50} {"cash":7,"sales":2,"refused":1,"left":7}`

// dslFresh returns a target whose instance Init replaces.
func dslFresh[T any](create func() T) func() T {
	var instance T
	Init(func() { instance = create() })
	return func() T { return instance }
}

type dslHolder struct{ counter *parts.Counter }

func (h *dslHolder) Current() *parts.Counter { return h.counter }

var _ = dslCases("annotations", func() {
	till := func(name, bug string, closures func(t *annotated.Till)) {
		dslModel(name, dslTillTrace, func() {
			t := &annotated.Till{Bug: bug}
			if Scan(func() *annotated.Till { return t }); closures != nil {
				closures(t)
			}
		})
	}
	till("every directive", "", nil)
	till("a field fails", "short", nil)
	till("a nested field fails", "uncounted", nil)
	till("a reading method fails", "forgetful", nil)
	till("an error fails", "mean", nil)
	till("a missing error fails", "generous", nil)
	till("a result fails", "boastful", nil)
	till("halting fails", "stuck", nil)

	till("Halt wins", "stuck", func(*annotated.Till) { Halt(dslNothing) })
	till("IgnoreState wins", "uncounted", func(*annotated.Till) { IgnoreState("sales") })
	till("Action wins, and fails", "", func(t *annotated.Till) { Action("tip", func() { t.Sell(2) }) })
	till("State wins, and fails", "", func(*annotated.Till) { State("cash", dslZero) })
	till("States wins, and fails", "",
		func(*annotated.Till) { States(func() map[string]int { return map[string]int{"cash": 0} }) })
	DescribeModel("an outer closure", FailuresDir(""), func() {
		Action("add", func() { Fail("the closure runs") })
		When("it meets an inner annotation, fails", func() {
			Scan(annotated.Reset, annotated.Add[int], annotated.Total)
			CommittedTraces(dslTrace(dslCounting))
		})
	})

	dslModel("another prefix", `
		init {"by":null} {"total":0}
		add  {"by":2}    {"total":2}`, func() {
		Scan(sync.OnceValue(func() *annotated.Till { return new(annotated.Till) }), ScanPrefix("audit"))
	})
	counting := func(name string, targets func() []any) { dslModel(name, dslCounting, func() { Scan(targets()...) }) }
	counting("plain functions", func() []any { return []any{annotated.Reset, annotated.Add[int], annotated.Total} })
	counting("a generic type", func() []any {
		return []any{dslFresh(func() *annotated.Generic[uint8, fmt.Stringer] { return new(annotated.Generic[uint8, fmt.Stringer]) })}
	})
	counting("an embedded type", func() []any {
		return []any{dslFresh(func() *annotated.Embedding { return &annotated.Embedding{Counter: new(parts.Counter)} })}
	})
	counting("a type without a name", func() []any {
		return []any{dslFresh(func() *struct{ parts.Counter } { return new(struct{ parts.Counter }) })}
	})
	counting("a value with state *", func() []any {
		return []any{dslFresh(func() annotated.Snapshot { return annotated.Snapshot{N: new(int)} })}
	})
	counting("a method value as the target", func() []any {
		h := new(dslHolder)
		Init(func() { h.counter = new(parts.Counter) })
		return []any{h.Current}
	})
	counting("an overriding method fails", func() []any {
		return []any{dslFresh(func() *annotated.Doubling { return new(annotated.Doubling) })}
	})
	counting("a nil instance fails", func() []any { return []any{dslFresh(func() *parts.Counter { return nil })} })
	counting("a nil on the way to a field fails", func() []any {
		return []any{dslFresh(func() *annotated.Embedding { return new(annotated.Embedding) })}
	})
	counting("state * and a state for one variable fails", func() []any {
		return []any{dslFresh(func() annotated.Snapshot { return annotated.Snapshot{N: new(int)} }), annotated.Total}
	})
	dslModel("a tag within a tagged field fails", `init {} {"point":{"x":1}}`, func() {
		Scan(dslFresh(func() (t annotated.Tagged) {
			inner := reflect.ValueOf(&t.Inner).Elem()
			inner.Set(reflect.New(inner.Type().Elem()))
			return t
		}))
	})
})

func dslFaulty() *faults.App { return nil }

var _ = dslRefusals("scans", true,
	func() { Scan() },
	func() { Scan(new(faults.App)) },
	func() { Scan(dslNothing) },
	func() { Scan(func() any { return nil }) },
	func() { Scan(dslFaulty, Picks("by")) },
	func() { Scan(dslFaulty, ScanPrefix("quint:")) },
	func() { Scan(dslFaulty) },
	func() { Scan(dslFaulty, ScanPrefix("misspelt")) },
	func() { Scan(dslFaulty, ScanPrefix("spaced")) },
	func() { Scan(dslFaulty, ScanPrefix("unexported")) },
	func() { Scan(dslFaulty, ScanPrefix("detached")) },
	func() { Scan(dslFaulty, ScanPrefix("malformed")) },
	func() { Scan(dslFaulty, ScanPrefix("path")) },
	func() { Scan(dslFaulty, ScanPrefix("reader")) },
	func() { Scan(dslFaulty, ScanPrefix("picks")) },
	func() { Scan(dslFaulty, ScanPrefix("want")) },
	func() { Scan(dslFaulty, ScanPrefix("returns")) },
	func() { Scan(dslFaulty, ScanPrefix("halt")) },
	func() { Scan(func() faults.App { return faults.App{} }, ScanPrefix("pointer")) },
	func() { Scan(func() faults.Hiding { return faults.Hiding{} }) },
	func() { Scan(dslFaulty, ScanPrefix("fields")) },
	func() { Scan(dslFaulty, ScanPrefix("stars")) },
	func() { Scan(annotated.Total, func() *parts.Counter { return nil }) },
	func() { Scan(func() *struct{ a, b faults.Tally } { return nil }) },
	func() { Scan(func() *struct{ held *parts.Counter } { return nil }) },
	// A closure hides no duplicate.
	func() { Action("add", dslNothing); Scan(dslFaulty, ScanPrefix("actions")) },
	func() { State("n", dslZero); Scan(dslFaulty, ScanPrefix("twice")) },
	func() { Init(dslNothing); Scan(dslFaulty, ScanPrefix("inits")) },
	func() { Halt(dslNothing); Scan(dslFaulty, ScanPrefix("halts")) },
)
