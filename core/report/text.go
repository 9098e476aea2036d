package report

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"
)

// How much of a text from elsewhere is shown.
const (
	maxLines  = 30
	lineWidth = 600
)

// Row is a labelled line, as at the end of a failure.
type Row struct{ Label, Text string }

// Rows lays out the rows that have a text.
func Rows(rows ...Row) string {
	var lines []string
	for _, row := range rows {
		if row.Text != "" {
			lines = append(lines, plain(fmt.Sprintf("  %-10s %s", row.Label, row.Text)))
		}
	}
	return strings.Join(lines, "\n")
}

// Paragraph indents a text that comes from elsewhere, bounds it and makes it plain.
func Paragraph(text string) string {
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
		lines[i] = plain(Clip(strings.TrimSuffix(line, "\r"), lineWidth))
	}
	return lines
}

// Clip cuts a text that is longer than width bytes, and marks the cut.
func Clip(s string, width int) string {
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
