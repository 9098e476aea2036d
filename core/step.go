package core

import (
	"iter"
	"slices"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
)

// Step is the way from one state of a trace to the next that is compared. A
// handler is given one whose fields are those of its own call.
type Step struct {
	// Index is 0 for the initial state.
	Index int
	// State is the index of After among the trace's states. It is ahead of Index
	// once a handler has covered several.
	State int
	// Action is the name of the handler, or else the trace's label. It is "init"
	// for the initial state, whatever the trace calls it.
	Action string
	// Call is the one that the handler stands for, if the trace has calls. It is nil for Init.
	Call *itf.Call
	// Picks are the values that a handler can take: the picks, and the arguments of Call.
	Picks itf.Picks
	// Taken names the picks that the step's handler has as parameters.
	Taken []string
	// Before and After are the spec's states around the step, with
	// [View.StatePath] applied. Before has no variables at step 0.
	Before, After itf.State
	// Forbidden is set if the spec forbids the call, so that the handler must return an error.
	Forbidden bool

	hasCalls bool
	used     []itf.Named // by Call; Picks settles between those of one name
	offered  []itf.Named // as used, with all the picks of the enclosing calls
	handler  *Handler
	parts    []Step // in place of handler, if there are several
	// unfollowed is what the handler chose, if the replay ended because the trace lacks that.
	unfollowed []itf.Named
}

// HasCalls reports whether the step goes by the trace's calls, and not by a label.
func (s Step) HasCalls() bool { return s.hasCalls }

// Parts yields what each of the step's handlers is given, in order. There is
// none until a driver has been consulted, nor for a step that calls nothing.
func (s *Step) Parts() iter.Seq[*Step] {
	return func(yield func(*Step) bool) {
		if s.handler != nil {
			yield(s)
		}
		for i := range s.parts {
			if !yield(&s.parts[i]) {
				return
			}
		}
	}
}

// Used returns the values that tell one such step from another: those that its
// handler takes, or else those that its call uses, or else all that were picked.
func (s Step) Used() (used []itf.Named) {
	for _, name := range s.usedNames() {
		v, _ := s.Lookup(name) // each is known
		isListed := slices.ContainsFunc(used, func(n itf.Named) bool { return n.Name == name })
		if v.Kind() != itf.Absent && !isListed {
			used = append(used, itf.Named{Name: name, Value: v})
		}
	}
	return used
}

func (s Step) usedNames() (names []string) {
	isUnknown := func(name string) bool {
		_, err := s.Lookup(name)
		return err != nil
	}
	isSupplied := s.Taken != nil && !slices.ContainsFunc(s.Taken, isUnknown)
	switch {
	case isSupplied && (len(s.Taken) > 0 || !s.hasCalls):
		return s.Taken
	case s.hasCalls:
		for _, n := range s.used {
			names = append(names, n.Name)
		}
	default:
		for name := range s.Picks.All() {
			names = append(names, name)
		}
	}
	return names
}

// OwnCalls returns the calls that led to the step's state, without the spec's
// step action where that only leads to them.
func (s Step) OwnCalls() []itf.Call {
	calls := s.After.Calls
	if len(calls) != 1 || len(calls[0].Calls) == 0 {
		return calls
	}
	if s.isSimulated() || itf.NameFits("step", calls[0].Name) {
		return calls[0].Calls
	}
	return calls
}

// isSimulated reports whether the step is known to go through the step action. In a run, only state 0 has a route.
func (s Step) isSimulated() bool { return s.Index > 0 && len(s.After.Route) > 0 }

// Unhandled names the actions that the step calls beside those that have
// handlers. The application is expected to do their work too.
func (s *Step) Unhandled() (names []string) {
	var handled []*itf.Call
	for part := range s.Parts() {
		if part.Call != nil {
			handled = append(handled, part.Call)
		}
	}
	if handled == nil {
		return nil
	}
	return besides(s.After.Calls, handled)
}

// besides names the outermost actions among some calls that neither are handled nor lead to one that is.
func besides(calls []itf.Call, handled []*itf.Call) (names []string) {
	for i := range calls {
		c := &calls[i]
		leadsToOne := false
		for inner := range itf.AllCalls(c.Calls) {
			leadsToOne = leadsToOne || slices.Contains(handled, inner)
		}
		switch {
		case leadsToOne:
			names = append(names, besides(c.Calls, handled)...)
		case c.Kind == itf.Action && !c.Continued && !slices.Contains(handled, c):
			names = append(names, c.Name)
		}
	}
	return names
}

// isIdle reports whether a step calls nothing and changes nothing.
func (s Step) isIdle() bool {
	for c := range itf.AllCalls(s.OwnCalls()) {
		if c.Kind != itf.Branch {
			return false
		}
	}
	return s.Before.Vars.Equal(s.After.Vars)
}

// part returns the i-th of [Step.Parts], or nil.
func (s *Step) part(i int) *Step {
	switch {
	case s.handler != nil && i == 0:
		return s
	case i < len(s.parts):
		return &s.parts[i]
	}
	return nil
}
