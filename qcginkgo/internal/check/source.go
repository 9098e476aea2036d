package check

import (
	"cmp"
	"context"
	"strconv"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/core/report"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/quintexec"
)

// Source gives the traces of one table. Its methods may be called from several goroutines.
type Source interface {
	Kind() Kind
	// Names returns the names of its traces, the same in every process.
	Names() []string
	// Prepare does the slow part of Load ahead of time, for all of the source's
	// traces at once. It is not always called, and Load reports what went wrong.
	Prepare(ctx context.Context, o overrides)
	// Load returns the trace of the i-th name.
	Load(ctx context.Context, i int, o overrides) (*Trace, error)
}

// Kind is what all the sources of one kind have in common.
type Kind struct {
	// Text stands before the name of each entry, and Labels are theirs.
	Text   string
	Labels []string
	// NeedsQuint is set if Load runs Quint on the model's spec.
	NeedsQuint bool
	// Seeded is set if another seed may give other traces, so that failures are worth keeping.
	Seeded bool
	// Numbered is set if the names are trace0, trace1 and so on.
	Numbered bool
	// Steady is set if its seed is fixed, and not the framework's, unless the suite is being repeated.
	Steady bool
}

// Trace is what an entry replays, and where it came from.
type Trace struct {
	// ITF is nil if there is nothing to replay.
	ITF *itf.Trace
	// File is set if the trace was read from one. Otherwise Data is saved on a failure.
	File string
	Data []byte
	// Names are all that a handler could go by in the spec, or nil if they are unknown.
	Names []string
	// Version, Backend and Command are those of the Quint that made it.
	Version, Backend, Command string
	// Cached is set if Quint did not have to run, and Short if the trace has
	// fewer steps than were asked for.
	Cached, Short bool
	// Summary has what its source adds to the model's summary.
	Summary []report.Row

	// Violation is a fault of the spec, which fails the entry whatever the application does.
	Violation string
	// Finding says what was found in place of a trace.
	Finding string
	// PassedOver, if not empty, is why the entry is skipped.
	PassedOver string
	// logs has the verdicts on recorded runs, which stand in place of a trace.
	logs []judgedLog
	// known is set if an earlier run saved the trace.
	known *knownFailure
	// firstHash is that of the trace that was loaded, if the application's choices have led to another.
	firstHash string
}

// hash is the same for equal traces.
func (t *Trace) hash() string { return cmp.Or(t.firstHash, strconv.FormatUint(t.ITF.Hash(), 36)) }

// readBatch returns the i-th trace that Quint made.
func readBatch(ctx context.Context, batch *quintexec.Batch, i int) (*Trace, error) {
	data, err := batch.Read(ctx, i)
	if err != nil {
		return nil, err
	}
	trace, err := itf.Parse(data)
	if err != nil {
		return nil, err
	}
	return &Trace{
		ITF: trace, Data: data, Names: batch.Names,
		Version: batch.Version, Backend: batch.Backend, Command: batch.Command(i),
		Cached: batch.Cached, Short: len(trace.States) <= batch.Steps,
	}, nil
}
