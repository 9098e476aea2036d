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

	"github.com/quintconnectginkgo/quint-connect-ginkgo/qcginkgo/internal/gotest"
)

// Display returns a place as file:line. A file of the same module is given
// relative to the package under test, and any other by its name alone.
func Display(file string, line int) string {
	shown, file := filepath.Base(file), locate(file)
	if within, err := filepath.Rel(layout().root, file); err == nil && filepath.IsLocal(within) {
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
	if dir, known = layout().find(importPath); !known {
		dir = gotest.PackageDir
	}
	return dir, known
}

func isStandard(importPath string) bool {
	first, _, _ := strings.Cut(importPath, "/")
	_, known := packageDir(strings.TrimSuffix(importPath, "_test"))
	return !known && !strings.ContainsAny(first, ".-_") && first != "main"
}

// modules says where the go command finds the modules of a build.
type modules struct {
	root string            // of the main module, if there is one
	dirs map[string]string // by module path
}

var layout = sync.OnceValue(func() modules { return readModules(gotest.PackageDir) })

// readModules reads the go.mod and the go.work that govern a folder.
func readModules(dir string) modules {
	m := modules{dirs: map[string]string{}}
	root, text := nearest(dir, "go.mod")
	mod, err := modfile.Parse("go.mod", text, nil)
	if err != nil || mod.Module == nil {
		return m
	}
	m.root = root
	for _, r := range mod.Require {
		m.dirs[r.Mod.Path] = moduleDir(root, r.Mod)
	}
	m.replace(root, mod.Replace)
	m.dirs[mod.Module.Mod.Path] = root
	root, text = nearest(dir, "go.work")
	if work, err := modfile.ParseWork("go.work", text, nil); err == nil && os.Getenv("GOWORK") != "off" {
		m.replace(root, work.Replace)
		for _, use := range work.Use {
			used, text := nearest(moduleDir(root, module.Version{Path: use.Path}), "go.mod")
			m.dirs[modfile.ModulePath(text)] = used
		}
	}
	return m
}

func (m modules) replace(root string, replacements []*modfile.Replace) {
	for _, r := range replacements {
		m.dirs[r.Old.Path] = moduleDir(root, r.New)
	}
}

func (m modules) find(importPath string) (dir string, ok bool) {
	if vendored := filepath.Join(m.root, "vendor", importPath); m.root != "" && importPath != "" && isDir(vendored) {
		return vendored, true
	}
	for prefix := importPath; prefix != "." && prefix != "/"; prefix = path.Dir(prefix) {
		if dir, ok := m.dirs[prefix]; ok {
			return filepath.Join(dir, strings.TrimPrefix(importPath, prefix)), true
		}
	}
	return "", false
}

// nearest reads the file of that name in a folder, or in the first above it that has one.
func nearest(dir, name string) (found string, text []byte) {
	for below := ""; dir != below; dir, below = filepath.Dir(dir), dir {
		if text, err := os.ReadFile(filepath.Join(dir, name)); err == nil {
			return dir, text
		}
	}
	return "", nil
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
