package check

import (
	"bytes"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/qcginkgo/internal/gotest"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/qcginkgo/internal/page"
)

// pages has the page that was written for an entry's failure, or why it was not.
type pages map[*Entry]writtenPage

type writtenPage struct {
	file savedFile
	err  error
}

// writePages writes one for the shortest failure of each group.
func writePages(groups []group) pages {
	written := pages{}
	for _, g := range groups {
		file, err := writePage(g[0])
		written[g[0].entry] = writtenPage{file, err}
	}
	return written
}

func writePage(r record) (savedFile, error) {
	settings := r.entry.table.Settings
	if settings.FailuresDir == "" || r.Failure.File == "" {
		return savedFile{}, nil
	}
	trace, err := itf.ReadFile(gotest.FromPackage(r.Failure.File))
	if err != nil {
		return savedFile{}, err
	}
	steps, _ := r.entry.table.driver().Steps(trace) // the failure's text has the error
	if r.Failure.Step >= len(steps) {
		return savedFile{}, nil
	}
	var html bytes.Buffer
	shown := page.Page{Title: r.entry.FullText, Steps: steps, View: settings.View, Failure: &r.Failure.Failure}
	if err := page.Write(&html, shown); err != nil {
		return savedFile{}, err
	}
	return r.entry.table.writeFailure(r.entry.fileName(r.Seed), ".html", html.Bytes())
}
