package qcginkgo

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/cespare/xxhash/v2"
	"github.com/onsi/ginkgo/v2"
	"github.com/onsi/ginkgo/v2/formatter"
)

// inert keeps Ginkgo from reading text as its style tags.
func inert(text string) string { return strings.ReplaceAll(text, "{{", "{ {") }

func isParallel() bool {
	config, _ := ginkgo.GinkgoConfiguration()
	return config.ParallelTotal > 1
}

// progress says what a wait is for. Ginkgo holds back what parallel processes
// print until their spec ends, so the first also tells the terminal, if any.
func progress(text string) {
	line := "quint-connect: " + text + "\n"
	_, _ = io.WriteString(os.Stderr, line)
	if isParallel() && ginkgo.GinkgoParallelProcess() == 1 {
		if terminal, err := os.OpenFile("/dev/tty", os.O_WRONLY, 0); err == nil {
			_, _ = terminal.WriteString(line)
			_ = terminal.Close()
		}
	}
}

// notices are those of a parallel process, which the summary prints once.
var notices struct {
	sync.Mutex
	texts []string
}

func notice(text string) {
	if !isParallel() {
		progress(text)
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

// noticeName names the report entries that hold a notice.
const noticeName = "quint-connect"

// forwardNotices sends them to the first process, in the current spec's report.
func forwardNotices() {
	for _, text := range takeNotices() {
		property(noticeName, text)
	}
}

// printNotices prints those of all processes, each once.
func printNotices(report ginkgo.Report) {
	texts := takeNotices()
	for _, spec := range report.SpecReports {
		texts = append(texts, properties(spec, noticeName)...)
	}
	slices.Sort(texts)
	for _, text := range slices.Compact(texts) {
		ginkgo.AddReportEntry(noticeName, inert(text))
	}
}

// explained maps each long error to the entry that printed it.
var explained sync.Map

// runDir is shared by the parallel processes of one run.
func runDir() string {
	config, _ := ginkgo.GinkgoConfiguration()
	return filepath.Join(os.TempDir(), fmt.Sprintf("qcginkgo-run-%x", xxhash.Sum64String(fmt.Sprint(os.Getppid(), config.ParallelHost))))
}

// explainer returns the entry that is to print an error in full: the first, in
// any of the run's processes, to ask.
func explainer(text, asking string) string {
	if isParallel() && os.MkdirAll(runDir(), 0o700) == nil {
		own := filepath.Join(runDir(), fmt.Sprint("process", ginkgo.GinkgoParallelProcess()))
		claim := filepath.Join(runDir(), fmt.Sprintf("%x", xxhash.Sum64String(text)))
		if os.WriteFile(own, []byte(asking), 0o600) == nil {
			_ = os.Link(own, claim) // fails for all but the first
			_ = os.Remove(own)
		}
		if first, err := os.ReadFile(claim); err == nil {
			return string(first)
		}
	}
	first, _ := explained.LoadOrStore(text, asking)
	return first.(string)
}

// console is Ginkgo's output in a serial run. Ginkgo ends with two lines for
// each failure, which can push all else off the screen, so console can add a
// text after its last line.
type console struct {
	io.Writer
	epilogue atomic.Pointer[string]
}

var output = func() *console {
	c := &console{Writer: formatter.ColorableStdOut}
	formatter.ColorableStdOut = c
	return c
}()

func (c *console) Write(p []byte) (int, error) {
	n, err := c.Writer.Write(p)
	if bytes.Contains(p, []byte(" Skipped")) && len(p) < 64 {
		if text := c.epilogue.Swap(nil); text != nil {
			_, _ = io.WriteString(c.Writer, "\n"+*text+"\n\n")
		}
	}
	return n, err
}
