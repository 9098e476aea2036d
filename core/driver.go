package core

import (
	"context"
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
	// Picks names the picks that Do takes, and is nil if they are unknown. A failure shows only those.
	Picks []string
	// Returns, if not empty, is the path in the next state that the result must match.
	Returns string
	// Compare, if not nil, judges the result.
	Compare Comparer
	// Refuses, if not nil, has Do called also for the action's calls in [itf.State.Refused].
	Refuses *Refusal
	// Chooses names the picks whose values are the result. A nil pointer stands for one that is not made.
	Chooses []string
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
