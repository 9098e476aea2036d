package core

import (
	"errors"
	"time"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
)

// Result is the outcome of a replay. At most one of Divergence and Err is set.
type Result struct {
	// Steps are all the steps that are known, whether or not they were reached.
	Steps []Step
	// Agreed counts the steps, from step 0 on, at which application and spec agreed.
	Agreed int
	// Divergence is where the application left the spec.
	Divergence *Divergence
	// Err is a broken set-up or an ended context. It is a [StepError] if it showed at a step.
	Err error
	// Handler is the At of the handler that ran last.
	Handler string
	// Refused has the forbidden calls that the application refused as it should.
	Refused []Step
	// Untried names the forbidden calls that no handler could be asked to refuse.
	Untried []string
	// Followed is the trace of Steps, if the application's choices led away from the one that was loaded.
	Followed *itf.Trace
}

// Failed reports whether the replay ended in a divergence or an error.
func (r Result) Failed() bool { return r.Divergence != nil || r.Err != nil }

// FailedAt returns the step at which the replay failed, if there is one to blame.
func (r Result) FailedAt() (step int, ok bool) {
	if r.Divergence != nil {
		return r.Divergence.Step, r.Divergence.Step < len(r.Steps)
	}
	if at, ok := errors.AsType[*StepError](r.Err); ok {
		return at.Step, at.Step < len(r.Steps)
	}
	return 0, false
}

// FailedState is like [Result.FailedAt], but returns an index of [itf.Trace.States]:
// that of the step's last state.
func (r Result) FailedState() (state int, ok bool) {
	step, ok := r.FailedAt()
	if !ok {
		return 0, false
	}
	return r.Steps[step].State, true
}

// Coverage counts, by name, the handlers that ran in the steps that agreed.
func (r Result) Coverage() map[string]int {
	counts := map[string]int{}
	for i := 1; i < r.Agreed; i++ {
		for part := range r.Steps[i].Parts() {
			counts[part.Action]++
		}
	}
	return counts
}

// Divergence is the first point at which the application left the spec.
type Divergence struct {
	// Step indexes [Result.Steps].
	Step int
	// Differences are the parts of the state that disagree, unless Err is set.
	Differences []Difference
	// Waited is how long the state was polled before giving up.
	Waited time.Duration
	// Err is the error of a handler, or the [Panic] or [Assertion] of a handler or reader.
	Err error
	// In names what gave Err, if that is known: an action, "Init", "AfterStep", "Halt" or "a reader".
	In string
	// Forbidden, if not nil, is the call after the step that the application did not refuse as it should.
	Forbidden *Forbidden
}

// Assertion is the error for an assertion of the test framework that failed during a step.
type Assertion struct {
	Message string
	// At is its place in the source.
	At string
}

func (a *Assertion) Error() string { return a.Message }

// Aftermath is the error for what a whole replay has left behind, whatever its last action was.
type Aftermath struct{ Message string }

func (a *Aftermath) Error() string { return a.Message }
