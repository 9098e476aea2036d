package core

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
)

// CompareState compares a struct or string-keyed map with all the variables of
// a state, as a [Reader] of several would. The error is for a variable that
// got lacks or cannot stand for.
func CompareState(state itf.State, got any) ([]Difference, error) {
	d := &Driver{Readers: []Reader{{Read: func(context.Context) (any, error) { return got, nil }}}}
	steps, err := d.View.Steps(&itf.Trace{States: []itf.State{state}})
	if err != nil {
		return nil, err
	}
	p, err := newPlan(d, &steps[0])
	if err != nil {
		return nil, err
	}
	p.standalone = true
	differences, err := p.compare(context.Background(), &d.Codec, &steps[0])
	if e, ok := errors.AsType[*StepError](err); ok {
		err = e.Err
	}
	return differences, err
}

// compare reads the whole state and returns where it differs from the step's.
func (p *plan) compare(ctx context.Context, codec *itf.Codec, step *Step) (differences []Difference, err error) {
	for i := range p.variables {
		p.variables[i].supplier, p.variables[i].withoutResults = nil, false
	}
	for _, r := range p.groups {
		found, err := p.compareGroup(ctx, codec, step, r)
		if err != nil {
			return nil, &StepError{Step: step.Index, Reader: r.At, Err: err}
		}
		differences = append(differences, found...)
	}
	for _, c := range p.reads {
		if c == c.variable.whole && c.variable.supplier != nil {
			continue
		}
		found, err := p.compareRead(ctx, codec, step, c)
		if err != nil {
			return nil, &StepError{Step: step.Index, Reader: c.reader.At, Err: err}
		}
		differences = append(differences, found...)
	}
	if err := p.checkAllClaimed(step); err != nil {
		return nil, &StepError{Step: step.Index, Err: err}
	}
	if differences != nil {
		return differences, nil
	}
	return nil, p.checkZeros(step)
}

// compareRead compares what the reader of one path gives.
func (p *plan) compareRead(ctx context.Context, codec *itf.Codec, step *Step, c *claim) ([]Difference, error) {
	c.noteFit(step.After)
	got, err := c.reader.Read(ctx)
	if err != nil {
		return nil, fmt.Errorf("%w: the reader of %s returned an error: %w", ErrRead, c.fullPath(), err)
	}
	if len(c.path) > 0 {
		c.answer = answerOf(got)
	}
	return p.compareClaim(codec, step, c, got, c.reader.Compare)
}

// compareGroup compares what a reader of several variables gives.
func (p *plan) compareGroup(ctx context.Context, codec *itf.Codec, step *Step, r *Reader) ([]Difference, error) {
	isNeeded := func(v variable) bool { return !v.isTakenBefore(r) }
	if r.Rank > 0 && !slices.ContainsFunc(p.variables, isNeeded) {
		return nil, nil // it is overridden, so its application may not even run
	}
	got, err := r.Read(ctx)
	if err != nil {
		return nil, fmt.Errorf("%w: a reader returned an error: %w", ErrRead, err)
	}
	fields, err := codec.Fields(got)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrRead, err)
	}
	var differences []Difference
	for _, field := range fields {
		found, err := p.compareField(codec, step, r, field)
		if err != nil {
			return nil, err
		}
		differences = append(differences, found...)
	}
	return differences, nil
}

// compareField compares a field of r's result, if r is the one to give its
// variable. Any other field is left untouched.
func (p *plan) compareField(codec *itf.Codec, step *Step, r *Reader, field itf.Field) (_ []Difference, err error) {
	name := fieldName{field.Name, field.Exact}
	v, known := p.byField[name]
	if !known {
		v, err = p.variableFor(field)
		if err != nil {
			return nil, err
		}
		p.byField[name] = v
	}
	if v == nil || v.isTakenBefore(r) {
		return nil, nil
	}
	rival := v.reader()
	if rival != nil && rival.Rank == r.Rank {
		return nil, twoReaders(v.name, rival, r)
	}
	v.supplier = r
	got, err := field.Read()
	if err != nil {
		return nil, fmt.Errorf("%w: %s: %w", ErrRead, v.name, err)
	}
	return p.compareClaim(codec, step, &claim{variable: v, reader: r}, got, nil)
}

// variableFor returns the variable that a Go field supplies, or nil for a
// struct field that was given no name and fits no variable.
func (p *plan) variableFor(field itf.Field) (found *variable, err error) {
	if field.Exact {
		return p.resolve(itf.Path{{Name: field.Name}})
	}
	for i := range p.variables {
		v := &p.variables[i]
		if v.isIgnored() || !itf.SameName(lastSegment(v.full), field.Name) {
			continue
		}
		if found != nil {
			return nil, fmt.Errorf("%w: the field %s fits both %s and %s; tag it, as in `quint:%q`",
				ErrCollision, field.Name, found.full, v.full, v.name)
		}
		found = v
	}
	return found, nil
}

// compareClaim returns the differences between got and a claim's part of the step.
func (p *plan) compareClaim(codec *itf.Codec, step *Step, c *claim, got any, judge Comparer) ([]Difference, error) {
	want, err := c.want(step.After)
	if err != nil {
		return nil, err
	}
	found, err := differ(codec, want, got, judge)
	if err != nil && c.role == read {
		// A reader may give the parts that Returns claims, but need not.
		less, _ := c.alone(step.After)
		if !less.Equal(want) {
			c.variable.withoutResults = true
			found, err = differ(codec, less, got, judge)
		}
	}
	if err != nil && c.answer == noValue && judge == nil {
		found, err = []Difference{{Spec: want}}, nil // the application lacks the part
	}
	if err != nil {
		return nil, p.incomparable(c, step, err)
	}
	var differences []Difference
	for _, d := range found {
		d.Path = c.absolute(d.Path)
		if c.excuses(d) {
			continue
		}
		if c.reader != nil {
			d.Reader = c.reader.At
		}
		if !d.Element {
			d.Was, _ = step.Before.Lookup(d.Path) // it may well have been absent
		}
		differences = append(differences, d)
	}
	return differences, nil
}

func differ(codec *itf.Codec, want itf.Value, got any, judge Comparer) ([]Difference, error) {
	switch {
	case want.Kind() == itf.Absent && answerOf(got) != someValue:
		return nil, nil
	case judge != nil && want.Kind() != itf.Absent:
		complaint, err := judge(want, concrete(got))
		if err != nil || complaint == "" {
			return nil, itf.Under(err)
		}
		return []Difference{{Spec: want, Complaint: complaint}}, nil
	}
	app, err := codec.Marshal(got, want)
	if err != nil || app.Equal(want) {
		return nil, err
	}
	return Diff(want, app), nil
}

// incomparable gives the full path of a Go value that cannot stand for the
// spec's, and advises IgnoreState if that would help.
func (p *plan) incomparable(c *claim, step *Step, err error) error {
	var e *itf.ValueError
	if !errors.As(err, &e) {
		return fmt.Errorf("%w: %w", ErrIncomparable, err)
	}
	path := c.absolute(e.Path)
	// A declared path cannot be ignored as well, but a part of it can.
	isDeclared := len(path) <= len(c.fullPath()) && slices.Contains(c.variable.claims, c)
	advice := ""
	if e.Maskable && !isDeclared && !p.standalone {
		advice = fmt.Sprintf("; or leave it out with IgnoreState(%#q)", inEveryElement(path).String())
	}
	return fmt.Errorf("%w: %w%s%s",
		ErrIncomparable, &itf.ValueError{Path: path, Err: e.Err}, advice, c.variable.tagHint(step.After))
}

// inEveryElement returns a path with [*] for the keys and indexes on the way.
func inEveryElement(path itf.Path) itf.Path {
	path = slices.Clone(path)
	for i := range len(path) - 1 {
		path[i] = itf.Segment{Name: path[i].Name}
	}
	return path
}

// concrete returns a result as its reader or handler made it, without the
// reflect.Value that may have kept its static type for [itf.Marshal].
func concrete(x any) any {
	switch x := x.(type) {
	case reflect.Value:
		if !x.IsValid() || !x.CanInterface() {
			return nil
		}
		return x.Interface()
	case Results:
		all := make(Results, len(x))
		for i := range x {
			all[i] = concrete(x[i])
		}
		return all
	}
	return x
}
