package quintexec

import (
	"os"
	"path/filepath"
)

var (
	startDir, _    = os.Getwd()
	physicalDir, _ = filepath.EvalSymlinks(startDir)
)

// DependOn has go test run again when a file or folder changes, even one outside
// the module. A Runner calls it for each spec and its imports.
func DependOn(path string) {
	// Go watches only the paths that start with the module's folder, so spell one that does.
	relative, err := filepath.Rel(physicalDir, path)
	if err == nil {
		path = relative
	}
	_, _ = os.Stat(startDir + string(filepath.Separator) + path) // Join would resolve the ".."
}
