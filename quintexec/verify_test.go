package quintexec_test

import (
	"context"
	"path/filepath"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/quintexec"
)

var _ = Describe("Verify", func() {
	var v quintexec.Verification
	BeforeEach(func() {
		useStandIn("0.35.0")
		v = quintexec.Verification{Spec: request.Spec, Property: "safe"}
	})
	const violation = `{"stage":"verifying","status":"violation","message":"found a counterexample"}`

	It("passes up to a bound, each time afresh, on a port and in a folder of its own", func(ctx context.Context) {
		follow(script{Fault: "litter"})
		Expect(runner.Verify(ctx, v)).To(Equal(quintexec.Verdict{Holds: true, Bound: 10, Checker: "apalache", Version: "0.35.0",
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

	It("gives a temporal property to TLC alone, whose violation has no trace", func(ctx context.Context) {
		follow(script{Result: violation, Code: 1, Fault: "no traces"})
		v.Temporal = true
		Expect(runner.Verify(ctx, v)).To(Equal(quintexec.Verdict{Checker: "tlc", Version: "0.35.0",
			Command: "quint verify m.qnt --backend tlc --temporal safe --invariant true"}))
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
		Entry("a deadlock", script{Result: `{"status":"violation","message":"reached a deadlock"}`, Code: 1}, quintexec.ErrDeadlock, "verify-deadlock"),
		Entry("a failed checker", script{Result: `{"stage":"verifying","status":"failure","message":"Failed to launch Apalache server: spawn ENOENT"}`, Code: 1},
			quintexec.ErrChecker, "verify-failure"),
		Entry("a broken spec", script{Result: `{"stage":"typechecking","errors":[{"explanation":"[QNT404] Name 'safe' not found"}]}`, Code: 1},
			quintexec.ErrSpec, "verify-spec"),
		Entry("exit 0 with no result", script{Fault: "silent"}, quintexec.ErrNoResult, "verify-silent"),
		Entry("exit 0 with no status", script{Result: `{"stage":"compiling"}`}, quintexec.ErrNoResult, "verify-silent"),
		Entry("a server that died", script{Fault: "silent", Code: 1}, quintexec.ErrNoResult, "verify-died"),
		Entry("a lost counterexample", script{Result: violation, Code: 1, Fault: "no traces"}, quintexec.ErrNoResult, "verify-no-trace"),
	)

	It("tells a deadlock from a violation on Quint 0.33, which only prints it and has no Veil", func(ctx context.Context) {
		useStandIn("0.33.1")
		follow(script{Result: `{"status":"violation"}`, Code: 1, Fault: "deadlock"})
		Expect(runner.Verify(ctx, v)).Error().To(MatchError(quintexec.ErrDeadlock))
		follow(script{Result: `{"status":"violation"}`, Code: 1})
		Expect(runner.Verify(ctx, v)).To(HaveField("Counterexample", Not(BeEmpty())))
		v.Checker = "veil"
		Expect(runner.Verify(ctx, v)).Error().To(MatchError(quintexec.ErrTooOld))
	})
})
