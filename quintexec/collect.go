package quintexec

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/quintexec/internal/cache"
)

const (
	tracePattern = "t_{seq}.itf.json"
	// stepsFact counts the steps of an entry's traces, and idleFact those
	// traces that have none.
	stepsFact, idleFact = "steps", "idle"
	// sizeFact is the bytes of its traces' states, without the headers, whose
	// dates vary in length.
	sizeFact = "size"
)

// total adds up a fact that is a number.
func total(entries []*cache.Entry, fact string) (sum int) {
	for _, e := range entries {
		n, _ := strconv.Atoi(e.Facts[fact])
		sum += n
	}
	return sum
}

func traceFile(i int) string { return strings.Replace(tracePattern, "{seq}", strconv.Itoa(i), 1) }

// collect checks that a call wrote n whole traces, and adds them to the entry.
func (s *session) collect(o *outcome, dir string, n int, e *cache.Entry, check func(*itf.Trace) *Error) error {
	var missing, empty, idle, steps, size int
	for i := range n {
		data, err := os.ReadFile(filepath.Join(dir, traceFile(i)))
		var trace *itf.Trace
		if err == nil {
			trace, err = itf.Parse(data)
		}
		switch {
		case errors.Is(err, os.ErrNotExist):
			missing++
			continue
		case err != nil:
			return s.explain(o, errorf(ErrPartial, "Quint wrote a trace of %s that cannot be read (%v)", s.File, err))
		case len(trace.States) == 0:
			empty++
		case len(trace.States) == 1:
			idle++
		default:
			steps += len(trace.States) - 1
		}
		if err := check(trace); err != nil {
			return s.explain(o, err)
		}
		e.Add(traceFile(i), data)
		size += len(data) - bytes.Index(data, []byte(`"states":`))
	}
	e.Facts[sizeFact], e.Facts[stepsFact], e.Facts[idleFact] = strconv.Itoa(size), strconv.Itoa(steps), strconv.Itoa(idle)
	switch {
	case missing > 0 && strings.Contains(o.exit.Output, "ITF conversion failed"):
		return s.explain(o, errorf(ErrNoTraces, "Quint cannot write a state of %s; keep Int and Nat out of its variables and picks", s.File))
	case missing == n:
		return s.explain(o, errorf(ErrNoTraces, "Quint reported success on %s, but wrote no trace", s.File))
	case missing > 0:
		return s.explain(o, errorf(ErrPartial, "Quint wrote %d of %d traces of %s, and none is replayed", n-missing, n, s.File))
	case empty == n:
		return s.explain(o, errorf(ErrNoTraces, "the init action of %s was never enabled; check its guards", s.File))
	case empty > 0:
		return s.explain(o, errorf(ErrPartial, "the init action of %s was disabled in %d of %d traces; loosen its guards, or raise MaxSamples", s.File, empty, n))
	}
	return nil
}

// violated reports whether the best trace in dir breaks the invariant. The Rust
// evaluator also calls it a violation when it stops at a disabled init.
func (s *session) violated(dir string) bool {
	if s.Backend != rust {
		return true
	}
	trace, err := itf.ReadFile(filepath.Join(dir, traceFile(0)))
	return err == nil && trace.Status == "violation" && len(trace.States) > 0
}

// checkAssigned fails if a state lacks a variable that another has.
func (s *session) checkAssigned(trace *itf.Trace) *Error {
	for i := 1; i < len(trace.States); i++ {
		lacking, other, step := trace.States[i], trace.States[i-1], i
		if lacking.Vars.SameFields(other.Vars) {
			continue
		}
		if lacking.Vars.Len() > other.Vars.Len() {
			lacking, other, step = other, lacking, i-1
		}
		for name := range other.Vars.Fields() {
			if lacking.Vars.Field(name).Kind() == itf.Absent {
				return errorf(ErrSpec, "the action %s of %s leaves %s unassigned at step %d; every action must assign every variable",
					lacking.Action, s.File, other.ShortName(name), step)
			}
		}
	}
	return nil
}
