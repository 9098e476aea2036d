package quintexec

import (
	"cmp"
	"fmt"
	"math"
)

// Quint tries every element of a set of under 100, but picks only once from a
// larger one. If the guards refuse that pick, the trace ends, though the spec
// could go on. So where plain Quint leaves a trace short, --init and --step
// become expressions that try the action again.
//
// A spec that really ends pays for all the tries at the end of each trace, so
// their number grows only on evidence: when a step succeeds on one of its last
// tries, others are probably failing for want of more. The expression then
// stops Quint with an error, and the batch starts again at the next effort.

// effort says how often a disabled action is tried. The zero effort is plain Quint.
type effort struct {
	// tries is how often a step is tried.
	tries int
	// probes is how many tries follow those, to find out whether they were too few.
	probes int
}

const (
	// mostTries is also what init gets, as only the first trace pays for one that is never enabled.
	mostTries = 10_000
	// evidence is how many probes a batch makes at least. They find a pick that
	// fits one time in 1,000 in 98 batches of 100.
	evidence = 4000

	// These are in the errors with which the expressions stop Quint.
	tooFewTries  = "qcginkgo: try more often"
	neverEnabled = "qcginkgo: init is disabled"
)

// efforts returns what to try, in order, once plain Quint has ended so many samples early.
func (sim Simulation) efforts(short int) []effort {
	if sim.Reaching != "" {
		return []effort{{tries: 36}} // each of thousands of samples may pay for them
	}
	probes := evidence / short
	return []effort{
		{tries: 9, probes: max(16, probes)},
		{tries: 400, probes: max(400, probes)},
		{tries: mostTries},
	}
}

// actions returns the values of --init and --step.
func (e effort) actions(spec Spec) (init, step string) {
	if e.tries == 0 {
		return spec.Init, spec.Step
	}
	init = again(mostTries) + " or " + stop(neverEnabled)
	step = again(e.tries)
	if e.probes > 0 {
		step += " or (" + again(e.probes) + " and " + stop(tooFewTries) + ")"
	}
	return retrying(cmp.Or(spec.Init, "init"), init), retrying(cmp.Or(spec.Step, "step"), step)
}

// retrying returns an expression that takes an action, or else evaluates rest.
// Quint checks neither types nor effects in a flag, and its "or" is lazy. An
// "all" that fails takes back its label and its picks, so no try leaves a mark.
// The folds are nested so that little is left of them after a success.
func retrying(action, rest string) string {
	const format = "{ def qcAgain(qcN) = 1.to(qcN).fold(false, (qcA, _) => qcA or " +
		"1.to(qcN).fold(false, (qcB, _) => qcB or all { %[1]s })) all { %[1]s } or %[2]s }"
	return fmt.Sprintf(format, action, rest)
}

// again tries the action of [retrying] n times, rounded up to a square.
func again(n int) string { return fmt.Sprintf("qcAgain(%.0f)", math.Ceil(math.Sqrt(float64(n)))) }

// stop is a runtime error that has the given text in it, on both backends.
func stop(text string) string { return fmt.Sprintf("Map().get(%q)", text) }
