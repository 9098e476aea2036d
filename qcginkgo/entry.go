package qcginkgo

// This file runs one entry, in Ginkgo's terms.

import (
	"slices"

	"github.com/onsi/ginkgo/v2"
	"github.com/onsi/ginkgo/v2/types"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/qcginkgo/internal/check"
)

// prepareEntry waits for Quint before an entry's timeouts start, in case the head
// start did not get its trace: BeforeSuite may have written the spec, for one.
func prepareEntry(ctx ginkgo.SpecContext, spec ginkgo.SpecReport) {
	config, _ := ginkgo.GinkgoConfiguration()
	e := tree.suite().Entry(fullText(spec))
	willRun := !config.DryRun && !spec.State.Is(types.SpecStateSkipped|types.SpecStatePending)
	if e != nil && willRun {
		e.Prepare(ctx)
	}
}

func fullText(spec ginkgo.SpecReport) string {
	return check.JoinTexts(append(slices.Clone(spec.ContainerHierarchyTexts), spec.LeafNodeText))
}

// runEntry is the body of every entry.
func runEntry(ctx ginkgo.SpecContext, e *check.Entry) {
	findFailer.Do(func() { ginkgosFailer, ginkgosSuite = failerOf(ctx), runningSuite(ctx) })
	attempt := e.Attempt()
	config, _ := ginkgo.GinkgoConfiguration()
	explain := func(ctx ginkgo.SpecContext) { explainFailure(ctx, attempt) }
	ginkgo.DeferOnFailure(explain, ginkgo.NodeTimeout(config.GracePeriod)) // its Halt may hang too
	detach := ctx.AttachProgressReporter(func() string { return inert(attempt.Progress()) })
	defer detach()

	end := attempt.Run(ctx)
	forwardNotices()
	if end != nil {
		raise(end)
	}
}

// raise ends the running spec, at the user's line.
func raise(end *check.Raised) {
	at := codeLocation(end.At)
	at.FullStackTrace = end.Stack
	record, stop := ginkgosFailer.Fail, ginkgo.Fail
	switch end.Ending {
	case check.Skipped:
		record, stop = ginkgosFailer.Skip, ginkgo.Skip
	case check.Aborted:
		record, stop = ginkgosFailer.AbortSuite, ginkgo.AbortSuite
	}
	record(end.Message, at)
	stop(end.Message) // Ginkgo keeps the first that it was told
}

// explainFailure adds the steps to a failure whose message is Ginkgo's own.
func explainFailure(ctx ginkgo.SpecContext, attempt *check.Attempt) {
	spec := ginkgo.CurrentSpecReport()
	text := attempt.AfterFailure(ctx, endings[spec.State], spec.Failure.Message)
	if text != "" {
		ginkgo.AddReportEntry("where", spec.LeafNodeLocation, ginkgo.ReportEntryVisibilityFailureOrVerbose, inert(text))
	}
}
