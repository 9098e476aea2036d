package core_test

import (
	"errors"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/core"
)

func TestFeedingOneStepAtATime(t *testing.T) {
	g := NewWithT(t)
	d := script(reads("n", 0, 1, 7))
	planned, err := d.View.Steps(trace("{ n: 0 }", "go { n: 1 }", "go { n: 2 }"))
	g.Expect(err).NotTo(HaveOccurred())
	other, err := d.View.Steps(trace("{ n: 1 }", "go { n: 7 }"))
	g.Expect(err).NotTo(HaveOccurred())

	run := core.NewRun(d)
	run.Feed(planned[0])
	g.Expect([]bool{run.Next(t.Context()), run.Next(t.Context())}).To(Equal([]bool{true, false}))
	run.Feed(planned[1:]...)
	run.Next(t.Context())
	run.Feed(other[1]) // in place of the step to n: 2
	run.Next(t.Context())
	g.Expect(run.Result()).To(And(HaveField("Agreed", 3), HaveField("Failed()", false), HaveField("Steps", HaveLen(3))))
}

func TestCauseLeavesAdviceAndNamesAlone(t *testing.T) {
	for text, cause := range map[string]string{
		`cannot compare: x["a"] is a []uint8; tag it, as in quint:"x"`: `cannot compare: x[_] is a []uint8`,
		`job-12 lacks the tag quint:"id"`:                              `job_ lacks the tag quint:"id"`,
	} {
		NewWithT(t).Expect(core.Result{Err: errors.New(text)}.Cause()).To(Equal(cause))
	}
}
