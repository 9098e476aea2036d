package source

import (
	"fmt"
	"go/ast"
	"go/build"
	"go/token"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/qcginkgo/internal/invocation"
)

// ScanFunction returns the directives of a plain function. A literal or a method
// value has none.
func ScanFunction(fn reflect.Value, prefix string) ([]Annotation, error) {
	frame := entryFrame(fn)
	name := declaredName(frame)
	if name == "" {
		return nil, nil
	}
	file, err := parseFile(locate(frame.File))
	if err != nil {
		return nil, err
	}
	found, err := directives(file, prefix)
	for decl, annotations := range found {
		if decl.Recv == nil && decl.Name.Name == name {
			return annotations, nil
		}
	}
	return nil, err
}

// ScanType returns the directives on the methods of a type or of a pointer to
// one, promoted methods included, and the tags on its fields at any depth.
func ScanType(t reflect.Type, prefix string) ([]Annotation, error) {
	s := scan{target: t, prefix: prefix, entered: map[reflect.Type]bool{}}
	if err := s.methods(); err != nil {
		return nil, err
	}
	err := s.fields(indirect(t), nil)
	return s.found, err
}

type scan struct {
	target reflect.Type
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

// methods reads the target's own methods, and then those of each level of
// embedding, as a method hides those of its name at deeper levels.
func (s *scan) methods() error {
	seen := map[reflect.Type]bool{}
	outer := map[string]bool{} // the methods of earlier levels, and whether they have directives
	for level := []reflect.Type{indirect(s.target)}; level != nil; {
		var next []reflect.Type
		here := map[string]bool{}
		for _, owner := range level {
			if seen[owner] {
				continue
			}
			seen[owner] = true
			if err := s.methodsOf(owner, outer, here); err != nil {
				return err
			}
			for i := 0; owner.Kind() == reflect.Struct && i < owner.NumField(); i++ {
				if owner.Field(i).Anonymous {
					next = append(next, indirect(owner.Field(i).Type))
				}
			}
		}
		maps.Copy(here, outer)
		level, outer = next, here
	}
	return nil
}

// methodsOf reads the methods that owner declares, and notes them in here.
func (s *scan) methodsOf(owner reflect.Type, outer, here map[string]bool) error {
	if owner.Kind() == reflect.Interface {
		for i := range owner.NumMethod() {
			here[owner.Method(i).Name] = false
		}
		return nil
	}
	if owner.Name() == "" || isStandard(owner.PkgPath()) {
		return nil
	}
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
			name := fn.Name.Name
			_, callable := s.target.MethodByName(name)
			overridden, hidden := outer[name]
			switch here[name] = found[fn] != nil; {
			case found[fn] == nil || overridden:
			case hidden:
				return errorAt(fn.Pos(), "%s is annotated, but in %s another method of that name hides it; annotate that one too", name, s.target)
			case !callable:
				return errorAt(fn.Pos(), "%s is annotated, but %s does not have that method; scan a pointer, and see that nothing else it embeds has that name", name, s.target)
			default:
				s.found = append(s.found, found[fn]...)
			}
		}
	}
	return nil
}

func receiverName(fn *ast.FuncDecl) string {
	if fn.Recv != nil {
		for n := range ast.Preorder(fn.Recv.List[0].Type) {
			if ident, ok := n.(*ast.Ident); ok {
				return ident.Name
			}
		}
	}
	return ""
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
		if !tagged && !meansPrefix(field.Tag, s.prefix) {
			if err := s.nested(field, path); err != nil {
				return err
			}
			continue
		}
		switch at, err := fieldPosition(s.target, path); {
		case name == "-":
		case err != nil:
			return err
		case name == "":
			return errorAt(at, "the tag of %s is malformed; write `%s:\"name\"`", field.Name, s.prefix)
		default:
			s.found = append(s.found, Annotation{Verb: "state", Names: []string{name}, Field: path, At: positions.Position(at)})
		}
	}
	s.entered[t] = len(s.found) == before
	return nil
}

// nested reads the tags within an untagged field. A type that has some is part of
// the scan, so its directives must not go unread.
func (s *scan) nested(field reflect.StructField, path []int) error {
	t, before := indirect(field.Type), len(s.found)
	if err := s.fields(t, path); err != nil || field.Anonymous || len(s.found) == before {
		return err
	}
	inner := scan{target: reflect.PointerTo(t), prefix: s.prefix}
	if err := inner.methods(); err != nil || inner.found == nil {
		return err
	}
	return &Error{inner.found[0].At, fmt.Sprintf("this directive would go unread, as %s holds its type in the field %s, of which only tags are read; "+
		"embed the type, or tag the field `%s:\"-\"` and scan it as a target of its own", s.target, field.Name, s.prefix)}
}

// tagParts matches the quoted values of a tag, and the words outside them.
var tagParts = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|[\w-]+`)

// meansPrefix reports whether a tag has the prefix as a key, however malformed.
func meansPrefix(tag reflect.StructTag, prefix string) bool {
	return slices.ContainsFunc(tagParts.FindAllString(string(tag), -1), func(word string) bool {
		return strings.EqualFold(word, prefix) || isSlip(word, prefix)
	})
}

// fieldPosition finds the field at a path in the source of the last named struct
// on the way to it. If there is none, it has no position.
func fieldPosition(t reflect.Type, path []int) (token.Pos, error) {
	var named reflect.Type
	var within []int
	for depth, i := range path {
		if t = indirect(t); t.Name() != "" {
			named, within = t, path[depth:]
		}
		t = t.Field(i).Type
	}
	if named == nil {
		return token.NoPos, nil
	}
	_, spec, err := sourceOf(named)
	if err != nil {
		return token.NoPos, err
	}
	at, typ := spec.Pos(), spec.Type
	for _, i := range within {
		if pointer, ok := typ.(*ast.StarExpr); ok {
			typ = pointer.X
		}
		declared, ok := typ.(*ast.StructType)
		if !ok {
			break // its fields are written elsewhere
		}
		for _, field := range declared.Fields.List {
			if i -= max(1, len(field.Names)); i < 0 {
				at, typ = field.Pos(), field.Type
				break
			}
		}
	}
	return at, nil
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
		if strings.HasSuffix(file.Name.Name, "_test") == external {
			files = append(files, file)
		}
	}
	if spec = declarationOf(baseName(t), files); spec == nil {
		return nil, nil, fmt.Errorf("the source of %s is not in %s; annotations are read from it, so run the test beside its source, or declare closures", t, dir)
	}
	return files, spec, nil
}

// declarationOf prefers a type of the package to one within a function.
func declarationOf(name string, files []*ast.File) (local *ast.TypeSpec) {
	for _, file := range files {
		for _, decl := range file.Decls {
			for n := range ast.Preorder(decl) {
				if spec, ok := n.(*ast.TypeSpec); ok && spec.Name.Name == name {
					if top, ok := decl.(*ast.GenDecl); ok && top.Tok == token.TYPE {
						return spec
					}
					local = spec
				}
			}
		}
	}
	return local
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
	dir, _ := packageDir(strings.TrimSuffix(t.PkgPath(), "_test"))
	return dir
}
