package search

import (
	"cmp"
	"math"
	"slices"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf/steer"
)

// plan is a trace to make: some steps that were made before, and free ones after them.
type plan struct {
	prefix []step
	bias   *steer.Bias
	// length counts all its steps, and init.
	length int
}

func (p plan) script() (script steer.Script) {
	for _, s := range p.prefix {
		script = append(script, s.again())
	}
	free := steer.Step{Moves: []steer.Move{{Bias: p.bias}}}
	return append(script, slices.Repeat([]steer.Step{free}, p.length-len(script))...)
}

// rarity is how often a feature has come up, and the shortest way to it.
type rarity struct {
	feature
	count, round int
	// The first steps of that trace lead to it.
	trace *candidate
	steps int
}

// count takes in the features that a candidate has after its prefix.
func (x *explorer) count(c *candidate, prefix int) {
	for _, s := range c.features {
		r := x.known[s.id]
		if r == nil {
			r = &rarity{feature: s.feature, round: x.round, trace: c, steps: s.step + 1}
			x.known[s.id], x.order = r, append(x.order, r)
			if isBehaviour(s.feature) {
				x.behaviours++
			}
		}
		if s.step >= prefix || r.count == 0 {
			r.count++
		}
		if s.step+1 < r.steps {
			r.trace, r.steps = c, s.step+1
		}
	}
}

// record is the largest that a collection has been, and the shortest way there.
// The search goes on from it however common it is, to fill the collection further.
type record struct {
	number
	trace *candidate
	steps int
}

func (x *explorer) noteRecords(c *candidate) {
	for i, s := range c.steps[1:] {
		for _, size := range s.change().grown {
			mine := record{size, c, i + 2}
			k := slices.IndexFunc(x.records, func(r record) bool { return r.path == size.path })
			switch {
			case k < 0:
				x.records = append(x.records, mine)
			case size.value > x.records[k].value, size.value == x.records[k].value && mine.steps < x.records[k].steps:
				x.records[k] = mine
			}
		}
	}
}

// extension is how many free steps follow a prefix, in the middle round.
const extension = 8

// plan returns the traces of the next round. The first round runs free, the last
// extends the best traces to their full length, and the one between goes on from
// rare features.
func (x *explorer) plan() (plans []plan) {
	full, effort := x.MaxSteps+1, max(x.Traces, leastEffort)
	weights := make([]map[int][]int, 32) // shared, since Quint takes long to read each
	for i := range weights {
		weights[i] = x.habits.weights(x.luck)
	}
	add := func(prefix []step, length int) {
		bias := &steer.Bias{Weights: oneOf(x.luck, weights...), Edges: x.luck.IntN(8) > 0}
		if len(prefix) > 1 && x.luck.IntN(3) == 0 {
			bias.Weights = momentum(bias.Weights, prefix[len(prefix)-1])
		}
		bias.Prefer = x.habits.prefer(x.luck, prefix[max(0, len(prefix)-3):])
		plans = append(plans, plan{prefix, bias, min(length, full)})
	}
	if x.round == 0 {
		for range effort {
			add(nil, full)
		}
		return plans
	}
	budget := min(2*effort*full, max(2*x.perCall(), effort*full/2))
	if x.round == rounds-1 {
		best, _ := cover(x.eligible(), x.Traces, worthsOf(x.order))
		for _, c := range best {
			if len(c.steps) < full {
				add(x.lean(c, len(c.steps)), full)
				budget -= full
			}
		}
	}
	for _, prefix := range x.promising() {
		if budget <= 0 {
			break
		}
		length := len(prefix) + extension
		if x.round >= rounds-1 {
			length = full
		}
		add(prefix, length)
		budget -= plans[len(plans)-1].length
	}
	for ; budget > 0; budget -= full {
		add(nil, full)
	}
	return plans
}

// promising returns prefixes that end in rare features, drawn so that the best tend to come first.
func (x *explorer) promising() (prefixes [][]step) {
	type spot struct {
		trace *candidate
		steps int
	}
	var spots []spot
	promise, worth := map[spot]float64{}, worthsOf(x.order)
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
	type ticket struct {
		prefix []step
		wait   float64
	}
	var tickets []ticket
	for _, at := range spots {
		prefix := x.lean(at.trace, at.steps)
		room := x.MaxSteps + 1 - len(prefix)
		if room <= 0 {
			continue
		}
		odds := math.Pow(promise[at]*float64(min(room, extension))/float64(len(prefix)+extension), 2)
		for wait, turn := 0.0, 0; turn < 8; turn++ { // a prefix may be drawn again
			wait += x.luck.ExpFloat64() / odds * (1 + float64(turn*turn)/4)
			tickets = append(tickets, ticket{prefix, wait})
		}
	}
	slices.SortStableFunc(tickets, func(a, b ticket) int { return cmp.Compare(a.wait, b.wait) })
	for _, t := range tickets {
		prefixes = append(prefixes, t.prefix)
	}
	return prefixes
}

// lean returns a trace's first steps. While the search is young, it leaves out
// those that lead back to an earlier state, but for the last few.
func (x *explorer) lean(c *candidate, n int) (prefix []step) {
	if x.Reaching || n == len(c.steps) && x.round == rounds-1 {
		return c.steps[:n]
	}
	kept := max(1, n-pairReach-1)
	for _, s := range c.steps[:kept] {
		back := slices.IndexFunc(prefix, func(earlier step) bool { return earlier.after.Hash() == s.after.Hash() })
		if back >= 0 {
			prefix = prefix[:back+1]
		} else {
			prefix = append(prefix, s)
		}
	}
	return append(prefix, c.steps[kept:n]...)
}
