package report

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/core"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
)

// How much of the differences is shown before the rest is folded.
const (
	maxDifferences = 10
	valueWidth     = 160
	elementWidth   = 450 // a set's element is told from its neighbours by any of its parts
	columnWidth    = 24  // values wider than this go on lines of their own
)

// Cells returns the cells that show a difference: its path, the two
// sides and, if there is one, the spec's value before the step.
func Cells(d core.Difference) (path, spec, app, was string) {
	path, spec, app = Clip(d.Path.String(), valueWidth), d.Spec.Brief(valueWidth), d.App.Brief(valueWidth)
	skip := commonStart(d.Spec.Str(), d.App.Str())
	switch {
	case d.Element && d.Repeated:
		spec, app = "has "+d.App.Brief(elementWidth), "repeats it"
	case d.Element && d.Spec.Kind() == itf.Absent:
		spec, app = "lacks "+d.App.Brief(elementWidth), "has it"
	case d.Element:
		spec, app = "has "+d.Spec.Brief(elementWidth), "lacks it"
	case skip > valueWidth/2:
		spec = "..." + itf.NewStr(d.Spec.Str()[skip:]).Brief(valueWidth)
		app = "..." + itf.NewStr(d.App.Str()[skip:]).Brief(valueWidth)
	}
	if d.Complaint != "" {
		app = d.Complaint
	}
	if d.Was.Kind() != itf.Absent {
		was = d.Was.Brief(valueWidth)
	}
	return path, spec, app, was
}

// commonStart returns how much of two strings can be left out, to show them from
// shortly before they differ.
func commonStart(a, b string) (skip int) {
	const context = 20
	for i := range a {
		if !strings.HasPrefix(b[skip:], a[skip:min(i+context, len(a))]) || i+context > len(a) {
			break
		}
		skip = i
	}
	return skip
}

// Differences lays out the first few differences, in columns where they are narrow.
func Differences(differences []core.Difference) string {
	shown := differences[:min(len(differences), maxDifferences)]
	rows := make([][4]string, len(shown))
	var widths [3]int
	for i, d := range shown {
		path, spec, app, was := Cells(d)
		rows[i] = [4]string{path, spec, app, was}
		if isNarrow(rows[i]) {
			for j := range widths {
				widths[j] = max(widths[j], utf8.RuneCountInString(rows[i][j]))
			}
		}
	}
	var lines []string
	for _, row := range rows {
		if !isNarrow(row) {
			lines = append(lines, wideRow(row)...)
			continue
		}
		line := fmt.Sprintf("%-*s   spec %-*s   app %-*s", widths[0], row[0], widths[1], row[1], widths[2], row[2])
		if row[3] != "" {
			line += "   (was " + row[3] + ")"
		}
		lines = append(lines, "  "+strings.TrimSpace(line))
	}
	more := len(differences) - len(shown)
	if more > 0 {
		lines = append(lines, fmt.Sprintf("  ... and %d more", more))
	}
	return strings.Join(lines, "\n")
}

func isNarrow(row [4]string) bool {
	short := max(len(row[1]), len(row[2]), len(row[3])) <= columnWidth
	onePlainLine := bounded(row[2])[0] == row[2]
	return short && onePlainLine
}

func wideRow(row [4]string) (lines []string) {
	if row[0] != "" {
		lines = append(lines, "  "+row[0])
	}
	for i, label := range []string{"spec", "app", "was"} {
		text := row[i+1]
		if text != "" {
			lines = append(lines, fmt.Sprintf("    %-4s  %s", label, strings.Join(bounded(text), "\n          ")))
		}
	}
	return lines
}
