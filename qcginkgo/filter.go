package qcginkgo

import (
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/onsi/ginkgo/v2"
	"github.com/onsi/ginkgo/v2/types"
)

// filter is what Ginkgo's --focus and --skip say of traces by number.
type filter struct {
	focused, skipped []string // such as "trace7"
	// loose are those of them that are a word of their own, in a pattern that
	// does not ask for committed or scripted entries.
	loose []string
	// otherFocus and otherSkip are the patterns that name no trace.
	otherFocus, otherSkip []*regexp.Regexp
}

// namedTrace matches a pattern's alternative that ends in a trace's name.
var namedTrace = regexp.MustCompile(`([^|]*?)(trace\d+)(?:\$|\\b)?\)*\$?(?:\||$)`)

func currentFilter() (f filter) {
	config, _ := ginkgo.GinkgoConfiguration()
	named := func(patterns []string) (names []string, others []*regexp.Regexp) {
		for _, pattern := range patterns {
			if other, err := regexp.Compile(pattern); err == nil && !namedTrace.MatchString(pattern) {
				others = append(others, other)
			}
		}
		for _, match := range namedTrace.FindAllStringSubmatch(strings.Join(patterns, "|"), -1) {
			before, name := match[1], match[2]
			word := before == "" || strings.ContainsAny(before[len(before)-1:], " (*^:") || strings.HasSuffix(before, `\b`)
			if names = append(names, name); word && !strings.Contains(before, "committed") && !strings.Contains(before, "scripted") {
				f.loose = append(f.loose, name)
			}
		}
		return names, others
	}
	f.focused, f.otherFocus = named(config.FocusStrings)
	f.skipped, f.otherSkip = named(config.SkipStrings)
	return f
}

// spell returns an entry's text for this run. Ginkgo's patterns are unanchored,
// so under --focus trace7 the entries that merely contain that, such as trace70,
// are spelled trace#70 and stay out, unless another pattern asks for them.
func (f filter) spell(e *entry) string {
	names := f.loose
	if e.index >= 0 {
		if names = slices.Concat(f.focused, f.skipped); slices.Contains(names, e.name) {
			return e.name
		}
	}
	matches := func(pattern *regexp.Regexp) bool { return pattern.MatchString(e.fullText()) }
	if slices.ContainsFunc(f.otherSkip, matches) {
		return e.name
	}
	shown, wanted := e.name, slices.ContainsFunc(f.otherFocus, matches)
	for _, name := range names {
		if !wanted || slices.Contains(f.skipped, name) {
			shown = strings.ReplaceAll(shown, name, strings.Replace(name, "trace", "trace#", 1))
		}
	}
	return shown
}

// noticeMissing tells of a focused trace that no model has, for Ginkgo passes a
// run of nothing.
func (f filter) noticeMissing() {
	missing := slices.DeleteFunc(slices.Clone(f.loose), func(name string) bool { return !slices.Contains(f.focused, name) })
	for _, e := range tree.entries {
		missing = slices.DeleteFunc(missing, func(name string) bool { return name == e.name })
	}
	for _, name := range missing {
		notice("no model has a " + name + "; if it came from a run with QUINT_TRACES, set that again")
	}
}

// selector returns a test for whether Ginkgo will run an entry. It is a hint:
// where it cannot tell, it says no.
func selector(report ginkgo.Report) func(*entry) bool {
	config := report.SuiteConfig
	labels, errLabels := types.ParseLabelFilter(config.LabelFilter)
	focus, errFocus := regexp.Compile(strings.Join(config.FocusStrings, "|"))
	skip, errSkip := regexp.Compile(strings.Join(config.SkipStrings, "|"))
	focusFiles, errFocusFiles := types.ParseFileFilters(config.FocusFiles)
	skipFiles, errSkipFiles := types.ParseFileFilters(config.SkipFiles)
	if config.DryRun || report.SuiteHasProgrammaticFocus || config.SemVerFilter != "" ||
		errors.Join(errLabels, errFocus, errSkip, errFocusFiles, errSkipFiles) != nil {
		return func(*entry) bool { return false }
	}
	return func(e *entry) bool {
		text := report.SuiteDescription + " " + specText(e.allTexts, e.shown)
		return !e.pending && labels(slices.Concat(report.SuiteLabels, e.allLabels)) &&
			focus.MatchString(text) && (skip.String() == "" || !skip.MatchString(text)) &&
			(len(focusFiles) == 0 || focusFiles.Matches(e.locations)) && !skipFiles.Matches(e.locations)
	}
}
