package quintexec_test

import (
	"context"
	"path/filepath"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/quintexec"
)

// useJava makes a stand-in, which gives this answer to -version, the only program on PATH.
func useJava(answer string) {
	setenv("PATH=" + filepath.Dir(write(home+"/path/java", "#!/bin/sh\necho '"+answer+"' >&2\n")))
}

var _ = Describe("Verify", func() {
	var v quintexec.Verification
	BeforeEach(func() {
		useStandIn("0.35.0")
		useJava(`openjdk version "21.0.4" 2024-07-16`)
		v = quintexec.Verification{Spec: request.Spec, Property: "safe"}
	})
	const violation = `{"stage":"verifying","status":"violation","message":"found a counterexample"}`

	It("passes up to a bound, each time afresh, on a port and in a folder of its own", func(ctx context.Context) {
		follow(script{Fault: "litter"})
		Expect(runner.Verify(ctx, v)).
			To(Equal(quintexec.Verdict{Holds: true, Bound: 10, Checker: "apalache", Version: "0.35.0",
				Command: "quint verify m.qnt --backend apalache --invariant safe --max-steps 10"}))
		must(runner.Verify(ctx, v))
		Expect(calls("verify")).To(HaveLen(2))
		for _, c := range calls("verify") {
			Expect(c.flag("--server-endpoint")).To(MatchRegexp(`^localhost:\d{5}$`))
			Expect(c.Args[1]).To(Equal(filepath.Join(home, "m.qnt")))
			Expect(c.Dir).To(And(Equal(c.Temp), HavePrefix(home+"/tmp/"), Not(BeADirectory())))
		}
	})

	It("returns a counterexample", func(ctx context.Context) {
		follow(script{Result: violation, Code: 1})
		verdict := must(runner.Verify(ctx, v))
		Expect(verdict.Holds).To(BeFalse())
		Expect(states(string(verdict.Counterexample))).To(HaveLen(2))
	})

	It("gives a temporal property to TLC, whose violation has no trace, or to Veil", func(ctx context.Context) {
		follow(script{Result: violation, Code: 1, Fault: "no traces"})
		v.Temporal = true
		Expect(runner.Verify(ctx, v)).To(Equal(quintexec.Verdict{Checker: "tlc", Version: "0.35.0",
			Command: "quint verify m.qnt --backend tlc --temporal safe --invariant true"}))
		follow(script{})
		v.Checker = "veil"
		Expect(runner.Verify(ctx, v)).To(HaveField("Holds", true))
		v.Checker = "apalache"
		Expect(runner.Verify(ctx, v)).Error().To(MatchError(quintexec.ErrSetting))
	})

	DescribeTable("tells apart from a verdict",
		func(ctx context.Context, s script, kind error, golden string) {
			follow(s)
			verdict, err := runner.Verify(ctx, v)
			expectError(err, kind, golden)
			Expect(verdict).To(BeZero())
		},
		Entry("a deadlock", script{Result: `{"status":"violation","message":"reached a deadlock"}`, Code: 1},
			quintexec.ErrDeadlock, "verify-deadlock"),
		Entry("a failed checker", script{Result: `{"stage":"verifying","status":"failure",` +
			`"message":"Failed to launch Apalache server: spawn ENOENT"}`, Code: 1},
			quintexec.ErrChecker, "verify-failure"),
		Entry("a broken spec", script{Result: `{"stage":"typechecking",` +
			`"errors":[{"explanation":"[QNT404] Name 'safe' not found"}]}`, Code: 1},
			quintexec.ErrSpec, "verify-spec"),
		Entry("exit 0 with no result", script{Fault: "silent"}, quintexec.ErrNoResult, "verify-silent"),
		Entry("exit 0 with no status", script{Result: `{"stage":"compiling"}`}, quintexec.ErrNoResult, "verify-silent"),
		Entry("a server that died", script{Fault: "silent", Code: 1}, quintexec.ErrNoResult, "verify-died"),
		Entry("a lost counterexample", script{Result: violation, Code: 1, Fault: "no traces"}, quintexec.ErrNoResult,
			"verify-no-trace"),
	)

	DescribeTable("has TLC's own words, which Quint only prints",
		func(ctx context.Context, result, words string, kind error, golden string) {
			follow(script{Result: result, Code: 1, Fault: "no traces",
				Told: "TLC2 Version 2.19\nStarting...\n" + words})
			v.Checker = "tlc"
			_, err := runner.Verify(ctx, v)
			expectError(err, kind, golden)
		},
		Entry("for an error", `{"stage":"verifying","status":"failure","message":"TLC error (see output above)"}`,
			"Error: TLC attempted to enumerate the infinite set Int.", quintexec.ErrChecker, "verify-tlc"),
		Entry("for a false assume", violation,
			"Error: Assumption line 9, col 8 to line 9, col 12 of module m is false.",
			quintexec.ErrSpec, "verify-assume"),
	)

	It("does not let Quint set up Veil in a test", func(ctx context.Context) {
		follow(script{When: "veil status", Code: 1, Output: "not installed /veil/workspace"})
		v.Checker = "veil"
		_, err := runner.Verify(ctx, v)
		expectError(err, quintexec.ErrChecker, "veil-missing")
		Expect(calls("verify")).To(BeEmpty())
	})

	It("blames Java when Quint ends in silence on an old one", func(ctx context.Context) {
		follow(script{Fault: "silent", Code: 1})
		useJava(`java version "1.8.0_402"`)
		Expect(runner.Verify(ctx, v)).Error().To(MatchError(ContainSubstring("is Java 8;")))
	})

	It("checks Java before it starts npm's Quint", func(ctx context.Context) {
		write("pkg/package.json", `{"name": "@informalsystems/quint", "version": "0.35.0"}`)
		setenv("QUINT_BIN=" + write(home+"/pkg/dist/src/cli.js", ""))
		useJava(`openjdk version "17.0.15" 2025-04-15`)
		_, err := runner.Verify(ctx, v)
		expectError(err, quintexec.ErrChecker, "java-old")
		useJava("Unable to locate a Java Runtime.")
		_, err = runner.Verify(ctx, v)
		expectError(err, quintexec.ErrChecker, "java-other")
		setenv("PATH=")
		_, err = runner.Verify(ctx, v)
		expectError(err, quintexec.ErrChecker, "java-missing")
	})

	It("tells a deadlock from a violation on Quint 0.33, which only prints it and has no Veil",
		func(ctx context.Context) {
			useStandIn("0.33.1")
			follow(script{Result: `{"status":"violation"}`, Code: 1, Told: "error: reached a deadlock"})
			Expect(runner.Verify(ctx, v)).Error().To(MatchError(quintexec.ErrDeadlock))
			follow(script{Result: `{"status":"violation"}`, Code: 1})
			Expect(runner.Verify(ctx, v)).To(HaveField("Counterexample", Not(BeEmpty())))
			v.Checker = "veil"
			Expect(runner.Verify(ctx, v)).Error().To(MatchError(quintexec.ErrTooOld))
		})
})
