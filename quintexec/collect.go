package quintexec

import (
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
	// stepsFact is set on an entry if one of its traces has a step.
	stepsFact = "steps"
)

func traceFile(i int) string { return strings.Replace(tracePattern, "{seq}", strconv.Itoa(i), 1) }

// collect checks that a call wrote n whole traces, and adds them to the entry.
func (s *session) collect(o *outcome, dir string, n int, e *cache.Entry, check func(*itf.Trace) *Error) error {
	var missing, empty int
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
		case len(trace.States) > 1:
			e.Facts[stepsFact] = "some"
		}
		if err := check(trace); err != nil {
			return s.explain(o, err)
		}
		e.Add(traceFile(i), data)
	}
	switch {
	case missing == n:
		return s.explain(o, errorf(ErrNoTraces, "Quint wrote none for %s; a state that holds Int or Nat cannot be written", s.File))
	case missing > 0:
		return s.explain(o, errorf(ErrPartial, "Quint wrote %d of %d traces of %s, and none is replayed", n-missing, n, s.File))
	case empty == n:
		return s.explain(o, errorf(ErrNoTraces, "the init action of %s was never enabled; check its guards", s.File))
	case empty > 0:
		return s.explain(o, errorf(ErrPartial, "the init action of %s was disabled in %d of %d traces; loosen its guards, or raise MaxSamples", s.File, empty, n))
	}
	return nil
}

// checkAssigned fails if a state lacks a variable that another has.
func (s *session) checkAssigned(trace *itf.Trace) *Error {
	for i := 1; i < len(trace.States); i++ {
		lacking, other := trace.States[i], trace.States[i-1]
		if lacking.Vars.SameFields(other.Vars) {
			continue
		}
		if lacking.Vars.Len() > other.Vars.Len() {
			lacking, other = other, lacking
		}
		for name := range other.Vars.Fields() {
			if lacking.Vars.Field(name).Kind() == itf.Absent {
				return errorf(ErrSpec, "the action %s of %s leaves %s unassigned; add %[3]s' = %[3]s to it", lacking.Action, s.File, other.ShortName(name))
			}
		}
	}
	return nil
}
