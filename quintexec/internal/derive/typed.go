package derive

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/quintexec/ir"
)

// This file prints expressions whose form follows a type.

// part returns the text of a field of a record, or of a component of a tuple.
func part(of string, t *ir.Type, i int) string {
	if t.Kind == ir.Tuple {
		return fmt.Sprintf("item(%s, %d)", of, i+1)
	}
	return fmt.Sprintf(`field(%s, "%s")`, of, t.Fields[i].Name)
}

// inner returns a name for a lambda's parameter that the text of e does not use.
func inner(letter, e string) string { return letter + "i" + strconv.Itoa(len(e)) }

// ifTagged returns a match that gives yes for one tag, with its payload under a name, and no for all others.
func ifTagged(variant, tag, payload, yes, no string) string {
	return fmt.Sprintf(`matchVariant(%s, "%s", (%s) => %s, "_", _ => %s)`, variant, tag, payload, yes, no)
}

// likeness returns an expression that counts the parts in which two values agree.
func likeness(u, w string, t *ir.Type) string {
	var terms []string
	switch t.Kind {
	case ir.Record, ir.Tuple:
		for i, f := range t.Fields {
			terms = append(terms, likeness(part(u, t, i), part(w, t, i), f.Type))
		}
	case ir.Sum:
		x, y := inner(u[:1], u), inner(w[:1]+"w", w)
		for _, f := range t.Fields {
			same := ifTagged(w, f.Name, y, "1 + "+likeness(x, y, f.Type), "0")
			terms = append(terms, ifTagged(u, f.Name, x, same, "0"))
		}
	}
	if terms == nil {
		return fmt.Sprintf("{ if (%s == %s) 1 else 0 }", u, w)
	}
	return strings.Join(terms, " + ")
}

// integers returns an expression for the set of the integers in a value, or ""
// if its type has none. Depth is how many lambdas are around it.
func integers(e string, t *ir.Type, depth int) string {
	x := "n" + strconv.Itoa(depth)
	var sets []string
	switch t.Kind {
	case ir.Int:
		return "Set(" + e + ")"
	case ir.Record, ir.Tuple:
		for i, f := range t.Fields {
			sets = append(sets, integers(part(e, t, i), f.Type, depth))
		}
	case ir.Set:
		return gather("fold", e, x, integers(x, t.Elems[0], depth+1))
	case ir.List:
		return gather("foldl", e, x, integers(x, t.Elems[0], depth+1))
	case ir.Map:
		value := fmt.Sprintf("get(%s, %s)", e, x)
		each := union(integers(x, t.Elems[0], depth+1), integers(value, t.Elems[1], depth+1))
		return gather("fold", "keys("+e+")", x, each)
	case ir.Sum:
		for _, f := range t.Fields {
			payload := integers(x, f.Type, depth+1)
			if payload != "" {
				sets = append(sets, ifTagged(e, f.Name, x, payload, "Set()"))
			}
		}
	}
	return union(sets...)
}

// gather joins the sets that each gives for the elements x of a collection.
func gather(fold, collection, x, each string) string {
	if each == "" {
		return ""
	}
	return fmt.Sprintf("%s(%s, Set(), (%ss, %[3]s) => union(%[3]ss, %s))", fold, collection, x, each)
}

// union joins the sets that are not "".
func union(sets ...string) string {
	sets = slices.DeleteFunc(sets, func(set string) bool { return set == "" })
	if len(sets) < 2 {
		return strings.Join(sets, "")
	}
	return "flatten(Set(" + strings.Join(sets, ", ") + "))"
}
