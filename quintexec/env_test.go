package quintexec_test

import (
	"context"
	"os"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gleak"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/quintexec"
)

var _ = Describe("a Runner", func() {
	It("keeps to its Env and Dir, whatever the process's become", func(ctx context.Context) {
		program("path/npm", "npm")
		write(request.File, "module m {}")
		setenv("QUINT_BIN", "QUINT_INSTALL", "QUINT_CACHE", "XDG_CACHE_HOME", "HOME="+home+"/user",
			"PATH="+home+"/path")
		runner.Env, runner.Dir = os.Environ(), home

		elsewhere := GinkgoT().TempDir()
		GinkgoT().Chdir(elsewhere)
		setenv("HOME="+elsewhere, "PATH="+elsewhere, "TMPDIR="+elsewhere+"/none", "QUINT_CACHE="+elsewhere,
			"QUINT_BIN=none", "QUINT_INSTALL=off", "QUINT_BACKEND=none")

		Expect(contents(runner.Simulate(ctx, request))).To(HaveLen(4))
		Expect(runner.Typecheck(ctx, request.File)).NotTo(BeEmpty())
		Expect(calls("")).To(HaveEach(HaveField("Temp", home+"/tmp")))
		Expect(must(runner.Cache()).Dir()).To(HavePrefix(home + "/user/"))
		Expect(os.ReadDir(elsewhere)).To(BeEmpty())
	})

	It("leaves no goroutine behind, even when a call is cancelled", func(ctx context.Context) {
		useStandIn("0.35.0")
		runner.Progress = func(string) {}
		before := gleak.Goroutines()
		must(runner.Simulate(ctx, quintexec.Simulation{Spec: request.Spec, Traces: 200}))

		follow(script{Fault: "hang"})
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		result := make(chan error, 1)
		go func() { _, err := runner.Simulate(ctx, request); result <- err }()
		Eventually(hanging, patience).Should(BeTrue())
		cancel()
		Eventually(result, patience).Should(Receive(MatchError(context.Canceled)))
		Eventually(gleak.Goroutines).ShouldNot(gleak.HaveLeaked(before))
	})
})
