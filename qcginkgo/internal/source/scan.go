package source

import (
	"fmt"
	"go/ast"
	"go/build"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/qcginkgo/internal/invocation"
)

// ScanFunction returns the directives of a function that is declared by name.
// A literal has none.
func ScanFunction(fn reflect.Value, prefix string) ([]Annotation, error) {
	frame := entryFrame(fn)
	file, err := parseFile(locate(frame.File))
	if err != nil {
		return nil, err
	}
	for _, decl := range file.Decls {
		if d, ok := decl.(*ast.FuncDecl); ok && d.Recv == nil && strings.HasSuffix(frame.Function, "."+d.Name.Name) {
			found, err := directives(file, prefix)
			return found[d], err
		}
	}
	return nil, nil
}

// ScanType returns the directives on the methods of a type or of a pointer to
// one, promoted methods included, and the tags on its fields at any depth.
func ScanType(t reflect.Type, prefix string) ([]Annotation, error) {
	s := scan{prefix: prefix, entered: map[reflect.Type]bool{}}
	if err := s.methods(t, indirect(t), map[string]bool{}); err != nil {
		return nil, err
	}
	err := s.fields(indirect(t), nil)
	return s.found, err
}

type scan struct {
	prefix string
	found  []Annotation
	// entered holds the structs that are being read, and those that held no tag.
	entered map[reflect.Type]bool
}

func indirect(t reflect.Type) reflect.Type {
	if t.Kind() == reflect.Pointer {
		return t.Elem()
	}
	return t
}

func baseName(t reflect.Type) string {
	name, _, _ := strings.Cut(t.Name(), "[")
	return name
}

// methods reads the directives of owner, which is target's type or embedded in
// it. Shadowed names the methods that an outer type declares.
func (s *scan) methods(target, owner reflect.Type, shadowed map[string]bool) error {
	files, _, err := sourceOf(owner)
	if err != nil {
		return err
	}
	for _, file := range files {
		found, err := directives(file, s.prefix)
		if err != nil {
			return err
		}
		for _, decl := range file.Decls {
			fn, ok := decl.(*ast.FuncDecl)
			if !ok || receiverName(fn) != baseName(owner) {
				continue
			}
			if _, ok := target.MethodByName(fn.Name.Name); found[fn] != nil && (!ok || shadowed[fn.Name.Name]) {
				return errorAt(fn.Pos(), "%s is annotated, but %s does not have that method; scan a pointer, and see that no other method hides it", fn.Name, target)
			}
			shadowed[fn.Name.Name], s.found = true, append(s.found, found[fn]...)
		}
	}
	for i := 0; owner.Kind() == reflect.Struct && i < owner.NumField(); i++ {
		inner := indirect(owner.Field(i).Type)
		if !owner.Field(i).Anonymous || inner.Kind() == reflect.Interface || isStandard(inner) || shadowed[inner.String()] {
			continue
		}
		shadowed[inner.String()] = true // against a type that embeds itself
		if err := s.methods(target, inner, shadowed); err != nil {
			return err
		}
	}
	return nil
}

func isStandard(t reflect.Type) bool {
	first, _, _ := strings.Cut(t.PkgPath(), "/")
	if _, mod := mainModule(); mod != nil && strings.HasPrefix(mod.Module.Mod.Path+"/", strings.TrimSuffix(first, "_test")+"/") {
		return false
	}
	return !strings.Contains(first, ".")
}

func receiverName(fn *ast.FuncDecl) (name string) {
	if fn.Recv != nil {
		ast.Inspect(fn.Recv.List[0].Type, func(n ast.Node) bool {
			if ident, ok := n.(*ast.Ident); ok && name == "" {
				name = ident.Name
			}
			return true
		})
	}
	return name
}

// fields reads the tags of a struct at a path. Inside a tagged field, tags name
// a record's fields and not variables, so it is not entered.
func (s *scan) fields(t reflect.Type, path []int) error {
	if t.Kind() != reflect.Struct || s.entered[t] {
		return nil
	}
	s.entered[t] = true
	before := len(s.found)
	for i := range t.NumField() {
		field, path := t.Field(i), append(slices.Clip(path), i)
		name, tagged := field.Tag.Lookup(s.prefix)
		if !tagged && !strings.Contains(" "+string(field.Tag), " "+s.prefix+":") {
			if err := s.fields(indirect(field.Type), path); err != nil {
				return err
			}
			continue
		}
		at, err := fieldPosition(t, field.Name)
		switch {
		case err != nil:
			return err
		case name == "":
			return errorAt(at.Pos(), "the tag of %s is malformed; write `%s:\"name\"`", field.Name, s.prefix)
		case name != "-":
			s.found = append(s.found, Annotation{Verb: "state", Names: []string{name}, Field: path, At: positions.Position(at.Pos())})
		}
	}
	s.entered[t] = len(s.found) == before
	return nil
}

// fieldPosition finds a field in the source of a named struct. That of an
// unnamed struct is not looked for, and has no position.
func fieldPosition(t reflect.Type, name string) (ast.Node, error) {
	if t.Name() == "" {
		return &ast.Ident{}, nil
	}
	_, spec, err := sourceOf(t)
	if err != nil {
		return nil, err
	}
	if declared, ok := spec.Type.(*ast.StructType); ok {
		for _, field := range declared.Fields.List {
			if slices.ContainsFunc(field.Names, func(n *ast.Ident) bool { return n.Name == name }) {
				return field, nil
			}
		}
	}
	return spec, nil
}

// sourceOf returns the files of a type's package, and its declaration.
func sourceOf(t reflect.Type) (files []*ast.File, spec *ast.TypeSpec, err error) {
	dir, external := typeDir(t), strings.HasSuffix(t.PkgPath(), "_test")
	entries, _ := os.ReadDir(dir) // reported below
	context := build.Default
	context.BuildTags = strings.Split(invocation.BuildTags(), ",")
	for _, entry := range entries {
		if ok, _ := context.MatchFile(dir, entry.Name()); !ok || filepath.Ext(entry.Name()) != ".go" {
			continue
		}
		file, err := parseFile(filepath.Join(dir, entry.Name()))
		if err != nil {
			return nil, nil, err
		}
		if strings.HasSuffix(file.Name.Name, "_test") != external {
			continue
		}
		files = append(files, file)
		for n := range ast.Preorder(file) {
			if s, ok := n.(*ast.TypeSpec); ok && spec == nil && s.Name.Name == baseName(t) {
				spec = s
			}
		}
	}
	if spec == nil {
		return nil, nil, fmt.Errorf("the source of %s is not in %s; annotations are read from it, so run the test beside its source, or declare closures", t, dir)
	}
	return files, spec, nil
}

// typeDir returns the folder of a type's package: that of one of its own
// methods, or else where go.mod puts it.
func typeDir(t reflect.Type) string {
	for _, receiver := range []reflect.Type{t, reflect.PointerTo(t)} {
		for i := range receiver.NumMethod() {
			if frame := entryFrame(receiver.Method(i).Func); filepath.IsAbs(frame.File) && strings.HasPrefix(frame.Function, t.PkgPath()+".") {
				return filepath.Dir(frame.File)
			}
		}
	}
	return packageDir(strings.TrimSuffix(t.PkgPath(), "_test"))
}
