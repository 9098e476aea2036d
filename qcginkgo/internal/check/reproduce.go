package check

import (
	"slices"
	"strings"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/core/report"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/qcginkgo/internal/invocation"
)

// reproduce returns the command that runs this entry alone, on the same trace.
func (a *Attempt) reproduce() report.Row {
	var env []string
	if a.entry.kind.NeedsQuint {
		env = a.overrides.environment()
	}
	return report.Row{Label: "reproduce", Text: invocation.Focus(a.entry.FullText, a.entry.lookalikes(), env)}
}

// lookalikes returns the entries that a focus on this one's text would run too.
func (e *Entry) lookalikes() (texts []string) {
	for _, m := range e.table.suite.Models {
		for _, t := range m.Tables {
			text := t.fullText(e.Name)
			other := t.suite.entries[text]
			if other != nil && other != e && strings.HasSuffix(text, e.FullText) {
				texts = append(texts, text)
			}
		}
	}
	slices.Sort(texts)
	return slices.Compact(texts)
}
