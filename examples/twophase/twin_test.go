package twophase_test

import (
	"regexp"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/examples/internal/slow"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/examples/internal/twin"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/examples/twophase"
	. "github.com/quintconnectginkgo/quint-connect-ginkgo/qcginkgo"
)

// deaf ignores an abort once it has voted.
type deaf struct{ node }

func (n deaf) Deliver(m twophase.Message) {
	if m != (twophase.CoordinatorAbort{}) || n.Status().Stage != twophase.Prepared {
		n.node.Deliver(m)
	}
}

// impatient aborts on a timeout even if it has voted.
type impatient struct{ node }

func (n impatient) Timeout() {
	if n.Status().Stage == twophase.Prepared {
		n.Deliver(twophase.CoordinatorAbort{})
	}
	n.node.Timeout()
}

var twins = map[string]func(twophase.Config) node{
	"deaf":      func(config twophase.Config) node { return deaf{healthy(config)} },
	"impatient": func(config twophase.Config) node { return impatient{healthy(config)} },
	"hasty": func(config twophase.Config) node { // commits with one vote missing
		config.Participants--
		return healthy(config)
	},
	"mute": func(config twophase.Config) node { // tells nobody of its commit
		broadcast := config.Broadcast
		config.Broadcast = func(m twophase.Message) {
			if m != (twophase.CoordinatorCommit{}) {
				broadcast(m)
			}
		}
		return healthy(config)
	},
}

var twinOptions = []Option{
	Spec("testdata/twophase.qnt"), StatePath("s"), ActionPath("extensions.actionTaken"), FailuresDir(""),
}

var _ = twin.Bug != "" && DescribeModel("twin", twinOptions, func() {
	drive(twins[twin.Bug])
	randomTraces()
})

var _ = DescribeTable("a planted bug is caught, by its transition, node and stage", Label("generated"),
	func(ctx SpecContext, bug, transition, difference string) {
		slow.SkipUnlessThorough()
		failure := twin.Failure(ctx, "twin", bug)
		marked := regexp.MustCompile(`> +\d+  ` + transition + `\(node: ("\w+")`).FindStringSubmatch(failure)
		Expect(marked).NotTo(BeNil(), failure)
		Expect(failure).To(MatchRegexp(difference, marked[1]))
	},
	Entry("a participant ignores an abort after voting", "deaf", "HearsAbort",
		`system\[%s\]\.stage +spec Aborted +app Prepared +\(was Prepared\)`),
	Entry("a participant gives up after voting", "impatient", "TimesOut",
		`system\[%s\]\.stage +spec Prepared +app Aborted`),
	Entry("the coordinator commits a vote early", "hasty", "HearsVote",
		`system\[%s\]\.stage +spec Working +app Committed`),
	Entry("the coordinator keeps its commit to itself", "mute", "HearsVote",
		`messages\[%s\] +spec has CoordinatorCommit +app lacks it`),
)
