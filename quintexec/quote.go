package quintexec

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
)

// QuoteGuards looks up the place and the text of the guards that forbid the refused calls of
// some traces, which must be of the spec as it is now. That takes a call of Quint, if there are any.
func (r *Runner) QuoteGuards(ctx context.Context, spec Spec, traces ...*itf.Trace) error {
	var quotes []*itf.Quote
	for _, trace := range traces {
		for _, state := range trace.States {
			for i, call := range state.Refused {
				if call.Guard.Node != 0 && call.Guard.At == "" {
					quotes = append(quotes, &state.Refused[i].Guard)
				}
			}
		}
	}
	if quotes == nil {
		return nil
	}
	_, err := withBackend(ctx, r, spec, func(s *session) (struct{}, error) {
		places, err := s.places(ctx)
		for _, quote := range quotes {
			if at, found := places[quote.Node]; found {
				quote.At, quote.Text = fmt.Sprintf("%s:%d", filepath.Base(at.file), at.Line+1), s.textAt(at)
			}
		}
		return struct{}{}, err
	})
	return err
}

// textAt returns the first line of a node's source.
func (s *session) textAt(at sourcePlace) string {
	for _, file := range s.files {
		lines := strings.Split(string(file.Text), "\n")
		if filepath.Clean(at.file) != file.Path || at.Line >= len(lines) {
			continue
		}
		line, more := []rune(lines[at.Line]), " ..."
		if at.end.Line == at.Line {
			line, more = line[:min(at.end.Col+1, len(line))], ""
		}
		return strings.TrimSpace(string(line[min(at.Col, len(line)):])) + more
	}
	return ""
}
