package search

import (
	"context"
	"slices"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf/steer"
)

// refusal is a refused call, and the state that has it.
type refusal struct {
	itf.Call
	state int
}

func refusalsOf(states []itf.State) (all []refusal) {
	for i, state := range states {
		for _, call := range state.Refused {
			all = append(all, refusal{call, i})
		}
	}
	return all
}

func withRefusals(trace *itf.Trace, refusals []refusal) *itf.Trace {
	changed := *trace
	changed.States = slices.Clone(trace.States)
	for i := range changed.States {
		changed.States[i].Refused = nil
	}
	for _, r := range refusals {
		changed.States[r.state].Refused = append(changed.States[r.state].Refused, r.Call)
	}
	return &changed
}

// dropRefusals drops refused calls for as long as the application still fails. It may
// need one that it answered well, if that changed something that the state does not show.
func (s *shrinker) dropRefusals(ctx context.Context) {
	kept := refusalsOf(s.best.Trace.States)
	for length := len(kept); length > 0; length = min(length/2, len(kept)) {
		for start := 0; start < len(kept); {
			fewer := slices.Concat(kept[:start], kept[min(start+length, len(kept)):])
			trace := withRefusals(s.best.Trace, fewer)
			state, fails := s.judge.Fails(ctx, trace)
			if ctx.Err() != nil {
				return
			}
			if !fails {
				start += length
				continue
			}
			s.best = newSpecimen(Failure{trace, state})
			s.judge.Improved(s.best.Failure)
			kept = refusalsOf(s.best.Trace.States)
		}
	}
}

// prober is a follower whose traces have some calls as refusals, in each state that forbids them.
type prober struct {
	steer.Follower
	probes []steer.Probe
}

// probing returns a follower for drafts of a trace, which keeps its refusals in them.
func probing(f steer.Follower, trace *itf.Trace) steer.Follower {
	p := prober{Follower: f}
	for _, r := range slices.Backward(refusalsOf(trace.States)) {
		p.probes = append(p.probes, probeOf(r.Call))
	}
	if p.probes == nil {
		return f
	}
	return p
}

// Follow implements [steer.Follower].
func (p prober) Follow(ctx context.Context, seed uint64, scripts []steer.Script) ([]steer.Outcome, error) {
	asking := make([]steer.Script, len(scripts))
	for i, script := range scripts {
		probes := p.variants(script)
		for _, step := range script {
			step.Probes = probes
			asking[i] = append(asking[i], step)
		}
	}
	outcomes, err := p.Follower.Follow(ctx, seed, asking)
	for i, o := range outcomes {
		for _, taken := range o.Taken {
			_, o.Trace.States[taken.Last].Refused = sortOut(asking[i][taken.Step].Probes, taken.Verdicts)
		}
	}
	return outcomes, err
}

// variants returns the probes for a draft. As its numbers may have changed, so do
// theirs: to small ones, and to those at or just past the draft's. The smallest come first.
func (p prober) variants(script steer.Script) []steer.Probe {
	const most = 10
	numbers := []itf.Value{itf.NewInt(1), itf.NewInt(2)}
	for _, step := range slices.Backward(script) {
		for _, move := range step.Moves {
			for _, c := range move.Route {
				if isUsedPick(c) && c.Value.Kind() == itf.Int {
					numbers = append(numbers, plus(c.Value, 1), c.Value)
				}
			}
		}
	}
	all := slices.Clone(p.probes)
	for _, n := range numbers {
		for _, probe := range p.probes {
			for i, arg := range probe.Args {
				if arg.Value.Kind() == itf.Int {
					all = append(all, withArgument(probe, i, n))
				}
			}
		}
	}
	var probes []steer.Probe
	seen := map[id]bool{}
	for _, probe := range all {
		if !seen[probeID(probe)] && len(probes) < most {
			seen[probeID(probe)], probes = true, append(probes, probe)
		}
	}
	slices.SortStableFunc(probes, func(a, b steer.Probe) int { return weighArgs(a.Args) - weighArgs(b.Args) })
	return probes
}

func weighArgs(args []itf.Named) (weight int) {
	for _, arg := range args {
		weight += size(arg.Value)
	}
	return weight
}
