// Package source reads the Go source of the running test: the names of a
// function's parameters, and the annotations in an application.
package source

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/build"
	"go/parser"
	"go/token"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"sync"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/qcginkgo/internal/invocation"
)

// Display returns a place as file:line. A file of the same module is given
// relative to the package under test, and any other by its name alone.
func Display(file string, line int) string {
	shown := filepath.Base(file)
	root, _ := mainModule()
	if within, err := filepath.Rel(root, locate(file)); err == nil && filepath.IsLocal(within) {
		shown, _ = filepath.Rel(invocation.PackageDir, locate(file))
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
	return filepath.Join(packageDir(versionInPath.ReplaceAllString(path.Dir(file), "")), path.Base(file))
}

var mainModule = sync.OnceValues(func() (root string, file *modfile.File) {
	for dir, below := invocation.PackageDir, ""; dir != below; dir, below = filepath.Dir(dir), dir {
		if text, err := os.ReadFile(filepath.Join(dir, "go.mod")); err == nil {
			if file, err := modfile.Parse("go.mod", text, nil); err == nil && file.Module != nil {
				return dir, file
			}
		}
	}
	return "", nil
})

// packageDir returns where go.mod says a package is, or else the test's folder.
func packageDir(importPath string) string {
	root, mod := mainModule()
	if mod == nil {
		return invocation.PackageDir
	}
	if vendored := filepath.Join(root, "vendor", importPath); isDir(vendored) {
		return vendored
	}
	dirs := map[string]string{mod.Module.Mod.Path: root}
	for _, r := range mod.Require {
		dirs[r.Mod.Path] = moduleDir(root, r.Mod)
	}
	for _, r := range mod.Replace {
		dirs[r.Old.Path] = moduleDir(root, r.New)
	}
	for prefix := importPath; prefix != "." && prefix != "/"; prefix = path.Dir(prefix) {
		if dir, ok := dirs[prefix]; ok {
			return filepath.Join(dir, strings.TrimPrefix(importPath, prefix))
		}
	}
	return invocation.PackageDir
}

func moduleDir(root string, m module.Version) string {
	if m.Version == "" && filepath.IsAbs(m.Path) {
		return m.Path
	} else if m.Version == "" {
		return filepath.Join(root, m.Path)
	}
	escaped, _ := module.EscapePath(m.Path) // go.mod has been parsed, so these are valid
	version, _ := module.EscapeVersion(m.Version)
	gopath, _, _ := strings.Cut(build.Default.GOPATH, string(filepath.ListSeparator))
	return filepath.Join(cmp.Or(os.Getenv("GOMODCACHE"), filepath.Join(gopath, "pkg", "mod")), escaped+"@"+version)
}

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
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
