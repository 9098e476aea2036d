package search

import (
	"context"
	"errors"
	"maps"
	"math/rand/v2"
	"slices"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf/steer"
)

// Exploration asks for traces that cover much of a spec. Which trace has which
// index depends only on its fields and on the spec.
type Exploration struct {
	Traces, MaxSteps int
	Seed             uint64
	// Reaching keeps only the traces that pass through the follower's condition.
	Reaching bool
	// Progress, if not nil, is told before each round how many are done and planned.
	Progress func(done, planned, behaviours int)
}

// Findings is what an exploration saw.
type Findings struct {
	// Steps is how many Quint made.
	Steps int
	// Behaviours counts the distinct effects of a step, and pairs of effects, in
	// the traces that were kept. New is how many of them only the last round found.
	Behaviours, New int
	// Calls and Observed name the calls that those traces make, and the observations that hold in them.
	Calls, Observed []string
	// Essential is how many of the first traces have most of what all have.
	Essential int
}

// Version changes whenever the same [Exploration] would give other traces.
const Version = 1

// Why an exploration has no traces.
var (
	ErrNoInit     = errors.New("init was never enabled")
	ErrNoStep     = errors.New("no step was ever enabled")
	ErrNotReached = errors.New("no trace reached the condition")
)

const (
	// Traces are found in groups, one after another, so that memory does not grow with their number.
	groupSize = 100
	// leastEffort is the fewest traces' worth of steps that a round makes.
	leastEffort = 30
	rounds      = 3
	// With Reaching, so many more rounds may follow while too few traces have reached it.
	spareRounds = 6

	stepsPerCall = 5000
	bytesPerCall = 24 << 20
)

// Explore makes many more steps than it keeps, steering toward what it has seldom
// seen, and hands over the traces that cover the most, the best first.
func Explore(ctx context.Context, f steer.Follower, e Exploration, keep func(int, *itf.Trace) error) (Findings, error) {
	t := &totals{behaviours: map[id]bool{}, calls: map[string]bool{}, observed: map[string]bool{}}
	groups := (e.Traces-1)/groupSize + 1
	for group, kept := 0, 0; group < groups; group++ {
		x := newExplorer(f, e, group, (e.Traces-kept)/(groups-group))
		x.progress = func(round int) {
			if e.Progress != nil {
				e.Progress(group*rounds+min(round, rounds-1), groups*rounds, len(t.behaviours)+x.behaviours)
			}
		}
		chosen, err := x.run(ctx)
		if err != nil {
			return Findings{}, err
		}
		t.add(x, chosen)
		for _, c := range chosen {
			if err := keep(kept, c.Trace); err != nil {
				return Findings{}, err
			}
			kept++
		}
	}
	return t.findings(), nil
}

// candidate is a trace that may be kept.
type candidate struct {
	steer.Outcome
	steps    []step
	features []sighting
	// loopless has the lengths that withoutLoops gives for the steps.
	loopless []int
}

// explorer finds one group of traces.
type explorer struct {
	Exploration
	follower steer.Follower
	luck     *rand.Rand
	progress func(round int)

	habits     *habits
	candidates []*candidate
	distinct   map[uint64]bool
	known      map[id]*rarity
	order      []*rarity // as they were found
	records    []record

	round, steps, bytes   int
	behaviours, essential int
}

func newExplorer(f steer.Follower, e Exploration, group, traces int) *explorer {
	e.Traces = traces
	return &explorer{
		Exploration: e, follower: f, luck: rand.New(rand.NewPCG(e.Seed, uint64(group))),
		habits: newHabits(f.Branches()), distinct: map[uint64]bool{}, known: map[id]*rarity{},
	}
}

func (x *explorer) run(ctx context.Context) ([]*candidate, error) {
	for x.needsRound() {
		x.progress(x.round)
		plans := x.plan()
		scripts := make([]steer.Script, len(plans))
		for i, p := range plans {
			scripts[i] = p.script()
		}
		outcomes, err := followAll(ctx, x.follower, x.luck, scripts, x.perCall())
		if err != nil {
			return nil, err
		}
		if err := x.take(plans, outcomes); err != nil {
			return nil, err
		}
		x.round++
	}
	return x.choose()
}

func (x *explorer) needsRound() bool {
	lacksTraces := x.Reaching && len(x.eligible()) < x.Traces
	return x.round < rounds || lacksTraces && x.round < rounds+spareRounds
}

// perCall returns how many steps a call of Quint may make, which is fewer if states are large.
func (x *explorer) perCall() int {
	if x.steps == 0 {
		return stepsPerCall / 2
	}
	return max(1, min(stepsPerCall, bytesPerCall/(x.bytes/x.steps+1)))
}

// take learns from a round's outcomes.
func (x *explorer) take(plans []plan, outcomes []steer.Outcome) error {
	fresh := make([]*candidate, len(outcomes))
	for i, o := range outcomes {
		c := &candidate{Outcome: o, steps: stepsOf(o.Trace)}
		x.steps, x.bytes, fresh[i] = x.steps+len(c.steps), x.bytes+o.Size, c
		firstFree := min(max(len(plans[i].prefix), 1), len(c.steps))
		for _, s := range c.steps[firstFree:] {
			x.habits.learn(s, plans[i].bias)
		}
	}
	landmarks := x.habits.landmarks()
	for i, c := range fresh {
		if len(c.steps) < 2 || x.distinct[c.Trace.Hash()] {
			continue
		}
		x.distinct[c.Trace.Hash()] = true
		c.features = append(featuresOf(c.steps, landmarks), c.observations()...)
		_, c.loopless = withoutLoops(c.steps)
		x.count(c, len(plans[i].prefix))
		x.noteRecords(c)
		x.candidates = append(x.candidates, c)
	}
	switch {
	case x.steps == 0:
		return ErrNoInit
	case x.candidates == nil:
		return ErrNoStep
	}
	return nil
}

// stepOf returns the step that leads through a state.
func (c *candidate) stepOf(state int) int {
	return slices.IndexFunc(c.steps, func(s step) bool { return s.last >= state })
}

func (c *candidate) observations() (all []sighting) {
	for _, name := range slices.Sorted(maps.Keys(c.Observed)) {
		all = append(all, sighting{feature{named(name), anObserved}, c.stepOf(c.Observed[name])})
	}
	return all
}

// eligible returns the candidates that may be kept.
func (x *explorer) eligible() []*candidate {
	fallsShort := func(c *candidate) bool { return x.Reaching && c.Reached < 0 }
	return slices.DeleteFunc(slices.Clone(x.candidates), fallsShort)
}

// choose returns the traces to keep. A spec with too few different ones repeats them.
func (x *explorer) choose() ([]*candidate, error) {
	const essentialShare = 0.85
	chosen, gains := cover(x.eligible(), x.Traces, worthsOf(x.order))
	if chosen == nil {
		return nil, ErrNotReached
	}
	var total, sum float64
	for _, gain := range gains {
		total += gain
	}
	for ; sum < essentialShare*total; x.essential++ {
		sum += gains[x.essential]
	}
	for i := 0; len(chosen) < x.Traces; i++ {
		chosen = append(chosen, chosen[i])
	}
	return chosen, nil
}
