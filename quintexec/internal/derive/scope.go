package derive

import (
	"slices"
	"strings"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/quintexec/ir"
)

// instance gives a module's constants their values and its variables their
// names. The nil instance is the main module.
type instance struct {
	outer       *instance
	declaration *ir.Node
	namespaces  []string // innermost first
}

type instanceKey struct {
	outer       *instance
	declaration int
	namespaces  string
}

// enter returns the instance in which a definition is read, when it is named in another.
func (b *builder) enter(def *ir.Node, from *instance) *instance {
	if def.ImportedFrom == nil || def.ImportedFrom.Kind != "instance" {
		return from
	}
	key := instanceKey{from, def.ImportedFrom.ID, strings.Join(def.Namespaces, " ")}
	if b.instances[key] == nil {
		b.instances[key] = &instance{from, def.ImportedFrom, def.Namespaces}
	}
	return b.instances[key]
}

// override returns the value that a constant is given, and the instance in which
// that stands. The value is nil if there is none.
func (b *builder) override(constant *ir.Node, from *instance) (*ir.Node, *instance) {
	for in := b.enter(constant, from); in != nil; in = in.outer {
		for _, pair := range in.declaration.Overrides {
			target := b.program.Table[pair[0].ID]
			if target != nil && target.ID == constant.ID {
				return pair[1], in.outer
			}
		}
	}
	return nil, nil
}

func (b *builder) variable(def *ir.Node, from *instance) *variable {
	parts := []string{def.Name}
	in := b.enter(def, from)
	if in != nil {
		parts = append(parts, in.namespaces...)
	}
	slices.Reverse(parts)
	name := strings.Join(parts, "::")
	for _, v := range b.variables {
		if v.name == name {
			return v
		}
	}
	v := &variable{name: name, text: b.fresh("v"), place: b.newPlace(place{}), typ: b.program.TypeOf(def.ID)}
	b.variables = append(b.variables, v)
	return v
}

// scope is what the names in an expression mean. It is passed by value.
type scope struct {
	instance *instance
	locals   *local
	// prefix is how the main module would qualify the actions here, such as "L::".
	prefix string
	// types fill in the type variables of polymorphic actions, the innermost first.
	types []ir.Bindings
	owner *owner
}

// isInAction reports whether the scope is in a tree, and not in a definition that is printed apart.
func (s scope) isInAction() bool { return s.owner != nil }

// owner is the action after which branches are named.
type owner struct {
	name     string
	branches int
}

// local is a parameter, a pick or a nested definition.
type local struct {
	outer *local
	id    int
	expr  // how it is printed
	// alias is the pick that it is, if it is one.
	alias *pick
	// source is what it stands for, in the scope in, if that is known.
	source *ir.Node
	in     scope
	// passed is set for a parameter, whose source's names are out of reach.
	passed bool
	// inlined is set if it assigns variables, so that its source takes its place.
	inlined bool
}

func (s scope) with(l local) scope {
	l.outer = s.locals
	s.locals = &l
	return s
}

// local returns what a name or an application refers to, if that is local.
func (b *builder) local(e *ir.Node, s scope) *local {
	def := b.program.Table[e.ID]
	for l := s.locals; l != nil && def != nil; l = l.outer {
		if l.id == def.ID {
			return l
		}
	}
	return nil
}

func (b *builder) typeOf(id int, s scope) *ir.Type {
	t := b.program.TypeOf(id)
	for _, bindings := range s.types {
		t = bindings.Apply(t)
	}
	return t
}

// assigns reports whether an expression, or anything that it calls, assigns a variable.
func (b *builder) assigns(e *ir.Node, s scope) bool {
	switch e.Kind {
	case "let":
		return b.assigns(e.Expr, s) || b.assigns(e.Opdef, s)
	case "lambda", "def":
		return b.assigns(e.Expr, s)
	case "name", "app":
		inArguments := slices.ContainsFunc(e.Args, func(arg *ir.Node) bool { return b.assigns(arg, s) })
		return e.Opcode == "assign" || inArguments || b.namesAssigning(e, s)
	}
	return false
}

func (b *builder) namesAssigning(e *ir.Node, s scope) bool {
	l := b.local(e, s)
	if l != nil {
		return l.inlined
	}
	def := b.program.Table[e.ID]
	if def == nil || !isAction(def) {
		return false
	}
	if _, known := b.assigning[def.ID]; !known {
		b.assigning[def.ID] = b.assigns(def.Expr, scope{})
	}
	return b.assigning[def.ID]
}

func isAction(def *ir.Node) bool { return def.Qualifier == "action" || def.Qualifier == "run" }
