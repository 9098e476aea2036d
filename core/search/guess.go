package search

import (
	"math/big"
	"math/rand/v2"
	"slices"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf/steer"
)

// guesser makes up calls that the spec may forbid, from the calls and states of some traces.
type guesser struct {
	actions []*target
	numbers []int64
}

// target is a refusable action, and the values that its parameters have had.
type target struct {
	name   string
	params []parameter
}

// parameter has its name as the spec spells it.
type parameter struct {
	name   string
	values []itf.Value
	// signed is set unless all its integers were positive.
	signed bool
}

func newGuesser(traces []*itf.Trace, actions []Refusable, numbers []int64) *guesser {
	g := &guesser{numbers: numbers}
	for _, action := range actions {
		t := &target{name: action.Action}
		own, all := valuesByName(traces, action.Action)
		if len(own) == 0 { // it was never taken, but other actions may have such parameters
			own = all
		}
		if action.Takes == nil {
			action.Takes = ownNames(traces, action.Action)
		}
		for _, name := range action.Takes {
			i := slices.IndexFunc(own, func(p parameter) bool { return p.name == name })
			if i < 0 {
				i = slices.IndexFunc(own, func(p parameter) bool { return itf.SameName(p.name, name) })
			}
			if i >= 0 {
				t.params = append(t.params, own[i].with(all))
			}
		}
		g.actions = append(g.actions, t)
	}
	return g
}

// ownNames returns those of an action's arguments, and of the picks made in it or in what it calls.
func ownNames(traces []*itf.Trace, action string) (names []string) {
	add := func(values []itf.Named) {
		for _, n := range values {
			if !slices.Contains(names, n.Name) {
				names = append(names, n.Name)
			}
		}
	}
	for _, trace := range traces {
		for _, state := range trace.States[1:] {
			for call := range itf.AllCalls(state.Calls) {
				if !itf.NameFits(action, call.Name) {
					continue
				}
				add(call.Args)
				for within := range itf.AllCalls([]itf.Call{*call}) {
					add(within.Picks)
				}
			}
		}
	}
	return names
}

// valuesByName returns the picks and arguments of the steps that call an action, and of all steps.
func valuesByName(traces []*itf.Trace, action string) (own, all []parameter) {
	ownSeen, allSeen := map[id]bool{}, map[id]bool{}
	for _, trace := range traces {
		for _, state := range trace.States[1:] {
			callsIt := false
			for call := range itf.AllCalls(state.Calls) {
				callsIt = callsIt || itf.NameFits(action, call.Name)
			}
			for _, n := range namedValues(state, true) {
				all = addValue(all, allSeen, n)
				if callsIt {
					own = addValue(own, ownSeen, n)
				}
			}
		}
	}
	return own, all
}

// namedValues returns the arguments and picks of the calls that led to a state.
func namedValues(state itf.State, withUnused bool) (values []itf.Named) {
	for call := range itf.AllCalls(state.Calls) {
		values = append(append(values, call.Picks...), call.Args...)
	}
	for _, choice := range state.Route {
		if choice.Unused && withUnused {
			values = append(values, itf.Named{Name: choice.Pick, Value: choice.Value})
		}
	}
	return values
}

func addValue(params []parameter, seen map[id]bool, n itf.Named) []parameter {
	key := named(n.Name).and(id(n.Value.Hash()))
	if seen[key] {
		return params
	}
	seen[key] = true
	i := slices.IndexFunc(params, func(p parameter) bool { return p.name == n.Name })
	if i < 0 {
		i, params = len(params), append(params, parameter{name: n.Name})
	}
	params[i].values = append(params[i].values, n.Value)
	params[i].signed = params[i].signed || n.Value.Kind() == itf.Int && n.Value.BigInt().Sign() <= 0
	return params
}

// with adds the values of the same kind that its name has in any step, as the action may always forbid some.
func (p parameter) with(all []parameter) parameter {
	namesake := all[slices.IndexFunc(all, func(other parameter) bool { return other.name == p.name })]
	namesake.values = slices.DeleteFunc(slices.Clone(namesake.values), func(v itf.Value) bool { return !p.takes(v) })
	return namesake
}

func (p parameter) takes(v itf.Value) bool {
	isTooLow := v.Kind() == itf.Int && !p.signed && v.BigInt().Sign() < 0
	return v.Kind() == p.values[0].Kind() && !isTooLow
}

// moment is a state of a trace, for which calls are made up.
type moment struct {
	*guesser
	luck *rand.Rand
	// history has the picks and arguments so far, the latest last.
	history []itf.Named
	// held are the state's integers, and changed those that the last step put there.
	held, changed []itf.Value
}

// addProbes gives each step of a trace's script its probes.
func (g *guesser) addProbes(script steer.Script, trace *itf.Trace, luck *rand.Rand) {
	m := &moment{guesser: g, luck: luck}
	next := 0
	for i, s := range stepsOf(trace) {
		for ; next <= s.last; next++ {
			m.history = append(m.history, namedValues(trace.States[next], false)...)
		}
		m.held, m.changed = integersIn(nil, s.after, itf.Value{}), integersIn(nil, s.after, s.before)
		script[i].Probes = m.probes()
	}
}

// integersIn appends the integers of a value, less those that stood in the same place before.
func integersIn(found []itf.Value, v, before itf.Value) []itf.Value {
	const most = 200
	switch {
	case len(found) >= most || v.Hash() == before.Hash():
		return found
	case v.Kind() == itf.Int:
		return append(found, v)
	}
	for at, child := range v.Children() {
		var old itf.Value
		if !at.IsEvery() {
			old = before.Child(at)
		}
		if old.Kind() == itf.Absent && v.Kind() == itf.Map {
			found = integersIn(found, at.Key, itf.Value{})
		}
		found = integersIn(found, child, old)
	}
	return found
}

// probes returns different calls, of each action in turn. The first of each has the latest values.
func (m *moment) probes() (probes []steer.Probe) {
	const tries = 3 * probesPerState
	seen := map[id]bool{}
	order := m.luck.Perm(len(m.actions))
	for try := 0; try < tries && len(probes) < probesPerState; try++ {
		t := m.actions[order[try%len(order)]]
		p := steer.Probe{Call: t.name}
		for _, param := range t.params {
			v := m.value(param)
			if try < min(len(order), probesPerState/2) {
				v = m.recent(param, 0)
			}
			p.Args = append(p.Args, itf.Named{Name: param.name, Value: v})
		}
		for _, p := range m.withNeighbour(p, t) {
			if !seen[probeID(p)] {
				seen[probeID(p)], probes = true, append(probes, p)
			}
		}
	}
	return probes
}

// withNeighbour returns a call and, now and then, one with a number of it one higher or lower.
// If just one of the two is allowed, the other is next to a bound.
func (m *moment) withNeighbour(p steer.Probe, t *target) []steer.Probe {
	for _, i := range m.luck.Perm(len(p.Args)) {
		next := plus(p.Args[i].Value, oneOf[int64](m.luck, 1, 1, 1, -1))
		if t.params[i].takes(next) && m.luck.IntN(3) > 0 {
			return []steer.Probe{p, withArgument(p, i, next)}
		}
	}
	return []steer.Probe{p}
}

func withArgument(p steer.Probe, i int, v itf.Value) steer.Probe {
	p.Args = slices.Clone(p.Args)
	p.Args[i].Value = v
	return p
}

// value returns one that a parameter had lately or anywhere, or a number near a bound.
func (m *moment) value(p parameter) itf.Value {
	if p.values[0].Kind() == itf.Int && len(m.held) > 0 && m.luck.IntN(4) > 0 {
		v := m.number()
		if p.takes(v) {
			return v
		}
	}
	if m.luck.IntN(2) == 0 {
		return m.recent(p, oneOf(m.luck, 0, 0, 1, 2, m.luck.IntN(8)))
	}
	return oneOf(m.luck, p.values...)
}

// number returns one that the state holds or the spec mentions, or what is left between two such.
func (m *moment) number() itf.Value {
	held := oneOf(m.luck, m.held...)
	if len(m.changed) > 0 && m.luck.IntN(2) == 0 {
		held = oneOf(m.luck, m.changed...)
	}
	if len(m.numbers) == 0 || m.luck.IntN(3) > 0 {
		return held
	}
	limit := big.NewInt(oneOf(m.luck, m.numbers...))
	if m.luck.IntN(3) > 0 {
		limit.Sub(limit, held.BigInt())
	}
	return itf.NewBigInt(limit)
}

// recent returns the value that a parameter's name had so many different values ago, or else any that it has.
func (m *moment) recent(p parameter, ago int) itf.Value {
	var passed []itf.Value
	for _, n := range slices.Backward(m.history) {
		if n.Name != p.name || !p.takes(n.Value) || slices.ContainsFunc(passed, n.Value.Equal) {
			continue
		}
		if len(passed) == ago {
			return n.Value
		}
		passed = append(passed, n.Value)
	}
	return oneOf(m.luck, p.values...)
}

// plus adds to an integer. Of any other value, it returns the absent one.
func plus(v itf.Value, n int64) itf.Value {
	if v.Kind() != itf.Int {
		return itf.Value{}
	}
	return itf.NewBigInt(new(big.Int).Add(v.BigInt(), big.NewInt(n)))
}
