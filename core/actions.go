package core

import (
	"fmt"
	"slices"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
)

// actionsByName checks that the driver can start, and has one handler for each name.
func (d *Driver) actionsByName() (map[string]*Handler, error) {
	if d.Init.Do == nil {
		return nil, fmt.Errorf("%w: nothing starts the application; declare Init", ErrNoInit)
	}
	byName := make(map[string]*Handler, len(d.Actions))
	for i := range d.Actions {
		h := &d.Actions[i]
		if other, taken := byName[h.Name]; taken {
			return nil, fmt.Errorf("%w: the action %q has two handlers%s",
				ErrDuplicate, h.Name, declaredAt(other.At, h.At))
		}
		if h.Do != nil {
			byName[h.Name] = h
		}
	}
	return byName, nil
}

// handlerFor returns the handler of a step, or why it has none.
func (r *Run) handlerFor(step *Step) (*Handler, error) {
	if step.Index == 0 {
		return &r.driver.Init, nil
	}
	h := r.actions[step.Action]
	if h == nil || step.Action == "" {
		return nil, &StepError{Step: step.Index, Err: r.driver.unhandled(*step)}
	}
	return h, nil
}

// checkNotAllInit catches the labels that some versions of Quint write.
func (v View) checkNotAllInit(steps []Step) error {
	named := func(s Step) bool { return s.Action != "init" && s.Action != "Init" && s.Action != "q::init" }
	if len(steps) == 1 || v.ActionFrom != nil || slices.ContainsFunc(steps, named) {
		return nil
	}
	cause := "older Quint does that when step has no any { ... }: put step's actions in one and record again"
	if v.ActionPath != "" {
		cause = fmt.Sprintf("no action of the spec updates %s", v.ActionPath)
	}
	return fmt.Errorf("%w: every step is labelled %s; %s, or work out the actions with ActionFrom",
		ErrNoActions, steps[1].Action, cause)
}

func (d *Driver) unhandled(s Step) error {
	switch {
	case s.Action == "" && d.View.ActionPath != "":
		return fmt.Errorf("%w: %s is empty here; make every action of the spec set it",
			ErrAnonymousAction, d.View.ActionPath)
	case s.Action == "" && s.After.Action.Kind() == itf.Absent:
		return fmt.Errorf("%w: the trace does not say which action each step took. Record it with quint run --mbt; "+
			"or, if the spec keeps its last action in a variable, add ActionPath (and NondetPath for the picks); "+
			"or work the action out with ActionFrom%s", ErrNoActions, choreoHint(s.After))
	case s.Action == "":
		return fmt.Errorf("%w: Quint gave this step no name, "+
			"because it took a branch of an any { ... } that is not a named action. "+
			"Rewrite any { all { x' = 1 } } as action setX = all { x' = 1 } and any { setX }, "+
			"also where the any is inside another action", ErrAnonymousAction)
	}
	var names []string
	for _, h := range d.Actions {
		names = append(names, h.Name)
	}
	hint := choreoHint(s.After)
	if hint == "" && s.Action == "step" {
		hint = "; a step with no any { ... } of named actions is labelled step, " +
			"and ActionPath or ActionFrom can tell its cases apart"
	}
	return fmt.Errorf("%w: nothing handles %q%s; declare Action(%q, ...)%s",
		ErrUnknownAction, s.Action, DidYouMean(s.Action, names), s.Action, hint)
}
