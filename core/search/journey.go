package search

import (
	"context"
	"errors"
	"slices"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/core"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
)

// Journey guides one replay. Wherever the application's choices lead, it takes the
// steps of the first trace where the spec still allows them, and others where not.
type Journey struct {
	Atlas *Atlas
	// Frugal has the journey make do with the steps that the atlas has, and pass over the others.
	Frugal bool
	// MayAsk tells a frugal journey whether to ask Quint about a choice that the atlas lacks.
	MayAsk func(state int) bool
	// Upcoming, if not nil, returns traces that later journeys will start on.
	Upcoming func(ctx context.Context) []*itf.Trace

	plan     []leg
	hasAsked bool
}

var (
	errNotAsked = errors.New("Quint is not asked while a trace is shrunk")
	errLost     = errors.New("Quint cannot make this trace again from the spec's init and step")
	errUnpinned = errors.New("the trace has no pick here that Quint could be held to")
)

// Guide is a [core.Guide] for traces that have calls.
func (j *Journey) Guide(ctx context.Context, d *core.Detour) (*itf.Trace, error) {
	a := j.Atlas
	a.lock.Lock()
	defer a.lock.Unlock()
	legs := a.legsOf(d.Trace)
	if j.plan == nil {
		j.plan = legs
	}
	state := d.Step().State
	at := slices.IndexFunc(legs, func(l leg) bool { return state < l.first+len(l.states) })
	f := fork{d, legs[:at+1]}

	trace := j.lookUp(f, j.Frugal)
	if trace != nil {
		return trace, nil
	}
	if err := a.at(f.start()).forbidden[f.id()]; err != nil {
		return nil, err
	}
	if j.Frugal && !j.MayAsk(state) {
		return nil, errNotAsked
	}
	isRetraced, err := j.ask(ctx, f)
	if err != nil {
		return nil, err
	}
	trace = j.lookUp(f, true)
	switch {
	case trace != nil:
		return trace, nil
	case !isRetraced:
		return nil, errLost
	case a.pins(f) == nil || repeatsPlace(f.leg().route()):
		return nil, errUnpinned
	}
	return nil, a.forbid(f)
}

// repeatsPlace reports whether a route decides twice in one place, as reps does. Only the first can be pinned.
func repeatsPlace(route []itf.Choice) bool {
	places := map[int]bool{}
	for _, c := range route {
		places[c.Place] = true
	}
	return len(places) < len(route)
}

// lookUp returns a trace with the application's choice, or nil. Unless it may
// improvise, the atlas must have all the rest of the plan.
func (j *Journey) lookUp(f fork, mayImprovise bool) *itf.Trace {
	a, done := j.Atlas, len(f.legs)
	p, failed := a.at(f.start()), map[stage]bool{}
	alike := p.roadsFor(f.leg())
	others := slices.DeleteFunc(slices.Clone(p.roads), func(r *road) bool { return slices.Contains(alike, r) })
	var first *road
	for _, r := range append(alike, others...) {
		_, isChosen := f.Option(f.with(r.states), f.leg().first)
		if !isChosen {
			continue
		}
		rest, ok := a.onward(a.at(r.end().Vars), j.plan[done:], failed)
		if ok {
			return j.join(f, r, rest)
		}
		if first == nil {
			first = r
		}
	}
	if first == nil || !mayImprovise {
		return nil
	}
	kept, rest := a.improvise(a.at(first.end().Vars), j.plan[done:])
	j.plan = slices.Concat(j.plan[:done], kept)
	return j.join(f, first, rest)
}

// join returns the trace that takes some roads in place of the fork's leg and those after it.
func (j *Journey) join(f fork, first *road, rest []*road) *itf.Trace {
	var states []itf.State
	for i, r := range append([]*road{first}, rest...) {
		states = append(states, j.Atlas.statesOf(r, j.plan[len(f.legs)-1+i])...)
	}
	return f.with(states)
}

// ask has Quint try the application's choice and look ahead from it. It reports
// whether Quint could come to the fork.
func (j *Journey) ask(ctx context.Context, f fork) (isRetraced bool, err error) {
	a := j.Atlas
	var q Question
	q.addFork(f, a.pins(f), j.plan)
	if !j.hasAsked {
		j.hasAsked = true
		a.waiters++
	}
	// One call often shows all of a small spec. If it has not, the next serves many traces.
	if a.waiters > 1 && j.Upcoming != nil {
		q.addPlans(a.plansOf(j.Upcoming(ctx)), upcomingSteps)
	}
	traces, err := a.Ask(ctx, q)
	if err != nil {
		return false, err
	}
	a.learnAll(q, traces)
	sameVars := func(a, b itf.State) bool { return a.Vars.Equal(b.Vars) }
	return slices.EqualFunc(traces[0].States, f.with(f.leg().states).States, sameVars), nil
}
