package qcginkgo

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/onsi/ginkgo/v2"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/qcginkgo/internal/gotest"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/quintexec"
)

// lastFailure is what the cache remembers of a trace until it passes.
type lastFailure struct {
	Overrides overrides
	Hash      string // empty if the spec itself failed
	Time      int64
}

func (e *entry) failureNote() string { return "failure " + gotest.PackageDir + " " + e.fullText() }

func (e *entry) lastFailure() (last lastFailure, ok bool) {
	cache, err := quintexec.OpenCache()
	ok = err == nil && json.Unmarshal([]byte(cache.Note(e.failureNote())), &last) == nil
	return last, ok
}

// isOf reports whether a failure was that of the same trace as now.
func (last lastFailure) isOf(now lastFailure) bool {
	last.Overrides.Backend = cmp.Or(last.Overrides.Backend, now.Overrides.Backend) // unknown without a trace
	return last.Overrides == now.Overrides || last.Hash == now.Hash
}

// remember notes that a trace failed, or forgets that it did. The note is a
// convenience, so a cache that cannot keep it is no error.
func (e *entry) remember(now lastFailure, failed bool) {
	var note []byte
	if now.Time = time.Now().Unix(); failed {
		note, _ = json.Marshal(now)
	} else if last, ok := e.lastFailure(); !ok || !last.isOf(now) {
		return
	}
	if cache, err := quintexec.OpenCache(); err == nil {
		_ = cache.SetNote(e.failureNote(), string(note))
	}
}

// overrides returns the environment's, unless --focus names this trace and it
// failed last time: then they are that run's, and recalled is set. Ginkgo always
// has a seed, by default the time, so one from before the failure was chosen.
func (e *entry) overrides(f filter) (o overrides, recalled *lastFailure) {
	o = e.environment
	if o.Seed != "" || e.index < 0 || !slices.Contains(f.focused, e.name) {
		return o, nil
	}
	last, ok := e.lastFailure()
	if seed := ginkgo.GinkgoRandomSeed(); !ok || seed < last.Time || seed > time.Now().Unix() {
		return o, nil
	}
	was := last.Overrides
	return overrides{was.Seed, cmp.Or(o.Traces, was.Traces), cmp.Or(o.MaxSteps, was.MaxSteps), cmp.Or(o.MaxSamples, was.MaxSamples), was.Backend}, &last
}

// unreplayed complains of each focused trace that failed under QUINT_TRACES, and
// is no entry without it, for Ginkgo passes a run of nothing.
func (f filter) unreplayed(m *model, selected func(*entry) bool) (complaints []string) {
	for _, first := range m.entries {
		for _, name := range f.focused {
			if first.index != 0 || slices.ContainsFunc(first.entries, func(e *entry) bool { return e.name == name }) {
				continue
			}
			e := &entry{table: first.table, name: name, shown: name}
			if _, last := e.overrides(f); last != nil && last.Overrides.Traces > 0 && selected(e) {
				complaints = append(complaints, fmt.Sprintf("%s failed last time, and has not run now; set QUINT_TRACES=%d again", e.fullText(), last.Overrides.Traces))
			}
		}
	}
	return complaints
}

// describe says what the recalled seed gave.
func (last *lastFailure) describe(name string, l *loaded) string {
	how := "generated again"
	switch {
	case l.hash() != last.Hash:
		return fmt.Sprintf("%s of the seed that last failed (%s), but it is another trace now: the spec, a setting or Quint has changed", name, last.Overrides.Seed)
	case l.cached:
		how = "from the cache"
	}
	return fmt.Sprintf("the %s that last failed (seed %s), %s; set QUINT_SEED for another", name, last.Overrides.Seed, how)
}
