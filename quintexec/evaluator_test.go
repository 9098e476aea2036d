package quintexec_test

import (
	"context"
	"os"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

var _ = Describe("the Rust evaluator", func() {
	const installed = "quint-home/" + evaluatorFile
	BeforeEach(func() {
		useStandIn("0.35.0")
		setenv("QUINT_BACKEND")
	})

	It("reaches Quint's home whole, or not at all", func(ctx context.Context) {
		killClient()
		Expect(glob("quint-home/*/"+evaluatorFile)).To(HaveLen(1), "the download was under way")
		Expect(glob("quint-home/rust-*")).To(BeEmpty())

		Expect(runner.Simulate(ctx, request)).To(HaveField("Backend", "rust"))
		Expect(os.ReadFile(installed)).To(BeEquivalentTo("whole"))
		Expect(glob("quint-home/qcginkgo-*")).To(HaveLen(1), "only the killed process left its folder")
	})

	It("is not downloaded if it is there, and is trusted only while it is", func(ctx context.Context) {
		write(installed, "the user's own")
		follow(script{Fault: "offline"})
		Expect(runner.Simulate(ctx, request)).To(HaveField("Backend", "rust"))
		Expect(os.ReadFile(installed)).To(BeEquivalentTo("the user's own"))

		Expect(os.Remove(installed)).To(Succeed())
		Expect(runner.Simulate(ctx, request)).To(HaveField("Backend", "typescript"))

		write(installed, "built by hand")
		Expect(runner.Simulate(ctx, request)).To(HaveField("Backend", "rust"))
	})
})
