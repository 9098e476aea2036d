package ir

import "github.com/quintconnectginkgo/quint-connect-ginkgo/itf"

// Outline is what the traces of a spec can hold.
type Outline struct {
	// Variables have the full names that traces give them.
	Variables []Field
	// Starts has each route through init, and Steps each through step.
	Starts, Steps []Route
}

// Route is one way through an action: for each state that it leads to, the outermost calls.
type Route [][]Call

// Call is an [itf.Call] with types in place of values.
type Call struct {
	Name              string
	Kind              itf.CallKind
	Labels, Continued bool
	Args              []Argument
	Picks             []Field
	Calls             []Call
}

// Argument is a parameter of a [Call].
type Argument struct {
	Field
	// Pick names the pick that is passed for it, if one is passed as it is.
	Pick string
}
