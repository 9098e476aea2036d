package matchers

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/core"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
)

// How much of a failure is shown before the rest is folded.
const (
	maxDifferences = 10
	firstSteps     = 3
	lastSteps      = 12
	maxLines       = 30
	lineWidth      = 600
	valueWidth     = 160
	elementWidth   = 450 // a set's element is told from its neighbours by any of its parts
	pickWidth      = 60
	columnWidth    = 24 // values wider than this go on lines of their own
)

// FormatStep returns a step as a call, such as `pay(owner: "ada", amount: 20)`.
// It shows the picks that the handler takes, or else all that were made.
func FormatStep(step core.Step) string {
	var picks []string
	show := func(name string, v itf.Value) {
		if v.Kind() != itf.Absent {
			picks = append(picks, name+": "+v.Brief(pickWidth))
		}
	}
	for _, name := range step.Taken {
		v, _ := step.Lookup(name) // the replay reports a name that is no pick
		show(name, v)
	}
	if len(picks) < max(len(step.Taken), 1) {
		picks = nil
		for name, v := range step.Picks.All() {
			show(name, v)
		}
	}
	text := step.Action
	if text == "" {
		text = "?"
	}
	if picks != nil {
		text += "(" + strings.Join(picks, ", ") + ")"
	}
	return clip(plain(text), lineWidth)
}

// stepRows lists the steps up to the marked one.
func stepRows(steps []core.Step, marked int) string {
	width := len(strconv.Itoa(marked))
	var lines []string
	for i := 0; i <= marked; i++ {
		if folded := marked + 1 - lastSteps - firstSteps; i == firstSteps && folded > 1 {
			lines = append(lines, fmt.Sprintf("    %*s  ... %d steps ...", width, "", folded))
			i += folded
		}
		marker := " "
		if i == marked {
			marker = ">"
		}
		lines = append(lines, fmt.Sprintf("  %s %*d  %s", marker, width, i, FormatStep(steps[i])))
	}
	return strings.Join(lines, "\n")
}

// FormatDifference returns the cells that show a difference: its path, the two
// sides and, if there is one, the spec's value before the step.
func FormatDifference(d core.Difference) (path, spec, app, was string) {
	path, spec, app = clip(d.Path.String(), valueWidth), d.Spec.Brief(valueWidth), d.App.Brief(valueWidth)
	switch skip := commonStart(d.Spec.Str(), d.App.Str()); {
	case d.Element && d.Repeated:
		spec, app = "has "+d.App.Brief(elementWidth), "repeats it"
	case d.Element && d.Spec.Kind() == itf.Absent:
		spec, app = "lacks "+d.App.Brief(elementWidth), "has it"
	case d.Element:
		spec, app = "has "+d.Spec.Brief(elementWidth), "lacks it"
	case skip > valueWidth/2:
		spec, app = "..."+itf.NewStr(d.Spec.Str()[skip:]).Brief(valueWidth), "..."+itf.NewStr(d.App.Str()[skip:]).Brief(valueWidth)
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

func differenceRows(differences []core.Difference) string {
	shown := differences[:min(len(differences), maxDifferences)]
	rows := make([][4]string, len(shown))
	var widths [3]int
	for i, d := range shown {
		path, spec, app, was := FormatDifference(d)
		if rows[i] = [4]string{path, spec, app, was}; isNarrow(rows[i]) {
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
	if more := len(differences) - len(shown); more > 0 {
		lines = append(lines, fmt.Sprintf("  ... and %d more", more))
	}
	return strings.Join(lines, "\n")
}

func isNarrow(row [4]string) bool {
	return max(len(row[1]), len(row[2]), len(row[3])) <= columnWidth && !strings.Contains(row[2], "\n") && bounded(row[2])[0] == row[2]
}

func wideRow(row [4]string) (lines []string) {
	if row[0] != "" {
		lines = append(lines, "  "+row[0])
	}
	for i, label := range []string{"spec", "app", "was"} {
		if text := row[i+1]; text != "" {
			lines = append(lines, fmt.Sprintf("    %-4s  %s", label, strings.Join(bounded(text), "\n          ")))
		}
	}
	return lines
}

// paragraph indents text that comes from elsewhere.
func paragraph(text string) string {
	lines := bounded(text)
	for i, line := range lines {
		lines[i] = strings.TrimRight("  "+line, " ")
	}
	return strings.Join(lines, "\n")
}

// address is what Gomega prints of a pointer, and would differ from run to run.
var address = regexp.MustCompile(` \| 0x[0-9a-f]+>`)

// bounded splits text into a limited number of plain lines of limited width.
func bounded(text string) []string {
	lines := strings.Split(strings.TrimRight(address.ReplaceAllString(text, ">"), "\n"), "\n")
	if len(lines) > maxLines {
		lines = append(lines[:maxLines], fmt.Sprintf("... and %d more lines", len(lines)-maxLines))
	}
	for i, line := range lines {
		lines[i] = plain(clip(strings.TrimSuffix(line, "\r"), lineWidth))
	}
	return lines
}

func clip(s string, width int) string {
	if len(s) <= width {
		return s
	}
	return strings.ToValidUTF8(s[:width], "") + "..."
}

// plain spells out the characters that a terminal or a report would act on.
func plain(s string) string {
	var b strings.Builder
	for _, r := range s {
		if unicode.IsControl(r) && r != '\t' {
			b.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}

// FormatSteps lists the steps of a trace as a failure does, marking the last.
func FormatSteps(steps []core.Step) string { return stepRows(steps, len(steps)-1) }
