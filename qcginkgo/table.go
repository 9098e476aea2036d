package qcginkgo

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/onsi/ginkgo/v2"
	"github.com/onsi/ginkgo/v2/types"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/quintexec"
)

// table is one source of traces, and becomes a DescribeTable.
type table struct {
	call
	arguments
	model       *model
	scope       *scope
	environment overrides
	text        string
	labels      []string // ours
	// What Ginkgo's filters see of the containers, this table included.
	allTexts, allLabels []string
	locations           []types.CodeLocation
	pending             bool

	entries []*entry
}

// entry is one trace, and becomes an Entry.
type entry struct {
	*table
	name string
	// shown is name, or its other spelling in this run; see spell.
	shown  string
	index  int    // of a simulated trace, else -1
	run    string // of a scripted one
	random bool   // the seed shapes it

	// chosen returns the same for every attempt, so that a retry has the same trace.
	chosen   func() (overrides, *lastFailure)
	load     func(context.Context, overrides) (*loaded, error)
	generate []generator // the parts of load that can be started early
}

type generator func(context.Context, overrides) (*quintexec.Batch, error)

func (c call) table(here place, args []any, text string, labels ...string) *table {
	s := c.scope()
	t := &table{call: c, arguments: c.arguments(here, s.model.settings, args), model: s.model, scope: s, text: text, labels: append([]string{"quint"}, labels...)}
	if here != onCommitted && t.settings.spec.File == "" {
		c.refuse("%s needs a spec to run. Add Spec(\"file.qnt\") to it or to its model.", c.name)
	}
	var err error
	t.environment, err = readEnvironment()
	c.check(err)

	around := ginkgo.CurrentTreeConstructionNodeReport()
	t.allTexts = append(slices.Clone(around.ContainerHierarchyTexts), text)
	t.allLabels = slices.Concat(around.Labels(), t.labels)
	t.locations = append(slices.Clone(around.ContainerHierarchyLocations), c.at)
	t.pending = s.pending
	for _, decorator := range t.decorators {
		if more, ok := decorator.(ginkgo.Labels); ok {
			t.allLabels = append(t.allLabels, more...)
		}
		t.pending = t.pending || decorator == any(ginkgo.Pending)
	}
	return t
}

// specText joins texts as Ginkgo does for its filters.
func specText(containers []string, leaf string) string {
	return strings.Join(slices.DeleteFunc(append(slices.Clone(containers), leaf), func(s string) bool { return s == "" }), " ")
}

// fullText is the entry's own in every run.
func (e *entry) fullText() string { return specText(e.allTexts, e.name) }

func (t *table) isCommitted() bool { return t.text == "committed" }

func (t *table) add(name string) *entry {
	e := &entry{table: t, name: name, index: -1}
	t.entries = append(t.entries, e)
	return e
}

func (t *table) declare() {
	if tree.entries == nil {
		tree.entries = map[string]*entry{}
	}
	filter := currentFilter()
	entries := make([]ginkgo.TableEntry, len(t.entries))
	for i, e := range t.entries {
		e.shown = filter.spell(e)
		e.chosen = sync.OnceValues(func() (overrides, *lastFailure) { return e.overrides(filter) })
		text := specText(t.allTexts, e.shown)
		if other := tree.entries[text]; other != nil {
			t.refuse("Two entries would be called %q, from %s and from %s. Put one source in a When of its own, or rename a model.", e.fullText(), other.where(), t.where())
		}
		tree.entries[text], t.model.entries = e, append(t.model.entries, e)
		entries[i] = ginkgo.Entry(e.shown, slices.Concat([]any{t.sortable(e)}, t.model.timing, t.timing, []any{e})...)
	}
	ginkgo.DescribeTable(t.text, slices.Concat([]any{t.at, ginkgo.Label(t.labels...)}, t.decorators, []any{replayEntry, entries})...)
}

// sortable returns the source's location, spelled so that traces run in numeric
// order. Ginkgo sorts by file, line and text, so trace10 would precede trace2;
// a "./" for each digit that a number lacks puts its file first.
func (t *table) sortable(e *entry) types.CodeLocation {
	at := t.at
	if cut := strings.LastIndexByte(at.FileName, '/') + 1; e.index >= 0 {
		lacking := len(strconv.Itoa(len(t.entries)-1)) - len(strconv.Itoa(e.index))
		at.FileName = at.FileName[:cut] + strings.Repeat("./", lacking) + at.FileName[cut:]
	}
	return at
}
