package search

import (
	"maps"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf/steer"
)

// habits is what the free steps so far show of a spec's choices.
type habits struct {
	// branches has a tally for each branch of each any, by its place.
	branches map[int][]tally
	// values has what each pick has taken, and counts how often.
	values map[int][]itf.Value
	counts map[landmark]int
}

type tally struct {
	// offered sums the shares of the draws that the branch had.
	offered float64
	taken   int
	// effects are the different ones that it had.
	effects map[id]bool
}

func newHabits(branches map[int]int) *habits {
	h := &habits{branches: map[int][]tally{}, values: map[int][]itf.Value{}, counts: map[landmark]int{}}
	for place, n := range branches {
		for range n {
			h.branches[place] = append(h.branches[place], tally{effects: map[id]bool{}})
		}
	}
	return h
}

// learn takes in a free step.
func (h *habits) learn(s step, bias *steer.Bias) {
	effect := s.change().shape()
	for _, choice := range s.route {
		branch, _ := choice.Value.Int64()
		if choice.Pick == "" {
			h.learnBranch(choice.Place, int(branch), bias.Weights[choice.Place], effect)
			continue
		}
		seen := landmark{choice.Place, choice.Value.Hash()}
		if h.counts[seen] == 0 {
			h.values[choice.Place] = append(h.values[choice.Place], choice.Value)
		}
		if bias.Prefer[choice.Place] == nil || h.counts[seen] == 0 {
			h.counts[seen]++
		}
	}
}

func (h *habits) learnBranch(place, branch int, weights []int, effect id) {
	tallies, sum := h.branches[place], 0
	for _, weight := range weights {
		sum += weight
	}
	for i, weight := range weights {
		tallies[i].offered += float64(weight) / float64(max(sum, 1))
	}
	tallies[branch].taken++
	tallies[branch].effects[effect] = true
}

// fewValues is the most values of a pick that is not wide.
const fewValues = 100

// landmarks returns the integers that wide picks have taken far more often than chance would have it.
func (h *habits) landmarks() map[landmark]bool {
	const most, often = 12, 8
	found := map[landmark]bool{}
	for place, values := range h.values {
		if len(values) <= fewValues || values[0].Kind() != itf.Int {
			continue
		}
		found[landmark{place: place}] = true // the pick is wide
		count := func(v itf.Value) int { return h.counts[landmark{place, v.Hash()}] }
		values = slices.Clone(values)
		slices.SortStableFunc(values, func(a, b itf.Value) int { return count(b) - count(a) })
		for _, v := range values[:most] {
			found[landmark{place, v.Hash()}] = count(v) >= often
		}
	}
	return found
}

// tempers are sets of factors for a branch's weight, from even to lopsided.
var tempers = [][]float64{{1}, {0.5, 1}, {0.3, 1, 1, 2}, {0, 0.2, 1, 1, 3}, {0, 0, 0.3, 1, 5}}

// weights draws a weight for each branch of each any. Each trace leans its own
// way, as a bug may need one action many times and another not at all.
func (h *habits) weights(luck *rand.Rand) map[int][]int {
	const heaviest = 12
	leanings := oneOf(luck, tempers...)
	all := map[int][]int{}
	for _, place := range slices.Sorted(maps.Keys(h.branches)) {
		var shares []float64
		for _, t := range h.branches[place] {
			shares = append(shares, t.need()*oneOf(luck, leanings...))
		}
		top := slices.Max(shares)
		for _, share := range shares {
			weight := 1
			if top > 0 {
				weight = int(math.Ceil(share / top * heaviest))
			}
			all[place] = append(all[place], weight)
		}
	}
	return all
}

// momentum returns weights under which the branches of a step come again and again, as filling a buffer takes.
func momentum(weights map[int][]int, last step) map[int][]int {
	leaning := maps.Clone(weights)
	for _, c := range last.route {
		if c.Pick == "" {
			branch, _ := c.Value.Int64()
			leaning[c.Place] = slices.Repeat([]int{1}, len(weights[c.Place]))
			leaning[c.Place][branch] = len(weights[c.Place])
		}
	}
	return leaning
}

// need is higher for a branch that is seldom enabled, and for one with many effects.
func (t tally) need() float64 {
	const prior = 10
	seldom := min((t.offered+prior)/(float64(t.taken)+prior), 4)
	return seldom * math.Sqrt(math.Sqrt(float64(1+len(t.effects)))) // unlike Pow, the same on every CPU
}

// prefer confines some picks to a value or two, so that steps meet on the same keys.
// Those of the latest steps come first.
func (h *habits) prefer(luck *rand.Rand, latest []step) map[int][]itf.Value {
	share := oneOf(luck, 0, 0.6, 1)
	var recent []id
	for _, s := range latest {
		recent = append(recent, s.keys(s.change())...)
	}
	all := map[int][]itf.Value{}
	for _, place := range slices.Sorted(maps.Keys(h.values)) {
		values := h.values[place]
		isScalar := values[0].Kind() == itf.Str || values[0].Kind() == itf.Int && len(values) <= fewValues
		if luck.Float64() >= share || !isScalar || len(values) < 2 {
			continue
		}
		first := oneOf(luck, values...)
		for _, key := range recent {
			i := slices.IndexFunc(values, func(v itf.Value) bool { return id(v.Hash()) == key })
			if i >= 0 {
				first = values[i]
			}
		}
		all[place] = []itf.Value{first}
		for len(values) > 2*len(all[place]) && len(all[place]) < 3 && luck.IntN(3) > 0 {
			all[place] = append(all[place], oneOf(luck, values...))
		}
	}
	return all
}
