package check

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/core/report"
)

// maxCauses is how many a summary lists.
const maxCauses = 10

// group is the failures of one cause, the shortest first.
type group []record

// groupByCause puts the most common cause first.
func groupByCause(some []record) (groups []group) {
	places := map[string]int{}
	for _, r := range some {
		if r.Failure == nil {
			continue
		}
		i, seen := places[r.Failure.Cause]
		if !seen {
			i = len(groups)
			places[r.Failure.Cause], groups = i, append(groups, nil)
		}
		groups[i] = append(groups[i], r)
	}
	for _, g := range groups {
		slices.SortStableFunc(g, func(a, b record) int { return cmp.Compare(a.Failure.length(), b.Failure.length()) })
	}
	slices.SortStableFunc(groups, func(a, b group) int { return cmp.Compare(len(b), len(a)) })
	return groups
}

// length orders failures by their steps. Of two as long, one that was shrunk has the simpler picks.
func (f *failure) length() int {
	if f.Shrunk {
		return 2 * f.Step
	}
	return 2*f.Step + 1
}

// summary is the outcome of one model.
type summary struct {
	records  []record
	groups   []group
	pages    pages
	unjudged []string
}

func (s summary) String() string {
	var seeds, unused []string
	for _, r := range s.records {
		if r.Seed != "" && !slices.Contains(seeds, r.Seed) {
			seeds = append(seeds, r.Seed)
		}
	}
	replayed := slices.ContainsFunc(s.records, func(r record) bool { return r.Hash != "" })
	counts, steps := coverage(s.records), 0
	for _, name := range slices.Sorted(maps.Keys(counts)) {
		steps += counts[name]
		if counts[name] == 0 && replayed && s.groups == nil { // a failure cuts a trace short
			unused = append(unused, name)
		}
	}
	rows := []report.Row{
		{Label: "seed", Text: strings.Join(seeds, ", ")},
		{Label: "traces", Text: s.size(steps)},
		{Label: "recorded", Text: s.logs()},
		{Label: "actions", Text: listCounts(counts)},
		{Label: "never used", Text: strings.Join(unused, ", ")},
		{Label: "not judged", Text: strings.Join(s.unjudged, "; ")},
	}
	rows = append(rows, s.refusalRows()...)
	for _, r := range s.records {
		for _, row := range r.Summary {
			if !slices.Contains(rows, row) {
				rows = append(rows, row)
			}
		}
	}
	for _, g := range s.groups[:min(len(s.groups), maxCauses)] {
		rows = append(rows, s.causeRows(g)...)
	}
	if len(s.groups) > maxCauses {
		rows = append(rows, report.Row{Label: "and", Text: plural(len(s.groups)-maxCauses, "more cause")})
	}
	return report.Rows(rows...)
}

// size counts the traces, and says how many of them ended early.
func (s summary) size(steps int) string {
	var traces, short, skipped int
	distinct := map[string]bool{}
	for _, r := range s.records {
		if r.Hash != "" {
			traces++
			distinct[r.Hash] = true
		}
		if r.Short {
			short++
		}
		if r.skipped {
			skipped++
		}
	}
	if traces == 0 && s.logs() != "" {
		return ""
	}
	text := fmt.Sprintf("%d (%d distinct), %s", traces, len(distinct), plural(steps, "step"))
	if short > 0 {
		text += fmt.Sprintf("; %d ended before MaxSteps", short)
	}
	if skipped > 0 {
		text += fmt.Sprintf("; %d ended by Skip", skipped)
	}
	return text
}

func (s summary) causeRows(g group) []report.Row {
	first := g[0]
	shortest := first.entry.FullText
	if first.Hash != "" {
		shortest += fmt.Sprintf(", at step %d", first.Failure.Step)
	}
	written := s.pages[first.entry]
	page := filepath.ToSlash(written.file.Path)
	if written.err != nil {
		page = "not written: " + written.err.Error()
	}
	return []report.Row{
		{Label: fmt.Sprint(len(g), " failed"), Text: first.Failure.Cause},
		{Label: "  shortest", Text: shortest},
		{Label: "  page", Text: page},
		{Label: "  rerun", Text: first.Failure.Reproduce},
	}
}

func plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

func listCounts(counts map[string]int) string {
	var texts []string
	for _, name := range slices.Sorted(maps.Keys(counts)) {
		if counts[name] > 0 {
			texts = append(texts, fmt.Sprintf("%s %d", name, counts[name]))
		}
	}
	return strings.Join(texts, ", ")
}
