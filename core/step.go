package core

import (
	"fmt"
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
	// Taken is the Picks of the step's handler, if it has one.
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

// Lookup returns the pick or argument of that name or, failing that, the one
// whose name is the same but for case and underscores. It is Absent if the pick
// was not made on this step. The error wraps [ErrPick].
func (s Step) Lookup(name string) (itf.Value, error) {
	if v, ok := s.Picks.Get(name); ok {
		return v, nil
	}
	fits := s.namesakes(name)
	switch len(fits) {
	case 0:
		return itf.Value{}, s.noSuchPick(name)
	case 1:
		return s.Lookup(fits[0].Name)
	}
	var names []string
	for _, fit := range fits {
		names = append(names, fit.Name)
	}
	return itf.Value{}, fmt.Errorf("%w: %s fits the picks %s; spell one exactly", ErrPick, name, list(names))
}

// namesakes returns the picks whose names differ from name only in case and
// underscores. An argument often repeats a pick, and then counts once.
func (s Step) namesakes(name string) (fits []itf.Named) {
	for pick, v := range s.Picks.All() {
		if itf.SameName(pick, name) {
			fits = append(fits, itf.Named{Name: pick, Value: v})
		}
	}
	if !s.hasCalls || len(fits) < 2 {
		return fits
	}
	fits = slices.DeleteFunc(fits, func(n itf.Named) bool { return n.Value.Kind() == itf.Absent })
	return slices.CompactFunc(fits, func(a, b itf.Named) bool { return a.Value.Equal(b.Value) })
}

func (s Step) noSuchPick(name string) error {
	var names []string
	for pick, v := range s.Picks.All() {
		if !s.hasCalls || v.Kind() != itf.Absent {
			names = append(names, pick)
		}
	}
	near, advice := DidYouMean(name, names), lacksCalls
	if !slices.Contains(s.Taken, name) {
		advice = "if it is an argument, take it as a parameter of the handler; " + advice
	}
	switch {
	case s.hasCalls && names == nil:
		return fmt.Errorf("%w: %s is no pick or argument, as %s has none", ErrPick, name, s.Action)
	case s.hasCalls:
		return fmt.Errorf("%w: %s is no pick or argument%s; %s has %s", ErrPick, name, near, s.Action, list(names))
	case names == nil:
		return fmt.Errorf("%w: %s is no pick, as this step has none; %s", ErrPick, name, advice)
	case near != "":
		return fmt.Errorf("%w: %s is no pick%s; the picks are %s", ErrPick, name, near, list(names))
	}
	return fmt.Errorf("%w: %s is no pick; the picks are %s; %s", ErrPick, name, list(names), advice)
}

// Pick decodes a pick or an argument into target, with the driver's codec and
// any more variants. The error wraps [ErrPick].
func (s Step) Pick(name string, target any, variants ...any) error {
	return s.Bind(name, target, s.After.CodecWith(variants...), false)
}

// Bind is like [Step.Pick] with a codec. If the pick is optional and this step
// has no value for it, target is left as it is.
func (s Step) Bind(name string, target any, codec *itf.Codec, optional bool) error {
	v, err := s.Lookup(name)
	switch {
	case err != nil && optional && s.mayLack(name):
		return nil
	case err != nil || optional && v.Kind() == itf.Absent:
		return err
	case v.Kind() == itf.Absent:
		return fmt.Errorf("%w: %s was not picked on this step; if that is expected, take it as a pointer",
			ErrPick, name)
	}
	if err := codec.UnmarshalInput(v, target); err != nil {
		return fmt.Errorf("%w: %w", ErrPick, itf.Under(err, itf.Segment{Name: name}))
	}
	return nil
}

// mayLack reports whether a name that the step does not know can be right all the
// same. A run names only the picks that it can make, and an argument may be another call's.
func (s Step) mayLack(name string) bool {
	if !s.hasCalls || len(s.namesakes(name)) > 0 {
		return false
	}
	var untaken []string
	for pick := range s.Picks.All() {
		if !slices.Contains(s.Taken, pick) {
			untaken = append(untaken, pick)
		}
	}
	isSlip := s.isSimulated() && DidYouMean(name, untaken) != ""
	return !isSlip
}
