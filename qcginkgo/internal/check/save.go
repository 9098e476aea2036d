package check

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"sync"

	"github.com/cespare/xxhash/v2"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/qcginkgo/internal/gotest"
)

const traceSuffix = ".itf.json"

// save writes the trace, or what it was shrunk to, to the failures folder, if there are both.
func (a *Attempt) save() (savedFile, error) {
	t := a.entry.table
	if t.Settings.FailuresDir == "" || a.trace.Data == nil {
		return savedFile{}, nil
	}
	name, data := a.entry.fileName(a.overrides.Seed), a.trace.Data
	best := a.best.Load()
	if best != nil && best.trace != a.trace.ITF {
		name, data = name+"-short", best.trace.Encode()
	} else if best == nil && a.followed() != nil { // the replay may still be under way
		data = a.followed().Encode()
	}
	file, err := t.writeFailure(name, traceSuffix, data)
	if err == nil {
		a.entry.saves.add(file)
	}
	return file, err
}

// saves are the traces that all the attempts of an entry have saved.
type saves struct {
	lock  sync.Mutex
	files []savedFile
}

func (s *saves) add(file savedFile) {
	s.lock.Lock()
	defer s.lock.Unlock()
	s.files = append(s.files, file)
}

func (s *saves) all() []savedFile {
	s.lock.Lock()
	defer s.lock.Unlock()
	return s.files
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
	if e.kind.Numbered {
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
	if e.kind.Numbered && e.kind.Text != "generated" {
		parts = append(parts, e.kind.Text)
	}
	if seed != "" {
		parts = append(parts, "seed"+seed)
	}
	parts = append(parts, safeName(strings.TrimSuffix(e.Name, traceSuffix)))
	return strings.TrimLeft(strings.Join(parts, "-"), "-")
}
