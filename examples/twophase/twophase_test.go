package twophase_test

import (
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/examples/twophase"
	. "github.com/quintconnectginkgo/quint-connect-ginkgo/qcginkgo"
)

var _ = DescribeModel("twophase", Spec("testdata/twophase.qnt"), StatePath("s"), ActionPath("extensions.actionTaken"), func() {
	drive(healthy)
	RequireActions()

	randomTraces()
	ScriptedRun("unanimousTest")
	ScriptedRun("lateVoteTest")
	CommittedTraces("testdata/traces/*.itf.json")
})

func drive(start func(twophase.Config) node) {
	c := declareCluster(start)
	Action("Votes", func(node string) { c.nodes[node].Vote() })
	Action("TimesOut", func(node string) { c.nodes[node].Timeout() })
	Action("HearsVote", func(node string, voter twophase.ParticipantPrepared) { c.nodes[node].Deliver(voter) })
	Action("HearsCommit", func(node string) { c.nodes[node].Deliver(twophase.CoordinatorCommit{}) })
	Action("HearsAbort", func(node string) { c.nodes[node].Deliver(twophase.CoordinatorAbort{}) })
}

func randomTraces() {
	GeneratedTraces(50, Invariants("agreement"))
	When("nobody gives up", func() {
		GeneratedTraces(20, Invariants("agreement"), StepAction("patientStep"), MaxSteps(30))
	})
}

func TestTwoPhase(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "Two-phase commit")
}
