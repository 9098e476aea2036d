// Package recording keeps generated traces in a folder that is committed.
//
// A trace's name holds the digest of its content. That alone shows that a file
// was written here and has not been edited since, however an earlier run ended.
// No other file is ever replaced or removed.
package recording

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"al.essio.dev/pkg/shellescape"
	"github.com/google/renameio/v2/maybe"
)

const (
	suffix       = ".itf.json"
	digestLength = 12
)

// EditedAdvice follows the name of a recording's trace that has been changed.
const EditedAdvice = " is not as it was recorded (delete it, or rename it to keep it)"

// Recording is the traces of one name in a folder, and their manifest.
type Recording struct{ Dir, Name string }

// DefaultDir is where recordings go unless the user says otherwise.
const DefaultDir = "testdata/traces"

var traceName = regexp.MustCompile(fmt.Sprintf(`^(.+)-[0-9a-f]{%d}%s$`, digestLength, regexp.QuoteMeta(suffix)))

// Of returns the recording that a file is named like a trace of, or the zero Recording.
func Of(file string) Recording {
	match := traceName.FindStringSubmatch(filepath.Base(file))
	if match == nil {
		return Recording{}
	}
	return Recording{filepath.Dir(file), match[1]}
}

// Command returns the command line that makes the recording again from a spec.
func (r Recording) Command(spec string, m *Manifest) string {
	words := append([]string{"go", "tool", "qcginkgo", "record", filepath.ToSlash(spec)}, m.Flags...)
	if filepath.ToSlash(r.Dir) != DefaultDir {
		words = append(words, "--dir="+r.Dir)
	}
	return shellescape.QuoteCommand(words)
}

// Glob returns a pattern for the traces of the recording.
func (r Recording) Glob() string {
	return filepath.ToSlash(filepath.Join(r.Dir, r.Name+"-*"+suffix))
}

func (r Recording) fileName(trace []byte) string { return r.Name + "-" + digest(trace) + suffix }

// digest returns a short hash, which stays the same if git converts the line ends.
func digest(data []byte) string {
	sum := sha256.Sum256(bytes.TrimSpace(bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n"))))
	return fmt.Sprintf("%x", sum)[:digestLength]
}

// Scan lists the files that are named like the recording's traces: those that
// are as they were written, and the others.
func (r Recording) Scan() (own, edited []string, err error) {
	entries, err := os.ReadDir(r.Dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, nil, err
	}
	for _, e := range entries {
		name := e.Name()
		if Of(name).Name != r.Name {
			continue
		}
		var data []byte
		if e.Type().IsRegular() {
			data, err = os.ReadFile(filepath.Join(r.Dir, name))
			if err != nil {
				return nil, nil, err
			}
		}
		if len(data) > 0 && r.fileName(data) == name {
			own = append(own, name)
		} else {
			edited = append(edited, name)
		}
	}
	return own, edited, nil
}

// Add writes a trace without its timestamps, unless its name is taken.
func (r Recording) Add(trace []byte) (name string, written bool, err error) {
	trace, err = timeless(trace)
	if err != nil {
		return "", false, err
	}
	name = r.fileName(trace)
	path := filepath.Join(r.Dir, name)
	_, err = os.Lstat(path)
	if !errors.Is(err, fs.ErrNotExist) {
		return name, false, err
	}
	return name, true, writeWhole(path, trace)
}

// Finish removes the traces that the manifest does not list, and then writes
// it. It returns the files that it removed, and the edited ones that it left.
func (r Recording) Finish(m Manifest) (removed, edited []string, err error) {
	old, err := r.Manifest()
	if err != nil {
		return nil, nil, err
	}
	own, edited, err := r.Scan()
	if err != nil {
		return nil, nil, err
	}
	m.Traces = slices.Sorted(slices.Values(m.Traces))
	removed = without(own, m.Traces)
	for _, name := range removed {
		if err := os.Remove(filepath.Join(r.Dir, name)); err != nil {
			return nil, nil, err
		}
	}
	if old == nil || !bytes.Equal(old.encode(), m.encode()) {
		err = writeWhole(r.manifestFile(), m.encode())
	}
	return removed, edited, err
}

// Check returns why the recording is not that of a spec with this fingerprint,
// if it is not.
func (r Recording) Check(m *Manifest, fingerprint string) (faults []string, err error) {
	own, edited, err := r.Scan()
	if m.Fingerprint != fingerprint {
		faults = append(faults, "the spec or one of its imports has changed")
	}
	for _, name := range without(m.Traces, slices.Concat(own, edited)) {
		faults = append(faults, name+" is missing")
	}
	for _, name := range edited {
		if slices.Contains(m.Traces, name) {
			faults = append(faults, name+EditedAdvice)
		}
	}
	for _, name := range without(own, m.Traces) {
		faults = append(faults, name+" is left from another recording")
	}
	return faults, err
}

// without returns the names that are not among the others.
func without(names, others []string) []string {
	others = slices.Sorted(slices.Values(others))
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		_, found := slices.BinarySearch(others, name)
		return found
	})
}

// writeWhole writes a file so that, except on Windows, no part of it is ever seen under its name.
func writeWhole(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return maybe.WriteFile(path, data, 0o644)
}
