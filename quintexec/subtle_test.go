package quintexec_test

import (
	"context"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf/steer"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/quintexec"
)

var _ = Describe("a derived spec", Label("generated"), func() {
	BeforeEach(useRealQuint)
	steerer := func(ctx context.Context, init, step string) *quintexec.Steerer {
		s := spec("subtle.qnt")
		s.Init, s.Step = init, step
		return must(runner.Steer(ctx, quintexec.Steering{Spec: s}))
	}

	It("means what Quint takes the spec to mean", func(ctx context.Context) {
		script := steer.Script{{}, byName("undone"), byName("constants"), byName("patterns")}
		outcome := must(steerer(ctx, "", "").Follow(ctx, 1, []steer.Script{script}))[0]
		var values []int
		for _, state := range outcome.Trace.States {
			values = append(values, number(state.Vars.Field("n")))
		}
		Expect(values).To(Equal([]int{1, 7, 1, 142, 2}))
	})

	It("follows a run through nested then, expect, reps and fail", func(ctx context.Context) {
		st := must(runner.SteerRun(ctx, spec("subtle.qnt"), "nestedTest"))
		trace := must(st.Follow(ctx, 1, []steer.Script{{{}}}))[0].Trace
		var calls []string
		for _, state := range trace.States {
			calls = append(calls, callsOf(state))
		}
		Expect(calls).To(Equal([]string{
			"init; become k=1", "become k=2", "become k=3", "become k=4",
			"undone; there old=4; become k=7", "undone; there; become k=4",
		}))
		Expect(trace.States[5].Refused).To(ConsistOf(HaveField("Name", "never")))
	})

	It("seeks the edges of a wide pick in init, and of one that a pure val reads", func(ctx context.Context) {
		atEdges := steer.Step{Moves: []steer.Move{{Bias: &steer.Bias{Edges: true}}}}
		outcomes, err := steerer(ctx, "wideInit", "pureOfPick").Follow(ctx, 1, []steer.Script{{atEdges, atEdges}})
		Expect(err).NotTo(HaveOccurred())
		Expect(outcomes[0].Taken).To(HaveLen(2))
	})

	It("has the user's name for a variable that is read too early", func(ctx context.Context) {
		_, err := steerer(ctx, "hastyInit", "constants").Follow(ctx, 1, []steer.Script{{{}}})
		Expect(err).To(MatchError(MatchRegexp(`subtle.qnt:17:\d+: .*Variable n not set`)))
	})

	It("gives no step the calls of a branch that Quint left halfway", func(ctx context.Context) {
		st := steerer(ctx, "", "halfway")
		bias := &steer.Bias{Weights: map[int][]int{}}
		for place := range st.Branches() {
			bias.Weights[place] = []int{1, 0}
		}
		_, err := st.Follow(ctx, 1, []steer.Script{{{}, {Moves: []steer.Move{{Bias: bias}}}}})
		expectError(err, quintexec.ErrUnsteerable, "steer-halfway")
	})
})
