package core

// This file finds a step's picks by name, and decodes them.

import (
	"fmt"
	"slices"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
)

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
