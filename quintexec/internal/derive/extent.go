package derive

import (
	"fmt"
	"math/big"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/quintexec/ir"
)

// retried is the size from which Quint no longer tries all of a set's elements.
const retried = 100

// extent is what the text of a set shows of its size.
type extent struct {
	// wide is set if Quint may not try all its elements before it gives up on a pick.
	wide bool
	// large is set if it may be too large to list. A wide set is.
	large bool
	// ends are the bounds of a range, as the set's own scope can print them.
	ends []expr
}

func (b *builder) extent(set *ir.Node, s scope) (e extent) {
	set, s, inReach := b.resolve(set, s)
	if b.program.Table[set.ID] != nil {
		return extent{}
	}
	var parts []*ir.Node // those that it is as large as
	switch set.Name + set.Opcode {
	case "Int", "Nat", "powerset", "allLists", "allListsUpTo":
		return extent{wide: true, large: true}
	case "setOfMaps": // Quint counts through the keys, one by one
		e.large, parts = true, set.Args[1:]
	case "tuples", "union", "ite":
		parts = set.Args
	case "filter", "map", "exclude", "intersect":
		parts = set.Args[:1]
	case "to":
		low, high := b.literal(set.Args[0], s), b.literal(set.Args[1], s)
		e.wide = low == nil || high == nil || high.Sub(high, low).Cmp(big.NewInt(retried-1)) >= 0
		e.large = e.wide
		if e.wide && inReach {
			e.ends = b.exprs(set.Args, s)
		}
	}
	for _, part := range parts {
		inner := b.extent(part, s)
		e.wide, e.large = e.wide || inner.wide, e.large || inner.large
	}
	return e
}

// membership returns the condition that x is in a set, which is printed as text.
// Quint's own contains would list a set of maps.
func (b *builder) membership(x, text string, set *ir.Node, s scope) string {
	set, s, inReach := b.resolve(set, s)
	if set.Opcode != "setOfMaps" || !inReach || b.program.Table[set.ID] != nil {
		return fmt.Sprintf("contains(%s, %s)", text, x)
	}
	key, values := b.fresh("x"), set.Args[1]
	isValue := b.membership(fmt.Sprintf("get(%s, %s)", x, key), b.expr(values, s).text, values, s)
	return fmt.Sprintf("and { eq(keys(%s), %s), forall(keys(%[1]s), (%[3]s) => %s) }",
		x, b.expr(set.Args[0], s).text, key, isValue)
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
