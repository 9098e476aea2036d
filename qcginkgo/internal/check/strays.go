package check

// This file finds the handlers in nested containers that name no action of the
// spec. Such a handler is meant to override another, which would run unnoticed.

import (
	"fmt"
	"slices"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/core"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/qcginkgo/internal/model"
)

// noteStrays records, for each nested handler, whether one of the spec's names fits it.
// A spec whose names are unknown, or are not what handlers go by, says nothing.
func (t *Table) noteStrays(r *record, names []string) {
	if names == nil || !t.Settings.View.ReadsCalls() {
		return
	}
	for _, a := range t.Scope.NestedActions() {
		if slices.ContainsFunc(names, func(name string) bool { return itf.NameFits(a.Name, name) }) {
			r.Named = append(r.Named, a.Name)
		} else {
			r.Strays = append(r.Strays, stray{a.Name, core.DidYouMean(a.Name, names)})
		}
	}
}

// stray is a handler's name that a spec lacks, with a hint at what was meant.
type stray struct{ Name, Hint string }

const strayComplaint = "%s: the handler at %s never runs, as the spec has no action %q%s; rename or remove it"

// strayHandlers complains of each nested handler that none of the sources it serves has a use for.
func (m *Model) strayHandlers(all records) (complaints []string) {
	var judged []model.NestedAction
	for _, t := range m.Tables {
		for _, a := range t.Scope.NestedActions() {
			if slices.Contains(judged, a) {
				continue
			}
			judged = append(judged, a)
			if hint, isStray := m.judgeStray(a, all); isStray {
				complaints = append(complaints, fmt.Sprintf(strayComplaint, m.Name, a.At, a.Name, hint))
			}
		}
	}
	return complaints
}

func (m *Model) judgeStray(a model.NestedAction, all records) (hint string, isStray bool) {
	for _, t := range m.TablesWithin(a.Scope) {
		ran := all.of(t)
		isKnown := func(r record) bool { return slices.Contains(r.Named, a.Name) || r.Actions[a.Name] > 0 }
		if len(ran) == 0 || slices.ContainsFunc(ran, isKnown) {
			return "", false
		}
		toldOfIt := false
		for _, r := range ran {
			i := slices.IndexFunc(r.Strays, func(s stray) bool { return s.Name == a.Name })
			if i >= 0 {
				hint, isStray, toldOfIt = r.Strays[i].Hint, true, true
			}
		}
		mayStillTakeIt := !all.passedWhole(t)
		if !toldOfIt && mayStillTakeIt {
			return "", false
		}
	}
	return hint, isStray
}
