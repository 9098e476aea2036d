package quintexec

// Each process costs Quint's start-up, and holds all its states in memory.
const (
	statesPerPart = 3000     // while their size is unknown
	bytesPerPart  = 24 << 20 // once it is known
)

// nextParts returns the number of traces for each of the next processes, given
// how many there are so far and the size of their states. A batch of up to three
// parts' worth is made at once; of a larger one, two parts show the size first.
func (sim Simulation) nextParts(made, size int) []int {
	left, length := sim.Traces-made, sim.MaxSteps+1
	switch states := int64(left) * int64(length); {
	case sim.Reaching != "": // Quint stops at the first trace to reach it
		return shares(left, left)
	case made > 0:
		perPart := max(1, bytesPerPart/(size/made+1))
		return shares(left, 2*((left-1)/(2*perPart)+1))
	case states <= statesPerPart:
		return shares(left, 1)
	case states <= 3*statesPerPart:
		return shares(left, 2)
	}
	return shares(min(left, 2*max(1, statesPerPart/length)), 2)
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
