package twin

import (
	"regexp"
	"strconv"

	"github.com/onsi/ginkgo/v2"
	"github.com/onsi/gomega"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/examples/internal/slow"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/qcginkgo"
)

// Planted is a bug, and where a suite must catch it.
type Planted[T any] struct {
	Name string
	// Twin is what the driver needs to run the application with this bug.
	Twin T
	// At is a regular expression for the action of the failing step.
	At string
	// Shows is a regular expression for a line of the failure.
	Shows string
	// Fewest, if it is not 0, is the fewest steps that show the bug. The failure
	// must then be shrunk to at most one more.
	Fewest int
	// Quick has the bug tried in every run, and not only with THOROUGH set.
	Quick bool
}

// Describe declares a spec for each bug, which passes if the model that body
// declares for its twin fails as the bug says. The options are that model's.
func Describe[T any](bugs []Planted[T], body func(twin T), options ...any) bool {
	ginkgo.GinkgoHelper()
	for _, bug := range bugs {
		if bug.Name == Bug {
			return qcginkgo.DescribeModel("twin", options, qcginkgo.FailuresDir(""), func() { body(bug.Twin) })
		}
	}
	return ginkgo.Describe("a planted bug is caught:", ginkgo.Label("generated"), func() {
		for _, bug := range bugs {
			ginkgo.It(bug.Name, bug.expectCaught)
		}
	})
}

func (bug Planted[T]) expectCaught(ctx ginkgo.SpecContext) {
	if !bug.Quick {
		slow.SkipUnlessThorough()
	}
	var failure string
	if bug.Fewest == 0 {
		failure = Failure(ctx, "twin", bug.Name)
	} else {
		failure = firstFailure(ctx, "twin", "PLANTED_BUG="+bug.Name, "QUINT_SHRINK=5m") // a busy machine may need it
		expectShrunk(failure, bug.Fewest+1)
	}
	ginkgo.GinkgoWriter.Println(failure)
	gomega.Expect(failure).To(gomega.MatchRegexp(`(?m)^ +> +\d*  (%s)\b`, bug.At))
	gomega.Expect(failure).To(gomega.MatchRegexp(`(?m)^ *%s`, bug.Shows))
}

var failingStep = regexp.MustCompile(`at step (\d+) of`)

// expectShrunk asserts that a failure comes from a numbered trace, not a scripted one, and has at most so many steps.
func expectShrunk(failure string, most int) {
	gomega.Expect(failure).To(gomega.MatchRegexp(`(?m)^ +shrunk +from step \d+ of trace\d+`))
	step := failingStep.FindStringSubmatch(failure)
	gomega.Expect(step).NotTo(gomega.BeNil(), failure)
	gomega.Expect(strconv.Atoi(step[1])).To(gomega.BeNumerically("<=", most), failure)
}
