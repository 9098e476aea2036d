package check

// This file judges RequireActions.

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/core"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/qcginkgo/internal/model"
)

// requirement is a call of RequireActions.
type requirement struct {
	call  model.Call
	scope *model.Scope
	names []string
}

// Require asks that the traces in a scope take the named actions or, with no names, all.
func (m *Model) Require(c model.Call, scope *model.Scope, names []string) {
	m.required = append(m.required, requirement{c, scope, names})
}

// CheckRequirements returns a [model.Mistake] for one that could never be met.
// It is to be called once the model is declared.
func (m *Model) CheckRequirements() error {
	for _, r := range m.required {
		if err := r.validate(m.TablesWithin(r.scope)); err != nil {
			return &model.Mistake{Call: r.call, Err: err}
		}
	}
	return nil
}

func (r requirement) validate(tables []*Table) error {
	if len(tables) == 0 {
		return errors.New("There is no source of traces in this container, so no action could be taken.")
	}
	isReplayed := func(t *Table) bool {
		_, isRecorded := t.source.(*logs)
		return !isRecorded
	}
	if !slices.ContainsFunc(tables, isReplayed) {
		return errors.New("RequireActions counts the steps that handlers take, and RecordedRuns calls none. " +
			"Add another source, or remove it.")
	}
	var declared []string
	for _, t := range tables {
		for _, h := range t.driver().Actions {
			declared = append(declared, h.Name)
		}
	}
	for _, name := range r.names {
		if !slices.Contains(declared, name) {
			return fmt.Errorf("No action %q is declared%s.", name, core.DidYouMean(name, declared))
		}
	}
	return nil
}

// missed lists the required actions that none of the records took.
func (r requirement) missed(ran []record) string {
	counts, names := coverage(ran), slices.Clone(r.names)
	if len(names) == 0 {
		names = slices.Collect(maps.Keys(counts))
	}
	slices.Sort(names)
	return strings.Join(slices.DeleteFunc(names, func(name string) bool { return counts[name] > 0 }), ", ")
}

// judgeRequirements returns those that are not met, and those that a fuller run might meet.
func (m *Model) judgeRequirements(all records) (unmet, unjudged []string) {
	for _, r := range m.required {
		tables := m.TablesWithin(r.scope)
		ran := all.of(tables...)
		missed := r.missed(ran)
		switch {
		case len(ran) == 0 || missed == "" || anyFailed(ran):
		case all.complete(tables...):
			unmet = append(unmet, fmt.Sprintf("%s: no trace took %s, which RequireActions at %s asks for; %s",
				m.Name, missed, r.call.At, adviceForMore(ran)))
		default:
			const lack = "RequireActions at %s lacks %s, but not all of its traces ran"
			unjudged = append(unjudged, fmt.Sprintf(lack, r.call.At, missed))
		}
	}
	return unmet, unjudged
}

// adviceForMore says how to have traces take more steps.
func adviceForMore(ran []record) string {
	if slices.ContainsFunc(ran, func(r record) bool { return r.skipped }) {
		return "a handler's Skip ended traces early"
	}
	return "raise the number of traces or MaxSteps, or aim some with Reaching"
}

// unforbiddenActions complains of each required action that has Refuses and was never forbidden.
func (m *Model) unforbiddenActions(all records) (complaints []string) {
	for _, r := range m.required {
		tables := m.TablesWithin(r.scope)
		ran := all.of(tables...)
		isUnasked := func(name string) bool { return len(r.names) > 0 && !slices.Contains(r.names, name) }
		missed := slices.DeleteFunc(neverForbidden(ran), isUnasked)
		if len(missed) > 0 && all.passedWhole(tables...) {
			const complaint = "%s: no trace had a forbidden call of %s, " +
				"which Refuses and RequireActions at %s ask for; " +
				"raise the number of traces or MaxSteps, record with --refuses, or leave out Refuses if it has no guard"
			complaints = append(complaints, fmt.Sprintf(complaint, m.Name, strings.Join(missed, ", "), r.call.At))
		}
	}
	return complaints
}
