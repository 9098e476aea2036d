package check

import (
	"fmt"
	"slices"
)

// This file has the faults that no single trace can show. Each is judged only if
// all the traces that it is about ran, and none failed.

// idleSources complains of each source that started the application and took no
// step, though the model has actions.
func (m *Model) idleSources(all records) (complaints []string) {
	for _, t := range m.Tables {
		ran := slices.DeleteFunc(all.of(t), func(r record) bool { return r.entry.Saved })
		started := slices.ContainsFunc(ran, func(r record) bool { return r.Started })
		stepped := slices.ContainsFunc(ran, func(r record) bool { return len(r.Actions) > 0 })
		if !all.passedWhole(t) || !started || stepped || len(t.driver().Actions) == 0 {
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
	if !all.passedWhole(m.Tables...) {
		return nil
	}
	type reader struct{ path, at string }
	fitted := map[reader]bool{}
	for _, r := range all.of(m.Tables...) {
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
