package source

import (
	"go/ast"
	"maps"
	"reflect"
	"strings"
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
		for method := range owner.Methods() {
			here[method.Name] = false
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
			here[fn.Name.Name] = found[fn] != nil
			if err := s.addMethod(fn, found[fn], outer); err != nil {
				return err
			}
		}
	}
	return nil
}

// addMethod adds a method's directives, unless an outer method of that name has its own.
func (s *scan) addMethod(fn *ast.FuncDecl, annotations []Annotation, outer map[string]bool) error {
	name := fn.Name.Name
	_, callable := s.target.MethodByName(name)
	overridden, hidden := outer[name]
	switch {
	case annotations == nil || overridden:
		return nil
	case hidden:
		return errorAt(fn.Pos(), "%s is annotated, but in %s another method of that name hides it; "+
			"annotate that one too", name, s.target)
	case !callable:
		return errorAt(fn.Pos(), "%s is annotated, but %s does not have that method; "+
			"scan a pointer, and see that nothing else it embeds has that name", name, s.target)
	}
	s.found = append(s.found, annotations...)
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
