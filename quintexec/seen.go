package quintexec

import (
	"encoding/json"
	"slices"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/quintexec/internal/cache"
)

const seenFact = "labels seen"

// Seen is what the plain traces of a batch offer to handlers. It is noted as
// they are made, so that no trace has to be read for it.
type Seen struct {
	// Labels are those of the steps after the first. One that Quint left unnamed has "".
	Labels []string
	// Picks are the names of the picks, whether or not they were made.
	Picks []string
}

func (s *Seen) addTrace(trace *itf.Trace) {
	for i, state := range trace.States {
		if i > 0 {
			s.Labels = appendNew(s.Labels, state.Action.Str())
		}
		for name := range state.Picks.All() {
			s.Picks = appendNew(s.Picks, name)
		}
	}
}

func (s *Seen) store(e *cache.Entry) {
	text, _ := json.Marshal(s) // strings always encode
	e.Facts[seenFact] = string(text)
}

func (s *Seen) addEntry(e *cache.Entry) {
	var stored Seen
	_ = json.Unmarshal([]byte(e.Facts[seenFact]), &stored) // only plain simulations have the fact
	s.Labels = appendNew(s.Labels, stored.Labels...)
	s.Picks = appendNew(s.Picks, stored.Picks...)
}

func appendNew(names []string, more ...string) []string {
	for _, name := range more {
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}
