package search

import "slices"

// cover orders candidates so that each adds the most to those before it, and
// returns the first n with what each adds. A feature counts again, for less and
// less, as a bug may show on only some of the traces that have it.
func cover(candidates []*candidate, n int, worth worths) (chosen []*candidate, gains []float64) {
	times := map[id]int{}
	gain := func(c *candidate) (sum float64) {
		for _, s := range c.features {
			repeats := float64(1 + times[s.id])
			sum += worth[s.sort] / (repeats * repeats)
		}
		return sum
	}
	type bid struct {
		*candidate
		gain float64
	}
	var bids []bid
	for _, c := range candidates {
		bids = append(bids, bid{c, gain(c)})
	}
	for len(chosen) < n && len(bids) > 0 {
		best := 0
		for i := range bids {
			if bids[i].gain > bids[best].gain {
				best = i
			}
		}
		// Gains only fall, so a bid that is still the highest when it is renewed wins.
		renewed := gain(bids[best].candidate)
		if renewed < bids[best].gain {
			bids[best].gain = renewed
			continue
		}
		chosen, gains = append(chosen, bids[best].candidate), append(gains, renewed)
		for _, s := range bids[best].features {
			times[s.id]++
		}
		bids = slices.Delete(bids, best, best+1)
	}
	return chosen, gains
}
