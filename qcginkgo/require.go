package qcginkgo

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/core"
)

// RequireActions fails the suite if no trace in this container took one of the
// named actions or, with no names, one of the declared ones. It is judged only
// if all those traces ran and passed, so a filtered run is not held to it.
func RequireActions(names ...string) {
	c := called("RequireActions")
	s := c.scope()
	s.model.required = append(s.model.required, requirement{c, s, names})
}

type requirement struct {
	call
	scope *scope
	names []string
}

// entries returns an empty record for each entry that the requirement is about.
func (r requirement) entries(m *model) (within []record) {
	for _, e := range m.entries {
		if e.scope.isWithin(r.scope) {
			within = append(within, record{entry: e})
		}
	}
	return within
}

func (r requirement) validate(m *model) {
	within := r.entries(m)
	if within == nil {
		r.refuse("There is no source of traces in this container, so no action could be taken.")
	}
	declared := slices.Sorted(maps.Keys(coverage(within)))
	for _, name := range r.names {
		if !slices.Contains(declared, name) {
			r.refuse("No action %q is declared%s.", name, core.DidYouMean(name, declared))
		}
	}
}

// judge returns the complaint, if there is one.
func (r requirement) judge(m *model, all map[*entry]record) []string {
	var ran []record
	for _, blank := range r.entries(m) {
		if outcome := all[blank.entry]; outcome.passed {
			ran = append(ran, outcome)
		} else if !blank.entry.pending {
			return nil
		}
	}
	counts := coverage(ran)
	missed := slices.DeleteFunc(slices.Sorted(maps.Keys(counts)), func(name string) bool {
		return counts[name] > 0 || len(r.names) > 0 && !slices.Contains(r.names, name)
	})
	if len(missed) == 0 {
		return nil
	}
	return []string{fmt.Sprintf("%s: no trace took %s, which RequireActions at %s asks for; raise the number of traces or MaxSteps, or aim some with Reaching",
		m.name, strings.Join(missed, ", "), r.where())}
}
