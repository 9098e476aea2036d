package core

// This file finds the parts of a state that no claim accounts for.

import (
	"fmt"
	"slices"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
)

// checkAllClaimed fails if a part of the step's state would go unchecked.
func (p *plan) checkAllClaimed(step *Step) error {
	var missing []string
	hint := ""
	for i := range p.variables {
		v := &p.variables[i]
		if v.whole != nil || v.supplier != nil {
			continue
		}
		found := unclaimed(v.in(step.After), v.claims, itf.Path{{Name: v.name}})
		if found != nil {
			missing, hint = append(missing, found...), hint+v.tagHint(step.After)
		}
	}
	switch {
	case missing == nil:
		return nil
	case p.standalone:
		return fmt.Errorf("%w: nothing reads %s; the value needs a field or a key for every variable",
			ErrMissingState, list(missing))
	}
	return fmt.Errorf("%w: nothing reads %s; declare State(%#q, ...), or leave it out with IgnoreState(%#[3]q)%s%s",
		ErrMissingState, list(missing), missing[0], hint, choreoHint(step.After))
}

// unclaimed returns the paths of the parts of v, which lies at path, that no
// claim accounts for. Of a collection it names only the first such element.
func unclaimed(v itf.Value, claims []*claim, path itf.Path) (found []string) {
	depth := len(path) - 1
	if endsAt(claims, depth) || v.Kind() == itf.Masked {
		return nil
	}
	v = asClaimed(v, claims, depth)
	if slices.ContainsFunc(claims, func(c *claim) bool { return c.checksEmpty(v, depth) }) {
		return nil
	}
	isLeaf := v.Len() == 0 && v.Kind() != itf.Variant
	if len(claims) == 0 || isLeaf || skipsTag(v, claims, depth) {
		return []string{path.String()}
	}
	for at, child := range v.Children() {
		found = append(found, unclaimed(child, within(claims, depth, at), path.With(at))...)
		if found != nil && isCollection(v) {
			break
		}
	}
	return found
}

// checksEmpty reports whether v, at a depth of c's path, is an empty collection or
// None, and c accounts for that. A reader does, by finding nothing there. It
// cannot tell other tags apart.
func (c *claim) checksEmpty(v itf.Value, depth int) bool {
	next := c.path[depth]
	if v.Kind() == itf.Variant {
		return c.role == read && v.Tag() == "None" && next.Name == "Some"
	}
	takesEveryElement := next.IsEvery() && len(c.path) == depth+1
	return isCollection(v) && v.Len() == 0 && (c.role == read || takesEveryElement)
}

// skipsTag reports whether a claim passes through a variant by .*, and no other
// answers for which tag it has.
func skipsTag(v itf.Value, claims []*claim, depth int) bool {
	skips := func(c *claim) bool { return c.path[depth].IsAnyTag() }
	answers := func(c *claim) bool {
		return c.path[depth].Name == v.Tag() && (c.role == read || len(c.path) == depth+1)
	}
	return v.Kind() == itf.Variant && slices.ContainsFunc(claims, skips) && !slices.ContainsFunc(claims, answers)
}
