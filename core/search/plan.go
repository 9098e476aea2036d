package search

import (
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
		if repeatsPlace(s.route) { // it cannot be made again, so the pins after it would fit another state
			break
		}
		script = append(script, s.again())
	}
	free := steer.Step{Moves: []steer.Move{{Bias: p.bias}}}
	return append(script, slices.Repeat([]steer.Step{free}, p.length-len(script))...)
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
				add(x.lean(spot{c, len(c.steps)}), full)
				budget -= full
			}
		}
	}
	for _, at := range x.promising() {
		if budget <= 0 {
			break
		}
		prefix := x.lean(at)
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
