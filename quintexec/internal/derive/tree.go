package derive

import (
	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/quintexec/ir"
)

// action is a node of a tree: an expression in the place of an action. A tree has
// a node of its own for each way to reach an expression, so each has one place.
type action interface {
	// print returns its derived text.
	print(p *printer) string
	// walk follows one route through it.
	walk(w *walker)
}

// noSlot is the slot of a node that notes nothing.
const noSlot = -1

// condition must hold.
type condition struct {
	expr
	// guards are the operands of its and, or else itself.
	guards []guard
}

type assignment struct {
	variable *variable
	value    expr
}

// conjunction is all { ... }.
type conjunction []action

// binding is a nested definition that assigns nothing.
type binding struct {
	name, declaration string
	body              action
}

// pick is a nondet.
type pick struct {
	name, text  string
	place, slot int
	domain      expr
	// has is the operator that tells whether the domain has a value.
	has    string
	extent extent
	typ    *ir.Type
	origin origin // of its oneOf
	// spans is set if its body leads through several states.
	spans bool
	body  action
}

// whole is the name under which the pick's domain is known, before a row narrows it.
func (k *pick) whole() string { return k.text + "whole" }

// choice is any { ... }.
type choice struct {
	text        string
	place, slot int
	branches    []action
	// names has the call that stands for each branch, or nil if it has branches of its own.
	names    []*signature
	thorough bool
	spans    bool
}

// conditional is an if, with two sides, or a match.
type conditional struct {
	// place is 0, and there is no slot, if it does not matter which side is taken.
	place, slot int
	subject     expr
	origin      origin
	// arms has the text before each side of a match.
	arms  []string
	sides []action
}

// call is a call of an action.
type call struct {
	*signature
	operators []*signature
	// takesAction is set if an argument assigns variables.
	takesAction bool
	// lifted is the name of the definition that it is printed as. If it is empty,
	// the body is printed in place, after the declarations.
	lifted       string
	declarations string
	// held names the declarations that must be evaluated at once, as the body leads
	// through several states and Quint evaluates a val only when it is first read.
	held []string
	mark string
	body action
}

// signature is a call's name and arguments.
type signature struct {
	name  string
	kind  itf.CallKind // empty for a run or a lambda, which is no call of its own
	label string       // what Quint would name a step after it
	args  []*argument
	slot  int
}

// argument is known from a pick or a variable, or else is noted.
type argument struct {
	name string
	typ  *ir.Type
	// value is its text for the caller, and param its name in the body.
	value    expr
	origin   origin
	param    string
	alias    *pick
	variable *variable
	// place is 0 unless it is noted.
	place int
}

// isKnown reports whether a trace tells the argument's value.
func (a *argument) isKnown() bool { return a.alias != nil || a.variable != nil || a.place != 0 }

// sequence is first.then(second).
type sequence struct {
	first, second action
	// depth is how many sequences have it in their second part.
	depth int
	// marks are those of its two parts, where Quint places its errors.
	marks [2]string
}

// repetition is count.reps(param => body).
type repetition struct {
	count expr
	// times is the count if that is a literal, and otherwise 1.
	times int
	slot  int
	param string
	body  action
}

// expectation is body.expect(holds).
type expectation struct {
	body  action
	holds expr
	mark  string
}

// failure is body.fail().
type failure struct {
	refused *signature
	body    action
}
