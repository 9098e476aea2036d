// Package steer has the terms in which one asks Quint for particular traces.
// Package quintexec has Quint answer, and package core/search does the asking.
//
// A [Script] says, step by step, which [Move] to make. A move only narrows what
// the spec allows, so whatever comes back is a trace of the spec.
package steer

import (
	"context"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
)

// Follower has Quint follow scripts.
type Follower interface {
	// Follow returns an outcome for each script, from one call of Quint. The
	// seed decides whatever the scripts leave open. It is safe for concurrent use.
	Follow(ctx context.Context, seed uint64, scripts []Script) ([]Outcome, error)
	// Branches returns how many each any of the spec has, by its place.
	Branches() map[int]int
}

// Script asks for one trace. Its first step is init.
type Script []Step

// Step is one place in a script.
type Step struct {
	// Moves are tried in order, until the spec allows one. If there are none,
	// any move will do.
	Moves []Move
	// Optional passes over the step if no move is allowed. Otherwise the script ends there.
	Optional bool
	// Probes are judged in the state that the step leads to. They change nothing.
	Probes []Probe
}

// Probe asks whether the spec allows a call. Its Args are read as those of a
// [Move] are, and whatever they leave open may have any value.
type Probe struct {
	Call string
	Args []itf.Named
}

// Verdict answers a [Probe]. It is neither allowed nor forbidden if an argument lies
// outside the model, or if Quint could not try all that the probe leaves open.
type Verdict struct {
	Allowed bool
	// Guard, if not 0, is the [itf.Quote.Node] of what forbids the call.
	Guard int
}

// Move narrows a step. The zero Move leaves it all to chance.
type Move struct {
	// Route pins branches and picks by their place, as [itf.State.Route] has them.
	Route []itf.Choice
	// Near lets a pinned pick that its set lacks fall to the likest element.
	Near bool

	// Call, if not empty, names a call that the step must make, in place of a Route.
	Call string
	// Args pins that call's picks or, where it has none of the name, its arguments.
	Args []itf.Named
	// Chosen are like Args, but the step must use each, and none that is Absent.
	Chosen []itf.Named

	// Vars is a Record of values that variables must come to have.
	Vars itf.Value

	// Bias tilts the choices of a move that pins nothing. It forbids none.
	Bias *Bias
}

// Bias tilts free choices, by their place. Moves that share one cost less.
type Bias struct {
	// Weights has a whole number from 0 up for each branch of an any. Branches
	// past the end weigh as much as the heaviest.
	Weights map[int][]int
	// Prefer has the values that a pick takes if it can.
	Prefer map[int][]itf.Value
	// Edges draws most picks from a wide range of integers at its ends, or near a
	// number that the state or the spec holds.
	Edges bool
}

// Outcome is what came of a script.
type Outcome struct {
	// Trace has no states if the spec allowed no init.
	Trace *itf.Trace
	// Taken has the steps of the script that the spec allowed.
	Taken []Taken
	// Observed gives the first state in which each declared observation holds.
	Observed map[string]int
	// Reached is the first state in which the condition to reach holds, or -1.
	Reached int
	// Size is roughly how many bytes Quint wrote for the trace.
	Size int
}

// Taken is a step of a script that the spec allowed.
type Taken struct {
	// Step and Move are indexes into the script and the step's moves.
	Step, Move int
	// First and Last are the states that it led through, mostly one and the same.
	First, Last int
	// Verdicts has one for each of the step's probes.
	Verdicts []Verdict
}

// Again returns the step that takes the same route as the one to a state.
func Again(s itf.State) Step { return Step{Moves: []Move{{Route: s.Route}}} }

// Retrace returns the script that makes a steered trace again.
func Retrace(trace *itf.Trace) (script Script) {
	for _, s := range trace.States {
		if !s.Continues() {
			script = append(script, Again(s))
		}
	}
	return script
}
