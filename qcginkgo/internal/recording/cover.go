package recording

import "slices"

// Move is an action, or a pair of consecutive ones.
type Move struct {
	Action, Then string
	Pair         bool
}

// Moves returns the different moves in a sequence of actions.
func Moves(actions []string) map[Move]bool {
	moves := map[Move]bool{}
	for i, action := range actions {
		if moves[Move{Action: action}] = true; i > 0 {
			moves[Move{actions[i-1], action, true}] = true
		}
	}
	return moves
}

// Cover returns the indexes, in order, of a few traces that make all the moves
// that any makes. None of them can be left out.
func Cover(traces []map[Move]bool) (chosen []int) {
	made := map[Move]int{} // by how many of the chosen
	count := func(trace, times int) (n int) {
		for move := range traces[trace] {
			if made[move] == times {
				n++
			}
		}
		return n
	}
	add := func(trace, times int) {
		for move := range traces[trace] {
			made[move] += times
		}
	}
	for {
		best, gain := 0, 0
		for i := range traces {
			if n := count(i, 0); n > gain {
				best, gain = i, n
			}
		}
		if gain == 0 {
			break
		}
		chosen = append(chosen, best)
		add(best, 1)
	}
	var needed []int
	for _, i := range chosen {
		if count(i, 1) == 0 {
			add(i, -1)
		} else {
			needed = append(needed, i)
		}
	}
	slices.Sort(needed)
	return needed
}
