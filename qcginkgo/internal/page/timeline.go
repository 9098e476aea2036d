package page

import (
	"slices"
	"strings"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/core"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/core/report"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
)

// How much is shown before the rest is folded.
const (
	maxSteps   = 500
	openSteps  = 20 // the others show their changes on a click
	maxChanges = 10
	maxRows    = 50
	valueWidth = 160
	stateWidth = 4000
)

// step is one row of the timeline: a step or, if Folded is not 0, that many.
type step struct {
	Index         int
	Action, Picks string
	Changes       shortened[change]
	Open, Failed  bool
	Folded        int
}

// change is a part of the spec's state that a step altered. Old is empty for a
// part that it added, and New for one that it removed.
type change struct{ Path, Old, New string }

// timeline returns the first and the last steps, with a fold between them.
func (p Page) timeline(steps []core.Step, first, last int) (rows []step) {
	folded := len(steps) - first - last
	for i := 0; i < len(steps); i++ {
		if i == first && folded > 1 {
			rows = append(rows, step{Folded: folded})
			i += folded - 1
			continue
		}
		row := step{Index: steps[i].Index, Changes: shorten(p.changes(steps[i]), maxChanges)}
		call := report.Step(steps[i])
		row.Action, _, _ = strings.Cut(call, "(")
		row.Picks = call[len(row.Action):]
		rows = append(rows, row)
	}
	return rows
}

func (p Page) changes(s core.Step) (all []change) {
	if s.Index == 0 {
		return variables(s.After, 4*valueWidth)
	}
	for _, d := range report.Changes(s) {
		if within(d.Path, p.View.ActionPath, s.After) || within(d.Path, p.View.NondetPath, s.After) {
			continue
		}
		path := report.Clip(d.Path.String(), valueWidth)
		all = append(all, change{path, brief(d.Spec, valueWidth), brief(d.App, valueWidth)})
	}
	return all
}

// within reports whether a path in a state is at or below one that the user gave.
func within(path itf.Path, given string, state itf.State) bool {
	outer, err := itf.ParsePath(given)
	if err != nil || len(outer) == 0 || len(outer) > len(path) {
		return false
	}
	full, _ := state.Resolve(outer[0].Name) // the view has resolved it before
	outer[0].Name = state.ShortName(full)
	return slices.EqualFunc(outer, path[:len(outer)], itf.Segment.Selects)
}

func variables(state itf.State, width int) (all []change) {
	for name, v := range state.Vars.Fields() {
		all = append(all, change{Path: report.Clip(state.ShortName(name), valueWidth), New: brief(v, width)})
	}
	return all
}

func brief(v itf.Value, width int) string {
	if v.Kind() == itf.Absent {
		return ""
	}
	return report.Clip(v.Brief(width), 2*width)
}

// shortened is the start of a list, and the number of items that are left out.
type shortened[T any] struct {
	Shown       []T
	More, Total int
}

func shorten[T any](all []T, most int) shortened[T] {
	shown := min(len(all), most)
	return shortened[T]{all[:shown], len(all) - shown, len(all)}
}
