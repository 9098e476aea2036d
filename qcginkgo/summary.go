package qcginkgo

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/onsi/ginkgo/v2"
	"github.com/onsi/ginkgo/v2/types"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/matchers"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/qcginkgo/internal/invocation"
)

const (
	// With more failures than this, Ginkgo's list of them fills much of a screen.
	fewFailures = 5
	maxCauses   = 10
)

// finishSuite runs on the first process, with the reports of all.
func finishSuite(report ginkgo.Report) {
	stopPrefetch()
	defer func() { tree.models, tree.entries = nil, nil }() // PreviewSpecs builds the tree once more
	if len(tree.models) == 0 || report.SuiteConfig.DryRun {
		return
	}
	if isParallel() {
		_ = os.RemoveAll(runDir())
	}
	all := records(report)
	var worst group
	var unmet []string
	filter := currentFilter()
	for _, m := range tree.models {
		unmet = append(unmet, filter.unreplayed(m, selector(report))...)
		s := summarize(m, all)
		if len(s.records) == 0 {
			continue
		}
		for _, r := range m.required {
			switch missed, judged := r.judge(m, all); {
			case missed != "" && judged:
				unmet = append(unmet, r.complaint(m, missed))
			case missed != "" && s.groups == nil:
				s.unjudged = append(s.unjudged, fmt.Sprintf("RequireActions at %s lacks %s, but not all of its traces ran", r.where(), missed))
			}
		}
		ginkgo.AddReportEntry(inert(m.name), m.at, inert(s.String()))
		if len(s.groups) > 0 && len(s.groups[0]) > len(worst) {
			worst = s.groups[0]
		}
	}
	filter.noticeMissing()
	printNotices(report)
	if worst != nil && report.SpecReports.CountWithState(types.SpecStateFailureStates) > fewFailures {
		text := fmt.Sprintf("%s: %s. The shortest:\n\n%s", plural(len(worst), "trace"), worst[0].Failure.Cause, worst[0].Failure.Text)
		if isParallel() {
			ginkgo.AddReportEntry("start here", inert(text))
		} else {
			output.epilogue.Store(&text)
		}
	}
	awaitNewSeed(report)
	if unmet != nil {
		ginkgo.Fail(strings.Join(unmet, "\n"))
	}
}

// awaitNewSeed makes the next pass of --until-it-fails explore other traces.
// Its seed is the time in seconds, and a pass can take less than one.
func awaitNewSeed(report ginkgo.Report) {
	if seed := report.SuiteConfig.RandomSeed; report.SuiteSucceeded && seed == time.Now().Unix() && invocation.Repeats() {
		time.Sleep(time.Until(time.Unix(seed+1, 0)))
	}
}

// summary is the outcome of one model.
type summary struct {
	records []record
	// groups has the most common cause first.
	groups   []group
	unjudged []string
}

// group is the failures of one cause, the shortest first.
type group []record

func summarize(m *model, all map[*entry]record) (s summary) {
	byCause := map[string]int{}
	for _, e := range m.entries {
		r, ran := all[e]
		if !ran {
			continue
		}
		if s.records = append(s.records, r); r.passed {
			continue
		}
		if _, seen := byCause[r.Failure.Cause]; !seen {
			byCause[r.Failure.Cause], s.groups = len(s.groups), append(s.groups, nil)
		}
		s.groups[byCause[r.Failure.Cause]] = append(s.groups[byCause[r.Failure.Cause]], r)
	}
	for _, g := range s.groups {
		slices.SortStableFunc(g, func(a, b record) int { return cmp.Compare(a.Failure.Step, b.Failure.Step) })
	}
	slices.SortStableFunc(s.groups, func(a, b group) int { return cmp.Compare(len(b), len(a)) })
	return s
}

// coverage counts how often the records took each action that they have a handler for.
func coverage(records []record) map[string]int {
	counts, seen := map[string]int{}, map[*table]bool{}
	for _, r := range records {
		if t := r.entry.table; !seen[t] {
			seen[t] = true
			for _, h := range t.scope.driver(t.settings).Actions {
				counts[h.Name] += 0
			}
		}
		for name, n := range r.Actions {
			counts[name] += n
		}
	}
	return counts
}

// String also writes the page of each cause.
func (s summary) String() string {
	var traces, steps, short int
	var seeds, taken, unused []string
	distinct := map[string]bool{}
	for _, r := range s.records {
		if r.Hash != "" {
			traces, distinct[r.Hash] = traces+1, true
		}
		if r.Short {
			short++
		}
		if r.Seed != "" && !slices.Contains(seeds, r.Seed) {
			seeds = append(seeds, r.Seed)
		}
	}
	counts := coverage(s.records)
	for _, name := range slices.Sorted(maps.Keys(counts)) {
		if steps += counts[name]; counts[name] > 0 {
			taken = append(taken, fmt.Sprintf("%s %d", name, counts[name]))
		} else if traces > 0 && s.groups == nil { // a failure cuts a trace short
			unused = append(unused, name)
		}
	}
	size := fmt.Sprintf("%d (%d distinct), %s", traces, len(distinct), plural(steps, "step"))
	if short > 0 {
		size += fmt.Sprintf("; %d ended before MaxSteps", short)
	}
	rows := []matchers.Row{
		{Label: "seed", Text: strings.Join(seeds, ", ")},
		{Label: "traces", Text: size},
		{Label: "actions", Text: strings.Join(taken, ", ")},
		{Label: "never used", Text: strings.Join(unused, ", ")},
		{Label: "not judged", Text: strings.Join(s.unjudged, "; ")},
	}
	for i, g := range s.groups {
		if i == maxCauses {
			rows = append(rows, matchers.Row{Label: "and", Text: plural(len(s.groups)-i, "more cause")})
			break
		}
		rows = append(rows, g.rows()...)
	}
	return matchers.FormatRows(rows)
}

func (g group) rows() []matchers.Row {
	first := g[0]
	shortest := first.entry.fullText()
	if first.Hash != "" {
		shortest += fmt.Sprintf(", at step %d", first.Failure.Step)
	}
	file, err := first.entry.writePage(first)
	if err != nil {
		file = "not written: " + err.Error()
	}
	return []matchers.Row{
		{Label: fmt.Sprint(len(g), " failed"), Text: first.Failure.Cause},
		{Label: "  shortest", Text: shortest},
		{Label: "  page", Text: filepath.ToSlash(file)},
		{Label: "  rerun", Text: first.Failure.Reproduce},
	}
}

func plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
