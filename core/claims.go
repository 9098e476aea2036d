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
	reader   *Reader
}

func (c *claim) fullPath() itf.Path { return itf.Path{{Name: c.variable.name}}.With(c.path...) }

// outranks reports whether c is the narrower claim, and so takes its part from other.
func (c *claim) outranks(other *claim) bool {
	named := func(p itf.Path) int { return len(slices.DeleteFunc(slices.Clone(p), itf.Segment.IsEvery)) }
	return len(c.path) > len(other.path) || len(c.path) == len(other.path) && len(c.path) > 0 && named(c.path) > named(other.path)
}

type variable struct {
	index  int    // among the fields of a state
	name   string // the shortest that is clear
	full   string
	claims []*claim
	whole  *claim // reads or ignores all of it

	// On this pass over the readers:
	supplier       *Reader // the reader of several that gave it
	withoutResults bool    // a reader lacked the parts that Returns claims
}

func (v *variable) isIgnored() bool { return v.whole != nil && v.whole.role == ignored }

// reader returns what gives the whole variable so far on this pass, or nil.
func (v *variable) reader() *Reader {
	if v.supplier == nil && v.whole != nil {
		return v.whole.reader
	}
	return v.supplier
}

// isTakenBefore reports whether r's value for the variable is of no use.
func (v *variable) isTakenBefore(r *Reader) bool {
	return v.isIgnored() || v.reader() != nil && v.reader().Rank < r.Rank
}

// plan is what is compared with what, for one driver and one trace.
type plan struct {
	view      View
	first     itf.State
	variables []variable
	reads     []*claim
	groups    []*Reader
	returns   map[*Handler]*claim
}

func newPlan(d *Driver, steps []Step) (*plan, error) {
	first := steps[0].After
	p := &plan{view: d.View, first: first, variables: make([]variable, 0, first.Vars.Len())}
	for full := range first.Vars.Fields() {
		p.variables = append(p.variables, variable{index: len(p.variables), name: first.ShortName(full), full: full})
	}
	for i := range d.Readers {
		r := &d.Readers[i]
		if r.Read == nil {
			return nil, fmt.Errorf("%w: the reader of %q has no Read", ErrRead, r.Path)
		}
		if r.Path == "" {
			p.groups = append(p.groups, r)
			continue
		}
		c, err := p.claim(r.Path, read, r, steps)
		if err != nil {
			return nil, &StepError{Reader: r.At, Err: err}
		}
		p.reads = append(p.reads, c)
	}
	slices.SortStableFunc(p.groups, func(a, b *Reader) int { return cmp.Compare(a.Rank, b.Rank) })
	for _, path := range append(slices.Clip(d.Ignore), d.View.ActionPath, d.View.NondetPath) {
		if path == "" || (path == d.View.ActionPath || path == d.View.NondetPath) && p.isRead(path) {
			continue
		}
		if _, err := p.claim(path, ignored, nil, steps); err != nil {
			return nil, fmt.Errorf("IgnoreState: %w", err)
		}
	}
	for i := range d.Actions {
		if h := &d.Actions[i]; h.Returns != "" {
			c, err := p.claim(h.Returns, returned, nil, steps)
			if err != nil {
				return nil, fmt.Errorf("Returns of %s: %w", h.Name, err)
			}
			if p.returns == nil {
				p.returns = map[*Handler]*claim{}
			}
			p.returns[h] = c
		}
	}
	return p, nil
}

func (p *plan) isRead(path string) bool {
	return slices.ContainsFunc(p.reads, func(c *claim) bool { return c.reader.Path == path })
}

// resolve returns the variable that a path starts at.
func (p *plan) resolve(path itf.Path) (*variable, error) {
	full, err := p.first.Resolve(path[0].Name)
	if err != nil {
		return nil, fmt.Errorf("%w%s", err, p.view.pathHint(p.first, path))
	}
	return &p.variables[slices.IndexFunc(p.variables, func(v variable) bool { return v.full == full })], nil
}

func (p *plan) claim(text string, role role, reader *Reader, steps []Step) (*claim, error) {
	path, err := itf.ParsePath(text)
	if err != nil {
		return nil, err
	}
	v, err := p.resolve(path)
	if err != nil {
		return nil, err
	}
	c := &claim{role: role, variable: v, path: path[1:], reader: reader}
	for _, other := range v.claims {
		if other.role != read || role == returned || other.path.String() != c.path.String() {
			continue
		}
		if role == read {
			return nil, fmt.Errorf("%w: %s has two readers%s", ErrDuplicate, c.fullPath(), declaredAt(other.reader.At, reader.At))
		}
		return nil, fmt.Errorf("%w: %s is both read and ignored; drop one of the two", ErrDuplicate, c.fullPath())
	}
	v.claims = append(v.claims, c)
	if len(c.path) == 0 && role != returned {
		v.whole = c
	}
	return c, c.checkFits(steps)
}

// checkFits fails if the path is wrong for some state and finds nothing in any.
func (c *claim) checkFits(steps []Step) (wrong error) {
	for i := range steps {
		part, err := c.project(steps[i].After.Vars.At(c.variable.index), 0)
		if err == nil && (part.Len() > 0 || part.Kind() != itf.Absent && !slices.ContainsFunc(c.path, itf.Segment.IsEvery)) {
			return nil
		}
		wrong = cmp.Or(wrong, err)
	}
	return wrong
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
	return parts, err
}

// want returns what the spec has for a claim, with narrower claims masked. Those
// of Returns are masked only on request, as a reader may well supply them too.
func (c *claim) want(state itf.State, withoutResults bool) (itf.Value, error) {
	v := state.Vars.At(c.variable.index)
	var narrower []*claim
	for _, other := range c.variable.claims {
		if other.outranks(c) && (other.role == ignored || c.role == read && (other.role == read || withoutResults)) {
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
	if len(claims) == 0 || v.Len() == 0 && (v.Kind() != itf.Variant || v.Payload().IsUnit()) {
		// A reader that reaches into an empty value checks that it is empty.
		if slices.ContainsFunc(claims, func(c *claim) bool { return c.role == read || len(c.path) == depth+1 && c.path[depth].IsEvery() }) {
			return found
		}
		if v.Kind() != itf.Variant || len(claims) == 0 {
			return append(found, path.String())
		}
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
