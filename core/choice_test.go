package core_test

import (
	"context"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/core"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
)

// picking makes a trace in which each step picks n, and stores it.
func picking(values ...string) *itf.Trace {
	t := trace(`init { n: 0 }`)
	for _, v := range values {
		s := trace(`go { n: ` + v + ` }`).States[0]
		s.Picks = itf.NewPicks(s.Vars)
		t.States = append(t.States, s)
	}
	return t
}

// choosing is a driver whose application chooses 1, 2, 3 and so on.
func choosing(pick string) *core.Driver {
	n := 0
	next := func(context.Context, core.Step) (any, error) { n++; return n, nil }
	return &core.Driver{
		Init:    core.Handler{Do: nothing},
		Actions: []core.Handler{{Name: "go", Do: next, Chooses: []string{pick}}},
		Readers: []core.Reader{{Path: "n", Read: func(context.Context) (any, error) { return n, nil }}},
	}
}

func TestChoicesWithoutGuide(t *testing.T) {
	g := NewWithT(t)
	g.Expect(outcome(choosing("n"), picking("1", "2"))).To(Equal("pass"))
	g.Expect(outcome(choosing("n"), picking("1", "7"))).To(
		HavePrefix("step 2: another choice: go chose n 2 where the trace has n 7; only Quint can judge that"))
	g.Expect(outcome(choosing("m"), picking("1"))).To(HavePrefix("step 1: bad pick: m is no pick"))
}

func TestGuideReplacesTheRest(t *testing.T) {
	g := NewWithT(t)
	other := picking("1", "2", "3", "4")
	run := core.NewRun(choosing("n"))
	run.SetGuide(func(_ context.Context, d *core.Detour) (*itf.Trace, error) {
		isOption := func(t *itf.Trace) bool { _, isChosen := d.Option(t, 1); return isChosen }
		g.Expect(isOption(other)).To(BeTrue())
		g.Expect(isOption(picking("1", "3"))).To(BeFalse(), "it has another choice")
		g.Expect(isOption(picking("5", "2"))).To(BeFalse(), "it has another past")
		return other, nil
	})
	run.Load(picking("1", "7", "8"))
	for run.Next(t.Context()) {
	}
	result := run.Result()
	g.Expect(result.Failed()).To(BeFalse())
	g.Expect(result.Agreed).To(Equal(5))
	g.Expect(result.Followed).To(BeIdenticalTo(other))
}
