package source

import (
	"fmt"
	"go/ast"
	"go/build"
	"go/token"
	"os"
	"path/filepath"
	"reflect"
	"strings"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/qcginkgo/internal/invocation"
)

// sourceOf returns the files of a type's package, and its declaration.
func sourceOf(t reflect.Type) (files []*ast.File, spec *ast.TypeSpec, err error) {
	dir, external := typeDir(t), strings.HasSuffix(t.PkgPath(), "_test")
	entries, _ := os.ReadDir(dir) // reported below
	context := build.Default
	context.BuildTags = strings.Split(invocation.BuildTags(), ",")
	for _, entry := range entries {
		isBuilt, _ := context.MatchFile(dir, entry.Name())
		if !isBuilt || filepath.Ext(entry.Name()) != ".go" {
			continue
		}
		file, err := parseFile(filepath.Join(dir, entry.Name()))
		if err != nil {
			return nil, nil, err
		}
		if strings.HasSuffix(file.Name.Name, "_test") == external {
			files = append(files, file)
		}
	}
	spec = declarationOf(baseName(t), files)
	if spec == nil {
		return nil, nil, fmt.Errorf("the source of %s is not in %s; annotations are read from it, "+
			"so run the test beside its source, or declare closures", t, dir)
	}
	return files, spec, nil
}

// declarationOf finds the type of a name. It prefers the package's to one within a function.
func declarationOf(name string, files []*ast.File) (local *ast.TypeSpec) {
	for _, file := range files {
		for _, decl := range file.Decls {
			for n := range ast.Preorder(decl) {
				spec, ok := n.(*ast.TypeSpec)
				if !ok || spec.Name.Name != name {
					continue
				}
				if top, ok := decl.(*ast.GenDecl); ok && top.Tok == token.TYPE {
					return spec
				}
				local = spec
			}
		}
	}
	return local
}

// typeDir returns the folder of a type's package: that of one of its own
// methods, or else where go.mod puts it.
func typeDir(t reflect.Type) string {
	for _, receiver := range []reflect.Type{t, reflect.PointerTo(t)} {
		for method := range receiver.Methods() {
			frame := entryFrame(method.Func)
			if filepath.IsAbs(frame.File) && strings.HasPrefix(frame.Function, t.PkgPath()+".") {
				return filepath.Dir(frame.File)
			}
		}
	}
	dir, _ := packageDir(strings.TrimSuffix(t.PkgPath(), "_test"))
	return dir
}
