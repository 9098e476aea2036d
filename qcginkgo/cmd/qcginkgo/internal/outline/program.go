package outline

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

// program is the part of Quint's output that is read here.
type program struct {
	Modules []*module
	// Table gives the definition of each use of a name, and Types the type of each node.
	Table map[int]*node
	Types map[int]struct{ Type *rawType }

	declared []*Type // the types that have names, once they are needed
}

type module struct {
	Name         string
	Declarations []*node
}

// node is a declaration, a parameter or an expression.
type node struct {
	ID                    int
	Kind, Name, Qualifier string
	Depth                 int
	Opcode                string
	Value                 json.RawMessage
	Args                  []*node
	Params                []parameter
	Expr, Opdef           *node
	Type                  *rawType

	// Of an import, an instance or an export:
	ProtoName, DefName, QualifiedName string
	Overrides                         [][2]*node
	// Of a definition that came through one:
	ImportedFrom *node
	Namespaces   []string
}

// parameter is a lambda's, or else a type's, which is a bare name.
type parameter struct {
	ID   int
	Name string
}

func (p *parameter) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		return json.Unmarshal(data, &p.Name)
	}
	type plain parameter
	return json.Unmarshal(data, (*plain)(p))
}

func (p *program) module(name string) *module {
	for _, m := range p.Modules {
		if m.Name == name {
			return m
		}
	}
	return &module{}
}

// main returns the module to run.
func (p *program) main(o Options) (*module, error) {
	var runnable, complete []string
	for _, m := range p.Modules {
		if p.lookup(m, o.Init, false) != nil && p.lookup(m, o.Step, false) != nil {
			if runnable = append(runnable, m.Name); !p.hasConstants(m) {
				complete = append(complete, m.Name)
			}
		}
	}
	candidates := complete
	if candidates == nil {
		candidates = runnable
	}
	switch list := strings.Join(candidates, ", "); {
	case slices.Contains(runnable, o.Main):
		return p.module(o.Main), nil
	case candidates == nil:
		return nil, fmt.Errorf("no module has the actions %s and %s; name others with --init and --step%s", o.Init, o.Step, p.listActions())
	case o.Main != "":
		return nil, fmt.Errorf("there is no module %s with the actions %s and %s; the candidates for --main are %s", o.Main, o.Init, o.Step, list)
	case len(candidates) == 1:
		return p.module(candidates[0]), nil
	case slices.Contains(candidates, o.Preferred):
		return p.module(o.Preferred), nil
	default:
		return nil, fmt.Errorf("several modules can run; choose one with --main: %s", list)
	}
}

// listActions lists the actions that could serve as init or step.
func (p *program) listActions() (text string) {
	for _, m := range p.Modules {
		if names := m.names("action"); names != nil {
			text += "\n  " + m.Name + " has " + strings.Join(names, ", ")
		}
	}
	return text
}

func (m *module) runs() []string { return m.names("run") }

// names lists the module's own definitions of one sort that take no arguments.
func (m *module) names(qualifier string) (names []string) {
	for _, d := range m.Declarations {
		if d.Qualifier == qualifier && d.Expr.Kind != "lambda" {
			names = append(names, d.Name)
		}
	}
	slices.Sort(names)
	return names
}

func (p *program) hasConstants(m *module) bool {
	return slices.ContainsFunc(m.Declarations, func(d *node) bool {
		return d.Kind == "const" || d.Kind == "import" && d.DefName == "*" && p.hasConstants(p.module(d.ProtoName))
	})
}

// lookup returns the action that a name means in a module or, if outside is
// set, to those that import it. The table has only names that the spec uses.
func (p *program) lookup(m *module, name string, outside bool) *node {
	for _, d := range m.Declarations {
		if d.Kind == "def" && d.Name == name && d.Expr.Kind != "lambda" {
			return d
		}
	}
	for _, d := range m.Declarations {
		inner, fits := d.imports(name)
		if !fits || outside != (d.Kind == "export") {
			continue
		}
		source := d
		for _, other := range m.Declarations {
			if outside && other.Kind != "export" && cmp.Or(other.QualifiedName, other.ProtoName) == d.ProtoName {
				source = other
			}
		}
		def := p.lookup(p.module(source.ProtoName), inner, true)
		if def != nil && source.Kind == "instance" {
			instance := *def
			instance.ImportedFrom = source
			instance.Namespaces = slices.Concat(def.Namespaces, []string{cmp.Or(source.QualifiedName, source.ProtoName), m.Name})
			return &instance
		} else if def != nil {
			return def
		}
	}
	return nil
}

// imports reports whether a declaration could bring in a name, and as what its
// own module knows it.
func (d *node) imports(name string) (inner string, ok bool) {
	switch {
	case d.ProtoName == "":
		return "", false
	case d.DefName != "" || d.Kind == "instance" && d.QualifiedName == "":
		return name, d.DefName == "" || d.DefName == "*" || d.DefName == name
	}
	return strings.CutPrefix(name, cmp.Or(d.QualifiedName, d.ProtoName)+"::")
}
