package search

import "slices"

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

func (r record) beats(other record) bool {
	return r.value > other.value || r.value == other.value && r.steps < other.steps
}

func (x *explorer) noteRecords(c *candidate) {
	for i, s := range c.steps[1:] {
		for _, size := range s.change().grown {
			mine := record{size, c, i + 2}
			k := slices.IndexFunc(x.records, func(r record) bool { return r.path == size.path })
			switch {
			case k < 0:
				x.records = append(x.records, mine)
			case mine.beats(x.records[k]):
				x.records[k] = mine
			}
		}
	}
}
