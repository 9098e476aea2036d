package check

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/qcginkgo/internal/gotest"
)

// lastFailure is what the cache remembers of the last time that a numbered entry
// failed, so that a focus on its name gets the same trace.
type lastFailure struct {
	Overrides overrides
	Hash      string // empty if the spec itself failed
	Time      int64
	// Passed is set once the trace has passed since, which may have been luck.
	Passed bool
}

func (e *Entry) failureNote() string { return "failure " + gotest.PackageDir + " " + e.FullText }

func (e *Entry) lastFailure() *lastFailure {
	note := e.table.suite.quint.note(e.failureNote())
	var last *lastFailure
	_ = json.Unmarshal([]byte(note), &last) // without a note it stays nil
	return last
}

// setLastFailure keeps a failure, or forgets it for nil.
func (e *Entry) setLastFailure(last *lastFailure) {
	note, _ := json.Marshal(last)
	e.table.suite.quint.setNote(e.failureNote(), string(note))
}

// notePass marks a recalled trace as having passed. A fault of the spec cannot
// pass by luck, so it is forgotten.
func (e *Entry) notePass(last lastFailure) {
	if last.Hash == "" {
		e.setLastFailure(nil)
		return
	}
	last.Passed = true
	e.setLastFailure(&last)
}

// isAskedFor reports whether the user singled the entry out, by its name or as one that failed.
func (e *Entry) isAskedFor() bool {
	suite := e.table.suite
	return suite.config.OnlyFailed || slices.Contains(suite.focus.names, e.Name)
}

// chooseOverrides returns the environment's, unless this trace is asked for and
// it has failed: then they are those of that run, and recalled is set.
func (e *Entry) chooseOverrides() (o overrides, recalled *lastFailure) {
	o = e.table.environment
	suite := e.table.suite
	if o.Seed != "" || !e.kind.Numbered || !e.isAskedFor() {
		return o, nil
	}
	last := e.lastFailure()
	if last == nil {
		return o, nil
	}
	// The framework's default seed is the time. Any other was chosen by the user, and wins.
	if suite.config.Seed < last.Time || suite.config.Seed > time.Now().Unix() {
		return o, nil
	}
	was := last.Overrides
	was.Traces = cmp.Or(o.Traces, was.Traces)
	was.MaxSteps = cmp.Or(o.MaxSteps, was.MaxSteps)
	was.MaxSamples = cmp.Or(o.MaxSamples, was.MaxSamples)
	return was, last
}

// unreplayed complains of each focused trace that failed under QUINT_TRACES and
// is no entry without it, since Ginkgo passes a run with no specs.
func (t *Table) unreplayed(selected func(*Table, *Entry) bool) (complaints []string) {
	for _, name := range t.suite.focus.names {
		e := t.newEntry(t.source, 0, name)
		if t.suite.entries[e.FullText] != nil || !selected(t, e) {
			continue
		}
		_, last := e.chosen()
		if last != nil && !last.Passed && last.Overrides.Traces > 0 {
			const complaint = "%s failed last time, and has not run now; set QUINT_TRACES=%d again"
			complaints = append(complaints, fmt.Sprintf(complaint, e.FullText, last.Overrides.Traces))
		}
	}
	return complaints
}

// describe says what the recalled seed gave.
func (last *lastFailure) describe(name string, trace *Trace) string {
	if trace.hash() != last.Hash {
		return fmt.Sprintf("%s of the seed that last failed (%s), but it is another trace now: "+
			"the spec, a setting or Quint has changed", name, last.Overrides.Seed)
	}
	how := "generated again"
	if trace.Cached {
		how = "from the cache"
	}
	return fmt.Sprintf("the %s that last failed (seed %s), %s; set QUINT_SEED for another",
		name, last.Overrides.Seed, how)
}

func (a *Attempt) choicesNote() string {
	e := a.entry
	return fmt.Sprintln("choices", gotest.PackageDir, e.FullText, e.table.specVersion(), a.trace.hash())
}

// recallChoices has an entry that is asked for start on what its trace had become when it last
// failed. Which steps stand in for forbidden ones depends on the entries that ran before.
func (a *Attempt) recallChoices() {
	t := a.entry.table
	if !t.driver().Chooses() || !a.entry.isAskedFor() {
		return
	}
	data := []byte(t.suite.quint.note(a.choicesNote()))
	last, err := itf.Parse(data)
	if err == nil {
		a.trace.become(last, data)
	}
}
