package check

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// focus is what the user's patterns say of traces by number.
type focus struct {
	// names are those that a pattern ends in, such as "trace7".
	names []string
	// pattern is all the patterns as one, or nil.
	pattern *regexp.Regexp
	// exact has, by the length of a number, the pattern for a match that does not end inside it.
	exact map[int]*regexp.Regexp
}

// namedTrace matches a pattern's alternative that ends in a trace's name.
var namedTrace = regexp.MustCompile(`(?:^|[ (*^:|]|\\b)(trace\d+)(?:\$|\\b)?\)*\$?$`)

func newFocus(patterns []string) focus {
	f := focus{exact: map[int]*regexp.Regexp{}}
	joined := strings.Join(patterns, "|")
	if joined == "" {
		return f
	}
	f.pattern, _ = regexp.Compile(joined) // the framework reports a malformed one
	for alternative := range strings.SplitSeq(joined, "|") {
		match := namedTrace.FindStringSubmatch(alternative)
		if match != nil {
			f.names = append(f.names, match[1])
		}
	}
	return f
}

// onlySeemsToMatch reports whether the focus matches a text that ends in a number,
// but every match ends between two digits of it, as trace7 does in trace70.
func (f focus) onlySeemsToMatch(text string) bool {
	if f.pattern == nil || !f.pattern.MatchString(text) {
		return false
	}
	digits := len(text) - len(strings.TrimRight(text, "0123456789"))
	exact, known := f.exact[digits]
	if !known {
		// After such a match comes either nothing, or at least the whole number.
		exact, _ = regexp.Compile(fmt.Sprintf(`(?:%s)(?s:.{%d,})?$`, f.pattern, digits))
		f.exact[digits] = exact
	}
	return exact != nil && !exact.MatchString(text)
}

// noticeMissing tells of a focused trace that no model has, since Ginkgo passes a run with no specs.
func (s *Suite) noticeMissing() {
	missing := slices.Clone(s.focus.names)
	for _, e := range s.entries {
		if !e.Omitted {
			missing = slices.DeleteFunc(missing, func(name string) bool { return strings.Contains(e.Name, name) })
		}
	}
	for _, name := range missing {
		s.host.Notice("no model has a " + name + "; if it came from a run with QUINT_TRACES, set that again")
	}
}

// wronglyOmitted complains of an entry that the focus asks for by the suite's
// description, which is not known yet when entries are declared.
func (t *Table) wronglyOmitted(description string, selected func(*Table, *Entry) bool) []string {
	for _, e := range t.Entries {
		if e.Omitted && selected(t, e) && !t.suite.focus.onlySeemsToMatch(description+" "+e.FullText) {
			return []string{e.FullText + " has not run, though the focus asks for it by the suite's description; " +
				"end the pattern that names a trace with $"}
		}
	}
	return nil
}
