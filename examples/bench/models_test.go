package bench_test

import (
	"context"
	"slices"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/core"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/examples/bench"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/examples/bench/heldout"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/examples/bench/tuning"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/examples/internal/slow"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
)

func TestBench(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "Bench")
}

type replayer func(context.Context, *core.Driver, *itf.Trace) (bench.Verdict, error)

// failures returns the verdicts of the traces that fail with a bug planted.
func failures(ctx context.Context, replay replayer, m bench.Model, bug string, traces []*itf.Trace) []bench.Verdict {
	GinkgoHelper()
	var failed []bench.Verdict
	for _, trace := range traces {
		verdict, err := replay(ctx, m.Driver(bug), trace)
		Expect(err).NotTo(HaveOccurred(), bug)
		if verdict.Failure != "" {
			failed = append(failed, verdict)
		}
	}
	return failed
}

// One spec checks a whole model, so that Quint starts once for it and no bug's name is listed.
var _ = Describe("the correct code passes, and each witness shows its bug:", Label("generated"), func() {
	for _, m := range slices.Concat(tuning.Models, heldout.Models) {
		It(m.Name, func(ctx SpecContext) {
			slow.SkipUnlessThorough()
			e := gather(ctx, m)
			expectShown := func(replay replayer, bug bench.Bug) {
				traces := e.witnesses[bug.Name]
				Expect(failures(ctx, replay, m, "", traces)).To(BeEmpty(), bug.Name)
				shown := failures(ctx, replay, m, bug.Name, traces)
				Expect(shown).To(HaveEach(HaveField("Steps", bug.Fewest())), bug.Name)
			}
			Expect(failures(ctx, bench.Replay, m, "", e.random)).To(BeEmpty())
			Expect(failures(ctx, replayRefusal, m, "", e.refusals)).To(BeEmpty())
			allowed := e.random
			for _, bug := range m.Bugs {
				expectShown(bench.Replay, bug)
				allowed = append(allowed, e.witnesses[bug.Name]...)
			}
			var refusalsFailed int
			for _, bug := range m.GuardBugs {
				refusalsFailed += len(failures(ctx, replayRefusal, m, bug.Name, e.refusals))
				expectShown(replayRefusal, bug)
				Expect(failures(ctx, bench.Replay, m, bug.Name, allowed)).To(BeEmpty(), bug.Name)
			}
			if len(m.GuardBugs) > 0 {
				Expect(refusalsFailed).To(BeNumerically(">", 0), "the random forbidden calls show nothing")
			}
		})
	}
})
