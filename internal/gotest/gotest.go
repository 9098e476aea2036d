// Package gotest knows where a test started, and what go test's cache must
// know of the files that it reads.
package gotest

import (
	"os"
	"path/filepath"
)

// PackageDir is the folder of the package under test.
var PackageDir, _ = os.Getwd()

var physicalDir, _ = filepath.EvalSymlinks(PackageDir)

// FromPackage returns a path that leads where path did when the test started,
// even if the working folder has changed since.
func FromPackage(path string) string {
	if now, _ := os.Getwd(); now == PackageDir || filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(physicalDir, path)
}

// DependOn has go test run again when a file or folder changes. Go watches only
// the paths that start with the module's folder, so this spells one that does.
func DependOn(path string) {
	if relative, err := filepath.Rel(physicalDir, path); err == nil {
		path = relative
	}
	_, _ = os.Stat(PackageDir + string(filepath.Separator) + path) // Join would resolve the ".."
}
