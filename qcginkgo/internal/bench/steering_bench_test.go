package bench

import (
	"testing"
	"time"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/quintexec"
)

// BenchmarkSteered times a steered batch of a spec that was compiled before, beside the bare call.
func BenchmarkSteered(b *testing.B) {
	for _, w := range []struct {
		name, spec string
		steps      int
	}{{"small", walletSpec, 20}, {"large", replicasSpec, 50}} {
		b.Run(w.name, func(b *testing.B) {
			b.Setenv("QUINT_CACHE", b.TempDir())
			var runner quintexec.Runner
			sim := quintexec.Simulation{File: w.spec, Traces: 100, MaxSteps: w.steps}
			_, err := runner.Steer(b.Context(), quintexec.Steering{Spec: sim.Spec})
			check(b, err)
			s := samples{}
			for seed := 1; b.Loop(); seed++ {
				baseline, _ := timed(b, 0, bare(b, w.name, seed)...)
				sim.Seed = uint64(seed)
				start := time.Now()
				_, err := runner.SimulateCalls(b.Context(), sim)
				check(b, err)
				seconds := time.Since(start).Seconds()
				s.add("bare-s", baseline)
				s.add("steered-s", seconds)
				s.add("steered/bare", seconds/baseline)
			}
			s.reportMedians(b)
		})
	}
}
