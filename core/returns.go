package core

import (
	"fmt"
	"slices"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
)

// compareResult compares a handler's result with its part of the next state.
func (p *plan) compareResult(codec *itf.Codec, step *Step, h *Handler, result any) ([]Difference, error) {
	c := p.returns[h]
	if c == nil {
		return nil, nil
	}
	if results, ok := result.(Results); ok && len(results) == 2 && h.Compare == nil {
		want, _ := c.want(step.After, false) // compare reports the error
		if found, ok := results[1].(bool); ok && want.Kind() == itf.Variant {
			if result = (*any)(nil); found {
				result = &results[0]
			}
		}
	}
	return c.compare(nil, codec, step, result, h.Compare)
}

// checkOtherResults fails if the step gives a new value to a part that only
// another action's Returns accounts for. Keeping or resetting it is no news.
func (p *plan) checkOtherResults(step *Step, h *Handler) error {
	for i := 0; i < len(p.variables) && p.returns != nil && step.Index > 0; i++ {
		for _, c := range p.variables[i].claims {
			if c.role != returned || c.isAlsoClaimed(p.returns[h]) {
				continue
			}
			now, _ := c.want(step.After, false) // a path that finds nothing has nothing to check
			before, _ := c.want(step.Before, false)
			if first, _ := c.want(p.first, false); now.Kind() != itf.Absent && !now.Equal(before) && !now.Equal(first) {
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
