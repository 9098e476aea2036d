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
	differences, err := p.compare(context.Background(), &d.Codec, &steps[0])
	if e := (*StepError)(nil); errors.As(err, &e) {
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
		if differences, err = p.compareGroup(ctx, differences, codec, step, r); err != nil {
			return nil, &StepError{Step: step.Index, Reader: r.At, Err: err}
		}
	}
	for _, c := range p.reads {
		if c == c.variable.whole && c.variable.supplier != nil {
			continue
		}
		p.noteFit(c, step.After)
		got, err := c.reader.Read(ctx)
		if err != nil {
			err = fmt.Errorf("%w: the reader of %s returned an error: %w", ErrRead, c.fullPath(), err)
		} else {
			differences, err = c.compare(differences, codec, step, got, c.reader.Compare)
		}
		if err != nil {
			return nil, &StepError{Step: step.Index, Reader: c.reader.At, Err: err}
		}
	}
	if err := p.checkAllClaimed(step); err != nil {
		return nil, &StepError{Step: step.Index, Err: err}
	}
	return differences, nil
}

func (p *plan) compareGroup(ctx context.Context, differences []Difference, codec *itf.Codec, step *Step, r *Reader) ([]Difference, error) {
	open := func(v variable) bool { return !v.isTakenBefore(r) }
	if r.Rank > 0 && !slices.ContainsFunc(p.variables, open) { // overridden, so its application may not even run
		return differences, nil
	}
	got, err := r.Read(ctx)
	if err != nil {
		return nil, fmt.Errorf("%w: a reader returned an error: %w", ErrRead, err)
	}
	fields, err := itf.Fields(got)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrRead, err)
	}
	for _, field := range fields {
		key := fieldName{field.Name, field.Exact}
		v, known := p.byField[key]
		if !known {
			if v, err = p.variableFor(field); err != nil {
				return nil, err
			}
			p.byField[key] = v
		}
		if v == nil || v.isTakenBefore(r) {
			continue
		}
		if rival := v.reader(); rival != nil && rival.Rank == r.Rank {
			return nil, fmt.Errorf("%w: %s has two readers%s", ErrDuplicate, v.name, declaredAt(rival.At, r.At))
		}
		v.supplier = r
		c := claim{variable: v, reader: r}
		if differences, err = c.compare(differences, codec, step, field.Value, nil); err != nil {
			return nil, err
		}
	}
	return differences, nil
}

// variableFor returns the variable that a Go field supplies, or nil for an
// untagged struct field that is no variable.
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
			return nil, fmt.Errorf("%w: the field %s fits both %s and %s; tag it, as in `quint:%q`", ErrCollision, field.Name, found.full, v.full, v.name)
		}
		found = v
	}
	return found, nil
}

func (p *plan) checkAllClaimed(step *Step) error {
	var missing []string
	for i := range p.variables {
		if v := &p.variables[i]; v.whole == nil && v.supplier == nil {
			missing = unclaimed(missing, step.After.Vars.At(i), v.claims, itf.Path{{Name: v.name}})
		}
	}
	if missing == nil {
		return nil
	}
	return fmt.Errorf("%w: nothing reads %s; declare State(%#q, ...), or leave it out with IgnoreState(%#q)%s",
		ErrMissingState, list(missing), missing[0], missing[0], choreoHint(step.After))
}

// compare appends the differences between got and the claim's part of the step.
func (c *claim) compare(differences []Difference, codec *itf.Codec, step *Step, got any, judge Comparer) ([]Difference, error) {
	want, err := c.want(step.After, false)
	if err != nil {
		return nil, err
	}
	found, err := differ(codec, want, got, judge)
	if err != nil {
		if less, _ := c.want(step.After, true); !less.Equal(want) {
			c.variable.withoutResults = true
			found, err = differ(codec, less, got, judge)
		}
	}
	if err != nil {
		if e := (*itf.ValueError)(nil); errors.As(err, &e) {
			err = &itf.ValueError{Path: c.absolute(e.Path), Err: e.Err}
		}
		return nil, fmt.Errorf("%w: %w", ErrIncomparable, err)
	}
	for _, d := range found {
		if d.Path = c.absolute(d.Path); c.excuses(d) {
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
	case want.Kind() == itf.Absent && isZero(concrete(got)):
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

// isZero reports whether a reader's result says that its part does not exist.
func isZero(x any) bool {
	rv := reflect.ValueOf(x)
	return !rv.IsValid() || rv.IsZero() || (rv.Kind() == reflect.Slice || rv.Kind() == reflect.Map) && rv.Len() == 0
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
