package ir

import (
	"encoding/json"
	"math"
	"slices"
	"strconv"
)

// Reach returns some nodes, their parts, and those of all the definitions that they use.
func (p *Program) Reach(roots ...*Node) (nodes []*Node) {
	seen := map[int]bool{}
	var visit func(*Node)
	visit = func(n *Node) {
		if n == nil {
			return
		}
		if n.ImportedFrom != nil { // each instance has its own, under the same definition
			visit(n.ImportedFrom)
		}
		if seen[n.ID] {
			return
		}
		seen[n.ID], nodes = true, append(nodes, n)
		for _, override := range n.Overrides {
			visit(override[1])
		}
		for _, part := range slices.Concat(n.Args, []*Node{n.Expr, p.Table[n.ID]}) {
			visit(part)
		}
	}
	for _, root := range roots {
		visit(root)
	}
	return nodes
}

// Tags returns those of the variants that a definition can make.
func (p *Program) Tags(def *Node) (tags []string) {
	for _, n := range p.Reach(def) {
		var tag string
		if n.Opcode == "variant" && json.Unmarshal(n.Args[0].Value, &tag) == nil {
			tags = append(tags, tag)
		}
	}
	return tags
}

// IsWide reports whether some definitions use a literal or a power of literals
// beyond 64 bits, or pick among all integers.
func (p *Program) IsWide(defs ...*Node) bool { return slices.ContainsFunc(p.Reach(defs...), p.isWide) }

func (p *Program) isWide(e *Node) bool {
	switch {
	case e.Kind == "int":
		_, err := strconv.ParseInt(string(e.Value), 10, 64)
		return err != nil
	case e.Opcode == "ipow":
		return math.Pow(p.literal(e.Args[0]), p.literal(e.Args[1])) >= math.MaxInt64
	case e.Opcode == "oneOf":
		set := p.named(e.Args[0])
		return set.Kind == "name" && (set.Name == "Int" || set.Name == "Nat")
	}
	return false
}

// named returns the expression that a name stands for, or else e.
func (p *Program) named(e *Node) *Node {
	def := p.Table[e.ID]
	if e.Kind == "name" && def != nil && def.Expr != nil {
		return p.named(def.Expr)
	}
	return e
}

// literal returns the value of an integer literal, and 0 for anything else.
func (p *Program) literal(e *Node) float64 {
	n, _ := strconv.ParseFloat(string(p.named(e).Value), 64)
	return n
}
