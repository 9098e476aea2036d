package search

import (
	"slices"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf/steer"
)

// repairs mends a draft whose numbers no longer go with the state. A pick that
// emptied an account, say, does not once a deposit is gone; so where a number of
// the state has moved, a large pick moves by as much, one way or the other.
func (t trial) repairs() (drafts []draft) {
	const most, large = 6, 8
	for i, l := range slices.Backward(t.draft) {
		if l.from == nil || i == 0 {
			continue
		}
		shifts := shiftsBetween(nil, l.from.before, t.stateBefore(i))
		for _, c := range l.from.picks() {
			was, isSmall := c.Value.Int64()
			if !isSmall || max(was, -was) < large {
				continue
			}
			for _, shift := range shifts {
				drafts = append(drafts, t.draft.with(i, c.Place, itf.NewInt(was+shift)))
				drafts = append(drafts, t.draft.with(i, c.Place, itf.NewInt(was-shift)))
				if len(drafts) >= most {
					return drafts
				}
			}
		}
	}
	return drafts
}

// stateBefore returns the variables as they were when a step of the draft was tried.
func (t trial) stateBefore(step int) itf.Value {
	next := slices.IndexFunc(t.Taken, func(taken steer.Taken) bool { return taken.Step >= step })
	if next < 0 {
		next = len(t.Taken)
	}
	return t.Trace.States[t.Taken[next-1].Last].Vars
}

// shiftsBetween appends the different amounts by which integers in the same place differ.
func shiftsBetween(shifts []int64, was, now itf.Value) []int64 {
	if was.Hash() == now.Hash() {
		return shifts
	}
	a, wasInt := was.Int64()
	b, isInt := now.Int64()
	if wasInt && isInt && !slices.Contains(shifts, b-a) {
		return append(shifts, b-a)
	}
	for at, child := range was.Children() {
		if !at.IsEvery() {
			shifts = shiftsBetween(shifts, child, now.Child(at))
		}
	}
	return shifts
}
