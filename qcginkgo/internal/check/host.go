// Package check runs a suite's models: it gets each entry's trace from its
// source, replays it, explains and saves a failure, and sums up at the end. The
// test framework stays behind [Host].
//
// [Replay] is one trace against one driver. A [Suite] has models, a [Model] has
// a [Table] for each [Source], and a table has an [Entry] for each trace. An
// [Attempt] is one run of an entry, and leaves a record for [Suite.Finish].
package check

import (
	"context"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/qcginkgo/internal/model"
)

// Interceptor catches what the user's code tells the test framework.
type Interceptor interface {
	// Intercept runs f, and returns the first failure or skip that any goroutine
	// raised meanwhile, or nil. The running test is not affected by it.
	Intercept(f func()) *Raised
	// HasCaught reports whether the Intercept under way has something to return.
	// It is asked after every step, and must be cheap.
	HasCaught() bool
}

// Container keeps apart the replays of one test.
type Container interface {
	// CanContain reports whether the other methods may be called.
	CanContain() bool
	// Contain runs f. The cleanups that f registers run when the test ends, as
	// usual, unless the result is called before anything else registers one.
	Contain(ctx context.Context, f func(context.Context)) Release
	// Forget runs f, and drops unrun whatever cleanups it leaves registered.
	Forget(f func())
	// Quietly runs f, and leaves its steps, entries and logs out of the test's report.
	Quietly(ctx context.Context, f func())
}

// Release cancels the context that a contained function got, and runs its
// cleanups, last first. Its callbacks for a failure run before them if failed is
// set, except under Quietly. The result is the first failure among them all, or
// nil; the running test is not affected by it.
type Release func(failed bool) *Raised

// Stage is what a replay needs of the test framework.
type Stage interface {
	Interceptor
	Container
}

// Host is the test framework.
type Host interface {
	Stage
	// Attach adds a hidden value to the running test's report.
	Attach(name, value string)
	// Show adds a text to the running test's report, for the user to read.
	Show(name string, at model.Location, text string)
	// Notice tells the user something once in a run, and Progress what a wait is for.
	Notice(text string)
	Progress(text string)
}

// Ending is how a test ends, other than by passing.
type Ending int

// The endings that code can raise, and then those that only the framework can.
const (
	Failed Ending = iota
	Skipped
	Aborted
	TimedOut
	Interrupted
)

// Raised is an end to a test, which a handler asked for or an entry is to have.
type Raised struct {
	Ending  Ending
	Message string
	At      model.Location
	// Stack is the calls that led to it, if the user's code raised it.
	Stack string
}
