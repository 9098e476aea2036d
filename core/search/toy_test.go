package search_test

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf/steer"
)

// The places of the safe's spec, and the branches of its any.
const (
	anyPlace   = 1
	digitPlace = 2

	press, look = 0, 1
	digits      = 8
)

// safe stands for Quint on a spec in which press(digit) adds to what was entered
// if the digit is the next of the code, and otherwise clears it. Look changes nothing.
// The condition to reach is that reach digits have been entered.
type safe struct {
	code  []int64
	reach int
}

func (safe) Branches() map[int]int { return map[int]int{anyPlace: 2} }

func (s safe) Follow(_ context.Context, seed uint64, scripts []steer.Script) (outcomes []steer.Outcome, _ error) {
	luck := rand.New(rand.NewPCG(seed, 0))
	for _, script := range scripts {
		outcomes = append(outcomes, s.follow(luck, script))
	}
	return outcomes, nil
}

func (s safe) follow(luck *rand.Rand, script steer.Script) steer.Outcome {
	o := steer.Outcome{Trace: &itf.Trace{HasCalls: true}, Reached: -1}
	entered := 0
	for i, step := range script {
		state := itf.State{Calls: []itf.Call{{Name: "init"}}}
		if i > 0 {
			branch, digit, allowed := decide(luck, append(slices.Clip(step.Moves), steer.Move{})[0])
			if !allowed {
				continue // only shrinking asks for such a digit, and its steps are optional
			}
			state, entered = stepOfSafe(branch, digit), s.next(entered, branch, digit)
		}
		var list []itf.Value
		for _, digit := range s.code[:entered] {
			list = append(list, itf.NewInt(digit))
		}
		state.Vars = itf.NewRecord(map[string]itf.Value{"entered": itf.NewList(list...)})
		at := len(o.Trace.States)
		if o.Reached < 0 && entered >= s.reach {
			o.Reached = at
		}
		o.Trace.States = append(o.Trace.States, state)
		o.Taken = append(o.Taken, steer.Taken{Step: i, First: at, Last: at})
	}
	return o
}

func (s safe) next(entered int, branch, digit int64) int {
	switch {
	case branch == look:
		return entered
	case entered < len(s.code) && digit == s.code[entered]:
		return entered + 1
	}
	return 0
}

// decide draws what a move leaves open, with no regard to its bias.
func decide(luck *rand.Rand, move steer.Move) (branch, digit int64, allowed bool) {
	chosen := map[int]int64{anyPlace: luck.Int64N(2), digitPlace: luck.Int64N(digits)}
	for _, c := range move.Route {
		chosen[c.Place], _ = c.Value.Int64()
	}
	digit = chosen[digitPlace]
	return chosen[anyPlace], digit, digit >= 0 && digit < digits
}

func stepOfSafe(branch, digit int64) itf.State {
	route := []itf.Choice{{Place: anyPlace, Value: itf.NewInt(branch)}}
	if branch == look {
		return itf.State{Calls: []itf.Call{{Name: "look"}}, Route: route}
	}
	value := itf.NewInt(digit)
	return itf.State{
		Calls: []itf.Call{{Name: "press", Args: []itf.Named{{Name: "digit", Value: value}}}},
		Route: append(route, itf.Choice{Place: digitPlace, Pick: "digit", Value: value}),
	}
}

// firstWith returns the first state in which so many digits have been entered, or -1.
func firstWith(trace *itf.Trace, entered int) int {
	return slices.IndexFunc(trace.States, func(s itf.State) bool { return s.Vars.Field("entered").Len() >= entered })
}

// intercepted is a follower whose Follow is replaced.
type intercepted struct {
	steer.Follower
	follow func(ctx context.Context, seed uint64, scripts []steer.Script) ([]steer.Outcome, error)
}

func (f intercepted) Follow(ctx context.Context, seed uint64, scripts []steer.Script) ([]steer.Outcome, error) {
	return f.follow(ctx, seed, scripts)
}
