package qcginkgo

// This file shows what the library has to say outside any failure.

import (
	"fmt"
	"os"
	"slices"
	"sync"

	"github.com/onsi/ginkgo/v2"
)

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
