package ir

import "github.com/quintconnectginkgo/quint-connect-ginkgo/itf"

// Ways tells how to steer a spec through given calls.
type Ways struct {
	// Variables have the full names that traces give them.
	Variables []Field
	// Starts has a way for each route through init, and Steps one for each call on each route through step.
	Starts, Steps []Way
	// Resume is the route of a script's first move that, in place of init, gives
	// the variables the values that the move asks for.
	Resume []itf.Choice
}

// Way is a call, on one route through init or step.
type Way struct {
	Call string
	// Branches pins the route, and leaves its picks open.
	Branches []itf.Choice
	// Inputs are the names that a handler of the call could take.
	Inputs []Input
	// Picks are those that the route uses.
	Picks []Input
	// Lane is the same for ways that exclude each other, as the sides of an if do.
	Lane string
	// Spans is set if the route leads through several states, and Redecides if it has
	// a pick or a branch in a reps, which a move can only pin for all rounds alike.
	Spans, Redecides bool
}

// Input is a pick or an argument.
type Input struct {
	Field
	// Place is where a route pins it. It is 0 for an argument that is a Variable, passed as it is.
	Place    int
	Variable string
	// IsPick is set for a pick, and Wide if its set may be too large for Quint to try whole.
	IsPick, Wide bool
}
