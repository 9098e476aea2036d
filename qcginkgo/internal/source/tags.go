package source

import (
	"fmt"
	"go/ast"
	"go/token"
	"reflect"
	"regexp"
	"slices"
	"strings"
)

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
		if name == "-" {
			continue
		}
		at, err := fieldPosition(s.target, path)
		switch {
		case err != nil:
			return err
		case name == "":
			return errorAt(at, "the tag of %s is malformed; write `%s:\"name\"`", field.Name, s.prefix)
		}
		state := Annotation{Verb: "state", Names: []string{name}, Field: path, At: positions.Position(at)}
		s.found = append(s.found, state)
	}
	s.entered[t] = len(s.found) == before
	return nil
}

// nested reads the tags within an untagged field. A type that has some is part of
// the scan, so its directives must not go unread.
func (s *scan) nested(field reflect.StructField, path []int) error {
	t, before := indirect(field.Type), len(s.found)
	if err := s.fields(t, path); err != nil {
		return err
	}
	hasTags := len(s.found) > before
	if field.Anonymous || !hasTags {
		return nil
	}
	inner := scan{target: reflect.PointerTo(t), prefix: s.prefix}
	if err := inner.methods(); err != nil {
		return err
	}
	if inner.found == nil {
		return nil
	}
	reason := fmt.Sprintf("this directive would go unread, as %s holds its type in the field %s, "+
		"of which only tags are read; embed the type, or tag the field `%s:\"-\"` and scan it as a target of its own",
		s.target, field.Name, s.prefix)
	return &Error{inner.found[0].At, reason}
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
		t = indirect(t)
		if t.Name() != "" {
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
			i -= max(1, len(field.Names))
			if i < 0 {
				at, typ = field.Pos(), field.Type
				break
			}
		}
	}
	return at, nil
}
