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

	// The facts of an entry of traces are numbers.
	stepsFact   = "steps"   // of all its traces
	shortFact   = "short"   // how many of them a pick may have ended early
	sizeFact    = "size"    // the bytes of their states, without the headers, whose dates vary in length
	stoppedFact = "stopped" // 1 if there are none, and Quint has to be asked in another way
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
	var missing, empty, steps, size int
	for i := range n {
		data, trace, err := readTrace(filepath.Join(dir, traceFile(i)))
		if errors.Is(err, os.ErrNotExist) {
			missing++
			continue
		}
		if err != nil {
			return s.explain(o, errorf(ErrPartial, "Quint wrote a trace of %s that cannot be read (%v)", s.File, err))
		}
		if err := check(trace); err != nil {
			return s.explain(o, err)
		}
		if len(trace.States) == 0 {
			empty++
		}
		e.Add(traceFile(i), data)
		steps += max(0, len(trace.States)-1)
		size += statesSize(data)
	}
	e.Facts[sizeFact], e.Facts[stepsFact] = strconv.Itoa(size), strconv.Itoa(steps)

	var fault *Error
	switch {
	case missing > 0 && strings.Contains(o.exit.Output, "ITF conversion failed"):
		fault = errorf(ErrNoTraces, "Quint cannot write a state of %s; keep Int and Nat out of its variables and picks",
			s.File)
	case missing == n:
		fault = errorf(ErrNoTraces, "Quint reported success on %s, but wrote no trace", s.File)
	case missing > 0:
		fault = errorf(ErrPartial, "Quint wrote %d of %d traces of %s, and none is replayed", n-missing, n, s.File)
	case empty > 0:
		fault = errorf(ErrNoTraces, "the init action of %s was not enabled; check its guards", s.File)
	default:
		return nil
	}
	return s.explain(o, fault)
}

// statesSize returns the size of a trace without its header, whose date varies in length.
func statesSize(data []byte) int { return len(data) - bytes.Index(data, []byte(`"states":`)) }

func readTrace(file string) ([]byte, *itf.Trace, error) {
	data, err := os.ReadFile(file)
	if err != nil {
		return nil, nil, err
	}
	trace, err := itf.Parse(data)
	return data, trace, err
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
				return errorf(ErrSpec,
					"the action %s of %s leaves %s unassigned at step %d; every action must assign every variable",
					lacking.Action, s.File, other.ShortName(name), step)
			}
		}
	}
	return nil
}
