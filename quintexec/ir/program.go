// Package ir reads the JSON in which Quint describes a spec that it has parsed,
// resolved and typed: its intermediate representation.
package ir

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

// Program is a spec with all its imports.
type Program struct {
	Modules []*Module
	// Main is the module that quint compile was given, or guessed.
	Main string
	// Table gives the definition of each use of a name, by the use's id.
	Table map[int]*Node
	// Types is read through [Program.TypeOf].
	Types map[int]struct{ Type *rawType }

	declared []*Type
}

// Module is one module of a [Program].
type Module struct {
	Name         string
	Declarations []*Node
}

// Node is a declaration, a parameter or an expression, with Quint's own field names.
type Node struct {
	ID                    int
	Kind, Name, Qualifier string
	Opcode                string
	Value                 json.RawMessage
	Args                  []*Node
	Params                []Parameter
	Expr, Opdef           *Node
	Type                  *rawType

	// Of an import, an instance or an export:
	ProtoName, DefName, QualifiedName string
	Overrides                         [][2]*Node
	// Of a definition that came through one:
	ImportedFrom *Node
	Namespaces   []string
}

// Parameter is a lambda's, or else a type's, which has only a name.
type Parameter struct {
	ID   int
	Name string
}

// UnmarshalJSON reads either form of parameter.
func (p *Parameter) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		return json.Unmarshal(data, &p.Name)
	}
	type plain Parameter
	return json.Unmarshal(data, (*plain)(p))
}

// Read decodes the file that quint typecheck, run or compile writes with --out.
func Read(data []byte) (*Program, error) {
	p := new(Program)
	if err := json.Unmarshal(data, p); err != nil {
		return nil, fmt.Errorf("Quint's account of the spec cannot be read: %w", err)
	}
	p.declared = p.declaredTypes()
	return p, nil
}

// Module returns the module of that name, or an empty one.
func (p *Program) Module(name string) *Module {
	for _, m := range p.Modules {
		if m.Name == name {
			return m
		}
	}
	return &Module{}
}

// Lookup returns the definition without parameters that a name means in a
// module, or nil. The table has only the names that the spec uses.
func (p *Program) Lookup(m *Module, name string) *Node { return p.lookup(m, name, "import") }

// lookup looks among a module's own definitions, and then through either its
// imports or its exports.
func (p *Program) lookup(m *Module, name, through string) *Node {
	for _, d := range m.Declarations {
		if d.Kind == "def" && d.Name == name && d.Expr.Kind != "lambda" {
			return d
		}
	}
	for _, d := range m.Declarations {
		inner, fits := d.brings(name)
		if !fits || (through == "export") != (d.Kind == "export") {
			continue
		}
		source := m.source(d)
		def := p.lookup(p.Module(source.ProtoName), inner, "export")
		if def == nil {
			continue
		}
		if source.Kind != "instance" {
			return def
		}
		instance := *def
		instance.ImportedFrom = source
		instance.Namespaces = slices.Concat(def.Namespaces, []string{source.alias(), m.Name})
		return &instance
	}
	return nil
}

// source returns the import or instance that an export passes on, or else d.
func (m *Module) source(d *Node) *Node {
	for _, other := range m.Declarations {
		if d.Kind == "export" && other.Kind != "export" && other.alias() == d.ProtoName {
			return other
		}
	}
	return d
}

// alias returns the name under which an import or an instance is known.
func (d *Node) alias() string { return cmp.Or(d.QualifiedName, d.ProtoName) }

// brings reports whether a declaration could bring in a name, and as what its
// own module knows it.
func (d *Node) brings(name string) (inner string, ok bool) {
	switch {
	case d.ProtoName == "":
		return "", false
	case d.DefName != "":
		return name, d.DefName == "*" || d.DefName == name
	case d.Kind == "instance" && d.QualifiedName == "":
		return name, true
	}
	return strings.CutPrefix(name, d.alias()+"::")
}

// Declared returns the definitions with a qualifier, such as "observation", that
// a module has under an unqualified name.
func (p *Program) Declared(m *Module, qualifier string) (defs []*Node) {
	var names []string
	for _, anywhere := range p.Modules {
		for _, d := range anywhere.Declarations {
			if d.Qualifier == qualifier {
				names = append(names, d.Name)
			}
		}
	}
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		def := p.Lookup(m, name)
		if def != nil && def.Qualifier == qualifier {
			defs = append(defs, def)
		}
	}
	return defs
}
