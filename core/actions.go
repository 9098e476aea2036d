package core

import (
	"fmt"
	"slices"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
)

// handlersFor returns the handler of each step, or why one has none.
func (d *Driver) handlersFor(steps []Step) ([]*Handler, error) {
	if d.Init.Do == nil {
		return nil, fmt.Errorf("%w: nothing starts the application; declare Init", ErrNoInit)
	}
	byName := make(map[string]*Handler, len(d.Actions))
	for i := range d.Actions {
		h := &d.Actions[i]
		if other := byName[h.Name]; other != nil {
			return nil, fmt.Errorf("%w: the action %q has two handlers%s", ErrDuplicate, h.Name, declaredAt(other.At, h.At))
		}
		if h.Do != nil {
			byName[h.Name] = h
		}
	}
	if err := d.View.checkNotAllInit(steps); err != nil {
		return nil, err
	}
	handlers := make([]*Handler, len(steps))
	handlers[0], steps[0].Taken = &d.Init, d.Init.Picks
	for i := 1; i < len(steps); i++ {
		if handlers[i] = byName[steps[i].Action]; handlers[i] == nil || steps[i].Action == "" {
			return nil, &StepError{Step: i, Err: d.unhandled(steps[i])}
		}
		steps[i].Taken = handlers[i].Picks
	}
	return handlers, nil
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
	return fmt.Errorf("%w: every step is labelled %s; %s, or work out the actions with ActionFrom", ErrNoActions, steps[1].Action, cause)
}

func (d *Driver) unhandled(s Step) error {
	switch {
	case s.Action == "" && d.View.ActionPath != "":
		return fmt.Errorf("%w: %s is empty here; make every action of the spec set it", ErrAnonymousAction, d.View.ActionPath)
	case s.Action == "" && s.After.Action.Kind() == itf.Absent:
		return fmt.Errorf("%w: the trace does not say which action each step took. Record it with quint run --mbt; "+
			"or, if the spec keeps its last action in a variable, add ActionPath (and NondetPath for the picks); "+
			"or work the action out with ActionFrom%s", ErrNoActions, choreoHint(s.After))
	case s.Action == "":
		return fmt.Errorf("%w: Quint gave this step no name, because it took a branch of an any { ... } that is not a named action. "+
			"Rewrite any { all { x' = 1 } } as action setX = all { x' = 1 } and any { setX }, also where the any is inside another action", ErrAnonymousAction)
	}
	var names []string
	for _, h := range d.Actions {
		names = append(names, h.Name)
	}
	hint := choreoHint(s.After)
	if hint == "" && s.Action == "step" {
		hint = "; a step with no any { ... } of named actions is labelled step, and ActionPath or ActionFrom can tell its cases apart"
	}
	return fmt.Errorf("%w: nothing handles %q%s; declare Action(%q, ...)%s", ErrUnknownAction, s.Action, DidYouMean(s.Action, names), s.Action, hint)
}
