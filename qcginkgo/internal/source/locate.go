// Package source reads the Go source of the running test: the names of a
// function's parameters, and the annotations in an application.
package source

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/qcginkgo/internal/gotest"
)

// Display returns a place as file:line. A file of the same module is given
// relative to the package under test, and any other by its name alone.
func Display(file string, line int) string {
	shown := filepath.Base(file)
	file = locate(file)
	within, err := filepath.Rel(layout().root, file)
	if err == nil && filepath.IsLocal(within) {
		shown, _ = filepath.Rel(gotest.PackageDir, file)
	}
	return fmt.Sprintf("%s:%d", filepath.ToSlash(shown), line)
}

var versionInPath = regexp.MustCompile(`@v[^/]*`)

// locate finds a file that the runtime names, which under -trimpath it does by
// import path.
func locate(file string) string {
	if filepath.IsAbs(file) {
		return file
	}
	dir, _ := packageDir(versionInPath.ReplaceAllString(path.Dir(file), ""))
	return filepath.Join(dir, path.Base(file))
}

// packageDir returns where a package is, if that is known, and else the test's folder.
func packageDir(importPath string) (dir string, known bool) {
	dir, known = layout().find(importPath)
	if !known {
		dir = gotest.PackageDir
	}
	return dir, known
}

func isStandard(importPath string) bool {
	first, _, _ := strings.Cut(importPath, "/")
	_, known := packageDir(strings.TrimSuffix(importPath, "_test"))
	return !known && !strings.ContainsAny(first, ".-_") && first != "main"
}

// Files are parsed once, while Ginkgo builds its tree on one goroutine.
var (
	positions = token.NewFileSet()
	parsed    = map[string]*ast.File{}
)

func parseFile(path string) (*ast.File, error) {
	if file, ok := parsed[path]; ok {
		return file, nil
	}
	file, err := parser.ParseFile(positions, path, nil, parser.ParseComments|parser.SkipObjectResolution)
	if err != nil {
		return nil, fmt.Errorf("the source cannot be read (%w)", err)
	}
	parsed[path] = file
	return file, nil
}
