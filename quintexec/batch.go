package quintexec

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/quintexec/internal/cache"
)

// Batch is the traces of one request. They stay on disk until they are read.
type Batch struct {
	// Version and Backend are those of the Quint that made them.
	Version, Backend string
	// Cached is set if Quint did not have to run.
	Cached bool
	// Steps is how many each trace has unless it ended early, or 0 if no number is expected.
	Steps int
	// Report is what a [Search] said of its traces.
	Report string
	// Names are all that a handler could go by: the spec's actions and the other
	// calls that its steps make. They are nil if they are unknown.
	Names []string
	// Misleading is set if plain traces may give a handler other values, or other
	// states, than the same steps would with their calls.
	Misleading bool
	// Seen is set for the plain traces of a simulation.
	Seen Seen

	session *session
	items   []item
	// steering is nil unless a search made the traces.
	steering *Steering
}

// item is where one trace of a batch is, or why there is none.
type item struct {
	job   job
	entry *cache.Entry
	file  string
	err   error
}

// Len returns the number of traces.
func (b *Batch) Len() int { return len(b.items) }

// Command returns the call of Quint that makes trace i, in the spec's folder.
// It is empty for a steered trace.
func (b *Batch) Command(i int) string {
	if b.items[i].job.compose != nil {
		return ""
	}
	return b.items[i].job.args.String()
}

// Read returns trace i as Quint wrote it. If the cache has lost or damaged the
// file, Quint makes it again.
func (b *Batch) Read(ctx context.Context, i int) ([]byte, error) {
	it := b.items[i]
	if it.err != nil {
		return nil, it.err
	}
	data, ok := it.entry.Read(it.file)
	if ok {
		return data, nil
	}
	defer b.session.runner.waiting("Quint to make a lost trace of " + b.session.File + " again")()
	usable := func(e *cache.Entry) bool {
		_, ok := e.Read(it.file)
		return ok
	}
	e, err := b.session.do(ctx, it.job, usable)
	if err != nil {
		return nil, err
	}
	data, ok = e.Read(it.file)
	if !ok {
		return nil, b.session.store.Fault(errors.New("a trace is gone as soon as it is written"))
	}
	return data, nil
}

func (s *session) batch(items []item, entries []*cache.Entry) *Batch {
	made := slices.ContainsFunc(entries, func(e *cache.Entry) bool { return e.Made })
	b := &Batch{Version: s.quint.Version, Backend: s.Backend, Cached: !made, session: s, items: items}
	for _, e := range entries {
		names := e.Facts[namesFact]
		if names != "" {
			b.Names = strings.Fields(names)
		}
		b.Seen.addEntry(e)
		b.Report += e.Facts[reportFact]
		b.Misleading = b.Misleading || e.Facts[misleadingFact] != ""
	}
	return b
}

// seeded adds the backend, and a seed derived from the user's and a purpose.
// Quint's seed is a counter, so nearby ones would give overlapping traces.
func (s *session) seeded(args flags, seed uint64, purpose any) flags {
	derived := xxhash.Sum64String(fmt.Sprint(seed, " ", purpose)) >> 16
	args = args.with("--backend", s.Backend).with("--seed", fmt.Sprintf("%#x", derived))
	if s.Backend == rust && args[0] == "run" {
		args = args.with("--n-threads", "1")
	}
	return args
}

// definition returns where the spec seems to define a name, for a message.
func (s *session) definition(name string) Diagnostic {
	const keywords = `^(\s*)(?:\w+\s+)?(?:invariant|val|def)\s+`
	defines := regexp.MustCompile(keywords + regexp.QuoteMeta(name) + `(?:[\s=:(]|$)`)
	for _, f := range s.files {
		for i, line := range strings.Split(string(f.Text), "\n") {
			match := defines.FindStringSubmatch(line)
			if match != nil {
				return Diagnostic{File: s.display(f.Path), Line: i + 1, Column: len(match[1]) + 1}
			}
		}
	}
	return Diagnostic{}
}
