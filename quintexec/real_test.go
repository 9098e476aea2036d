package quintexec_test

import (
	"context"
	"encoding/json"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/quintexec"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/quintexec/internal/imports"
)

// halfLucky is a seed with which one of two samples picks above 500, on both backends.
const halfLucky = 3

func needsDeclarations(ctx context.Context) {
	if strings.HasPrefix(must(runner.Find(ctx, ".", true)).Version, "0.33.") {
		Skip("this Quint has no invariant and observation definitions")
	}
}

func actions(trace string) (names []string) {
	for _, state := range states(trace) {
		names = append(names, strings.Trim(state.Action.String(), `"`))
	}
	return names
}

func number(value itf.Value) (n int) {
	Expect(itf.Unmarshal(value, &n)).To(Succeed())
	return n
}

func last(trace, variable string) int {
	all := states(trace)
	final := all[len(all)-1]
	return number(final.Vars.Field(must(final.Resolve(variable))))
}

var _ = Describe("the real Quint", Label("generated"), func() {
	type sim = quintexec.Simulation
	BeforeEach(useRealQuint)

	DescribeTable("falls short of a batch",
		func(ctx context.Context, s sim, kind error, golden string) {
			s.File, s.Traces = spec("faults.qnt").File, max(s.Traces, 1)
			_, err := runner.Simulate(ctx, s)
			expectError(err, kind, golden)
		},
		Entry("init is disabled", sim{Init: "neverInit"}, quintexec.ErrNoTraces, "init-disabled"),
		Entry("no step is enabled", sim{Step: "stuck"}, quintexec.ErrNoTraces, "no-step"),
		Entry("an invariant is a number", sim{Invariants: []string{"n"}}, quintexec.ErrSpec, "not-boolean"),
		Entry("a variable is unassigned", sim{Step: "forgetful"}, quintexec.ErrSpec,
			"unassigned"),
		Entry("a state holds Int", sim{Step: "infinite"}, quintexec.ErrNoTraces, "infinite-set"),
		Entry("a step divides by zero", sim{Step: "divide"}, quintexec.ErrSpec, "runtime-error"),
		Entry("one of the given invariants is violated", sim{Invariants: []string{"-n <= 0", "small"}, Traces: 5},
			quintexec.ErrViolation, "violated"),
		Entry("an invariant is violated on the way to a condition",
			sim{Invariants: []string{"small"}, Reaching: "n > 5000"}, quintexec.ErrViolation, "violated-reaching"),
		Entry("a condition is reached by some traces only",
			sim{Reaching: "n > 500", Traces: 2, MaxSamples: 2, MaxSteps: 1,
				Seed: halfLucky}, quintexec.ErrNotReached, "partly-reached"),
	)

	It("checks declared invariants", func(ctx context.Context) {
		needsDeclarations(ctx)
		_, err := runner.Simulate(ctx, sim{Spec: spec("declared.qnt"), Traces: 3})
		expectError(err, quintexec.ErrViolation, "violated-declared")
	})

	It("gives traces that end where they reach a condition", func(ctx context.Context) {
		traces := contents(runner.Simulate(ctx,
			sim{Spec: spec("faults.qnt"), Traces: 2, Reaching: "n > 3000", Invariants: []string{"natural"}}))
		Expect(traces).To(HaveLen(2))
		for _, trace := range traces {
			Expect(last(trace, "n")).To(And(BeNumerically(">", 3000), BeNumerically("<=", 4000)))
		}
		Expect(last(traces[0], "n")).NotTo(Equal(last(traces[1], "n")))
	})

	It("places a type error", func(ctx context.Context) {
		_, err := runner.Typecheck(ctx,
			write("specs/typed.qnt", "module typed {\n  var n: int\n  action init = n' = \"one\"\n}\n"))
		expectError(err, quintexec.ErrSpec, "type-error")
	})

	It("explains that it takes no byte-order mark in the main file", func(ctx context.Context) {
		Expect(runner.Typecheck(ctx, write("m.qnt", "\uFEFFmodule m {}"))).Error().
			To(MatchError(ContainSubstring("m.qnt:1:1; save the file as UTF-8 without")))
	})

	It("finds a syntax error in an import, which it would pass over", func(ctx context.Context) {
		write("lib.qnt", "module lib {\n  pure val K = 1 $\n}\n")
		file := write("specs/main.qnt",
			`module main { import lib.* from "../lib"  var n: int  action init = n' = 0  action step = n' = n + K }`)
		_, err := runner.Simulate(ctx, sim{File: file, Traces: 1})
		expectError(err, quintexec.ErrSpec, "import-syntax")
	})

	It("takes odd folders, a name like a flag, a symbolic link, CRLF and an import's byte-order mark",
		func(ctx context.Context) {
			const odd = `it's "odd" $(x) 仕様`
			setenv("QUINT_CACHE=" + filepath.Join(home, odd, "a.cache"))
			write(odd+"/lib.qnt", "\uFEFFmodule lib {\r\n  pure val K = 7\r\n}\r\n")
			write(odd+"/in/-x.qnt", "module x {\r\n  import lib.* from \"../lib\" // K\r\n"+
				"  var n: int\r\n  action init = n' = 0\r\n  action step = n' = n + K\r\n}\r\n")
			Expect(os.Symlink(odd+"/in", "link")).To(Succeed())
			linked := quintexec.Spec{File: "link/-x.qnt"}
			traces := contents(runner.Simulate(ctx, sim{Spec: linked, Traces: 2, MaxSteps: 3}))
			Expect(traces).To(HaveLen(2))
			Expect(actions(traces[1])).To(Equal([]string{"init", "step", "step", "step"}))
			Expect(last(traces[1], "n")).To(Equal(21))
		})

	It("reads the files that the import scanner finds", func(ctx context.Context) {
		write("a.qnt", "module a { // CR ends this\rimport deep.* from \"sub/deep\"\r pure val A = 1 }")
		write("sub/deep.qnt", `module deep { import b.B from "/../b"  pure val D = B }`)
		write("b.qnt", `module b { pure val B = 2 }`)
		write("c.qnt", `module c { const N: int  pure val C = N }`)
		write("decoy.qnt", `module decoy {}`)
		file := write(home+"/main.qnt", `#!/usr/bin/env -S quint "run
			module main {
				import a.*from/* " */"a" // from "decoy"
				/* import decoy.* from "decoy" */
				pure val url = "http://x/*"
				import c(N = 1) as C from
					"./c"
				pure val message = { from: "decoy" }
			}`)
		output, err := exec.CommandContext(ctx, must(runner.Find(ctx, ".", true)).Path, "parse", file, "--source-map",
			"map.json").CombinedOutput()
		Expect(err).NotTo(HaveOccurred(), "%s", output)
		var sourceMap struct{ SourceIndex map[string]string }
		Expect(json.Unmarshal(must(os.ReadFile("map.json")), &sourceMap)).To(Succeed())
		Expect(sourceMap.SourceIndex).To(HaveLen(5))
		var found []string
		for _, f := range must(imports.Read(file)) {
			found = append(found, f.Path)
		}
		Expect(found).To(ConsistOf(slices.Collect(maps.Values(sourceMap.SourceIndex))))
	})

	Describe("on runs", func() {
		It("judges each by itself", func(ctx context.Context) {
			names := []string{"aTest", "refusalTest", "B::sharedTest", "sharedTest", "lastDisabledTest", "aTestTwo",
				"withParameter", "plainValue", "aTes"}
			batch := must(runner.Test(ctx, quintexec.Script{Spec: spec("runs.qnt"), Runs: names}))
			trace := func(name string) string { return string(must(batch.Read(ctx, slices.Index(names, name)))) }
			failure := func(name string) error { _, err := batch.Read(ctx, slices.Index(names, name)); return err }

			Expect(states(trace("aTest"))).To(HaveLen(3))
			Expect(states(trace("refusalTest"))[1].Vars.Len()).To(BeZero())
			Expect(last(trace("B::sharedTest"), "B::count")).To(Equal(21))
			expectError(failure("sharedTest"), quintexec.ErrNoRun, "run-ambiguous")
			expectError(failure("lastDisabledTest"), quintexec.ErrRunFailed, "run-disabled")
			expectError(failure("aTestTwo"), quintexec.ErrRunFailed, "run-expect")
			expectError(failure("withParameter"), quintexec.ErrNoRun, "run-parameter")
			Expect(failure("plainValue")).To(MatchError(ContainSubstring("is not a run")))
			Expect(failure("aTes")).To(MatchError(quintexec.ErrNoRun))
		})

		It("fails a name that matches nothing", func(ctx context.Context) {
			_, err := must(runner.Test(ctx, quintexec.Script{Spec: spec("runs.qnt"), Runs: []string{"Test"}})).Read(ctx,
				0)
			expectError(err, quintexec.ErrNoRun, "run-missing")
		})

		It("labels one with its actions and picks", func(ctx context.Context) {
			trace := contents(runner.Label(ctx, spec("runs.qnt"), 1, "aTest"))[0]
			Expect(actions(trace)).To(Equal([]string{"init", "addAny", "add"}))
			Expect(trace).To(ContainSubstring(`"k":{"tag":"Some"`))
		})

		It("labels one that ends in .fail(), whatever observations are declared", func(ctx context.Context) {
			needsDeclarations(ctx)
			Expect(actions(contents(runner.Label(ctx, spec("declared.qnt"), 1, "refusalTest"))[0])).
				To(Equal([]string{"init", "step", "reset"}))
		})

		It("never labels less than the whole run", func(ctx context.Context) {
			_, err := runner.Label(ctx, spec("runs.qnt"), 1, "lastDisabledTest")
			Expect(err).To(MatchError(quintexec.ErrRunFailed))
			if !onRust { // which has only "Assertion failed" to add
				expectError(err, quintexec.ErrRunFailed, "label-disabled")
			}
		})

		It("labels one by the name that quint test prints", func(ctx context.Context) {
			printed := spec("run-printed-name.qnt")
			printed.Main = "m"
			trace := contents(runner.Label(ctx, printed, 1, "m::tank::fillTest"))[0]
			Expect(actions(trace)).To(Equal([]string{"init", "fill"}))
			Expect(runner.Label(ctx, printed, 1, "m::tank::fillTest")).To(HaveField("Cached", true))
		})

		It("labels one of an instance by its own name, if no other has that", func(ctx context.Context) {
			file := write("m.qnt", `module c { const N: int  var n: int  action begin = n' = N  run aTest = begin }
				module m { import c(N = 1) as A }`)
			Expect(last(contents(runner.Label(ctx, quintexec.Spec{File: file}, 1, "aTest"))[0], "n")).To(Equal(1))
		})

		It("takes no other run for one whose qualifier is wrong", func(ctx context.Context) {
			Expect(runner.Label(ctx, spec("runs.qnt"), 1, "C::aTest")).Error().To(MatchError(quintexec.ErrNoRun))
		})
	})

	It("hands a stand-in for its Rust evaluator one thread and the seed", func(ctx context.Context) {
		version := map[string]string{"0.33.1": "v0.7.1", "0.35.0": "v0.8.0"}[must(runner.Find(ctx, ".", true)).Version]
		if version == "" {
			Skip("this Quint would download another evaluator")
		}
		program("quint-home/rust-evaluator-"+version+"/quint_evaluator", "evaluator")
		setenv("QUINT_BACKEND", "QUINT_HOME="+home+"/quint-home")
		_, err := runner.Simulate(ctx, sim{Spec: spec("faults.qnt"), Traces: 4})
		expectError(err, quintexec.ErrNoTraces, "rust-init-disabled")
		var input struct {
			NThreads, NTraces, Seed int64
			MBT                     bool
		}
		Expect(json.Unmarshal(must(os.ReadFile("evaluator-input")), &input)).To(Succeed())
		Expect(input).To(And(HaveField("NThreads", int64(1)), HaveField("NTraces", int64(4)),
			HaveField("MBT", true), HaveField("Seed", Not(BeZero()))))
	})

	It("verifies with Apalache, if QUINT_TEST_APALACHE=1", func(ctx context.Context) {
		if os.Getenv("QUINT_TEST_APALACHE") != "1" {
			Skip("it needs Java, and downloads Apalache")
		}
		setenv("QUINT_HOME")
		v := quintexec.Verification{File: write("up.qnt", `module up {
			var n: int
			action init = n' = 0
			action step = n' = (n + 1) % 5
			action once = all { n == 0, n' = 1 }
		}`), Property: "n < 5"}
		Expect(runner.Verify(ctx, v)).To(HaveField("Holds", true))
		v.Property = "n < 3"
		Expect(last(string(must(runner.Verify(ctx, v)).Counterexample), "n")).To(Equal(3))
		v.Checker = "tlc"
		Expect(runner.Verify(ctx, v)).To(HaveField("Holds", false))
		v.Checker, v.Step = "", "once"
		Expect(runner.Verify(ctx, v)).Error().To(MatchError(quintexec.ErrDeadlock))
	})
})
