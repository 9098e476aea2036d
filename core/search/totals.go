package search

import (
	"maps"
	"slices"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
)

// totals adds up the groups.
type totals struct {
	Findings
	behaviours      map[id]bool
	calls, observed map[string]bool
}

func isBehaviour(f feature) bool { return f.sort == anEffect || f.sort == aPair }

func (t *totals) add(x *explorer, chosen []*candidate) {
	t.Steps, t.New = t.Steps+x.steps, 0
	if t.Essential == 0 {
		t.Essential = x.essential
	}
	for _, c := range chosen {
		for _, s := range c.features {
			if !isBehaviour(s.feature) || t.behaviours[s.id] {
				continue
			}
			t.behaviours[s.id] = true
			if x.known[s.id].round == x.round-1 {
				t.New++
			}
		}
		for _, state := range c.Trace.States {
			for call := range itf.AllCalls(state.Calls) {
				t.calls[call.Name] = true
			}
		}
		for name := range c.Observed {
			t.observed[name] = true
		}
	}
}

func (t *totals) findings() Findings {
	t.Behaviours = len(t.behaviours)
	t.Calls, t.Observed = slices.Sorted(maps.Keys(t.calls)), slices.Sorted(maps.Keys(t.observed))
	return t.Findings
}
