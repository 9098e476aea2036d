package core

import (
	"context"
	"fmt"
	"time"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
)

// Driver connects a spec to an application.
type Driver struct {
	// Init starts the application afresh. It is given state 0, and is required.
	Init Handler
	// Halt stops the application. It runs if Init succeeded.
	Halt Handler
	// AfterStep runs after Init and after each action, before the state is read.
	AfterStep Handler
	// Actions has a handler for each action that a trace may take.
	Actions []Handler
	// Readers give the application's state.
	Readers []Reader
	// Ignore lists the paths that are not compared.
	Ignore []string
	// View says where a trace keeps its variables and actions.
	View View
	// Settle, if not zero, is how long to poll for all variables to agree, and
	// Hold is how long they must then go on agreeing.
	Settle, Hold time.Duration
	// Codec relates Go values to the spec's.
	Codec itf.Codec
}

// Handler acts on the application.
type Handler struct {
	// Name is the action's. Init, Halt and AfterStep need none.
	Name string
	// Do performs the step. An error or a panic is a divergence.
	Do func(ctx context.Context, step Step) (result any, err error)
	// Picks, if not empty, names the picks that Do takes. A failure shows only those.
	Picks []string
	// Returns, if not empty, is the path in the next state that the result must match.
	Returns string
	// Compare, if not nil, judges the result.
	Compare Comparer
	// At is where the handler is declared, for messages.
	At string
}

// Results is the result of a handler that has several. It matches a tuple; a
// value followed by a bool also matches Some and None.
type Results []any

// Reader gives a part of the application's state, at every step.
type Reader struct {
	// Path is a variable or a part of one. If it is empty, Read returns a struct
	// or string-keyed map that supplies several variables.
	Path string
	// Read returns the current state.
	Read func(ctx context.Context) (any, error)
	// Compare, if not nil, judges what Read returns.
	Compare Comparer
	// Rank settles whether this reader or another gives a variable, if one of the
	// two gives several: the lower rank does. Equal ranks are an error.
	Rank int
	// At is where the reader is declared, for messages.
	At string
}

// Comparer judges a Go value against the spec's. It returns "" if they agree,
// and else what is wrong. Its error is for a comparison it could not make.
type Comparer func(want itf.Value, got any) (complaint string, err error)

// Step is one state of a trace, with the action that led to it.
type Step struct {
	// Index is 0 for the initial state.
	Index int
	// Action is "init" for the initial state, whatever the trace calls it.
	Action string
	// Picks are the action's arguments.
	Picks itf.Picks
	// Taken is the Picks of the step's handler, if it has one.
	Taken []string
	// Before and After are the spec's states around the step, with
	// [View.StatePath] applied. Before has no variables at step 0.
	Before, After itf.State
}

// Lookup returns the pick of that name or, failing that, the one whose name is
// the same but for case and underscores. It is Absent if the pick was not made
// on this step. The error wraps [ErrPick].
func (s Step) Lookup(name string) (itf.Value, error) {
	if v, ok := s.Picks.Get(name); ok {
		return v, nil
	}
	var names, fits []string
	for pick := range s.Picks.All() {
		names = append(names, pick)
		if itf.SameName(pick, name) {
			fits = append(fits, pick)
		}
	}
	switch {
	case len(fits) == 1:
		return s.Lookup(fits[0])
	case len(fits) > 1:
		return itf.Value{}, fmt.Errorf("%w: %s fits the picks %s; spell one exactly", ErrPick, name, list(fits))
	case len(names) == 0:
		return itf.Value{}, fmt.Errorf("%w: %s is no pick, as this step has none; %s", ErrPick, name, onlyNondets)
	}
	near := DidYouMean(name, names)
	if near != "" {
		return itf.Value{}, fmt.Errorf("%w: %s is no pick%s; the picks are %s", ErrPick, name, near, list(names))
	}
	return itf.Value{}, fmt.Errorf("%w: %s is no pick; the picks are %s; %s", ErrPick, name, list(names), onlyNondets)
}

const onlyNondets = "Quint records nondet choices under their own names, and never literal arguments: " +
	"to get those, keep the action and its arguments in a variable of the spec and name it with ActionPath"

// Pick decodes a pick into target, with the variants of [itf.Unmarshal]. The
// error wraps [ErrPick].
func (s Step) Pick(name string, target any, variants ...any) error {
	return s.Bind(name, target, &itf.Codec{Variants: variants}, false)
}

// Bind is like [Step.Pick] with a codec. If the pick is optional and was not
// made on this step, target is left as it is.
func (s Step) Bind(name string, target any, codec *itf.Codec, optional bool) error {
	v, err := s.Lookup(name)
	switch {
	case err != nil || optional && v.Kind() == itf.Absent:
		return err
	case v.Kind() == itf.Absent:
		return fmt.Errorf("%w: %s was not picked on this step; if that is expected, take it as a pointer; %s",
			ErrPick, name, onlyNondets)
	}
	if err := codec.Unmarshal(v, target); err != nil {
		return fmt.Errorf("%w: %w", ErrPick, itf.Under(err, itf.Segment{Name: name}))
	}
	return nil
}
