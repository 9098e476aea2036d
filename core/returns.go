package core

import (
	"fmt"
	"slices"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
)

func (p *plan) claimResults(d *Driver) error {
	for _, h := range [...]*Handler{&d.Init, &d.Halt, &d.AfterStep} {
		if h.Returns != "" || h.Compare != nil {
			return fmt.Errorf("%w: only the result of an action can be compared, "+
				"not that of Init, Halt or AfterStep", ErrPath)
		}
	}
	for i := range d.Actions {
		h := &d.Actions[i]
		if h.Returns == "" && h.Compare == nil {
			continue
		}
		c, err := p.claim(h.Returns, returned, nil)
		if err != nil {
			return fmt.Errorf("Returns of %s: %w", h.Name, err)
		}
		if p.returns == nil {
			p.returns = map[*Handler]*claim{}
		}
		c.action = h.Name
		p.returns[h] = c
	}
	return nil
}

// compareResult compares a handler's result with its part of the next state.
func (p *plan) compareResult(codec *itf.Codec, step *Step, h *Handler, result any) ([]Difference, error) {
	c := p.returns[h]
	if c == nil {
		return nil, nil
	}
	want, err := c.want(step.After)
	if err != nil {
		return nil, err
	}
	if want.Kind() == itf.Absent {
		return []Difference{c.nowhere(step)}, nil
	}
	if h.Compare == nil && want.Kind() == itf.Variant {
		result = asOption(result)
	}
	return p.compareClaim(codec, step, c, result, h.Compare)
}

// asOption turns the results (value, ok) into a pointer, which stands for Some or None.
func asOption(result any) any {
	results, _ := result.(Results)
	if len(results) != 2 {
		return result
	}
	found, isBool := concrete(results[1]).(bool)
	switch {
	case !isBool:
		return result
	case found:
		return &results[0]
	}
	return (*any)(nil)
}

// nowhere is the difference for a result whose place the spec lacks on this
// step. It shows what the spec has on the way there.
func (c *claim) nowhere(step *Step) Difference {
	d := Difference{Path: c.fullPath(), Complaint: "returned a result for " + c.fullPath().String()}
	for d.Spec.Kind() == itf.Absent {
		d.Path = d.Path[:len(d.Path)-1]
		d.Spec, _ = step.After.Lookup(d.Path)
	}
	return d
}

// checkOtherResults fails if the step gives a new value to a part that only
// another action's Returns accounts for, since nothing would check that value.
func (p *plan) checkOtherResults(step *Step) error {
	if p.returns == nil || step.Index == 0 {
		return nil
	}
	for _, c := range p.claims {
		if c.role != returned || p.isChecked(c, step) {
			continue
		}
		value, isNew := p.newValue(c, step)
		if isNew {
			return &StepError{Step: step.Index, Err: fmt.Errorf("%w: %s sets %s to %s, and nothing checks that; "+
				"give it Returns(%#q) too, or add a State or IgnoreState for that path",
				ErrMissingState, step.Action, c.fullPath(), value.Brief(60), c.fullPath().String())}
		}
	}
	return nil
}

// isChecked reports whether anything checks the value that a step leaves in c's part.
func (p *plan) isChecked(c *claim, step *Step) bool {
	for part := range step.Parts() {
		leavesTheValue := part.State == step.State || c.isSameIn(part.After, step.After)
		if leavesTheValue && c.isAlsoClaimed(p.returns[part.handler]) {
			return true
		}
	}
	return false
}

func (c *claim) isSameIn(a, b itf.State) bool {
	inA, _ := c.alone(a) // a path that finds nothing gives Absent
	inB, _ := c.alone(b)
	return inA.Equal(inB)
}

// newValue returns a claim's part after a step, and whether it is new. Actions
// with no result commonly keep the last one, or put back the initial value.
func (p *plan) newValue(c *claim, step *Step) (now itf.Value, isNew bool) {
	now, _ = c.alone(step.After) // a path that finds nothing has nothing to check
	before, _ := c.alone(step.Before)
	initial, _ := c.alone(p.first)
	return now, now.Kind() != itf.Absent && !now.Equal(before) && !now.Equal(initial)
}

// isAlsoClaimed reports whether c's part was read, ignored or returned on a
// step whose handler has the claim own.
func (c *claim) isAlsoClaimed(own *claim) bool {
	v := c.variable
	if v.supplier != nil && !v.withoutResults {
		return true
	}
	return slices.ContainsFunc(v.claims, func(other *claim) bool {
		if !other.covers(c.path) {
			return false
		}
		switch other.role {
		case returned:
			return other == own
		case read:
			leftOut := v.withoutResults && c.outranks(other)
			return !leftOut
		}
		return true
	})
}
