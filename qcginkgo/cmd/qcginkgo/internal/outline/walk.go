package outline

import (
	"fmt"
	"slices"
	"strings"
)

// walker follows an action by the rule of quint run --mbt: the first action
// entered gives the label, a branch of any erases the label and the picks so
// far, and a pick is recorded when its body ends.
type walker struct {
	*program
	variables map[string]*Type
	picks     []string // every pick's name

	// What the expressions on the way mention:
	seen map[int]bool
	tags map[string]bool
	wide bool
}

// frame is one call of an action.
type frame struct {
	action    string
	namespace []string
	types     bindings
	args      map[int]argument
	reads     map[int][]*node // by local definition or parameter
	outer     *frame          // in which a local action or a lambda stands
}

type argument struct {
	expr *node
	in   *frame
}

func (f *frame) argument(param int) (argument, bool) {
	for ; f != nil; f = f.outer {
		if arg, ok := f.args[param]; ok {
			return arg, true
		}
	}
	return argument{}, false
}

func (f *frame) resolve(t *Type) *Type {
	for ; f != nil; f = f.outer {
		t = f.types.apply(t)
	}
	return t
}

// walk returns the routes through one of a module's actions, and adds the
// variables that it assigns.
func (p *program) walk(m *module, action string, variables map[string]*Type) (*walker, []route) {
	w := &walker{program: p, variables: variables, seen: map[int]bool{}, tags: map[string]bool{}}
	top := &frame{reads: map[int][]*node{}}
	return w, w.call(p.lookup(m, action, false), top, nil, top, []route{{origin: action}})
}

func (w *walker) visit(e *node, f *frame, routes []route) []route {
	switch def, in := w.callee(e, f); {
	case e.Kind == "bool" && string(e.Value) == "false":
		return nil
	case e.Kind == "let":
		return w.let(e, f, routes)
	case def != nil:
		return w.call(def, in, e.Args, f, routes)
	}
	var ends []route
	switch e.Opcode {
	case "actionAll", "and", "then", "expect":
		for _, arg := range e.Args {
			routes = w.visit(arg, f, routes)
		}
		return routes
	case "actionAny":
		for i, branch := range e.Args {
			origin := fmt.Sprintf("branch %d of an any { ... } in %s", i+1, f.action)
			ends = append(ends, w.visit(branch, f, each(routes, func(r route) route { return route{origin: origin, used: r.used} }))...)
		}
	case "ite":
		if e.Args[0].Kind != "bool" {
			routes = w.visit(e.Args[0], f, routes)
		}
		ends = slices.Concat(w.visit(e.Args[1], f, routes), w.visit(e.Args[2], f, routes))
	case "matchVariant":
		routes = w.use(routes, e.Args[0], f)
		for i := 2; i < len(e.Args); i += 2 {
			ends = append(ends, w.visit(e.Args[i].Expr, f, routes)...)
		}
	case "assign":
		w.assign(e.Args[0], e.Args[1], f)
		fallthrough
	default:
		ends = w.use(routes, e, f)
	}
	return join(ends)
}

func (w *walker) use(routes []route, e *node, f *frame) []route {
	read := w.reads(e, f)
	return each(routes, func(r route) route { r.used = union(r.used, read); return r })
}

func (w *walker) let(e *node, f *frame, routes []route) []route {
	routes = w.visit(e.Expr, f, routes)
	if def := e.Opdef; def.Qualifier == "nondet" {
		w.picks = union(w.picks, []string{def.Name})
		typ := f.resolve(w.typeOf(def.ID))
		routes = each(routes, func(r route) route { return r.withPick(def, typ) })
	}
	return routes
}

func (w *walker) assign(variable, value *node, f *frame) {
	def := w.Table[variable.ID]
	if def == nil || def.Kind != "var" {
		return
	}
	parts := slices.Concat([]string{def.Name}, namespace(def, f))
	slices.Reverse(parts)
	name := strings.Join(parts, "::")
	// A generic variable, such as Choreo's, has its whole type only in what it is given.
	typ := merge(w.variables[name], w.typeOf(def.ID))
	if merged := merge(typ, f.resolve(w.typeOf(value.ID))); !merged.isMixed() {
		typ = merged
	}
	w.variables[name] = typ
}

// namespace returns what qualifies the variables of a definition, innermost first.
func namespace(def *node, f *frame) []string {
	if def.ImportedFrom != nil && def.ImportedFrom.Kind == "instance" {
		return def.Namespaces
	}
	return f.namespace
}

// callee returns the action that an expression calls, directly or through a
// parameter, and the frame in which it was named. It is nil for any other.
func (w *walker) callee(e *node, f *frame) (*node, *frame) {
	def := w.Table[e.ID]
	if def == nil || e.Kind != "name" && e.Kind != "app" {
		return nil, nil
	}
	switch arg, passed := f.argument(def.ID); {
	case def.Qualifier == "action":
		return def, f
	case passed && arg.expr.Kind == "lambda":
		return &node{ID: arg.expr.ID, Depth: 1, Expr: arg.expr}, arg.in
	case passed:
		return w.callee(arg.expr, arg.in)
	}
	return nil, nil
}

// call follows a definition that was named in one frame, with arguments from another.
func (w *walker) call(def *node, named *frame, args []*node, caller *frame, routes []route) []route {
	w.visitOverrides(def)
	f := &frame{action: def.Name, namespace: namespace(def, named), types: bindings{}, args: map[int]argument{}, reads: map[int][]*node{}}
	if def.Depth > 0 {
		f.outer, f.action = named, named.action
	}
	body, signature := def.Expr, w.typeOf(def.ID)
	var read []*node
	var constants []string
	if body.Kind == "lambda" {
		for i, param := range body.Params[:min(len(body.Params), len(args))] {
			f.args[param.ID], read = argument{args[i], caller}, union(read, w.reads(args[i], caller))
			actual := caller.resolve(w.typeOf(args[i].ID))
			if f.types.bind(w.typeOf(param.ID), actual); i < len(signature.Elems) {
				f.types.bind(signature.Elems[i], actual)
			}
			if w.isConstant(args[i]) {
				constants = append(constants, param.Name)
			}
		}
		body = body.Expr
	}
	return w.visit(body, f, each(routes, func(r route) route {
		if r.label == "" && def.Qualifier == "action" {
			r.label, r.origin, r.constants = def.Name, "", constants
			if body.Opcode != "actionAny" { // whose branches read what they need
				r.used = union(read, r.used)
			}
		}
		return r
	}))
}
