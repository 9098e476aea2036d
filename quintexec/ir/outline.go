package ir

import "github.com/quintconnectginkgo/quint-connect-ginkgo/itf"

// Outline is what the traces of a spec can hold.
type Outline struct {
	// Variables have the full names that traces give them.
	Variables []Field
	// Starts has each route through init, and Steps each through step.
	Starts, Steps []Route
	// Sampled is set if there are too many routes to list, so that these are only some.
	Sampled bool
	// Runs are those that were asked for.
	Runs []Run
}

// Run is a scripted run.
type Run struct {
	Name string
	// Routes are some of the ways through it. There are none if Err is set.
	Routes []Route
	// Err is why it cannot be steered.
	Err error
	// Changes is set if it changes a variable outside of any call.
	Changes bool
}

// Route is one way through an action: for each state that it leads to, the outermost calls.
type Route [][]Call

// Call is an [itf.Call] with types in place of values.
type Call struct {
	Name              string
	Kind              itf.CallKind
	Labels, Continued bool
	Args              []Argument
	Picks             []Pick
	Calls             []Call

	// These tell of its own body, without the calls that it makes.

	// Assigns is set if it assigns a variable, and Changes if that may be to a new value.
	Assigns, Changes bool
	// Guards is set if it has a condition.
	Guards bool
	// Reads has the places of the picks that the new values depend on.
	Reads []int
	// Branches numbers the branches that it takes, of each any that chooses among assignments.
	Branches []int
}

// Pick is a nondet.
type Pick struct {
	Field
	// Place tells it from others of its name, and is never 0.
	Place int
}

// Argument is a parameter of a [Call].
type Argument struct {
	Field
	// Pick is the place of the pick that is passed for it as it is, or else 0.
	Pick int
	// Reads has the places of the picks that it depends on.
	Reads []int
	// IsVariable is set if a variable is passed for it as it is.
	IsVariable bool
}
