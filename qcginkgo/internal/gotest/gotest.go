// Package gotest knows where a test started.
package gotest

import (
	"os"
	"path/filepath"
)

// PackageDir is the folder of the package under test.
var PackageDir, _ = os.Getwd()

// PhysicalDir is PackageDir without its symbolic links.
var PhysicalDir, _ = filepath.EvalSymlinks(PackageDir)

// FromPackage returns a path that leads where path did when the test started,
// even if the working folder has changed since.
func FromPackage(path string) string {
	now, _ := os.Getwd()
	if now == PackageDir || filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(PhysicalDir, path)
}
