package search_test

import (
	"context"
	"slices"
	"testing"

	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/core/search"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf/steer"
)

// The guards of take in a store, and the limit of the second.
const (
	inStock = iota + 1
	withinLimit
	takeLimit = 5000
)

// store stands for Quint on a spec in which put sets the stock, and take(amount) has two guards.
type store struct {
	steer.Follower
	trace *itf.Trace
}

func storeTrace(stocks []int64) *itf.Trace {
	trace := &itf.Trace{HasCalls: true}
	for _, stock := range append([]int64{0}, stocks...) {
		trace.States = append(trace.States, itf.State{
			Vars:  itf.NewRecord(map[string]itf.Value{"stock": itf.NewInt(stock)}),
			Calls: []itf.Call{{Name: "put", Args: []itf.Named{{Name: "amount", Value: itf.NewInt(stock)}}}},
		})
	}
	return trace
}

func takeVerdict(state itf.State, args []itf.Named) steer.Verdict {
	stock, _ := state.Vars.Field("stock").Int64()
	amount, _ := args[0].Value.Int64()
	switch {
	case amount < 1:
		return steer.Verdict{}
	case amount > stock:
		return steer.Verdict{Guard: inStock}
	case amount > takeLimit:
		return steer.Verdict{Guard: withinLimit}
	}
	return steer.Verdict{Allowed: true}
}

func (s store) Follow(_ context.Context, _ uint64, scripts []steer.Script) ([]steer.Outcome, error) {
	o := steer.Outcome{Trace: s.trace}
	for i, step := range scripts[0] {
		taken := steer.Taken{Step: i, First: i, Last: i}
		for _, probe := range step.Probes {
			taken.Verdicts = append(taken.Verdicts, takeVerdict(s.trace.States[i], probe.Args))
		}
		o.Taken = append(o.Taken, taken)
	}
	return []steer.Outcome{o}, nil
}

func refusalsAfter(g Gomega, stocks []int64) *itf.Trace {
	trace := storeTrace(stocks)
	take := []search.Refusable{{Action: "take", Takes: []string{"Amount"}}}
	quint := store{trace: storeTrace(stocks)}
	err := search.AddRefusals(context.Background(), quint, []*itf.Trace{trace}, take, []int64{takeLimit})
	g.Expect(err).NotTo(HaveOccurred())
	return trace
}

func TestRefusalsAreFewForbiddenAndRepeatable(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g := NewWithT(t)
		stocks := rapid.SliceOfN(rapid.Int64Range(1, 2*takeLimit), 1, 20).Draw(t, "stocks")
		trace := refusalsAfter(g, stocks)
		for _, state := range trace.States {
			g.Expect(len(state.Refused)).To(BeNumerically("<=", 4))
			for _, call := range state.Refused {
				g.Expect(call.Guard.Node).To(And(Not(BeZero()), Equal(takeVerdict(state, call.Args).Guard)))
			}
		}
		g.Expect(refusalsAfter(g, stocks).Encode()).To(Equal(trace.Encode()))
		read, err := itf.Parse(trace.Encode())
		g.Expect(err).NotTo(HaveOccurred())
		g.Expect(read.Encode()).To(Equal(trace.Encode()))
	})
}

func TestRefusalsLieNextToEachBound(t *testing.T) {
	g := NewWithT(t)
	var stocks []int64
	for i := range int64(40) {
		stocks = append(stocks, 300+i*217)
	}
	var pastStock, pastLimit int
	for i, state := range refusalsAfter(g, stocks).States[1:] {
		has := func(amount int64, guard int) bool {
			return slices.ContainsFunc(state.Refused, func(c itf.Call) bool {
				return c.Guard.Node == guard && c.Args[0].Value.Equal(itf.NewInt(amount))
			})
		}
		if has(stocks[i]+1, inStock) {
			pastStock++
		}
		if has(takeLimit+1, withinLimit) {
			pastLimit++
		}
	}
	g.Expect(pastStock).To(BeNumerically(">=", len(stocks)/2))
	g.Expect(pastLimit).To(BeNumerically(">=", 2))
}
