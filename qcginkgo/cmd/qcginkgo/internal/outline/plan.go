package outline

import (
	"slices"
	"strings"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/quintexec/ir"
)

// plan chooses the calls that get handlers.
type plan struct {
	variables     []ir.Field
	starts, steps []route
	// scripted has the routes of the runs that the suite replays, without their init.
	scripted []route
	handlers handlers

	// dispatches is set if step calls an action on every route, and not always the same.
	dispatches bool
	// callers has the names that call each name on a step, and callees the reverse.
	callers, callees map[string][]string
	// scriptedNames has the calls that runs make themselves.
	scriptedNames map[string]bool
	// callNames and pickNames have all that there are.
	callNames, pickNames []string
}

func newPlan(spec *ir.Outline) *plan {
	p := &plan{
		variables: spec.Variables, starts: link(spec.Starts), steps: link(spec.Steps),
		callers: map[string][]string{}, callees: map[string][]string{}, scriptedNames: map[string]bool{},
	}
	for _, top := range slices.Concat(p.steps...) {
		for _, c := range top.all()[1:] {
			p.callers[c.Name] = appendNew(p.callers[c.Name], c.outer.Name)
			p.callees[c.outer.Name] = appendNew(p.callees[c.outer.Name], c.Name)
		}
	}
	p.dispatches = dispatches(p.steps)
	p.addNames(p.starts)
	p.addNames(p.steps)
	for _, run := range spec.Runs {
		routes := link(run.Routes)
		p.addNames(routes)
		for _, top := range slices.Concat(routes...) {
			for _, c := range top.inner {
				p.scriptedNames[c.Name] = true
			}
		}
	}
	p.chooseForSteps()
	return p
}

func dispatches(steps []route) bool {
	var firsts []string
	for _, r := range steps {
		var parts []*call
		for _, step := range r[0].inner {
			parts = append(parts, step.parts()...)
		}
		if parts == nil {
			return false
		}
		firsts = appendNew(firsts, parts[0].Name)
	}
	return len(firsts) > 1
}

func (p *plan) addNames(routes []route) {
	for _, top := range slices.Concat(routes...) {
		for _, c := range top.all() {
			p.callNames = appendNew(p.callNames, c.Name)
			for _, pick := range c.Picks {
				p.pickNames = appendNew(p.pickNames, pick.Name)
			}
		}
	}
}

func (p *plan) chooseForSteps() {
	alone := map[string]bool{} // the names that are all that some step wants
	var wishes [][]*call
	for _, top := range slices.Concat(p.steps...) {
		var wanted []*call
		for _, step := range top.inner {
			wanted = append(wanted, p.wanted(step)...)
		}
		for _, c := range wanted {
			p.handlers = appendNew(p.handlers, c.Name)
			alone[c.Name] = alone[c.Name] || len(wanted) == 1
		}
		wishes = append(wishes, wanted)
	}
	// A label's handler runs alone. If it leads different calls, those tell the steps apart.
	followers := map[string][]string{}
	for _, wanted := range wishes {
		for _, c := range wanted {
			if c.Labels && !alone[c.Name] {
				followers[c.Name] = appendNew(followers[c.Name], strings.Join(namesOf(wanted), " "))
			}
		}
	}
	p.handlers = slices.DeleteFunc(p.handlers, func(name string) bool { return len(followers[name]) > 1 })
}

// wanted returns the calls within c that are best given handlers: the outermost
// that do one thing, and do it to one state.
func (p *plan) wanted(c *call) (calls []*call) {
	parts := c.parts()
	isStep := slices.Contains(p.callers[c.Name], "")
	isHollow := isStep && p.dispatches || !c.Changes && (isStep || p.isWrapper(c))
	switch {
	case parts == nil && c.Continued:
		if isStep && c.chooses() {
			return nil // a handler for all of step would run in place of the others
		}
	case parts != nil && (c.chooses() || c.spans || isHollow):
		for _, part := range parts {
			calls = append(calls, p.wanted(part)...)
		}
		return calls
	}
	for _, operator := range c.inner {
		if p.isWork(operator) {
			return []*call{operator}
		}
	}
	return []*call{c}
}

// isWrapper reports whether c only leads to an action that runs call as well, so
// that one handler serves both.
func (p *plan) isWrapper(c *call) bool {
	parts := c.parts()
	if len(parts) != 1 || p.scriptedNames[c.Name] {
		return false
	}
	inner := parts[0]
	return p.scriptedNames[inner.Name] && len(p.callers[inner.Name]) == 1
}

// isWork reports whether a call is an operator that computes the next state, for
// an action that only stores it.
func (p *plan) isWork(c *call) bool {
	if c.Kind != itf.Operator {
		return false
	}
	state := p.stateArgument(c)
	if state == nil {
		return false
	}
	// The operator's handler cannot get the action's other arguments, unless they are picks.
	computed := 0
	for _, arg := range c.outer.Args {
		if arg.Pick == 0 && !arg.IsVariable {
			computed++
		}
	}
	isShared := len(p.callees[c.outer.Name]) > 1
	return computed == 1 && (state.IsVariable || isShared)
}

// stateArgument returns the argument in which an operator is given the state that
// it returns anew, or nil.
func (p *plan) stateArgument(operator *call) *ir.Argument {
	for i, arg := range operator.Args {
		holds := func(f ir.Field) bool { return f.Type.Contains(arg.Type) }
		isReturned := slices.ContainsFunc(operator.outer.Args, func(a ir.Argument) bool { return holds(a.Field) })
		isPart := arg.Pick == 0 && arg.Type.Kind == ir.Record && slices.ContainsFunc(p.variables, holds)
		if isReturned && (isState(arg) || isPart) {
			return &operator.Args[i]
		}
	}
	return nil
}

// isState reports whether an argument is a variable that the application has its own
// form of. A number or a text may well be an input, such as the next id.
func isState(arg ir.Argument) bool {
	return arg.IsVariable && slices.Contains([]ir.Kind{ir.Record, ir.Map, ir.Set, ir.List}, arg.Type.Kind)
}

// leavesGap reports whether some step has no handler.
func (p *plan) leavesGap() bool {
	return slices.ContainsFunc(p.handlers.allTurns(p.steps), func(t turn) bool { return len(t.calls) == 0 })
}

func (h handlers) allTurns(routes []route) (turns []turn) {
	for _, r := range routes {
		turns = append(turns, h.turns(r)...)
	}
	return turns
}

// shortName returns the shortest end of a call's name that fits no other call.
func (p *plan) shortName(full string) string {
	parts := strings.Split(full, "::")
	for first := len(parts) - 1; first > 0; first-- {
		name := strings.Join(parts[first:], "::")
		fitsOther := func(other string) bool { return other != full && itf.NameFits(name, other) }
		if !slices.ContainsFunc(p.callNames, fitsOther) {
			return name
		}
	}
	return full
}

func namesOf(calls []*call) (names []string) {
	for _, c := range calls {
		names = append(names, c.Name)
	}
	return names
}
