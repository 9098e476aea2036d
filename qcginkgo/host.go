package qcginkgo

import (
	"strings"

	"github.com/onsi/ginkgo/v2"
	"github.com/onsi/ginkgo/v2/types"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/qcginkgo/internal/check"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/qcginkgo/internal/model"
)

// host is Ginkgo, as package check sees it.
type host struct{}

// endings has the states that are not a plain failure.
var endings = map[types.SpecState]check.Ending{
	types.SpecStateSkipped:     check.Skipped,
	types.SpecStateAborted:     check.Aborted,
	types.SpecStateTimedout:    check.TimedOut,
	types.SpecStateInterrupted: check.Interrupted,
}

func (host) Intercept(f func()) *check.Raised {
	state, failure := ginkgo.InterceptSpecState(f)
	if state == types.SpecStatePassed {
		return nil
	}
	message, at := failure.Message, failure.Location
	if state == types.SpecStatePanicked {
		message = "a goroutine panicked: " + failure.ForwardedPanic
	}
	return &check.Raised{Ending: endings[state], Message: message, At: location(at), Stack: at.FullStackTrace}
}

func (host) HasCaught() bool { return ginkgosFailer.GetState() != types.SpecStatePassed }

func (host) Attach(name, value string) {
	ginkgo.AddReportEntry(name, value, ginkgo.ReportEntryVisibilityNever)
}

// attached returns the values that a spec attached under a name.
func attached(spec types.SpecReport, name string) (values []string) {
	for _, entry := range spec.ReportEntries {
		if value, ok := entry.GetRawValue().(string); ok && entry.Name == name {
			values = append(values, value)
		}
	}
	return values
}

func (host) Show(name string, at model.Location, text string) {
	ginkgo.AddReportEntry(inert(name), codeLocation(at), inert(text))
}

// inert keeps Ginkgo from reading text as its style tags.
func inert(text string) string { return strings.ReplaceAll(text, "{{", "{ {") }

func isParallel() bool {
	config, _ := ginkgo.GinkgoConfiguration()
	return config.ParallelTotal > 1
}
