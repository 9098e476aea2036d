package search

import (
	"cmp"
	"math"
	"slices"
)

// spot is where the first steps of a trace lead. The search may go on from it.
type spot struct {
	trace *candidate
	steps int
}

// spots returns those of the features and the records, and how much each promises.
func (x *explorer) spots() (spots []spot, promise map[spot]float64) {
	promise = map[spot]float64{}
	worth := worthsOf(x.order)
	anyReached := x.Reaching && len(x.eligible()) > 0
	for _, r := range x.order {
		at := spot{r.trace, r.steps}
		if anyReached && r.trace.Reached < 0 {
			continue
		}
		if anyReached {
			at.steps = max(at.steps, r.trace.stepOf(r.trace.Reached)+1)
		}
		if promise[at] == 0 {
			spots = append(spots, at)
		}
		promise[at] += worth[r.sort] / float64(r.count)
	}
	for _, r := range x.records {
		at := spot{r.trace, r.steps}
		if promise[at] == 0 && !anyReached {
			spots = append(spots, at)
		}
		promise[at] += worth[anEffect] / 2
	}
	return spots, promise
}

// promising returns spots of rare features, drawn so that the best tend to come first.
func (x *explorer) promising() (drawn []spot) {
	const turns = 8 // how often a spot may be drawn
	type ticket struct {
		spot
		wait float64
	}
	var tickets []ticket
	spots, promise := x.spots()
	for _, at := range spots {
		length := x.leanLength(at)
		room := x.MaxSteps + 1 - length
		if room <= 0 {
			continue
		}
		odds := math.Pow(promise[at]*float64(min(room, extension))/float64(length+extension), 2)
		wait := 0.0
		for turn := range turns {
			wait += x.luck.ExpFloat64() / odds * (1 + float64(turn*turn)/4)
			tickets = append(tickets, ticket{at, wait})
		}
	}
	slices.SortStableFunc(tickets, func(a, b ticket) int { return cmp.Compare(a.wait, b.wait) })
	for _, t := range tickets {
		drawn = append(drawn, t.spot)
	}
	return drawn
}

// prunable returns how many of the first steps to a spot may lose their loops. While
// the search is young, that is all but the last few. Init never does.
func (x *explorer) prunable(at spot) int {
	isFinal := at.steps == len(at.trace.steps) && x.round == rounds-1
	if x.Reaching || isFinal {
		return 1
	}
	return max(1, at.steps-pairReach-1)
}

// lean returns steps that lead to a spot.
func (x *explorer) lean(at spot) []step {
	n := x.prunable(at)
	pruned, _ := withoutLoops(at.trace.steps[:n])
	return append(pruned, at.trace.steps[n:at.steps]...)
}

// leanLength returns how many steps lean would.
func (x *explorer) leanLength(at spot) int {
	n := x.prunable(at)
	return at.trace.loopless[n-1] + at.steps - n
}

// withoutLoops leaves out the steps that lead back to an earlier state. It also
// returns, for each step, how many would be left if that were the last.
func withoutLoops(steps []step) (rest []step, lengths []int) {
	lengthAt := map[uint64]int{} // by the state that rest then ends in
	for _, s := range steps {
		length, isLoop := lengthAt[s.after.Hash()]
		if isLoop {
			for _, dropped := range rest[length:] {
				delete(lengthAt, dropped.after.Hash())
			}
			rest = rest[:length]
		} else {
			rest = append(rest, s)
			lengthAt[s.after.Hash()] = len(rest)
		}
		lengths = append(lengths, len(rest))
	}
	return rest, lengths
}
