package source

import (
	"cmp"
	"go/build"
	"os"
	"path"
	"path/filepath"
	"strings"
	"sync"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/qcginkgo/internal/gotest"
)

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
	work, err := modfile.ParseWork("go.work", text, nil)
	if err == nil && os.Getenv("GOWORK") != "off" {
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
	vendored := filepath.Join(m.root, "vendor", importPath)
	if m.root != "" && importPath != "" && isDir(vendored) {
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
		text, err := os.ReadFile(filepath.Join(dir, name))
		if err == nil {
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
