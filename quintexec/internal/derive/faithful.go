package derive

import (
	"slices"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
)

// IsFaithful reports whether a handler that plain Quint's label and picks serve
// gets from them just what the step's calls would give it.
func (s *Spec) IsFaithful() bool {
	misleads := func(w *walker) bool { return !w.isFaithful(s.pickNames) }
	for _, t := range []*tree{s.starts[0], s.step} {
		routes, err := t.routes()
		if err != nil || slices.ContainsFunc(routes, misleads) {
			return false
		}
	}
	return true
}

func (w *walker) isFaithful(pickNames []string) bool {
	l := w.legs[0]
	isMisrecorded := func(k *pick) bool { return l.recorded[k.name] != k }
	if len(w.legs) > 1 || w.repeats || slices.ContainsFunc(w.used, isMisrecorded) {
		return false
	}
	if l.label == nil {
		return true
	}
	// A handler would get a pick that the route does not use, in place of the argument.
	return !slices.ContainsFunc(l.label.args, func(arg *argument) bool {
		isNamesake := func(name string) bool { return itf.SameName(name, arg.name) }
		isUsed := slices.ContainsFunc(w.used, func(k *pick) bool { return isNamesake(k.name) })
		return slices.ContainsFunc(pickNames, isNamesake) && !isUsed && arg.pickName() != arg.name
	})
}

func (a *argument) pickName() string {
	if a.alias == nil {
		return ""
	}
	return a.alias.name
}
