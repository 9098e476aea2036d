package derive

import (
	"slices"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/quintexec/ir"
)

// effects has what each call and branch of a tree does in its own body, on any
// side of a conditional. What is done outside of them all stands under nil.
type effects map[*signature]*effect

type effect struct {
	assigns, changes, guards bool
	// reads has the picks that the changes depend on.
	reads []*pick
	// branch numbers a branch of an any that chooses among assignments, from 1.
	branch int
}

func effectsOf(root action) effects {
	all := effects{nil: {}}
	all.add(root, all[nil])
	return all
}

// add notes what an action does for its owner. It reports whether that, or
// anything that it calls, assigns a variable.
func (all effects) add(a action, owner *effect) (assigns bool) {
	switch a := a.(type) {
	case condition:
		owner.guards = true
	case assignment:
		owner.assigns = true
		if a.value.text != a.variable.text {
			owner.changes, owner.reads = true, appendNew(owner.reads, a.value.uses...)
		}
		return true
	case *choice:
		return all.addChoice(a, owner)
	case *call:
		if a.kind != "" {
			owner = &effect{}
			all[a.signature] = owner
		}
	}
	for _, part := range partsOf(a) {
		assigns = all.add(part, owner) || assigns
	}
	return assigns
}

func (all effects) addChoice(c *choice, owner *effect) (assigns bool) {
	for i, branch := range c.branches {
		if c.names[i] == nil {
			assigns = all.add(branch, owner) || assigns
			continue
		}
		own := &effect{}
		all[c.names[i]] = own
		number := len(all)
		if all.add(branch, own) {
			assigns = true
			if len(c.branches) > 1 {
				own.branch = number
			}
		}
	}
	return assigns
}

// partsOf returns the actions that an action is made of, unless it is a choice or must fail.
func partsOf(a action) []action {
	switch a := a.(type) {
	case conjunction:
		return a
	case *conditional:
		return a.sides
	case sequence:
		return []action{a.first, a.second}
	case binding:
		return []action{a.body}
	case *pick:
		return []action{a.body}
	case *call:
		return []action{a.body}
	case repetition:
		return []action{a.body}
	case expectation:
		return []action{a.body}
	}
	return nil
}

// describe gives a call the effects of a frame, and of the frames in it that are no calls.
func (all effects) describe(c *ir.Call, f *frame) {
	own := all[f.signature]
	if own != nil {
		c.Assigns, c.Changes = c.Assigns || own.assigns, c.Changes || own.changes
		c.Guards = c.Guards || own.guards
		c.Reads = slices.Concat(c.Reads, placesOf(own.reads))
	}
	for _, inner := range f.calls {
		own := all[inner.signature]
		if own != nil && own.branch != 0 {
			c.Branches = append(c.Branches, own.branch)
		}
		if !inner.isCall() {
			all.describe(c, inner)
		}
	}
}
