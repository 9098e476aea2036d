package check

// This file changes the files of a failures folder, and never one that is the user's.

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/cespare/xxhash/v2"
	"github.com/google/renameio/v2/maybe"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/qcginkgo/internal/gotest"
)

// savedFile is a file in a failures folder, with the digest of what we wrote in it.
type savedFile struct{ Path, Digest string }

func digest(content []byte) string { return fmt.Sprintf("%016x", xxhash.Sum64(content)) }

// inFailures returns the path of a name in the table's failures folder.
func (t *Table) inFailures(name string) string {
	return gotest.FromPackage(filepath.Join(t.Settings.FailuresDir, filepath.Base(name)))
}

// writeFailure writes a trace or a page. Where a file that must stay has its name, it adds -2, -3 and so on.
func (t *Table) writeFailure(stem, suffix string, content []byte) (savedFile, error) {
	name := stem + suffix
	for n := 2; !t.mayWrite(name, content); n++ {
		name = fmt.Sprintf("%s-%d%s", stem, n, suffix)
	}
	return writeWhole(t.Settings.FailuresDir, name, content)
}

// mayWrite reports whether nothing is lost by giving a file that content.
func (t *Table) mayWrite(name string, content []byte) bool {
	file := t.inFailures(name)
	info, err := os.Lstat(file)
	if err != nil || info.IsDir() {
		return true // if something is in the way, the write says so
	}
	present, err := os.ReadFile(file)
	if err != nil {
		return false
	}
	if bytes.Equal(present, content) {
		return true
	}
	earlier := t.earlier()
	isReplayed := func(k knownFailure) bool { return k.File == name && k.Version == t.specVersion() }
	isOurs := earlier.Written[name] == digest(present)
	return isOurs && !slices.ContainsFunc(earlier.Known, isReplayed) && !t.suite.isCommitted(file)
}

// removeFailure removes a file, unless the user has edited it or made a committed trace of it.
func (t *Table) removeFailure(name, sum string) {
	file := t.inFailures(name)
	content, err := os.ReadFile(file)
	if err == nil && digest(content) == sum && !t.suite.isCommitted(file) {
		_ = os.Remove(file) // one that stays does no harm
	}
}

// writeWhole writes a whole file, or none. A folder that holds nothing else is
// made to ignore itself in git.
func writeWhole(dir, name string, content []byte) (savedFile, error) {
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

// absolute spells out a path from the test's package.
func absolute(file string) string {
	if filepath.IsAbs(file) {
		return filepath.Clean(file)
	}
	return filepath.Join(gotest.PhysicalDir, file)
}

func isWithin(path, dir string) bool {
	relative, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(relative)
}
