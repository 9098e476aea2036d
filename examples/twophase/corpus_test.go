package twophase_test

import (
	"errors"
	"os"

	. "github.com/onsi/ginkgo/v2"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/examples/twophase"
	. "github.com/quintconnectginkgo/quint-connect-ginkgo/qcginkgo"
)

// corpus holds traces of Choreo's own two-phase commit. They are under other
// licences, so they lie beside the repository.
const corpus = "../../../shared/corpus/"

var _ = Describe("Choreo's two-phase commit", func() {
	if _, err := os.Stat(corpus); err != nil {
		It("replays", func() { Skip("there is no corpus beside the repository") })
		return
	}

	DescribeModel("instrumented", StatePath("s"), ActionPath("extensions.actionTaken"), func() {
		driveAsChoreo()
		RequireActions()
		CommittedTraces(corpus + "clj/choreo/tpc_tracked_*.itf.json")
	})

	DescribeModel("as written", StatePath("s"), ActionFrom(transition), func() {
		driveAsChoreo()
		IgnoreState("extensions")
		RequireActions()
		CommittedTraces(corpus + "clj/choreo/tpc_{run,mislabel}_*.itf.json")
		CommittedTraces(corpus + "recorded/choreo-two-phase-commit/*.itf.json")
	})
})

// transition names a step after the node whose stage it changed.
func transition(step Step) (action string, picks map[string]string, err error) {
	var before, after map[string]twophase.Status
	if err := errors.Join(step.Before.Decode("system", &before), step.After.Decode("system", &after)); err != nil {
		return "", nil, err
	}
	for node, now := range after {
		switch was := before[node].Stage; {
		case now.Stage == was:
			continue
		case now.Role == twophase.Coordinator && now.Stage == twophase.Committed:
			action = "DecidesOnCommit"
		case now.Role == twophase.Coordinator:
			action = "DecidesOnAbort"
		case now.Stage == twophase.Prepared:
			action = "SpontaneouslyPrepares"
		case now.Stage == twophase.Committed:
			action = "CommitsAsInstructed"
		case was == twophase.Working:
			action = "SpontaneouslyAborts"
		default:
			action = "AbortsAsInstructed"
		}
		return action, map[string]string{"node": node}, nil
	}
	return "", nil, errors.New("no node changed its stage")
}

// driveAsChoreo has the same nodes follow that spec, whose coordinator hears all votes at once.
func driveAsChoreo() {
	c := declareCluster(healthy)
	Action("SpontaneouslyPrepares", func(node string) { c.nodes[node].Vote() })
	Action("SpontaneouslyAborts", func(node string) { c.nodes[node].Timeout() })
	Action("DecidesOnAbort", func(node string) { c.nodes[node].Timeout() })
	Action("DecidesOnCommit", func(node string) {
		for _, vote := range c.mailboxes()[node] {
			c.nodes[node].Deliver(vote)
		}
	})
	Action("CommitsAsInstructed", func(node string) { c.nodes[node].Deliver(twophase.CoordinatorCommit{}) })
	Action("AbortsAsInstructed", func(node string) { c.nodes[node].Deliver(twophase.CoordinatorAbort{}) })
}
