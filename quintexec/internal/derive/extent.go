package derive

import (
	"math/big"
	"slices"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/quintexec/ir"
)

// retried is the size from which Quint no longer tries all of a set's elements.
const retried = 100

// extent is what the text of a set shows of its size.
type extent struct {
	// wide is set if it is built from a range or a product that may be large.
	wide bool
	// ends are the bounds of a range, as the set's own scope can print them.
	ends []expr
}

func (b *builder) extent(set *ir.Node, s scope) extent {
	set, s, inReach := b.resolve(set, s)
	if b.program.Table[set.ID] != nil {
		return extent{}
	}
	isWide := func(part *ir.Node) bool { return b.extent(part, s).wide }
	switch set.Name + set.Opcode {
	case "Int", "Nat", "powerset", "setOfMaps", "allLists", "allListsUpTo":
		return extent{wide: true}
	case "tuples", "union", "ite":
		return extent{wide: slices.ContainsFunc(set.Args, isWide)}
	case "filter", "map", "exclude", "intersect":
		return extent{wide: isWide(set.Args[0])}
	case "to":
		low, high := b.literal(set.Args[0], s), b.literal(set.Args[1], s)
		if low != nil && high != nil && high.Sub(high, low).Cmp(big.NewInt(retried-1)) < 0 {
			return extent{}
		}
		if inReach {
			return extent{wide: true, ends: b.exprs(set.Args, s)}
		}
		return extent{wide: true}
	}
	return extent{}
}

// literal returns the integer that an expression is, or names, or else nil.
func (b *builder) literal(e *ir.Node, s scope) *big.Int {
	e, s, _ = b.resolve(e, s)
	if e.Opcode == "iuminus" {
		n := b.literal(e.Args[0], s)
		if n == nil {
			return nil
		}
		return n.Neg(n)
	}
	n, _ := new(big.Int).SetString(string(e.Value), 10)
	return n
}

// resolve follows names to the expression that they stand for. That is in reach
// if its own names are known where e stands.
func (b *builder) resolve(e *ir.Node, s scope) (_ *ir.Node, _ scope, inReach bool) {
	for inReach = true; ; {
		l, def := b.local(e, s), b.program.Table[e.ID]
		switch {
		case e.Kind == "let", e.Kind == "lambda":
			e, inReach = e.Expr, false
		case l != nil && l.source != nil:
			e, s, inReach = l.source, l.in, inReach && !l.passed
		case l != nil || def == nil:
			return e, s, inReach
		case def.Kind == "def":
			e, s = def.Expr, scope{instance: b.enter(def, s.instance)}
		case def.Kind == "const":
			value, in := b.override(def, s.instance)
			if value == nil {
				return e, s, inReach
			}
			e, s = value, scope{instance: in}
		default:
			return e, s, inReach
		}
	}
}
