package core

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
)

// role is how a claim accounts for its part of the state.
type role uint8

const (
	read role = iota
	ignored
	returned
)

// claim is a part of a variable that a reader, Ignore or Returns accounts for.
type claim struct {
	role     role
	variable *variable
	path     itf.Path // within the variable
	reader   *Reader  // if the role is read
	action   string   // if the role is returned
}

func (c *claim) fullPath() itf.Path { return itf.Path{{Name: c.variable.name}}.With(c.path...) }

// outranks reports whether c is the narrower claim, and so takes its part from other.
func (c *claim) outranks(other *claim) bool {
	named := func(p itf.Path) int { return len(slices.DeleteFunc(slices.Clone(p), itf.Segment.IsEvery)) }
	return len(c.path) > len(other.path) || len(c.path) == len(other.path) && len(c.path) > 0 && named(c.path) > named(other.path)
}

// checkFits fails if the path is wrong for some state and finds nothing in any.
func (c *claim) checkFits(steps []Step) (wrong error) {
	for i := range steps {
		found, err := c.finds(steps[i].After)
		if found {
			return nil
		}
		wrong = cmp.Or(wrong, err)
	}
	return wrong
}

// finds reports whether the path leads to something in a state.
func (c *claim) finds(state itf.State) (bool, error) {
	part, err := c.project(state.Vars.At(c.variable.index), 0)
	if err != nil {
		return false, err
	}
	if slices.ContainsFunc(c.path, itf.Segment.IsEvery) {
		return part.Len() > 0, nil
	}
	return part.Kind() != itf.Absent, nil
}

// meetsEmptyCollection reports whether the path's first [*] has no element to select.
func (c *claim) meetsEmptyCollection(state itf.State) bool {
	v := state.Vars.At(c.variable.index)
	for _, segment := range c.path {
		if segment.IsEvery() {
			return v.Kind() != itf.Absent && v.Len() == 0
		}
		v = v.Child(segment)
	}
	return false
}

// project returns the part of v at c.path[from:]. Through [*] that is the same
// collection, of each element's part. It is Absent for a key, an index or a tag
// that this value happens to lack.
func (c *claim) project(v itf.Value, from int) (itf.Value, error) {
	if from == len(c.path) || v.Kind() == itf.Masked {
		return v, nil
	}
	segment, kind := c.path[from], v.Kind()
	if segment.IsEvery() && (kind == itf.List || kind == itf.Set || kind == itf.Map) {
		return c.projectEach(v, from+1)
	}
	switch child := v.Child(segment); {
	case child.Kind() != itf.Absent:
		return c.project(child, from+1)
	case kind == itf.Map && segment.Name == "", kind == itf.List && segment.Key.Kind() == itf.Int, kind == itf.Variant && segment.Name != "":
		return itf.Value{}, nil
	}
	full := c.fullPath()
	return itf.Value{}, fmt.Errorf("%w: %s finds nothing, because %s is %s", ErrPath, full, full[:from+1], v.Describe())
}

func (c *claim) projectEach(collection itf.Value, from int) (parts itf.Value, err error) {
	parts = collection.Transform(func(_ itf.Segment, element itf.Value) itf.Value {
		part, failed := c.project(element, from)
		err = cmp.Or(err, failed)
		return part
	})
	switch whole := c.fullPath()[:from]; {
	case err != nil || c.role == ignored:
	case collection.Kind() == itf.List && parts.Len() < collection.Len():
		err = fmt.Errorf("%w: only some elements of the list %s have %s, so their positions would go unchecked; read %[2]s whole", ErrPath, whole, c.fullPath())
	case collection.Kind() == itf.Set && collection.Len() > 0 && c.sharesElements(from, collection.At(0).Kind() == itf.Variant):
		err = fmt.Errorf("%w: the elements of the set %s are read in separate parts, so which go together would go unchecked; read %[2]s whole", ErrPath, whole)
	}
	return parts, err
}

// sharesElements reports whether another reader gives a part of the elements
// that c.path[:depth] selects. Readers of different tags share none.
func (c *claim) sharesElements(depth int, tagged bool) bool {
	return c.role == read && (c.variable.supplier != nil && c.reader != c.variable.supplier || slices.ContainsFunc(c.variable.claims, func(other *claim) bool {
		common := min(depth, len(other.path))
		apart := tagged && len(c.path) > depth && len(other.path) > depth && c.path[depth].Name != other.path[depth].Name
		overlap := func(a, b itf.Segment) bool { return a.Selects(b) || b.Selects(a) }
		return other != c && other.role == read && !apart && slices.EqualFunc(c.path[:common], other.path[:common], overlap)
	}))
}

// want returns what the spec has for a claim, with narrower claims masked. Those
// of Returns are masked only on request, as a reader may well supply them too.
func (c *claim) want(state itf.State, withoutResults bool) (itf.Value, error) {
	return c.without(state, func(r role) bool { return r == ignored || c.role == read && (r == read || withoutResults) })
}

// without returns the claim's part of a state, less the narrower claims of some roles.
func (c *claim) without(state itf.State, masks func(role) bool) (itf.Value, error) {
	v := state.Vars.At(c.variable.index)
	var narrower []*claim
	for _, other := range c.variable.claims {
		if other != c && masks(other.role) && other.outranks(c) {
			narrower = append(narrower, other)
		}
	}
	if narrower != nil {
		v = mask(v, narrower, 0)
	}
	return c.project(v, 0)
}

// within returns those claims that go on through the child at a depth.
func within(claims []*claim, depth int, at itf.Segment) (inside []*claim) {
	for _, c := range claims {
		if len(c.path) > depth && c.path[depth].Selects(at) {
			inside = append(inside, c)
		}
	}
	return inside
}

func endsAt(claims []*claim, depth int) bool {
	return slices.ContainsFunc(claims, func(c *claim) bool { return len(c.path) == depth })
}

// mask hides the claimed parts of v, and any record that has no other field.
func mask(v itf.Value, claims []*claim, depth int) itf.Value {
	if len(claims) == 0 {
		return v
	}
	if endsAt(claims, depth) {
		return itf.Mask()
	}
	emptied := v.Kind() == itf.Record
	v = v.Transform(func(at itf.Segment, child itf.Value) itf.Value {
		child = mask(child, within(claims, depth, at), depth+1)
		emptied = emptied && child.Kind() == itf.Masked
		return child
	})
	if emptied {
		return itf.Mask()
	}
	return v
}

// unclaimed appends the paths of the parts of v, which lies at path, that no
// claim accounts for. Of a collection it names only the first such element.
func unclaimed(found []string, v itf.Value, claims []*claim, path itf.Path) []string {
	depth := len(path) - 1
	if endsAt(claims, depth) || v.Kind() == itf.Masked {
		return found
	}
	// A reader that reaches into an empty collection, or into Some, checks that
	// nothing is there. It cannot tell other tags apart.
	checksEmpty := func(c *claim) bool {
		if v.Kind() == itf.Variant {
			return c.role == read && v.Tag() == "None" && c.path[depth].Name == "Some"
		}
		return v.Len() == 0 && (c.role == read || len(c.path) == depth+1 && c.path[depth].IsEvery())
	}
	if slices.ContainsFunc(claims, checksEmpty) {
		return found
	}
	if len(claims) == 0 || v.Len() == 0 && v.Kind() != itf.Variant {
		return append(found, path.String())
	}
	before := len(found)
	for at, child := range v.Children() {
		found = unclaimed(found, child, within(claims, depth, at), path.With(at))
		if len(found) > before && at.Name == "" {
			break
		}
	}
	return found
}

// absolute turns a path within the claim's part into one from its variable.
func (c *claim) absolute(relative itf.Path) itf.Path {
	path := c.fullPath()
	for i, segment := range path {
		if !segment.IsEvery() {
			continue
		}
		if len(relative) == 0 {
			return path[:i]
		}
		path[i], relative = relative[0], relative[1:]
	}
	return path.With(relative...)
}

// excuses reports whether a difference is only in the presence of an entry that
// another claim names by its key.
func (c *claim) excuses(d Difference) bool {
	return slices.ContainsFunc(c.variable.claims, func(other *claim) bool {
		if !other.outranks(c) || len(other.path) != len(d.Path)-1 || other.path[len(other.path)-1].IsEvery() {
			return false
		}
		return (other.role == ignored || d.Spec.Kind() == itf.Masked) && slices.EqualFunc(other.path, d.Path[1:], itf.Segment.Selects)
	})
}
