package quintexec_test

import (
	"context"
	"maps"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/quintexec"
)

var _ = Describe("unlucky picks", Label("generated"), func() {
	BeforeEach(useRealQuint)
	lengthOf := func(steps int) OmegaMatcher { return WithTransform(states, HaveLen(steps+1)) }

	It("end no trace, and leave no mark on labels or picks", func(ctx context.Context) {
		sim := quintexec.Simulation{Spec: spec("unlucky-picks.qnt"), Traces: 5, MaxSteps: 10}
		traces := contents(runner.Simulate(ctx, sim))
		Expect(traces).To(And(HaveLen(5), HaveEach(lengthOf(10))))
		for _, trace := range traces {
			Expect(actions(trace)[:2]).To(Equal([]string{"init", "openIt"}))
			Expect(actions(trace)[2:]).To(HaveEach("withdraw"))
			all := states(trace)
			for i := 2; i < len(all); i++ {
				picks := maps.Collect(all[i].Picks.All())
				Expect(picks).To(HaveLen(1))
				withdrawn := number(all[i-1].Vars.Field("bal")) + 1 - number(all[i].Vars.Field("bal"))
				Expect(number(picks["amount"])).To(Equal(withdrawn))
			}
		}
		Expect(runner.Simulate(ctx, sim)).To(HaveField("Cached", true))
	})

	It("do not disable init", func(ctx context.Context) {
		traces := contents(runner.Simulate(ctx, quintexec.Simulation{Spec: spec("init-sometimes.qnt"), Traces: 10}))
		Expect(traces).To(And(HaveLen(10), HaveEach(lengthOf(20))))
		for _, trace := range traces {
			first := states(trace)[0]
			start, _ := first.Picks.Get("start")
			Expect(actions(trace)[0]).To(Equal("init"))
			Expect(number(start)).To(Equal(number(first.Vars.Field("level"))))
		}
	})

	It("do not hide a condition", func(ctx context.Context) {
		sim := quintexec.Simulation{Spec: spec("faults.qnt"), Traces: 1, MaxSamples: 20, Reaching: "n == 8"}
		sim.Step = "fussy"
		Expect(contents(runner.Simulate(ctx, sim))).To(ConsistOf(lengthOf(8)))
	})

	It("let a spec that really ends do so, after a few tries", func(ctx context.Context) {
		batch := must(runner.Simulate(ctx, quintexec.Simulation{Spec: spec("ends-early.qnt"), Traces: 200, Seed: 5}))
		Expect(contents(batch, nil)).
			To(HaveEach(WithTransform(actions, Equal([]string{"init", "place", "pay", "ship"}))))
		Expect(glob("cache/*/traces/*")).To(HaveLen(4), "two parts, plain and then with the least effort")
	})

	It("are not blamed where some initial states have no step", func(ctx context.Context) {
		sim := quintexec.Simulation{Spec: spec("faults.qnt"), Traces: 20}
		sim.Init, sim.Step = "either", "stuck"
		Expect(contents(runner.Simulate(ctx, sim))).To(ContainElements(lengthOf(0), lengthOf(1)))
	})

	It("cost nothing in a spec without picks", func(ctx context.Context) {
		file := write("m.qnt", "module m { var n: int  action init = n' = 0  action step = all { n < 2, n' = n + 1 } }")
		sim := quintexec.Simulation{File: file, Traces: 2}
		Expect(contents(runner.Simulate(ctx, sim))).To(HaveEach(lengthOf(2)))
		Expect(glob("cache/*/traces/*")).To(HaveLen(1))
	})
})
