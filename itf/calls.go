package itf

import "iter"

// Call is something that a step did, with the values that it was given.
type Call struct {
	// Name is as the main module would write it, such as "pay" or "L::fill".
	Name string
	Kind CallKind
	// Labels is set for the call after which Quint names the step.
	Labels bool
	// Continued is set if the call began on the way to an earlier state, as
	// one with then or reps inside does. Its Args stand only where it began.
	Continued bool
	// Args are its parameters. Operators and unbounded sets are left out.
	Args []Named
	// Picks are the nondet choices in its own body that the step went on to use.
	Picks []Named
	// Calls are those that it made, in order.
	Calls []Call
	// Guard is what forbids a call of [State.Refused], as far as that is known.
	Guard Quote
}

// Quote is an expression of a spec.
type Quote struct {
	// Node is Quint's id for it, within one version of the spec.
	Node int
	// At is its file and line, and Text its source. Both are empty until they are looked up.
	At, Text string
}

// CallKind tells the sorts of [Call] apart.
type CallKind string

// The kinds of call.
const (
	Action   CallKind = "action"   // an action that assigns variables
	Guard    CallKind = "guard"    // an action that assigns none
	Operator CallKind = "operator" // an operator applied directly in an action's arguments
	Branch   CallKind = "branch"   // a branch of an any that calls no Action, such as "step#2"
)

// Named is an argument or a pick.
type Named struct {
	Name  string
	Value Value
}

// Choice is one decision on a step's route through the spec.
type Choice struct {
	// Place numbers the any or the nondet, within one version of the spec.
	Place int
	// Pick is the name of a nondet, and empty for an any.
	Pick string
	// Value is what was picked, or the branch that was taken, from 0.
	Value Value
	// Unused is set for a pick that the rest of the route does not read.
	Unused bool
}

// AllCalls yields each call, and then the calls that it made.
func AllCalls(calls []Call) iter.Seq[*Call] {
	return func(yield func(*Call) bool) { yieldCalls(calls, yield) }
}

func yieldCalls(calls []Call, yield func(*Call) bool) bool {
	for i := range calls {
		if !yield(&calls[i]) || !yieldCalls(calls[i].Calls, yield) {
			return false
		}
	}
	return true
}

// Continues reports whether the state lies in the same step as the one before.
func (s State) Continues() bool { return len(s.Calls) > 0 && s.Calls[0].Continued }
