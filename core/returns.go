package core

import (
	"fmt"
	"slices"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
)

func (p *plan) claimResults(d *Driver) error {
	for _, h := range [...]*Handler{&d.Init, &d.Halt, &d.AfterStep} {
		if h.Returns != "" || h.Compare != nil {
			return fmt.Errorf("%w: only the result of an action can be compared, not that of Init, Halt or AfterStep", ErrPath)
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
	want, err := c.want(step.After, false)
	if err != nil {
		return nil, err
	}
	if want.Kind() == itf.Absent {
		return []Difference{c.nowhere(step)}, nil
	}
	if results, ok := result.(Results); ok && len(results) == 2 && h.Compare == nil {
		if found, ok := concrete(results[1]).(bool); ok && want.Kind() == itf.Variant {
			if result = (*any)(nil); found {
				result = &results[0]
			}
		}
	}
	return c.compare(nil, codec, step, result, h.Compare)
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
// another action's Returns accounts for. Keeping or resetting it is no news.
func (p *plan) checkOtherResults(step *Step, h *Handler) error {
	for i := 0; i < len(p.variables) && p.returns != nil && step.Index > 0; i++ {
		for _, c := range p.variables[i].claims {
			if c.role != returned || c.isAlsoClaimed(p.returns[h]) {
				continue
			}
			every := func(role) bool { return true }
			now, _ := c.without(step.After, every) // a path that finds nothing has nothing to check
			before, _ := c.without(step.Before, every)
			if first, _ := c.without(p.first, every); now.Kind() != itf.Absent && !now.Equal(before) && !now.Equal(first) {
				return &StepError{Step: step.Index, Err: fmt.Errorf(
					"%w: %s sets %s to %s, and nothing checks that; give it Returns(%#q) too, or add a State or IgnoreState for that path",
					ErrMissingState, step.Action, c.fullPath(), now.Brief(60), c.fullPath().String())}
			}
		}
	}
	return nil
}

// isAlsoClaimed reports whether c's part was read, ignored or returned on a
// step whose handler has the claim own.
func (c *claim) isAlsoClaimed(own *claim) bool {
	v := c.variable
	if v.supplier != nil && !v.withoutResults {
		return true
	}
	return slices.ContainsFunc(v.claims, func(other *claim) bool {
		covers := len(other.path) <= len(c.path) && slices.EqualFunc(other.path, c.path[:len(other.path)], itf.Segment.Selects)
		return covers && (other == own || other.role == ignored || other.role == read && !(v.withoutResults && c.outranks(other)))
	})
}
