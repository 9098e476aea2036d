package search

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/core"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf/steer"
)

// Refusable is an action whose handler refuses what the spec forbids.
type Refusable struct {
	Action string
	// Takes names the picks and arguments that the handler is given. A call is
	// forbidden only if it is so whatever the others are. If it is nil, the handler
	// is given the action's arguments, and all picks made within it.
	Takes []string
}

// Refusables returns the actions of a driver whose handlers refuse.
func Refusables(d *core.Driver) (actions []Refusable) {
	for _, h := range d.Actions {
		if h.Refuses != nil {
			actions = append(actions, Refusable{h.Name, append([]string{}, h.Picks...)})
		}
	}
	return actions
}

// So many calls are judged in each state, and so many of the forbidden ones are kept.
const (
	probesPerState   = 16
	refusalsPerState = 4
)

// AddRefusals gives each state of some steered traces a few calls that the spec forbids
// in it. It prefers near misses, and spreads them over the guards. Bounds are sought
// around the spec's numbers. It takes one call of Quint, and leaves nothing to chance.
func AddRefusals(
	ctx context.Context, f steer.Follower, traces []*itf.Trace, actions []Refusable, numbers []int64,
) error {
	g := newGuesser(traces, actions, numbers)
	scripts := make([]steer.Script, len(traces))
	for i, trace := range traces {
		scripts[i] = steer.Retrace(trace)
		g.addProbes(scripts[i], trace, rand.New(rand.NewPCG(trace.Hash(), uint64(i))))
	}
	outcomes, err := f.Follow(ctx, 0, scripts)
	if err != nil {
		return err
	}
	s := &sieve{kept: map[barrier]int{}, tried: map[id]bool{}}
	for i, o := range outcomes {
		var before []steer.Probe
		for _, taken := range o.Taken {
			states := traces[i].States
			if taken.Last >= len(states) || !states[taken.Last].Vars.Equal(o.Trace.States[taken.Last].Vars) {
				break // a nondet that cannot be steered went another way
			}
			allowed, forbidden := sortOut(scripts[i][taken.Step].Probes, taken.Verdicts)
			states[taken.Last].Refused = s.choose(states[taken.Last].Vars, forbidden, allowed, before)
			before = allowed
		}
	}
	return nil
}

// sortOut returns the probes that were allowed, and the calls that were forbidden.
func sortOut(probes []steer.Probe, verdicts []steer.Verdict) (allowed []steer.Probe, forbidden []itf.Call) {
	for i, verdict := range verdicts {
		p := probes[i]
		if verdict.Allowed {
			allowed = append(allowed, p)
		} else if verdict.Guard != 0 {
			call := itf.Call{Name: p.Call, Kind: itf.Action, Args: p.Args, Guard: itf.Quote{Node: verdict.Guard}}
			forbidden = append(forbidden, call)
		}
	}
	return allowed, forbidden
}

func probeOf(call itf.Call) steer.Probe { return steer.Probe{Call: call.Name, Args: call.Args} }

func probeID(p steer.Probe) id {
	sum := named(p.Call)
	for _, arg := range p.Args {
		sum = sum.and(id(arg.Value.Hash()))
	}
	return sum
}

// barrier is a guard of an action, and how near a miss is that it stops.
type barrier struct {
	action   string
	guard    int
	nearness int
}

// sieve chooses among forbidden calls.
type sieve struct {
	kept map[barrier]int
	// tried has each call that was kept, with its state.
	tried map[id]bool
}

// choose returns the calls to keep for a state: those of the barriers that have had the
// least of their share so far. Allowed and before are what this state and the last allow.
func (s *sieve) choose(vars itf.Value, forbidden []itf.Call, allowed, before []steer.Probe) (chosen []itf.Call) {
	type option struct {
		itf.Call
		barrier
		id id
	}
	options := make([]option, len(forbidden))
	for i, call := range forbidden {
		p := probeOf(call)
		stoppedBy := barrier{call.Name, call.Guard.Node, nearness(p, allowed, before)}
		options[i] = option{call, stoppedBy, probeID(p).and(id(vars.Hash()))}
	}
	cost := func(o option) int {
		const repeated = 4 // the application may yet differ, as it came by another way
		n := (s.kept[o.barrier] + 1) << (2 * (nextTo - o.nearness))
		if s.tried[o.id] {
			return repeated * n
		}
		return n
	}
	for len(options) > 0 && len(chosen) < refusalsPerState {
		best := slices.MinFunc(options, func(a, b option) int { return cost(a) - cost(b) })
		options = slices.DeleteFunc(options, func(o option) bool { return o.id == best.id })
		s.kept[best.barrier]++
		s.tried[best.id] = true
		chosen = append(chosen, best.Call)
	}
	return chosen
}

// How near a forbidden call comes to being allowed.
const (
	farOff = iota
	oneOff // but for one argument
	nextTo // it was a step ago, or is but for 1 in one number
)

func nearness(p steer.Probe, allowed, before []steer.Probe) (nearest int) {
	if slices.ContainsFunc(before, func(other steer.Probe) bool { return probeID(other) == probeID(p) }) {
		return nextTo
	}
	for _, other := range allowed {
		if other.Call != p.Call || len(other.Args) != len(p.Args) {
			continue
		}
		differing, near := 0, oneOff
		for i, arg := range p.Args {
			if arg.Value.Equal(other.Args[i].Value) {
				continue
			}
			differing++
			if arg.Value.Equal(plus(other.Args[i].Value, 1)) || arg.Value.Equal(plus(other.Args[i].Value, -1)) {
				near = nextTo
			}
		}
		if differing == 1 {
			nearest = max(nearest, near)
		}
	}
	return nearest
}
