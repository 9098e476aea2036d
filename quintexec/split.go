package quintexec

// Each process costs Quint's start-up, and holds all its states in memory. How
// large those are shows only once some are made.
const (
	statesPerPart = 3000     // while their size is unknown
	bytesPerPart  = 24 << 20 // once it is known

	// A middling batch has up to this many states. It starts with one part, and
	// leaves the rest to a single process if the states are small.
	middling = 8 * statesPerPart
)

// part is the share of a batch that one process makes.
type part struct{ number, traces, samples int }

// progress is how much of a batch has been asked for, and the bytes of its states.
type progress struct{ parts, traces, size int }

// nextParts returns the parts that can be made at once after those so far.
func (sim Simulation) nextParts(done progress) []part {
	var parts []part
	before := done.traces
	for i, traces := range sim.nextCounts(done) {
		samples := sim.samples(before+traces) - sim.samples(before)
		parts = append(parts, part{number: done.parts + i, traces: traces, samples: samples})
		before += traces
	}
	return parts
}

// nextCounts returns the number of traces in each of the next parts.
func (sim Simulation) nextCounts(done progress) []int {
	left := sim.Traces - done.traces
	length := sim.MaxSteps + 1
	states := int64(sim.Traces) * int64(length)
	switch {
	case sim.Reaching != "": // Quint stops at the first trace to reach it
		return shares(left, left)
	case done.traces > 0:
		perPart := max(1, bytesPerPart/(done.size/done.traces+1))
		if states <= middling && left <= perPart {
			return shares(left, 1)
		}
		pairs := (left-1)/(2*perPart) + 1
		return shares(left, 2*pairs)
	case states <= statesPerPart:
		return shares(left, 1)
	case states <= 3*statesPerPart:
		return shares(left, 2)
	case states <= middling:
		return []int{max(1, 3*statesPerPart/2/length)}
	}
	return shares(min(left, 2*max(1, statesPerPart/length)), 2)
}

// likelyRest returns the part that follows the first of a middling batch if its
// states are small, as most specs' are.
func (sim Simulation) likelyRest() (part, bool) {
	first := sim.nextParts(progress{})
	if len(first) > 1 || first[0].traces == sim.Traces {
		return part{}, false
	}
	return sim.nextParts(progress{parts: 1, traces: first[0].traces})[0], true
}

// shares splits total evenly into at most n numbers above zero.
func shares(total, n int) []int {
	counts := make([]int, min(total, n))
	for i := range counts {
		counts[i] = (total + len(counts) - 1 - i) / len(counts)
	}
	return counts
}

// samples returns how many of the samples go to the first n traces.
func (sim Simulation) samples(n int) int {
	return n*(sim.MaxSamples/sim.Traces) + min(n, sim.MaxSamples%sim.Traces)
}
