package qcginkgo

import (
	"context"
	"io"
	"sync"
	"sync/atomic"

	"github.com/onsi/ginkgo/v2/reporters"
	"github.com/onsi/ginkgo/v2/types"
)

var (
	// quietWhile is the context of the Quietly under way. The silence ends with
	// it, so a replay that hangs cannot hide the rest of the run.
	quietWhile   atomic.Pointer[context.Context]
	installGates sync.Once
)

func isQuiet() bool {
	ctx := quietWhile.Load()
	return ctx != nil && (*ctx).Err() == nil
}

func (host) Quietly(ctx context.Context, f func()) {
	s := ginkgosSuite
	installGates.Do(s.installGates)
	before := s.mark()
	quietWhile.Store(&ctx)
	f()
	quietWhile.CompareAndSwap(&ctx, nil)
	if ctx.Err() == nil { // or else Ginkgo is writing to the report, and may be at another spec
		s.rewind(before)
	}
}

// mark is what the running spec has reported so far.
type mark struct {
	events, entries int
	logged          []byte
}

func (s *running) mark() mark {
	s.lock.Lock()
	defer s.lock.Unlock()
	s.logLock.Lock()
	defer s.logLock.Unlock()
	return mark{len(s.report.SpecEvents), len(s.report.ReportEntries), s.log.Bytes()}
}

func (s *running) rewind(to mark) {
	s.lock.Lock()
	defer s.lock.Unlock()
	s.logLock.Lock()
	defer s.logLock.Unlock()
	s.report.SpecEvents = s.report.SpecEvents[:to.events]
	s.report.ReportEntries = s.report.ReportEntries[:to.entries]
	s.log.Reset()
	_, _ = s.log.Write(to.logged) // a buffer takes all
}

// installGates lets Quietly stop what -v prints as it happens.
func (s *running) installGates() {
	s.lock.Lock()
	defer s.lock.Unlock()
	s.logLock.Lock()
	defer s.logLock.Unlock()
	*s.reporter = gatedReporter{*s.reporter}
	*s.stream = gatedWriter{*s.stream}
}

type gatedReporter struct{ reporters.Reporter }

func (r gatedReporter) EmitSpecEvent(event types.SpecEvent) {
	if !isQuiet() {
		r.Reporter.EmitSpecEvent(event)
	}
}

func (r gatedReporter) EmitReportEntry(entry types.ReportEntry) {
	if !isQuiet() {
		r.Reporter.EmitReportEntry(entry)
	}
}

type gatedWriter struct{ io.Writer }

func (w gatedWriter) Write(text []byte) (int, error) {
	if isQuiet() {
		return len(text), nil
	}
	return w.Writer.Write(text)
}
