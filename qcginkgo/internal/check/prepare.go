package check

import (
	"context"
	"sync"
)

// Prepare has Quint make the traces of all the selected entries at once, and
// waits for it. It is only a head start: the suite's set-up has not run yet, so
// whatever fails now is tried again by the entries.
func (s *Suite) Prepare(ctx context.Context, selected func(*Table, *Entry) bool) {
	var preparing sync.WaitGroup
	for _, m := range s.Models {
		for _, t := range m.Tables {
			started := map[overrides]bool{}
			for _, e := range t.Entries {
				if !e.kind.NeedsQuint || e.Omitted || !selected(t, e) {
					continue
				}
				o, _ := e.chosen()
				if !started[o] {
					started[o] = true
					preparing.Go(func() { e.Prepare(ctx) })
				}
			}
		}
	}
	preparing.Wait()
	s.quint.forgetErrors()
}

// Prepare does the slow part of loading the entry's trace, if that is still to do.
func (e *Entry) Prepare(ctx context.Context) {
	o, _ := e.chosen()
	e.source.Prepare(ctx, o)
}
