package twin

import (
	"github.com/onsi/ginkgo/v2"
	"github.com/onsi/gomega"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/qcginkgo"
)

// Planted is a bug, and where a suite must catch it on any seed.
type Planted[T any] struct {
	Name string
	// Twin is what the driver needs to run the application with this bug.
	Twin T
	// At is a regular expression for the action of the failing step.
	At string
	// Shows is a regular expression for a line of the failure.
	Shows string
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
			ginkgo.It(bug.Name, func(ctx ginkgo.SpecContext) {
				failure := Failure(ctx, "twin", bug.Name)
				ginkgo.GinkgoWriter.Println(failure)
				gomega.Expect(failure).To(gomega.MatchRegexp(`(?m)^ +> +\d*  (%s)\b`, bug.At))
				gomega.Expect(failure).To(gomega.MatchRegexp(`(?m)^ *%s`, bug.Shows))
			})
		}
	})
}
