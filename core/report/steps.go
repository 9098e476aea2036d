package report

import (
	"fmt"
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

// Step returns a step as a call, such as `pay(owner: "ada", amount: 20)`.
// It shows the picks that the handler takes, or else all that were made.
func Step(step core.Step) string {
	var picks []string
	show := func(name string, v itf.Value) {
		if v.Kind() != itf.Absent {
			picks = append(picks, name+": "+v.Brief(pickWidth))
		}
	}
	for _, name := range step.Taken {
		v, _ := step.Lookup(name) // the replay reports a name that is no pick
		show(name, v)
	}
	if len(picks) < max(len(step.Taken), 1) {
		picks = nil
		for name, v := range step.Picks.All() {
			show(name, v)
		}
	}
	text := step.Action
	if text == "" {
		text = "?"
	}
	if picks != nil {
		text += "(" + strings.Join(picks, ", ") + ")"
	}
	return Clip(plain(text), lineWidth)
}

// stepRows lists the steps up to the marked one.
func stepRows(steps []core.Step, marked int) string {
	width := len(strconv.Itoa(marked))
	folded := marked + 1 - lastSteps - firstSteps
	var lines []string
	for i := 0; i <= marked; i++ {
		if i == firstSteps && folded > 1 {
			lines = append(lines, fmt.Sprintf("    %*s  ... %d steps ...", width, "", folded))
			i += folded
		}
		marker := " "
		if i == marked {
			marker = ">"
		}
		lines = append(lines, fmt.Sprintf("  %s %*d  %s", marker, width, i, Step(steps[i])))
	}
	return strings.Join(lines, "\n")
}

// Steps lists the steps of a trace as a failure does, marking the last.
func Steps(steps []core.Step) string { return stepRows(steps, len(steps)-1) }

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
