package qcginkgo

import (
	"context"
	"errors"
	"os"

	"github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

var _ = os.Getenv("FIXTURE") != "" || ginkgo.Describe("containing a replay", func() {
	var h host
	var ran []string
	note := func(what string) { ran = append(ran, what) }
	ginkgo.BeforeEach(func(ctx ginkgo.SpecContext) {
		ran, ginkgosSuite = nil, runningSuite(ctx)
		Expect(h.CanContain()).To(BeTrue())
	})

	ginkgo.It("runs its own cleanups on release, last first and once", func(ctx ginkgo.SpecContext) {
		ginkgo.DeferCleanup(func() { Expect(ran).To(Equal([]string{"on failure", "second", "first", "outer"})) })
		ginkgo.DeferCleanup(note, "outer")
		var dir string
		release := h.Contain(ctx, func(inner context.Context) {
			dir = ginkgo.GinkgoT().TempDir()
			ginkgo.GinkgoT().Setenv("CONTAINED", "yes")
			ginkgo.DeferOnFailure(note, "on failure")
			ginkgo.DeferCleanup(note, "first")
			ginkgo.DeferCleanup(func(own ginkgo.SpecContext) {
				Expect(inner.Err()).To(HaveOccurred())
				Expect(own.Err()).NotTo(HaveOccurred())
				note("second")
			})
		})
		Expect(dir).To(BeADirectory())
		Expect(release(true)).To(BeNil())
		Expect(dir).NotTo(BeADirectory())
		Expect(os.Getenv("CONTAINED")).To(BeEmpty())
	})

	ginkgo.It("goes on after a cleanup that fails, and returns the first failure", func(ctx ginkgo.SpecContext) {
		release := h.Contain(ctx, func(context.Context) {
			ginkgo.DeferOnFailure(note, "on failure")
			ginkgo.DeferCleanup(note, "first")
			ginkgo.DeferCleanup(func() { panic("worse") })
			ginkgo.DeferCleanup(func() error { return errors.New("still open") })
		})
		Expect(release(false).Message).To(ContainSubstring("still open"))
		Expect(ran).To(Equal([]string{"first"}))
	})

	ginkgo.It("leaves nothing of a quiet one in the report", func(ctx ginkgo.SpecContext) {
		ginkgo.GinkgoWriter.Print("kept")
		before := ginkgo.CurrentSpecReport()
		h.Quietly(ctx, func() {
			h.Contain(ctx, func(context.Context) {
				ginkgo.By("a step")
				ginkgo.AddReportEntry("an entry")
				ginkgo.GinkgoWriter.Print("dropped")
				ginkgo.DeferOnFailure(note, "on failure")
				h.Intercept(func() { ginkgo.Fail("an assertion") })
			})(true)
		})
		after := ginkgo.CurrentSpecReport()
		Expect(after.SpecEvents).To(Equal(before.SpecEvents))
		Expect(after.ReportEntries).To(BeEmpty())
		Expect(after.CapturedGinkgoWriterOutput).To(Equal("kept"))
		Expect(ran).To(BeEmpty())
	})
})
