package scaffold

import (
	"errors"
	"fmt"
	"go/ast"
	"go/build"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// Package is the test package that a suite is added to. It is always the
// external one, where the application's own names cannot clash with the DSL's.
type Package struct {
	Name string
	// HasBootstrap is set if a test in the folder calls RunSpecs.
	HasBootstrap bool
	// Constrained names that test's file, if a build constraint leaves it out.
	Constrained string

	taken scope
}

// Open reads the Go files in a folder, which may have none.
func Open(dir string) (*Package, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	if _, err := os.Stat(dir); err != nil {
		return nil, fmt.Errorf("%w; create the folder first", err)
	}
	found, err := build.ImportDir(dir, 0)
	if _, ok := errors.AsType[*build.NoGoError](err); ok {
		found.Name = Slug(filepath.Base(dir))
	} else if err != nil {
		return nil, fmt.Errorf("the Go package in %s cannot be read: %w", dir, err)
	}
	p := &Package{Name: found.Name + "_test", taken: scope{}}
	reserved := []string{found.Name, "init", "main", "errors", "big", "iter", "itf", "qc", "testing"}
	for _, name := range slices.Concat(types.Universe.Names(), reserved) {
		p.taken[name] = true
	}
	for _, name := range slices.Concat(found.TestGoFiles, found.XTestGoFiles, found.IgnoredGoFiles) {
		// What parses of a broken file serves; the compiler reports the rest.
		file, _ := parser.ParseFile(token.NewFileSet(), filepath.Join(dir, name), nil, parser.SkipObjectResolution)
		if file == nil {
			continue
		}
		if !p.HasBootstrap && strings.HasSuffix(name, "_test.go") && callsRunSpecs(file) {
			p.HasBootstrap = true
			if slices.Contains(found.IgnoredGoFiles, name) {
				p.Constrained = name
			}
		}
		if file.Name.Name == p.Name {
			p.taken.addFile(file)
		}
	}
	return p, nil
}

var testFunction = regexp.MustCompile(`^(Test|Benchmark|Example|Fuzz)`)

// mayClash reports whether the package declares a name that a dot-import could bring too.
func (p *Package) mayClash() bool {
	for name, taken := range p.taken {
		if taken && token.IsExported(name) && !testFunction.MatchString(name) {
			return true
		}
	}
	return false
}

// Base returns the name of the package under test.
func (p *Package) Base() string { return strings.TrimSuffix(p.Name, "_test") }

// Slug returns a text as a part of a Go file's or package's name.
func Slug(text string) string {
	slug := strings.Trim(separators.ReplaceAllString(strings.ToLower(text), "_"), "_")
	if slug == "" || slug[0] <= '9' {
		return "x" + slug
	}
	return slug
}

func callsRunSpecs(file *ast.File) bool {
	for n := range ast.Preorder(file) {
		if name, ok := n.(*ast.Ident); ok && name.Name == "RunSpecs" {
			return true
		}
	}
	return false
}

// addFile takes the names that a file declares or imports.
func (s scope) addFile(file *ast.File) {
	ast.Inspect(file, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.FuncDecl:
			s[n.Name.Name] = s[n.Name.Name] || n.Recv == nil
		case *ast.TypeSpec:
			s[n.Name.Name] = true
		case *ast.ValueSpec:
			for _, name := range n.Names {
				s[name.Name] = true
			}
		case *ast.ImportSpec:
			folder, last := path.Split(strings.Trim(n.Path.Value, "\"`"))
			s[last] = true
			if n.Name != nil {
				s[n.Name.Name] = true
			} else if strings.Trim(last, "0123456789") == "v" {
				s[path.Base(folder)] = true
			}
		default:
			return true
		}
		return false
	})
}
