package quintexec

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/quintexec/internal/cache"
)

// Quotes has the expressions of one version of a spec, by their [itf.Quote.Node].
type Quotes map[int]itf.Quote

// Quotes returns those of a spec as it is now. That takes one call of Quint, which is cached.
func (r *Runner) Quotes(ctx context.Context, spec Spec) (Quotes, error) {
	return withBackend(ctx, r, spec, func(s *session) (Quotes, error) { return s.quotes(ctx) })
}

// Fill gives the guards of a trace's refused calls their places and texts.
func (q Quotes) Fill(trace *itf.Trace) {
	for _, state := range trace.States {
		for i, call := range state.Refused {
			if quote, known := q[call.Guard.Node]; known {
				state.Refused[i].Guard = quote
			}
		}
	}
}

func (s *session) quotes(ctx context.Context) (quotes Quotes, err error) {
	const file = "quotes.json"
	j := job{args: s.command("quotes")}
	j.compose = func(ctx context.Context) (fill, error) {
		return func(dir string, e *cache.Entry) error {
			places, err := s.places(ctx)
			if err != nil {
				return err
			}
			data, _ := json.Marshal(s.quotesAt(places)) // it has only numbers and strings
			e.Add(file, data)
			return s.store.Fault(os.WriteFile(filepath.Join(dir, file), data, 0o666))
		}, nil
	}
	entry, err := s.do(ctx, j, nil)
	if err != nil {
		return nil, err
	}
	data, err := s.batch([]item{{job: j, entry: entry, file: file}}, nil).Read(ctx, 0)
	if err != nil {
		return nil, err
	}
	return quotes, json.Unmarshal(data, &quotes)
}

func (s *session) quotesAt(places map[int]sourcePlace) Quotes {
	lines := map[string][]string{}
	for _, file := range s.files {
		lines[file.Path] = strings.Split(string(file.Text), "\n")
	}
	quotes := Quotes{}
	for node, at := range places {
		path := filepath.Clean(at.file)
		if at.Line < len(lines[path]) {
			place := fmt.Sprintf("%s:%d", filepath.Base(path), at.Line+1)
			quotes[node] = itf.Quote{Node: node, At: place, Text: at.cut(lines[path][at.Line])}
		}
	}
	return quotes
}

// cut returns as much of a node's text as stands in the line where it starts, up to a width.
func (at sourcePlace) cut(line string) string {
	const width = 160
	runes := []rune(line)
	end, more := min(len(runes), at.Col+width), " ..."
	if at.end.Line == at.Line && at.end.Col < end {
		end, more = at.end.Col+1, ""
	}
	return strings.TrimSpace(string(runes[min(at.Col, end):end])) + more
}
