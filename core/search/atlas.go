package search

import (
	"context"
	"slices"
	"sync"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/core"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
)

// Atlas has the steps that Quint has made of one spec, by the state that they start
// from. What may follow a state depends on nothing else, so a trace that the
// application leaves can mostly go on with steps that were made for other traces.
type Atlas struct {
	// Driver tells which picks are the application's.
	Driver *core.Driver
	// Ask has Quint answer a question.
	Ask func(ctx context.Context, q Question) ([]*itf.Trace, error)
	// IsRun is set if each trace is a run, which a script takes in one step.
	IsRun bool

	lock    sync.Mutex
	places  map[uint64]*place
	roads   int
	waiters int // how many journeys have had to ask
}

// mostRoads bounds the memory of an atlas, which then starts afresh.
const mostRoads = 200_000

// place is a state, or the nothing before init.
type place struct {
	vars  itf.Value
	roads []*road
	byID  map[id]*road
	// byAim has the roads that Quint took when it was asked for a leg with that aim.
	byAim map[id][]*road
	// isEnd is set if the spec allows no step.
	isEnd bool
	// refused has the calls that the spec forbids here, and forbidden the choices.
	refused   map[id]itf.Call
	forbidden map[id]error
}

// road is a leg that starts at a place.
type road struct {
	leg
	// uses counts the scripts that took it. The more did, the more is known of what follows.
	uses int
}

// leg is one step of a script, as a trace has it.
type leg struct {
	states []itf.State
	// first is the index of its first state in its trace.
	first int
	// aim is its route without the picks that the application makes, or that nothing reads.
	aim []itf.Choice
	// action is the same for legs that make the same calls.
	action id
	// chooses counts the handlers in it that choose.
	chooses int
}

func (l leg) route() []itf.Choice { return l.states[0].Route }
func (l leg) end() itf.State      { return l.states[len(l.states)-1] }

func routeID(route []itf.Choice) id {
	sum := named("route")
	for _, c := range route {
		if !c.Unused {
			sum = sum.and(id(c.Place), id(c.Value.Hash()))
		}
	}
	return sum
}

func valuesID(values []itf.Named) (sum id) {
	for _, n := range values {
		sum = sum.and(named(n.Name), id(n.Value.Hash()))
	}
	return sum
}

func (a *Atlas) legsOf(trace *itf.Trace) (legs []leg) {
	steps, _ := a.Driver.Steps(trace) // a replay reports the error, if it comes that far
	bounds := stepsOf(trace)
	if a.IsRun && bounds != nil {
		bounds = bounds[len(bounds)-1:]
	}
	first := 0
	for _, bound := range bounds {
		l := leg{states: trace.States[first : bound.last+1], first: first, action: bound.action}
		var chosen []itf.Named
		for ; len(steps) > 0 && steps[0].State <= bound.last; steps = steps[1:] {
			for part := range steps[0].Parts() {
				choices := part.Choices()
				chosen, l.chooses = append(chosen, choices...), l.chooses+min(len(choices), 1)
			}
		}
		l.aim = slices.DeleteFunc(slices.Clone(l.route()), func(c itf.Choice) bool {
			return c.Unused || slices.ContainsFunc(chosen, func(n itf.Named) bool { return decides(c, n, l.route()) })
		})
		legs, first = append(legs, l), bound.last+1
	}
	return legs
}

// decides reports whether a decision on a route gives a handler's choice. If the choice
// is an argument, and no pick has its name, a pick with its value may.
func decides(c itf.Choice, choice itf.Named, route []itf.Choice) bool {
	isNamesake := func(c itf.Choice) bool { return isUsedPick(c) && itf.SameName(c.Pick, choice.Name) }
	if slices.ContainsFunc(route, isNamesake) {
		return isNamesake(c)
	}
	return isUsedPick(c) && c.Value.Equal(choice.Value)
}

// at returns the place of a state.
func (a *Atlas) at(vars itf.Value) *place {
	p := a.places[vars.Hash()]
	if p != nil && p.vars.Equal(vars) {
		return p
	}
	if a.places == nil {
		a.places = map[uint64]*place{}
	}
	p = &place{
		vars: vars, byID: map[id]*road{}, byAim: map[id][]*road{},
		refused: map[id]itf.Call{}, forbidden: map[id]error{},
	}
	a.places[vars.Hash()] = p
	return p
}

// learn takes in a trace that Quint has made. From the given leg on, Quint was asked for those of a plan.
func (a *Atlas) learn(trace *itf.Trace, plan []leg, from int) {
	p, legs := a.at(itf.Value{}), a.legsOf(trace)
	for i, l := range legs {
		r := a.roadFrom(p, l)
		if i >= from && i < len(plan) {
			p.file(r, plan[i].aim)
		}
		p = a.at(l.end().Vars)
		for _, call := range l.end().Refused {
			p.refused[probeID(probeOf(call))] = call
		}
	}
	if len(legs) >= max(from, 1) && len(legs) < len(plan) {
		p.isEnd = true
	}
}

func (a *Atlas) roadFrom(p *place, l leg) *road {
	key := routeID(l.route()).and(id(l.end().Vars.Hash()))
	r := p.byID[key]
	if r == nil {
		l.states = slices.Clone(l.states) // so that the rest of its trace can be freed
		r = &road{leg: l}
		p.byID[key], p.roads = r, append(p.roads, r)
		p.file(r, l.aim)
		a.roads++
	}
	r.uses++
	return r
}

func (p *place) file(r *road, aim []itf.Choice) {
	key := routeID(aim)
	if !slices.Contains(p.byAim[key], r) {
		p.byAim[key] = append(p.byAim[key], r)
	}
}

// roadsFor returns those that stand for a leg of a plan, the best known first.
func (p *place) roadsFor(planned leg) []*road {
	roads := slices.Clone(p.byAim[routeID(planned.aim)])
	slices.SortStableFunc(roads, func(a, b *road) int { return b.uses - a.uses })
	return roads
}

// stage is a place, and how many legs of a plan are left there.
type stage struct {
	*place
	left int
}

// onward returns a road for each leg of a plan, or fewer if the spec ends, and whether the
// atlas has them all. Failed collects the stages from which it has not.
func (a *Atlas) onward(p *place, plan []leg, failed map[stage]bool) ([]*road, bool) {
	if len(plan) == 0 || p.isEnd && p.roads == nil {
		return nil, true
	}
	if failed[stage{p, len(plan)}] {
		return nil, false
	}
	for _, r := range p.roadsFor(plan[0]) {
		rest, ok := a.onward(a.at(r.end().Vars), plan[1:], failed)
		if ok {
			return append([]*road{r}, rest...), true
		}
	}
	failed[stage{p, len(plan)}] = true
	return nil, false
}

// improvise returns the legs of a plan for which the atlas has a road of the same action, and those roads.
func (a *Atlas) improvise(p *place, plan []leg) (kept []leg, roads []*road) {
	for _, planned := range plan {
		options := append(p.roadsFor(planned), p.roads...)
		i := slices.IndexFunc(options, func(r *road) bool { return r.action == planned.action })
		if i >= 0 {
			kept, roads = append(kept, planned), append(roads, options[i])
			p = a.at(options[i].end().Vars)
		}
	}
	return kept, roads
}

// statesOf returns those of a road that stands for a leg of a plan. Of that
// leg's refusals they have the ones that are known to hold where the road ends.
func (a *Atlas) statesOf(r *road, planned leg) []itf.State {
	if a.IsRun {
		return r.states
	}
	states := slices.Clone(r.states)
	last := &states[len(states)-1]
	last.Refused = nil
	for _, call := range planned.end().Refused {
		known, isRefused := a.at(last.Vars).refused[probeID(probeOf(call))]
		switch {
		case last.Vars.Equal(planned.end().Vars), isRefused && known.Guard.Node == call.Guard.Node:
			last.Refused = append(last.Refused, call) // with the guard's text
		case isRefused:
			last.Refused = append(last.Refused, known)
		}
	}
	return states
}

// learnAll takes in the answer to a question.
func (a *Atlas) learnAll(q Question, traces []*itf.Trace) {
	if a.roads > mostRoads {
		a.places, a.roads = nil, 0
	}
	for i, trace := range traces {
		a.learn(trace, q.parts[i].plan, q.parts[i].from)
	}
}

func (a *Atlas) plansOf(traces []*itf.Trace) (plans [][]leg) {
	for _, trace := range traces {
		plans = append(plans, a.legsOf(trace))
	}
	return plans
}

// forbid returns the error for a choice that Quint has refused, and remembers it.
func (a *Atlas) forbid(f fork) error {
	p, step := a.at(f.start()), f.Step()
	err := &core.ForbiddenChoice{Action: step.Action, Chosen: f.Chosen}
	for _, r := range p.roads {
		choices, _ := f.Option(f.with(r.states), f.leg().first)
		if choices != nil {
			err.Allowed = append(err.Allowed, choices)
		}
	}
	p.forbidden[f.id()] = err
	return err
}

// Survey looks ahead along some traces in one call of Quint, for the frugal journeys that will start on them.
func (a *Atlas) Survey(ctx context.Context, traces []*itf.Trace) error {
	var q Question
	q.addPlans(a.plansOf(traces), surveySteps)
	if q.parts == nil {
		return nil
	}
	answer, err := a.Ask(ctx, q)
	if err != nil {
		return err
	}
	a.lock.Lock()
	defer a.lock.Unlock()
	a.learnAll(q, answer)
	for _, trace := range traces {
		a.learn(trace, nil, 0)
	}
	return nil
}
