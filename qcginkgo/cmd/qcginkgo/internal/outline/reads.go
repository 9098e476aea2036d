package outline

import (
	"encoding/json"
	"math"
	"strconv"
)

// reads returns the nondet definitions that an expression depends on, and notes
// the tags and the wide integers that it mentions.
func (w *walker) reads(e *node, f *frame) (read []*node) {
	if e == nil {
		return nil
	}
	w.wide = w.wide || w.isWide(e)
	if e.Opcode == "variant" {
		var tag string
		if json.Unmarshal(e.Args[0].Value, &tag) == nil {
			w.tags[tag] = true
		}
	}
	for _, arg := range e.Args {
		read = union(read, w.reads(arg, f))
	}
	if def := w.Table[e.ID]; def != nil && (e.Kind == "name" || e.Kind == "app") {
		read = union(read, w.readsThrough(def, f))
	}
	return union(read, w.reads(e.Expr, f))
}

// readsThrough is reads for the definition of a name, which it visits once.
func (w *walker) readsThrough(def *node, f *frame) []*node {
	w.visitOverrides(def)
	read, known := f.reads[def.ID]
	switch arg, passed := f.argument(def.ID); {
	case known:
	case passed:
		read = w.reads(arg.expr, arg.in)
	case def.Qualifier == "nondet":
		read = union(w.reads(def.Expr, f), []*node{def})
	case def.Depth > 0:
		read = w.reads(def.Expr, f)
	case !w.seen[def.ID]:
		w.seen[def.ID] = true
		w.reads(def.Expr, f)
	}
	f.reads[def.ID] = read
	return read
}

// visitOverrides looks at the values of the constants that a definition may read.
func (w *walker) visitOverrides(def *node) {
	if from := def.ImportedFrom; from != nil && !w.seen[from.ID] {
		w.seen[from.ID] = true
		for _, override := range from.Overrides {
			w.reads(override[1], &frame{reads: map[int][]*node{}})
		}
	}
}

// isWide reports whether an expression is a literal or a power of literals
// beyond 64 bits, or a pick among all integers.
func (w *walker) isWide(e *node) bool {
	switch {
	case e.Kind == "int":
		_, err := strconv.ParseInt(string(e.Value), 10, 64)
		return err != nil
	case e.Opcode == "ipow":
		return math.Pow(w.literal(e.Args[0]), w.literal(e.Args[1])) >= math.MaxInt64
	case e.Opcode == "oneOf":
		set := w.named(e.Args[0])
		return set.Kind == "name" && (set.Name == "Int" || set.Name == "Nat")
	}
	return false
}

// named returns the expression that a name stands for, or else e.
func (w *walker) named(e *node) *node {
	if def := w.Table[e.ID]; e.Kind == "name" && def != nil && def.Expr != nil {
		return w.named(def.Expr)
	}
	return e
}

// literal returns the value of an integer literal, and 0 for anything else.
func (w *walker) literal(e *node) float64 {
	n, _ := strconv.ParseFloat(string(w.named(e).Value), 64)
	return n
}

func (w *walker) isConstant(e *node) bool {
	e = w.named(e)
	return e.Value != nil || e.Opcode == "variant"
}
