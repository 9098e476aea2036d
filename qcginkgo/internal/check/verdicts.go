package check

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/core"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/qcginkgo/internal/model"
)

// This file has the faults that no single trace can show. Each is judged only if
// all the traces that it is about ran, and none failed.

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

// idleSources complains of each source that started the application and took no
// step, though the model has actions.
func (m *Model) idleSources(all records) (complaints []string) {
	for _, t := range m.Tables {
		ran := slices.DeleteFunc(all.of(t), func(r record) bool { return r.entry.Saved })
		started := slices.ContainsFunc(ran, func(r record) bool { return r.Started })
		stepped := slices.ContainsFunc(ran, func(r record) bool { return len(r.Actions) > 0 })
		judged := all.complete(t) && !anyFailed(ran)
		if !judged || !started || stepped || len(t.driver().Actions) == 0 {
			continue
		}
		why := "give it a trace that goes beyond the initial state"
		if slices.ContainsFunc(ran, func(r record) bool { return r.skipped }) {
			why = "a handler's Skip ended its traces first"
		}
		const complaint = "%s: the %s at %s took no step, so no action was checked; %s"
		complaints = append(complaints, fmt.Sprintf(complaint, m.Name, t.Call.Name, t.Call.At, why))
	}
	return complaints
}

// unfittedReaders complains of each reader whose path found nothing in any state
// of any trace, as one with a misspelt key does.
func (m *Model) unfittedReaders(all records) (complaints []string) {
	ran := all.of(m.Tables...)
	if !all.complete(m.Tables...) || anyFailed(ran) {
		return nil
	}
	type reader struct{ path, at string }
	fitted := map[reader]bool{}
	for _, r := range ran {
		if r.skipped {
			return nil // the rest of its trace might have had the path
		}
		for _, declared := range r.entry.table.driver().Readers {
			if found, tried := r.Fitted[declared.Path]; tried {
				key := reader{declared.Path, declared.At}
				fitted[key] = fitted[key] || found
			}
		}
	}
	for r, found := range fitted {
		if !found {
			const complaint = "%s: no state of any trace has %s, so its reader at %s checked nothing; " +
				"correct the path, or add a trace that gets there"
			complaints = append(complaints, fmt.Sprintf(complaint, m.Name, r.path, r.at))
		}
	}
	slices.Sort(complaints)
	return complaints
}
