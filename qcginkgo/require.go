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

// judge lists the required actions that no trace took. That is a verdict only if
// all the traces ran and passed.
func (r requirement) judge(m *model, all map[*entry]record) (missed string, judged bool) {
	var ran []record
	judged = true
	for _, blank := range r.entries(m) {
		if outcome := all[blank.entry]; outcome.passed {
			ran = append(ran, outcome)
		} else if !blank.entry.pending {
			judged = false
		}
	}
	if ran == nil {
		return "", false
	}
	counts, names := coverage(ran), slices.Clone(r.names)
	if len(names) == 0 {
		names = slices.Collect(maps.Keys(counts))
	}
	slices.Sort(names)
	return strings.Join(slices.DeleteFunc(names, func(name string) bool { return counts[name] > 0 }), ", "), judged
}

func (r requirement) complaint(m *model, missed string) string {
	return fmt.Sprintf("%s: no trace took %s, which RequireActions at %s asks for; raise the number of traces or MaxSteps, or aim some with Reaching",
		m.name, missed, r.where())
}
