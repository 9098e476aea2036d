package check

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/qcginkgo/internal/model"
)

// Config is how the test framework was started.
type Config struct {
	Seed int64
	// Repeats is set if the suite is run again and again, each time with another seed.
	Repeats bool
	// Focus has the patterns that choose entries by their text.
	Focus []string
	// OnlyFailed is set if only the entries that failed in an earlier run will run.
	OnlyFailed bool
	// Shared is the same in the processes of one parallel run, and "" in a serial one.
	Shared string
}

// Suite is the models of one test binary. Every process of a parallel run declares the same.
type Suite struct {
	Models []*Model

	host    Host
	config  Config
	focus   focus
	quint   *quint
	duties  *duties
	entries map[string]*Entry // by their full text
	// committed has the absolute paths of the committed traces.
	committed map[string]bool
}

// NewSuite returns a suite without models. It settles the environment that Quint
// runs in, so that no test can disturb it.
func NewSuite(host Host, config Config) *Suite {
	return &Suite{
		host:    host,
		config:  config,
		focus:   newFocus(config.Focus),
		quint:   newQuint(host, os.Environ()),
		duties:  newDuties(config.Shared),
		entries: map[string]*Entry{},

		committed: map[string]bool{},
	}
}

// Entry returns the entry with that full text, or nil.
func (s *Suite) Entry(text string) *Entry { return s.entries[text] }

// Model is a spec and an application, with the sources of their traces.
type Model struct {
	Name     string
	At       model.Location
	Settings model.Settings
	Tables   []*Table

	suite    *Suite
	required []requirement
}

// AddModel adds a model without sources.
func (s *Suite) AddModel(name string, at model.Location, settings model.Settings) *Model {
	m := &Model{Name: name, At: at, Settings: settings, suite: s}
	s.Models = append(s.Models, m)
	return m
}

// TablesWithin returns the tables that are declared in a scope, or in one nested in it.
func (m *Model) TablesWithin(scope *model.Scope) []*Table {
	return slices.DeleteFunc(slices.Clone(m.Tables), func(t *Table) bool { return !t.Scope.IsWithin(scope) })
}

// Table is a source of traces in its place in a model.
type Table struct {
	Call     model.Call
	Scope    *model.Scope
	Settings model.Settings
	// Containers has the texts of the containers around it.
	Containers []string
	// Pending is set if it never runs.
	Pending bool

	// [Model.AddTable] sets the rest.
	Kind    Kind
	Entries []*Entry

	model       *Model
	suite       *Suite
	environment overrides
	shrinkTime  time.Duration
	source      Source
	choices     choices
	// driver is built on first use, when all the declarations are made.
	driver func() *model.Driver
	// earlier returns the ledger as the runs before this one left it.
	earlier func() ledger
}

// AddTable adds a table with the source that open makes for it, and an entry for
// each of its traces and its known failures.
func (m *Model) AddTable(t *Table, open func(*Table) (Source, error)) (err error) {
	t.model, t.suite = m, m.suite
	t.driver = sync.OnceValue(func() *model.Driver { return t.Scope.Driver(t.Settings) })
	t.earlier = sync.OnceValue(func() ledger {
		l, _ := t.readLedger() // the end of the run reports its error
		return l
	})
	t.environment, err = readEnvironment()
	if err != nil {
		return err
	}
	t.shrinkTime, err = readShrinkTime(os.Getenv("QUINT_SHRINK"))
	if err != nil {
		return err
	}
	t.source, err = open(t)
	if err != nil {
		return err
	}
	t.Kind = t.source.Kind()
	if t.Kind.NeedsQuint && t.Settings.Spec.File == "" {
		return fmt.Errorf(`%s needs a spec to run. Add Spec("file.qnt") to it or to its model.`, t.Call.Name)
	}
	for i, name := range t.source.Names() {
		t.Entries = append(t.Entries, t.newEntry(t.source, i, name))
	}
	t.addKnownFailures()
	for _, e := range t.Entries {
		if other, taken := t.suite.entries[e.FullText]; taken {
			return fmt.Errorf("Two entries would be called %q, from %s and from %s. "+
				"Put one source in a When of its own, or rename a model.", e.FullText, other.table.Call.At, t.Call.At)
		}
		t.suite.entries[e.FullText] = e
	}
	m.Tables = append(m.Tables, t)
	return nil
}

// Entry is one trace, and one test.
type Entry struct {
	Name, FullText string
	// Saved is set if it replays a failure that an earlier run saved.
	Saved bool
	// Omitted is set if the focus only seems to ask for it, as trace7 does for
	// trace70. The framework is not to be told of it.
	Omitted bool

	table  *Table
	source Source
	kind   Kind
	index  int // among the source's names
	saves  saves
	// chosen returns the same for every attempt, so that a retry has the same trace.
	chosen func() (overrides, *lastFailure)
}

func (t *Table) newEntry(source Source, index int, name string) *Entry {
	e := &Entry{Name: name, table: t, source: source, kind: source.Kind(), index: index}
	e.FullText = t.fullText(name)
	e.Omitted = e.kind.Numbered && t.suite.focus.onlySeemsToMatch(e.FullText)
	e.chosen = sync.OnceValues(e.chooseOverrides)
	return e
}

// fullText is that of the table's entry of that name.
func (t *Table) fullText(name string) string {
	return JoinTexts(slices.Concat(t.Containers, []string{t.Kind.Text, name}))
}

// JoinTexts returns the full text of a test, from those of its containers and its own.
func JoinTexts(texts []string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(texts), func(text string) bool { return text == "" }), " ")
}
