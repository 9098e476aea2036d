package page

import (
	"slices"
	"strings"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/core"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/matchers"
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
func timeline(steps []core.Step, first, last int) (rows []step) {
	for i := 0; i < len(steps); i++ {
		if folded := len(steps) - first - last; i == first && folded > 1 {
			rows = append(rows, step{Folded: folded})
			i += folded - 1
			continue
		}
		row := step{Index: steps[i].Index, Changes: shorten(changes(steps[i]), maxChanges)}
		call := matchers.FormatStep(steps[i])
		row.Action, _, _ = strings.Cut(call, "(")
		row.Picks = call[len(row.Action):]
		rows = append(rows, row)
	}
	return rows
}

func changes(s core.Step) (all []change) {
	if s.Index == 0 {
		return variables(s.After, 4*valueWidth)
	}
	for _, d := range core.Diff(s.Before.Vars, s.After.Vars) {
		if len(d.Path) > 0 {
			d.Path = slices.Concat(itf.Path{{Name: s.After.ShortName(d.Path[0].Name)}}, d.Path[1:])
		}
		all = append(all, change{clip(valueWidth, d.Path.String()), brief(d.Spec, valueWidth), brief(d.App, valueWidth)})
	}
	return all
}

func variables(state itf.State, width int) (all []change) {
	for name, v := range state.Vars.Fields() {
		all = append(all, change{Path: clip(valueWidth, state.ShortName(name)), New: brief(v, width)})
	}
	return all
}

func brief(v itf.Value, width int) string {
	if v.Kind() == itf.Absent {
		return ""
	}
	return clip(2*width, v.Brief(width))
}

func clip(width int, text string) string {
	if len(text) <= width {
		return text
	}
	return strings.ToValidUTF8(text[:width], "") + "..."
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
