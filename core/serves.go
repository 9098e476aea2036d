package core

import (
	"slices"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
)

// NeedsCalls reports whether traces that have only these labels, and picks of
// these names, would leave a step without its handler or a handler without a value.
func (d *Driver) NeedsCalls(labels, picks []string) bool {
	isMissing := func(taken string) bool {
		return !slices.ContainsFunc(picks, func(pick string) bool { return itf.SameName(pick, taken) })
	}
	isServed := func(label string) (served bool) {
		for _, h := range d.Actions {
			switch {
			case h.Name == label:
				served = !slices.ContainsFunc(h.Picks, isMissing)
			case itf.NameFits(label, h.Name): // a label does not say which instance's action it is
				return false
			}
		}
		return served
	}
	for _, label := range labels {
		if !isServed(label) {
			return true
		}
	}
	return slices.ContainsFunc(d.Init.Picks, isMissing)
}
