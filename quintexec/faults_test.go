package quintexec_test

import (
	"context"
	"errors"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/quintexec"
)

func rejection(explanation string) string {
	return `{"stage":"running","status":"error","errors":[{"explanation":"` + explanation + `","locs":[]}]}`
}

var _ = Describe("a faulty Quint", func() {
	BeforeEach(func() { useStandIn("0.35.0") })

	DescribeTable("gives an error, and nothing is kept of the call",
		func(ctx context.Context, s script, kind error, golden string) {
			follow(s)
			_, err := runner.Simulate(ctx, request)
			expectError(err, kind, golden)
			follow(script{})
			batch := must(runner.Simulate(ctx, request))
			Expect(batch.Cached).To(BeFalse())
			Expect(contents(batch, nil)).To(HaveLen(4))
		},
		Entry("it writes no trace", script{Fault: "no traces"}, quintexec.ErrNoTraces, "no-traces"),
		Entry("it writes half a batch", script{Fault: "half"}, quintexec.ErrPartial, "half-batch"),
		Entry("it writes half a trace", script{Fault: "truncate"}, quintexec.ErrPartial, "half-trace"),
		Entry("it exits 0 with no verdict", script{Fault: "silent"}, quintexec.ErrNoResult, "no-verdict"),
		Entry("it is killed", script{Fault: "die"}, quintexec.ErrNoResult, "killed"),
		Entry("it floods its output", script{Fault: "flood", Output: "last words", Code: 1}, quintexec.ErrNoResult,
			"flood"),
		Entry("it runs out of memory", script{Output: "FATAL ERROR: JavaScript heap out of memory", Code: 134},
			quintexec.ErrNoResult, "memory"),
		Entry("it fills the disk", script{Output: "Error: ENOSPC: no space left on device, write", Code: 1},
			quintexec.ErrCache, "disk-full"),
		Entry("the spec changes under it", script{Fault: "edit"}, quintexec.ErrSpec, "spec-changed"),
		Entry("it finds no main module", script{Result: rejection("[QNT405] Main module m not found"), Code: 1},
			quintexec.ErrSpec, "no-main"),
	)

	It("is ended with all its children when it hangs", func(ctx context.Context) {
		follow(script{Fault: "hang"})
		ctx, cancel := context.WithCancelCause(ctx)
		defer cancel(nil)
		result := make(chan error, 1)
		go func() { _, err := runner.Simulate(ctx, request); result <- err }()
		Eventually(hanging, patience).Should(BeTrue())
		timeout := errors.New("timeout")
		cancel(timeout)
		Eventually(result, patience).Should(Receive(MatchError(timeout)))
		Eventually(hanging, patience).Should(BeFalse())
	})

	It("cannot pass a run without its trace", func(ctx context.Context) {
		follow(script{Fault: "no traces"})
		Expect(runner.Test(ctx, quintexec.Script{Spec: request.Spec, Runs: []string{"aTest"}})).Error().
			To(MatchError(quintexec.ErrPartial))
	})

	It("cannot pass off any trace as one that reaches a condition", func(ctx context.Context) {
		follow(script{Result: `{"status":"ok"}`})
		Expect(runner.Simulate(ctx, quintexec.Simulation{Spec: request.Spec, Traces: 1, Reaching: "done"})).Error().
			To(MatchError(quintexec.ErrNoResult))
	})

	It("is not started for a bad request", func(ctx context.Context) {
		for _, sim := range []quintexec.Simulation{
			{}, {Traces: 2_000_000}, {Traces: 1, MaxSteps: -1}, {Traces: 2, MaxSamples: 1},
			{Traces: 1, Backend: "go"},
		} {
			setenv("QUINT_BACKEND")
			sim.File = request.File
			Expect(runner.Simulate(ctx, sim)).Error().To(MatchError(quintexec.ErrSetting))
		}
		Expect(runner.Test(ctx, quintexec.Script{Spec: request.Spec})).Error().To(MatchError(quintexec.ErrSetting))
		_, err := runner.Simulate(ctx, quintexec.Simulation{File: "specs/none.qnt", Traces: 1})
		expectError(err, quintexec.ErrSpec, "spec-missing")
		Expect(calls("run")).To(BeEmpty())
	})
})

var _ = Describe("the Rust backend", func() {
	BeforeEach(func() { useStandIn("0.35.0"); setenv("QUINT_BACKEND") })
	const reason = "Release v0.8.0 not found: TypeError: fetch failed"
	offline := script{RustOnly: true, Code: 1, Result: rejection("[QNT516] " + reason)}
	seeded := func(seed uint64) quintexec.Simulation { s := request; s.Seed = seed; return s }
	backends := func() (all []string) {
		for _, c := range calls("run") {
			all = append(all, c.Args[1]+" "+c.flag("--backend"))
		}
		return all
	}

	It("is the default, on one thread", func(ctx context.Context) {
		Expect(runner.Simulate(ctx, request)).To(HaveField("Backend", "rust"))
		Expect(calls("run")[1].flag("--n-threads")).To(Equal("1"))
		must(runner.Test(ctx, quintexec.Script{Spec: request.Spec, Runs: []string{"aTest"}}))
		Expect(calls("test")[0].Args).NotTo(ContainElement("--n-threads"), "quint test has no such flag")
		Expect(notices()).To(BeEmpty())
	})

	It("gives way to the option, which gives way to the environment", func(ctx context.Context) {
		sim := request
		sim.Backend = "typescript"
		Expect(runner.Simulate(ctx, sim)).To(HaveField("Backend", "typescript"))
		setenv("QUINT_BACKEND=rust")
		Expect(runner.Simulate(ctx, sim)).To(HaveField("Backend", "rust"))
	})

	DescribeTable("is given up once a run, with the reason, when its evaluator cannot be had",
		func(ctx context.Context, s script, workedOnce bool) {
			want := []string{"probe.qnt rust", "m.qnt typescript", "m.qnt typescript"}
			if workedOnce {
				must(runner.Simulate(ctx, seeded(9)))
				want = append([]string{"probe.qnt rust", "m.qnt rust", "m.qnt rust"}, want...)
			}
			follow(s)
			Expect(runner.Simulate(ctx, seeded(1))).To(HaveField("Backend", "typescript"))
			Expect(runner.Simulate(ctx, seeded(2))).To(HaveField("Backend", "typescript"))
			Expect(backends()).To(Equal(want))
			Expect(notices()).To(ConsistOf(ContainSubstring(reason + "), so the typescript backend is used")))
		},
		Entry("from the start", offline, false),
		Entry("any more", offline, true),
		Entry("any more, and Quint crashes as 0.33 does", script{RustOnly: true, Code: 1,
			Output: "Fetching Rust evaluator v0.8.0...\nbinaryManager.js:1\n    throw new Error(text);\n\n" +
				"Error: " + reason + "\n    at fetchRelease\n"}, true),
	)

	It("is not given up when it was asked for", func(ctx context.Context) {
		follow(offline)
		setenv("QUINT_BACKEND=rust")
		_, err := runner.Simulate(ctx, request)
		expectError(err, quintexec.ErrEvaluator, "rust-missing")
		follow(script{})
		Expect(runner.Simulate(ctx, request)).To(HaveField("Backend", "rust"))
	})

	DescribeTable("has errors of its own",
		func(ctx context.Context, s script, kind error, golden string) {
			must(runner.Simulate(ctx, seeded(9)))
			follow(s)
			sim := request
			sim.Invariants = []string{"safe"}
			_, err := runner.Simulate(ctx, sim)
			expectError(err, kind, golden)
		},
		Entry("overflow",
			script{Code: 1,
				Result: rejection(
					"[QNT601] Integer overflow in arithmetic operations: 2 ^ 64")}, quintexec.ErrSpec, "rust-overflow"),
		Entry("a crash", script{Code: 1, Result: rejection("[QNT517] Rust evaluator was killed by signal: SIGSEGV")},
			quintexec.ErrNoResult, "rust-crash"),
		Entry("a violation", script{Code: 1, Result: `{"status":"violation"}`, Fault: "violate"},
			quintexec.ErrViolation, "rust-violation"),
	)

	It("gets more tries for an init that is disabled after good samples", func(ctx context.Context) {
		must(runner.Simulate(ctx, seeded(9)))
		follow(script{When: "m.qnt --mbt", Code: 1, Result: `{"status":"violation"}`, Fault: "half"})
		Expect(contents(runner.Simulate(ctx, request))).To(HaveLen(4))
	})

	It("fails only the run that overflows or takes parameters", func(ctx context.Context) {
		must(runner.Simulate(ctx, request))
		follow(script{Code: 1, Result: `{"passed":["aTest"],"failed":["wide","withParameter"]}`, Told: `
  1) wide:
      error: [QNT601] Integer overflow in arithmetic operations: 2 ^ 64
    Use --seed=0x0 --match=wide to repeat.
  2) withParameter:
      error: [QNT516] Rust evaluator exited with code 101
      thread 'main' (29195) panicked at src/value.rs:486:18:
      Expected boolean
    Use --seed=0x0 --match=withParameter to repeat.
`})
		runs := []string{"aTest", "wide", "withParameter"}
		batch := must(runner.Test(ctx, quintexec.Script{Spec: request.Spec, Runs: runs}))
		Expect(batch.Read(ctx, 0)).NotTo(BeEmpty())
		Expect(batch.Read(ctx, 1)).Error().To(MatchError(ContainSubstring("QUINT_BACKEND=typescript")))
		Expect(batch.Read(ctx, 2)).Error().To(MatchError(quintexec.ErrNoRun))
	})

	It("does not keep its own crash as the verdict on a run", func(ctx context.Context) {
		must(runner.Simulate(ctx, request))
		runs := quintexec.Script{Spec: request.Spec, Runs: []string{"aTest"}}
		follow(script{Code: 1, Result: `{"failed":["aTest"]}`, Told: "[QNT517] Rust evaluator was killed by SIGKILL"})
		Expect(runner.Test(ctx, runs)).Error().To(MatchError(quintexec.ErrNoResult))
		follow(script{})
		Expect(contents(runner.Test(ctx, runs))).To(HaveLen(1))
	})

	It("labels a run that ends in .fail(), on whose last state an observation fails", func(ctx context.Context) {
		follow(script{When: "assert(", Code: 1, Result: rejection("[QNT502] Variable n not set")})
		batch := must(runner.Label(ctx, request.Spec, 1, "aTest"))
		Expect(batch.Command(0)).To(ContainSubstring("aTest.then(false)"))
	})
})

var _ = It("asks Quint 0.34 for an observation, which keeps the declared invariants", func(ctx context.Context) {
	useStandIn("0.34.0")
	must(runner.Simulate(ctx, quintexec.Simulation{Spec: request.Spec, Traces: 1, Reaching: "done"}))
	Expect(calls("run")[0].flag("--observation")).To(Equal("done"))
	Expect(calls("run")[0].Args).NotTo(ContainElement("--invariant"))
})
