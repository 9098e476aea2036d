package check

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/cespare/xxhash/v2"
	"github.com/google/renameio/v2/maybe"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/qcginkgo/internal/gotest"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/qcginkgo/internal/page"
)

const traceSuffix = ".itf.json"

// savedFile is a file in a failures folder, with the digest of what we wrote in it.
type savedFile struct{ Path, Digest string }

func digest(content []byte) string { return fmt.Sprintf("%016x", xxhash.Sum64(content)) }

// save writes the trace, or what it was shrunk to, to the failures folder, if there are both.
func (a *Attempt) save() (savedFile, error) {
	dir := a.entry.table.Settings.FailuresDir
	if dir == "" || a.trace.Data == nil {
		return savedFile{}, nil
	}
	name, data := a.entry.fileName(a.overrides.Seed), a.trace.Data
	best := a.best.Load()
	if best != nil && best.trace != a.trace.ITF {
		name, data = name+"-short", best.trace.Encode()
	} else if best == nil && a.followed() != nil { // the replay may still be under way
		data = a.followed().Encode()
	}
	return writeFailure(dir, name+traceSuffix, data)
}

var unsafeInName = regexp.MustCompile(`[^a-zA-Z0-9_]+`)

func safeName(text string) string {
	const longest = 60
	text = strings.Trim(unsafeInName.ReplaceAllString(text, "-"), "-")
	return text[:min(len(text), longest)]
}

// fileName returns a name, without extension, that is safe on every system and
// that no other entry has. Where making it safe loses something, a hash is added.
func (e *Entry) fileName(seed string) string {
	containers := JoinTexts(e.table.Containers)
	identity := e.FullText
	spelledOut := false
	if e.kind.Numbered && e.kind.Text == "generated" {
		identity = containers
		spelledOut = safeName(containers) == strings.ToLower(containers) && !strings.Contains(containers, "-")
	}
	if !filepath.IsLocal(e.table.Settings.FailuresDir) { // other packages may use it too
		identity += gotest.PackageDir
		spelledOut = false
	}
	parts := []string{safeName(containers)}
	if !spelledOut {
		parts = append(parts, fmt.Sprintf("%08x", uint32(xxhash.Sum64String(identity))))
	}
	if seed != "" {
		parts = append(parts, "seed"+seed)
	}
	parts = append(parts, safeName(strings.TrimSuffix(e.Name, traceSuffix)))
	return strings.TrimLeft(strings.Join(parts, "-"), "-")
}

// writeFailure writes a whole file, or none. A folder that holds nothing else is
// made to ignore itself in git.
func writeFailure(dir, name string, content []byte) (savedFile, error) {
	dir = gotest.FromPackage(dir)
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return savedFile{}, err
	}
	if isEmpty(dir) {
		if err := maybe.WriteFile(filepath.Join(dir, ".gitignore"), []byte("*\n"), 0o666); err != nil {
			return savedFile{}, err
		}
	}
	file := filepath.Join(dir, name)
	if err := maybe.WriteFile(file, content, 0o666); err != nil {
		return savedFile{}, err
	}
	return savedFile{file, digest(content)}, nil
}

// isEmpty looks at one name at most, however many the folder has.
func isEmpty(dir string) bool {
	folder, err := os.Open(dir)
	if err != nil {
		return false
	}
	defer func() { _ = folder.Close() }()
	_, err = folder.Readdirnames(1)
	return errors.Is(err, io.EOF)
}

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
	return writeFailure(settings.FailuresDir, r.entry.fileName(r.Seed)+".html", html.Bytes())
}
