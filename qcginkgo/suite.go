package qcginkgo

import (
	"strings"
	"time"

	"github.com/onsi/ginkgo/v2"
	"github.com/onsi/ginkgo/v2/types"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/qcginkgo/internal/check"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/qcginkgo/internal/invocation"
)

// With more failures than this, the shortest is worth showing again at the end.
const fewFailures = 5

// beforeSuite has Quint make the traces before any spec runs, so that nothing of
// ours runs beside one. Parallel processes wait for it, and find them in the cache.
func beforeSuite(ctx ginkgo.SpecContext, report ginkgo.Report) {
	if tree.checked != nil {
		tree.checked.Prepare(ctx, selector(report))
	}
}

// afterSuite runs on the first process, with the reports of all.
func afterSuite(report ginkgo.Report) {
	suite := tree.checked
	tree.checked = nil // PreviewSpecs builds the tree once more
	if suite == nil || report.SuiteConfig.DryRun {
		return
	}
	ended := check.Ended{Description: report.SuiteDescription, Ran: whatRan(report), Selected: selector(report)}
	conclusion := suite.Finish(ended)
	showNotices(report)
	failures := report.SpecReports.CountWithState(types.SpecStateFailureStates)
	if conclusion.Shortest != "" && failures > fewFailures {
		ginkgo.AddReportEntry("start here", inert(conclusion.Shortest))
	}
	awaitNewSeed(report)
	if len(conclusion.Complaints) > 0 {
		ginkgo.Fail(strings.Join(conclusion.Complaints, "\n"))
	}
}

// whatRan returns how each spec ended, by its full text.
func whatRan(report ginkgo.Report) map[string]check.Ran {
	all := map[string]check.Ran{}
	for _, spec := range report.SpecReports {
		if spec.LeafNodeType != types.NodeTypeIt || spec.State == types.SpecStatePending {
			continue
		}
		ran := check.Ran{
			Passed: spec.State == types.SpecStatePassed, Skipped: spec.State == types.SpecStateSkipped,
			Message: spec.Failure.Message, Node: spec.Failure.FailureNodeType.String(),
		}
		ran.Interrupted = spec.State == types.SpecStateInterrupted
		for _, record := range attached(spec, check.RecordName) {
			ran.Record = record // the last attempt's counts
		}
		all[fullText(spec)] = ran
	}
	return all
}

// awaitNewSeed makes the next pass of --until-it-fails explore other traces.
// Its seed is the time in seconds, and a pass can take less than one.
func awaitNewSeed(report ginkgo.Report) {
	seed := report.SuiteConfig.RandomSeed
	if report.SuiteSucceeded && seed == time.Now().Unix() && invocation.Repeats() {
		time.Sleep(time.Until(time.Unix(seed+1, 0)))
	}
}
