package qcginkgo

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/qcginkgo/internal/gotest"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/qcginkgo/internal/page"
)

const traceSuffix = ".itf.json"

// save writes Quint's bytes to the failures folder. The file is "" if there is
// nothing to save, or nowhere to.
func (a *attempt) save() (file string, err error) {
	if a.settings.failuresDir == "" || a.loaded.data == nil {
		return "", nil
	}
	return writeFailure(a.settings.failuresDir, a.fileName(a.overrides.Seed)+traceSuffix, a.loaded.data)
}

var unsafeInName = regexp.MustCompile(`[^a-zA-Z0-9_]+`)

// fileName returns a name, without extension, that is safe on every system and
// that no other entry has. Where making it safe loses something, a hash is added.
func (e *entry) fileName(seed string) string {
	model := strings.Join(slices.DeleteFunc(slices.Clone(e.allTexts[:len(e.allTexts)-1]), func(s string) bool { return s == "" }), " ")
	safe := func(text string) string {
		text = strings.Trim(unsafeInName.ReplaceAllString(text, "-"), "-")
		return text[:min(len(text), 60)]
	}
	parts := []string{safe(model)}
	if e.index < 0 || safe(model) != strings.ToLower(model) || strings.Contains(model, "-") || !filepath.IsLocal(e.settings.failuresDir) {
		identity := model
		if e.index < 0 {
			identity = e.fullText()
		}
		if !filepath.IsLocal(e.settings.failuresDir) { // other packages may use it too
			identity += gotest.PackageDir
		}
		parts = append(parts, fmt.Sprintf("%08x", uint32(xxhash.Sum64String(identity))))
	}
	if seed != "" {
		parts = append(parts, "seed"+seed)
	}
	return strings.TrimLeft(strings.Join(append(parts, safe(strings.TrimSuffix(e.name, traceSuffix))), "-"), "-")
}

// writeFailure writes a whole file, or none. A folder that holds nothing else is
// made to ignore itself in git.
func writeFailure(dir, name string, content []byte) (string, error) {
	dir = gotest.FromPackage(dir)
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return "", err
	}
	if others, err := os.ReadDir(dir); err == nil && len(others) == 0 {
		if err := os.WriteFile(filepath.Join(dir, ".gitignore"), []byte("*\n"), 0o666); err != nil {
			_ = os.Remove(filepath.Join(dir, ".gitignore")) // an empty one would ignore nothing
			return "", err
		}
	}
	file := filepath.Join(dir, name)
	scratch := fmt.Sprintf("%s.%d.tmp", file, os.Getpid())
	err := os.WriteFile(scratch, content, 0o666)
	if err == nil {
		err = os.Rename(scratch, file)
	}
	if err != nil {
		_ = os.Remove(scratch)
		return "", err
	}
	return file, nil
}

// writePage writes the page of a failure beside its saved trace.
func (e *entry) writePage(r record) (string, error) {
	if e.settings.failuresDir == "" || r.Failure.File == "" {
		return "", nil
	}
	trace, err := itf.ReadFile(r.Failure.File)
	if err != nil {
		return "", err
	}
	steps, _ := e.settings.view.Steps(trace) // the failure's text has the error
	if r.Failure.Step >= len(steps) {
		return "", nil
	}
	var html bytes.Buffer
	if err := page.Write(&html, page.Page{Title: e.fullText(), Steps: steps, View: e.settings.view, Failure: &r.Failure.Failure}); err != nil {
		return "", err
	}
	return writeFailure(e.settings.failuresDir, e.fileName(r.Seed)+".html", html.Bytes())
}
