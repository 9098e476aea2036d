package core

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
)

// handlers are those of a driver, by the names of their actions.
type handlers struct {
	driver *Driver
	byName map[string]*Handler
}

// handlers checks that the driver can start, and has one handler for each name.
func (d *Driver) handlers() (*handlers, error) {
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
		if h.Do != nil && h.Name != "" {
			byName[h.Name] = h
		}
	}
	return &handlers{d, byName}, nil
}

// ofLabel returns the handler of a step that has no calls, or nil.
func (h *handlers) ofLabel(step *Step) *Handler {
	if step.Index == 0 {
		return &h.driver.Init
	}
	return h.byName[step.Action]
}

// ofCall returns the handler that has the longest end of a call's name, or nil.
func (h *handlers) ofCall(name string) *Handler {
	for more := true; more; _, name, more = strings.Cut(name, "::") {
		if handler, ok := h.byName[name]; ok {
			return handler
		}
	}
	return nil
}

// checkNotAllInit catches the labels that some versions of Quint write.
func (v View) checkNotAllInit(steps []Step) error {
	named := func(s Step) bool { return s.Action != "init" && s.Action != "Init" && s.Action != "q::init" }
	if len(steps) == 1 || v.ActionFrom != nil || slices.ContainsFunc(steps, named) {
		return nil
	}
	cause := "older Quint does that when step has no any { ... }: record the trace again with qcginkgo record"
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
		return fmt.Errorf("%w: the trace does not say which action each step took. Record it with qcginkgo record; "+
			"or, if the spec keeps its last action in a variable, add ActionPath (and NondetPath for the picks); "+
			"or work the action out with ActionFrom%s", ErrNoActions, choreoHint(s.After))
	case s.Action == "":
		return fmt.Errorf("%w: Quint gave this step no name, "+
			"because it took a branch of an any { ... } that is not a named action; %s", ErrAnonymousAction, lacksCalls)
	}
	hint := choreoHint(s.After)
	if hint == "" && s.Action == "step" {
		hint = "; a step with no any { ... } of named actions is labelled step, and " + lacksCalls
	}
	return fmt.Errorf("%w: nothing handles %q%s; declare Action(%q, ...)%s",
		ErrUnknownAction, s.Action, DidYouMean(s.Action, d.actionNames()), s.Action, hint)
}

// lacksCalls is the advice where a trace has only Quint's own labels and picks.
const lacksCalls = "this trace has only Quint's own labels and picks. " +
	"For calls and their arguments, record it with qcginkgo record; if the spec cannot be steered, use ActionPath"

func (d *Driver) actionNames() (names []string) {
	for _, h := range d.Actions {
		names = append(names, h.Name)
	}
	return names
}

// unhandledCalls is the error for a step none of whose calls has a handler.
func (d *Driver) unhandledCalls(s Step) error {
	var names []string
	likeliest := ""
	for c := range itf.AllCalls(s.OwnCalls()) {
		quoted := strconv.Quote(c.Name)
		if c.Continued || slices.Contains(names, quoted) {
			continue
		}
		names = append(names, quoted)
		if likeliest == "" && c.Kind != itf.Guard {
			likeliest = c.Name
		}
	}
	if likeliest == "" {
		return d.unnamedChange(s)
	}
	return fmt.Errorf("%w: nothing handles %s%s; declare Action(%q, ...)%s", ErrUnknownAction,
		strings.Join(names, " or "), DidYouMean(likeliest, d.actionNames()), likeliest, choreoHint(s.After))
}

// unnamedChange is the error for a step that does its work outside of any call but those to guards.
func (d *Driver) unnamedChange(s Step) error {
	for c := range itf.AllCalls(s.After.Calls) {
		if !c.Continued {
			return fmt.Errorf("%w: nothing handles %q%s; declare Action(%[2]q, ...)",
				ErrUnknownAction, c.Name, DidYouMean(c.Name, d.actionNames()))
		}
	}
	return fmt.Errorf("%w: this step changes the state and calls no action; "+
		"handle the action around it, if there is one, or work the action out with ActionFrom", ErrAnonymousAction)
}
