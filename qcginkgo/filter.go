package qcginkgo

import (
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/onsi/ginkgo/v2"
	"github.com/onsi/ginkgo/v2/types"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/qcginkgo/internal/check"
)

// filing is what Ginkgo's filters see of a table and the containers around it.
type filing struct {
	labels    []string
	locations []types.CodeLocation
	focused   bool
}

// selector returns a test for whether Ginkgo will run an entry, which Ginkgo does
// not tell beforehand. Where it cannot tell either, it says no.
func selector(report ginkgo.Report) func(*check.Table, *check.Entry) bool {
	config := report.SuiteConfig
	labels, errLabels := types.ParseLabelFilter(config.LabelFilter)
	focus, errFocus := regexp.Compile(strings.Join(config.FocusStrings, "|"))
	skip, errSkip := regexp.Compile(strings.Join(config.SkipStrings, "|"))
	focusFiles, errFocusFiles := types.ParseFileFilters(config.FocusFiles)
	skipFiles, errSkipFiles := types.ParseFileFilters(config.SkipFiles)
	malformed := errors.Join(errLabels, errFocus, errSkip, errFocusFiles, errSkipFiles)
	cannotTell := config.SemVerFilter != "" || config.FocusFailures != "" || malformed != nil
	if config.DryRun || cannotTell {
		return func(*check.Table, *check.Entry) bool { return false }
	}
	return func(t *check.Table, e *check.Entry) bool {
		f, text := tree.filed[t], report.SuiteDescription+" "+e.FullText
		byMarks := !t.Pending && (f.focused || !report.SuiteHasProgrammaticFocus)
		byText := focus.MatchString(text) && (skip.String() == "" || !skip.MatchString(text))
		byFile := (len(focusFiles) == 0 || focusFiles.Matches(f.locations)) && !skipFiles.Matches(f.locations)
		return byMarks && byText && byFile && labels(slices.Concat(report.SuiteLabels, f.labels))
	}
}
