package core

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
)

// variable is one of the spec's, with the claims on it.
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

// in returns the variable's value in a state.
func (v *variable) in(state itf.State) itf.Value { return state.Vars.At(v.index) }

func (v *variable) isIgnored() bool { return v.whole != nil && v.whole.role == ignored }

// reader returns what gives the whole variable so far on this pass, or nil.
func (v *variable) reader() *Reader {
	if v.supplier == nil && v.whole != nil {
		return v.whole.reader
	}
	return v.supplier
}

// isTakenBefore reports whether the variable is ignored, or given by a reader of
// lower rank than r.
func (v *variable) isTakenBefore(r *Reader) bool {
	return v.isIgnored() || v.reader() != nil && v.reader().Rank < r.Rank
}

// plan is what is compared with what, for one driver and one trace.
type plan struct {
	view       View
	first      itf.State
	variables  []variable
	claims     []*claim
	reads      []*claim
	groups     []*Reader // the readers of several variables, by rank
	standalone bool      // there is no driver, so errors advise no declaration
	returns    map[*Handler]*claim
	byField    map[fieldName]*variable // what the groups' fields have stood for
}

type fieldName struct {
	name  string
	exact bool
}

// newPlan matches the driver's paths with the variables of a trace's first step.
func newPlan(d *Driver, step *Step) (*plan, error) {
	first := step.After
	p := &plan{view: d.View, first: first, variables: make([]variable, 0, first.Vars.Len())}
	for full := range first.Vars.Fields() {
		p.variables = append(p.variables, variable{index: len(p.variables), name: first.ShortName(full), full: full})
	}
	if err := p.claimReads(d); err != nil {
		return nil, err
	}
	if err := p.claimIgnored(d); err != nil {
		return nil, err
	}
	if err := p.claimResults(d); err != nil {
		return nil, err
	}
	declared := len(d.Readers) + len(d.Ignore) + len(p.returns)
	if declared == 0 && p.checkAllClaimed(step) == nil {
		return nil, fmt.Errorf("%w: the trace holds nothing but its actions, so nothing would be compared; "+
			"if the handlers do the checking, say so with IgnoreState(%#q)", ErrMissingState, p.variables[0].name)
	}
	return p, nil
}

func (p *plan) claimReads(d *Driver) error {
	for i := range d.Readers {
		r := &d.Readers[i]
		if r.Read == nil {
			return fmt.Errorf("%w: the reader of %q has no Read", ErrRead, r.Path)
		}
		if r.Path == "" {
			p.groups, p.byField = append(p.groups, r), map[fieldName]*variable{}
			continue
		}
		c, err := p.claim(r.Path, read, r)
		if err != nil {
			return &StepError{Reader: r.At, Err: err}
		}
		p.reads = append(p.reads, c)
	}
	slices.SortStableFunc(p.groups, func(a, b *Reader) int { return cmp.Compare(a.Rank, b.Rank) })
	return nil
}

// claimIgnored claims the driver's ignored paths, and those of the action and its
// picks unless they are read.
func (p *plan) claimIgnored(d *Driver) error {
	for _, path := range append(slices.Clip(d.Ignore), d.View.ActionPath, d.View.NondetPath) {
		isLabel := path == d.View.ActionPath || path == d.View.NondetPath
		if path == "" || isLabel && p.isRead(path) {
			continue
		}
		if _, err := p.claim(path, ignored, nil); err != nil {
			return fmt.Errorf("IgnoreState: %w", err)
		}
	}
	return nil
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
	i := slices.IndexFunc(p.variables, func(v variable) bool { return v.full == full })
	return &p.variables[i], nil
}

// claim adds a claim on the part at a path.
func (p *plan) claim(text string, role role, reader *Reader) (*claim, error) {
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
			return nil, twoReaders(c.fullPath().String(), other.reader, reader)
		}
		return nil, fmt.Errorf("%w: %s is both read and ignored; drop one of the two", ErrDuplicate, c.fullPath())
	}
	v.claims = append(v.claims, c)
	if len(c.path) == 0 && role != returned {
		v.whole = c
	}
	p.claims = append(p.claims, c)
	return c, nil
}

func twoReaders(path string, first, second *Reader) error {
	return fmt.Errorf("%w: %s has two readers%s", ErrDuplicate, path, declaredAt(first.At, second.At))
}
