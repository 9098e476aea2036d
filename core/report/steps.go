package report

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/core"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
)

// How much of a trace is shown before the rest is folded.
const (
	firstSteps = 3
	lastSteps  = 12
	pickWidth  = 60
)

// Step returns a step as its calls, such as `pay(owner: "ada", amount: 20)`.
// These are the calls that have handlers, or else all that the trace has.
func Step(step core.Step) string {
	var calls []string
	for part := range step.Parts() {
		calls = append(calls, handled(*part))
	}
	text := strings.Join(calls, ", ")
	switch {
	case calls != nil:
	case !step.HasCalls():
		text = handled(step)
	default:
		text = cmp.Or(unhandled(step), "(no call)")
	}
	return Clip(plain(text), lineWidth)
}

// handled returns the call that one handler stands for.
func handled(step core.Step) string {
	name := cmp.Or(step.Action, "?")
	if step.Call != nil {
		name = step.Call.Name
	}
	choices := step.Choices()
	if choices != nil {
		return call(name, step.Given()) + " chose " + core.DescribeChoices(choices)
	}
	return call(name, step.Used())
}

// unhandled returns a step's own calls. The first also shows the picks of the step action, if it has no arguments.
func unhandled(step core.Step) string {
	calls := slices.Clone(step.OwnCalls())
	if len(calls) == 0 {
		return ""
	}
	outermost := step.After.Calls[0]
	if len(calls[0].Args) == 0 && calls[0].Name != outermost.Name {
		calls[0].Picks = slices.Concat(outermost.Picks, calls[0].Picks)
	}
	return nested(calls)
}

// nested returns calls, each followed by those that it makes, in braces.
func nested(calls []itf.Call) string {
	texts := make([]string, len(calls))
	for i, c := range calls {
		values := slices.Concat(c.Args, c.Picks)
		texts[i] = call(c.Name, values)
		if c.Continued {
			texts[i] = "..." + texts[i]
		}
		if len(c.Calls) > 0 {
			texts[i] += " { " + nested(c.Calls) + " }"
		}
	}
	return strings.Join(texts, ", ")
}

func call(name string, values []itf.Named) string {
	if len(values) == 0 {
		return name
	}
	texts := make([]string, len(values))
	for i, v := range values {
		texts[i] = v.Name + ": " + v.Value.Brief(pickWidth)
	}
	return name + "(" + strings.Join(texts, ", ") + ")"
}

// stepRows lists the steps up to the marked one, each with the forbidden calls after it.
func stepRows(steps []core.Step, marked int, after refusals) string {
	width := len(strconv.Itoa(marked))
	folded := marked + 1 - lastSteps - firstSteps
	var lines []string
	for i := 0; i <= marked; i++ {
		if i == firstSteps && folded > 1 {
			lines = append(lines, fmt.Sprintf("    %*s  ... %d steps ...", width, "", folded))
			i += folded
		}
		marker := " "
		if i == marked && !after.hasMark {
			marker = ">"
		}
		lines = append(lines, fmt.Sprintf("  %s %*d  %s", marker, width, i, Step(steps[i])))
		lines = append(lines, after.lines(i, width)...)
	}
	return strings.Join(lines, "\n")
}

// Steps lists the steps of a trace as a failure does, marking the last.
func Steps(steps []core.Step) string { return stepRows(steps, len(steps)-1, refusals{}) }

// Changes returns what a step changed in the spec's state. Of each difference,
// Spec is the value before and App the one after.
func Changes(step core.Step) (changes []core.Difference) {
	for name, value := range step.After.Vars.Fields() {
		variable := itf.Path{{Name: step.After.ShortName(name)}}
		for _, d := range core.Diff(step.Before.Vars.Field(name), value) {
			d.Path = variable.With(d.Path...)
			changes = append(changes, d)
		}
	}
	return changes
}
