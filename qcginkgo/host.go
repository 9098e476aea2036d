package qcginkgo

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"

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

func (host) Progress(text string) { _, _ = fmt.Fprintln(os.Stderr, noticeName+":", text) }

// noticeName heads each notice, and names the report entries that hold one.
const noticeName = "quint-connect"

// notices are those that a parallel process has yet to forward to the first.
var notices struct {
	sync.Mutex
	texts []string
}

func (h host) Notice(text string) {
	if !isParallel() {
		h.Progress(text)
		return
	}
	notices.Lock()
	defer notices.Unlock()
	notices.texts = append(notices.texts, text)
}

func isParallel() bool {
	config, _ := ginkgo.GinkgoConfiguration()
	return config.ParallelTotal > 1
}

func takeNotices() (texts []string) {
	notices.Lock()
	defer notices.Unlock()
	texts, notices.texts = notices.texts, nil
	return texts
}

// forwardNotices sends them to the first process, in the current spec's report.
func forwardNotices() {
	for _, text := range takeNotices() {
		host{}.Attach(noticeName, text)
	}
}

// showNotices shows those of all the parallel processes, each once.
func showNotices(report ginkgo.Report) {
	texts := takeNotices()
	for _, spec := range report.SpecReports {
		texts = append(texts, attached(spec, noticeName)...)
	}
	slices.Sort(texts)
	for _, text := range slices.Compact(texts) {
		ginkgo.AddReportEntry(noticeName, inert(text))
	}
}
