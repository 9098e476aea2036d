package core

import (
	"fmt"
	"path"
	"reflect"
	"runtime"
	"strings"
	"time"
)

// Result is the outcome of a replay.
type Result struct {
	// Steps are all the steps of the trace, whether or not they were reached.
	Steps []Step
	// Agreed counts the steps, from step 0 on, at which application and spec agreed.
	Agreed int
	// Divergence is nil if there was none.
	Divergence *Divergence
	// Handler is the At of the handler that ran last.
	Handler string
}

// Coverage counts the actions of the steps that agreed.
func (r Result) Coverage() map[string]int {
	counts := map[string]int{}
	for i := 1; i < r.Agreed; i++ {
		counts[r.Steps[i].Action]++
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
	// Err is the error of a handler, or the [Panic] of a handler or reader.
	Err error
	// In names what gave Err: an action, "Init", "AfterStep", "Halt" or "a reader".
	In string
}

// Panic is the error for a handler or reader that panicked.
type Panic struct {
	Value any
	// Frames are the calls that led to it, the innermost first, without addresses.
	Frames []string
}

func (p *Panic) Error() string {
	return strings.Join(append([]string{fmt.Sprintf("panic: %v", p.Value)}, p.Frames...), "\n  at ")
}

// recovered describes a panic, from within the deferred call that recovered it.
func recovered(value any) *Panic {
	const most = 8
	p := &Panic{Value: value}
	callers := make([]uintptr, 64)
	frames := runtime.CallersFrames(callers[:runtime.Callers(3, callers)])
	ours := reflect.TypeFor[Run]().PkgPath() + ".(*Run)"
	for more := true; more && len(p.Frames) < most; {
		var f runtime.Frame
		f, more = frames.Next()
		if strings.HasPrefix(f.Function, ours) || strings.HasPrefix(f.Function, "reflect.Value.call") {
			break
		}
		if !strings.HasPrefix(f.Function, "runtime.") && !strings.HasPrefix(f.Function, "internal/") {
			p.Frames = append(p.Frames, fmt.Sprintf("%s:%d %s", path.Base(f.File), f.Line, path.Base(f.Function)))
		}
	}
	return p
}
