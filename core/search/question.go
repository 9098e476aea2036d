package search

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf/steer"
)

// About how many steps go to looking ahead: from a fork, for later journeys, and for a round of shrinking.
const (
	forkSteps     = 2000
	upcomingSteps = 16_000
	surveySteps   = 3000
)

// scriptsPerChoice is how many scripts look ahead for each choice that is still to come.
const scriptsPerChoice = 12

// Question is what an [Atlas] asks of Quint at one time.
type Question struct{ parts []query }

// query is a script whose steps, from one on, stand for the legs of a plan.
type query struct {
	script steer.Script
	plan   []leg
	from   int
}

// Name is the same for questions that have the same answer.
func (q Question) Name() string { return fmt.Sprintf("choices %d %x", Version, q.id()) }

func (q Question) id() (sum id) {
	for _, part := range q.parts {
		sum = sum.and(named("script"))
		for _, step := range part.script {
			sum = sum.and(named("step"))
			for _, m := range step.Moves {
				sum = sum.and(routeID(m.Route), flag(m.Near), named(m.Call), valuesID(m.Args), valuesID(m.Chosen))
			}
			for _, probe := range step.Probes {
				sum = sum.and(probeID(probe))
			}
		}
	}
	return sum
}

// Answer returns a trace for each of the question's scripts.
func (q Question) Answer(ctx context.Context, f steer.Follower) ([]*itf.Trace, error) {
	scripts := make([]steer.Script, len(q.parts))
	for i, part := range q.parts {
		scripts[i] = part.script
	}
	outcomes, err := q.follow(ctx, f, scripts)
	if err != nil {
		return nil, err
	}
	traces := make([]*itf.Trace, len(outcomes))
	for i, o := range outcomes {
		for _, taken := range o.Taken {
			probes := scripts[i][taken.Step].Probes
			if probes != nil {
				_, o.Trace.States[taken.Last].Refused = sortOut(probes, taken.Verdicts)
			}
		}
		traces[i] = o.Trace
	}
	return traces, nil
}

// follow makes one call of Quint, unless the steps would take longer than its start.
func (q Question) follow(ctx context.Context, f steer.Follower, scripts []steer.Script) ([]steer.Outcome, error) {
	const worthSplitting = 6000
	seed, steps := uint64(q.id()), 0
	for _, script := range scripts {
		steps += len(script)
	}
	if steps <= worthSplitting {
		return f.Follow(ctx, seed, scripts)
	}
	return followAll(ctx, f, rand.New(rand.NewPCG(seed, 1)), scripts, upcomingSteps)
}

func (q *Question) add(times int, script steer.Script, plan []leg, from int) {
	q.parts = append(q.parts, slices.Repeat([]query{{script, plan, from}}, times)...)
}

// addFork asks, first, for the trace as it is. Then it asks what else the spec allows at
// the fork, whether it allows the application's choice, and what may follow that.
func (q *Question) addFork(f fork, pins []steer.Move, plan []leg) {
	const optionScripts = 24
	done := len(f.legs)
	var retraced steer.Script
	for _, l := range f.legs {
		retraced = append(retraced, steer.Again(l.states[0]))
	}
	q.add(1, retraced, nil, 0)
	prefix := retraced[:done-1]
	q.add(optionScripts, slices.Concat(prefix, steer.Script{{Moves: []steer.Move{{Route: f.leg().aim}}}}), nil, 0)

	rest := aimedScript(plan[done:])
	choices := countChoices(plan[done:]) + f.leg().chooses - 1
	for i, pin := range pins {
		pinned := steer.Step{Moves: []steer.Move{pin}, Probes: probesOf(plan[done-1])}
		times := 1
		if i == 0 || len(f.leg().states) > 1 { // in a leg of one state, the first pin is nearly always the one
			times = max(1, min(scriptsPerChoice*choices, forkSteps/len(plan)))
		}
		q.add(times, slices.Concat(prefix, steer.Script{pinned}, rest), plan, done)
	}
}

// addPlans asks for some plans many times, with the application's picks left to chance.
func (q *Question) addPlans(plans [][]leg, steps int) {
	var distinct [][]leg
	seen, total := map[id]bool{}, 0
	for _, plan := range plans {
		var key id
		for _, l := range plan {
			key = key.and(routeID(l.aim))
		}
		if !seen[key] && countChoices(plan) > 0 {
			seen[key], distinct, total = true, append(distinct, plan), total+len(plan)
		}
	}
	for _, plan := range distinct {
		q.add(max(1, min(scriptsPerChoice*countChoices(plan), steps/total)), aimedScript(plan), plan, 0)
	}
}

func countChoices(plan []leg) (n int) {
	for _, l := range plan {
		n += l.chooses
	}
	return n
}

// aimedScript takes each leg if the spec allows that, or else a step as like it as can be.
func aimedScript(plan []leg) (script steer.Script) {
	for _, l := range plan {
		branches := slices.DeleteFunc(slices.Clone(l.aim), isUsedPick)
		moves := []steer.Move{{Route: l.aim}, {Route: l.aim, Near: true}, {Route: branches}, {}}
		script = append(script, steer.Step{Moves: moves, Probes: probesOf(l)})
	}
	return script
}

// probesOf asks whether the calls that are forbidden after a leg are so wherever a script has come to.
func probesOf(l leg) (probes []steer.Probe) {
	if l.first == 0 && len(l.states) > 1 {
		return nil // a run says itself what fails
	}
	for _, call := range l.end().Refused {
		probes = append(probes, probeOf(call))
	}
	return probes
}
