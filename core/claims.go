package core

// This file decides who answers for which part of a state.
//
// Each reader, each ignored path and each Returns is a claim on a part of one
// variable. Say that the spec has
//
//	nodes = Map("a" -> { role: "up", log: [1], clock: 7 })
//
// and the driver reads nodes, reads nodes[*].log, and ignores nodes[*].clock.
// The narrower claims take their parts from the wider, by masking them:
//
//	nodes          must be  Map("a" -> { role: "up", log: _, clock: _ })
//	nodes[*].log   must be  Map("a" -> [1])
//
// Without the reader of nodes, nodes["a"].role would be unclaimed, which is an
// error: a pass would say nothing of it. See unclaimed.go.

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

	tried, fitted bool            // see plan.fitted
	answer        answer          // what the reader last gave
	zeros         map[int]zeroUse // by the depth of a key in the path
}

func (c *claim) fullPath() itf.Path { return itf.Path{{Name: c.variable.name}}.With(c.path...) }

// prefix returns the full path of what the first segments of c.path lead to.
func (c *claim) prefix(depth int) itf.Path { return c.fullPath()[:depth+1] }

// covers reports whether the claim's part holds all that lies at a path.
func (c *claim) covers(path itf.Path) bool {
	return len(c.path) <= len(path) && slices.EqualFunc(c.path, path[:len(c.path)], itf.Segment.Selects)
}

// outranks reports whether c is the narrower claim, and so takes its part from other.
func (c *claim) outranks(other *claim) bool {
	if len(c.path) != len(other.path) {
		return len(c.path) > len(other.path)
	}
	return wildcards(c.path) < wildcards(other.path)
}

func wildcards(path itf.Path) (count int) {
	for _, segment := range path {
		if segment.IsEvery() || segment.IsAnyTag() {
			count++
		}
	}
	return count
}

// want returns what the spec has for a claim. Ignored parts are masked, and for a
// reader also those of narrower readers.
func (c *claim) want(state itf.State) (itf.Value, error) {
	if len(c.variable.claims) <= 1 && c == c.variable.whole { // the commonest case
		return c.variable.in(state), nil
	}
	if c.role == read {
		return c.without(state, ignored, read)
	}
	return c.without(state, ignored)
}

// alone returns the claim's part of a state, less every narrower claim.
func (c *claim) alone(state itf.State) (itf.Value, error) {
	return c.without(state, ignored, read, returned)
}

// without returns the claim's part of a state, less the narrower claims of some roles.
func (c *claim) without(state itf.State, roles ...role) (itf.Value, error) {
	var narrower []*claim
	for _, other := range c.variable.claims {
		if slices.Contains(roles, other.role) && other.outranks(c) {
			narrower = append(narrower, other)
		}
	}
	return c.project(mask(c.variable.in(state), narrower, 0), 0)
}

// mask hides the claimed parts of v, which lies at a depth of their paths, and
// any record that has no other field.
func mask(v itf.Value, claims []*claim, depth int) itf.Value {
	if len(claims) == 0 {
		return v
	}
	if endsAt(claims, depth) {
		return itf.Mask()
	}
	v = asClaimed(v, claims, depth)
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

// asClaimed turns a variant into a record, if a claim goes on to its .tag or .value.
func asClaimed(v itf.Value, claims []*claim, depth int) itf.Value {
	if slices.ContainsFunc(claims, func(c *claim) bool { return c.path[depth].TakesAsRecord(v) }) {
		return v.AsRecord()
	}
	return v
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

// project returns the part of v at c.path[depth:]. Through [*] that is the same
// collection, of each element's part. It is Absent for a key, an index or a tag
// that this value happens to lack.
func (c *claim) project(v itf.Value, depth int) (itf.Value, error) {
	if depth == len(c.path) || v.Kind() == itf.Masked {
		return v, nil
	}
	segment := c.path[depth]
	if segment.IsEvery() && isCollection(v) {
		return c.projectEach(v, depth)
	}
	child := v.Child(segment)
	switch {
	case child.Kind() == itf.Absent && mayLack(v, segment):
		return itf.Value{}, nil
	case child.Kind() == itf.Absent:
		return itf.Value{}, fmt.Errorf("%w: %s finds nothing, because %s is %s",
			ErrPath, c.fullPath(), c.prefix(depth), v.Describe())
	}
	part, err := c.project(child, depth+1)
	if err != nil && segment.IsAnyTag() { // the path is meant for other tags
		return itf.Value{}, nil
	}
	return part, err
}

func isCollection(v itf.Value) bool {
	return v.Kind() == itf.List || v.Kind() == itf.Set || v.Kind() == itf.Map
}

// mayLack reports whether a segment is a key, an index or a tag, which values of
// v's type have on some steps and lack on others.
func mayLack(v itf.Value, segment itf.Segment) bool {
	switch v.Kind() {
	case itf.Map:
		return segment.Name == ""
	case itf.List:
		return segment.Key.Kind() == itf.Int
	case itf.Variant:
		return segment.Name != "" && !segment.TakesAsRecord(v)
	}
	return false
}

// projectEach projects the elements of the collection at a [*].
func (c *claim) projectEach(collection itf.Value, depth int) (parts itf.Value, err error) {
	parts = collection.Transform(func(_ itf.Segment, element itf.Value) itf.Value {
		part, failed := c.project(element, depth+1)
		err = cmp.Or(err, failed)
		return part
	})
	switch {
	case err != nil || c.role == ignored:
		return parts, err
	case collection.Kind() == itf.List && parts.Len() < collection.Len():
		return parts, c.gapsInList(collection, depth, parts.Len())
	case collection.Kind() == itf.Set && c.sharesElements(collection, depth):
		return parts, fmt.Errorf("%w: the elements of the set %s are read in separate parts, "+
			"so which go together would go unchecked; read %[2]s whole", ErrPath, c.prefix(depth))
	}
	return parts, nil
}

// gapsInList is the error for a list in which only some elements have the claim's part.
func (c *claim) gapsInList(collection itf.Value, depth, found int) error {
	whole := c.prefix(depth)
	tag, others := absentTag(collection, c.path[depth:])
	switch {
	case tag != "":
		return fmt.Errorf("%w: no element of the list %s has the tag %s%s; they have %s. "+
			"If that is no slip, read %[2]s whole", ErrPath, whole, tag, DidYouMean(tag, others), list(others))
	case found == 0:
		return fmt.Errorf("%w: no element of the list %s has %s; read %[2]s whole", ErrPath, whole, c.fullPath())
	}
	return fmt.Errorf("%w: only some elements of the list %s have %s, so their positions would go unchecked; "+
		"read %[2]s whole", ErrPath, whole, c.fullPath())
}

// sharesElements reports whether c and another reader each give a part of the
// elements of the set at a depth of c's path.
func (c *claim) sharesElements(set itf.Value, depth int) bool {
	if c.role != read || set.Len() == 0 {
		return false
	}
	if c.variable.supplier != nil && c.variable.supplier != c.reader {
		return true
	}
	// Readers of different tags share no element.
	compared := depth + 1
	if compared < len(c.path) && set.At(0).Kind() == itf.Variant && mayLack(set.At(0), c.path[compared]) {
		compared++
	}
	overlap := func(a, b itf.Segment) bool { return a.Selects(b) || b.Selects(a) }
	return slices.ContainsFunc(c.variable.claims, func(other *claim) bool {
		common := min(compared, len(other.path))
		return other != c && other.role == read && slices.EqualFunc(c.path[:common], other.path[:common], overlap)
	})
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
// a narrower claim names by its key.
func (c *claim) excuses(d Difference) bool {
	path := d.Path[1:]
	return slices.ContainsFunc(c.variable.claims, func(other *claim) bool {
		if !other.outranks(c) || len(other.path) != len(path) || !other.covers(path) {
			return false
		}
		last, at := other.path[len(path)-1], path[len(path)-1]
		switch {
		case last.IsEvery() || last.IsAnyTag():
			return false
		case at.Key.Kind() == itf.Int && !last.Key.Equal(at.Key):
			return false // [-1] is whichever element is last, and says nothing of the length
		}
		return other.role == ignored || d.Spec.Kind() == itf.Masked
	})
}
