package qcginkgo

import (
	"slices"

	"github.com/onsi/ginkgo/v2"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/qcginkgo/internal/check"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/qcginkgo/internal/model"
)

// savedLabel marks the entries that replay a saved failure.
const savedLabel = "saved"

// declareTable declares the source that open makes, as a DescribeTable with an Entry for each trace.
func (c call) declareTable(here model.Place, args []any, open func(*check.Table) (check.Source, error)) {
	in, at := c.container(), codeLocation(c.At)
	a := c.arguments(here, in.model.Settings, args)
	around := ginkgo.CurrentTreeConstructionNodeReport()
	t := &check.Table{
		Call: c.Call, Scope: in.scope, Settings: a.settings, Containers: around.ContainerHierarchyTexts,
		Pending: in.pending || has(a.decorators, ginkgo.Pending),
	}
	c.check(in.model.AddTable(t, open))

	labels := append(ginkgo.Label("quint"), t.Kind.Labels...)
	tree.filed[t] = filing{
		labels:    slices.Concat(around.Labels(), labels, labelsAmong(a.decorators)),
		locations: append(slices.Clone(around.ContainerHierarchyLocations), at),
		focused:   in.focused || has(a.decorators, ginkgo.Focus),
	}
	timing := slices.Concat(in.timing, a.timing)
	if len(timing) > 0 && t.Kind.NeedsQuint {
		ginkgo.ReportBeforeEach(prepareEntry, at)
	}
	var entries []ginkgo.TableEntry
	for _, e := range t.Entries {
		decorators := append([]any{at}, timing...)
		if e.Saved {
			decorators = append(decorators, ginkgo.Label(savedLabel))
		}
		if !e.Omitted {
			entries = append(entries, ginkgo.Entry(e.Name, append(decorators, e)...))
		}
	}
	ginkgo.DescribeTable(t.Kind.Text, slices.Concat([]any{at, labels}, a.decorators, []any{runEntry, entries})...)
}

func labelsAmong(decorators []any) (labels []string) {
	for _, decorator := range decorators {
		if more, ok := decorator.(ginkgo.Labels); ok {
			labels = append(labels, more...)
		}
	}
	return labels
}
