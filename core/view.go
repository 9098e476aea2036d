package core

import (
	"errors"
	"fmt"
	"maps"
	"regexp"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
)

// View says where a trace keeps its variables, actions and picks. The zero View
// reads its calls, or else what quint run --mbt writes.
type View struct {
	// StatePath addresses a record whose fields stand as variables. The other
	// paths, here and in the driver, are read after it is applied.
	StatePath string
	// ActionPath addresses the action's name, or a variant whose tag is the
	// action and whose payload gives the picks.
	ActionPath string
	// NondetPath addresses a record of the picks.
	NondetPath string
	// ActionFrom works out the action and picks of each step after step 0, from
	// what the rest of the view gives.
	ActionFrom func(step Step) (string, itf.Picks, error)
}

// ReadsCalls reports whether the actions are those of a trace's calls, where it has them.
func (v View) ReadsCalls() bool {
	return v.ActionPath == "" && v.NondetPath == "" && v.ActionFrom == nil
}

// Steps returns a step for each state of a trace. Their Action is empty where it is unknown.
// With a [StepError], the view is applied only to the steps before it.
func (v View) Steps(trace *itf.Trace) ([]Step, error) {
	states, err := usableStates(trace)
	if err != nil {
		return nil, err
	}
	paths, err := v.parsePaths()
	if err != nil {
		return nil, err
	}
	steps := make([]Step, len(states))
	isLasso := states[0].Vars.Field("__InLoop").Kind() != itf.Absent
	for i := range states {
		s, state := &steps[i], &states[i]
		s.Index, s.State, s.Action, s.Picks, s.After = i, i, state.Action.Str(), state.Picks, *state
		s.hasCalls = trace.HasCalls && v.ReadsCalls()
		if isLasso {
			s.After.Vars = withoutLoopVariables(state.Vars)
		}
	}
	steps[0].Action = "init"
	for i := range steps {
		if i > 0 {
			steps[i].Before = steps[i-1].After
		}
		if err := v.apply(&steps[i], &paths); err != nil {
			return steps, &StepError{Step: i, Err: err}
		}
	}
	if steps[0].After.Vars.Len() == 0 {
		return nil, fmt.Errorf("%w: it has no variables, so there is nothing to compare", ErrTrace)
	}
	return steps, nil
}

// viewPaths are a view's paths. One that it lacks is nil.
type viewPaths struct{ state, action, nondet itf.Path }

func (v View) parsePaths() (paths viewPaths, err error) {
	parse := func(text string) (path itf.Path) {
		if text != "" && err == nil {
			path, err = itf.ParsePath(text)
		}
		return path
	}
	paths = viewPaths{parse(v.StatePath), parse(v.ActionPath), parse(v.NondetPath)}
	return paths, err
}

// apply gives a step the variables, action and picks that the view says it has.
func (v View) apply(s *Step, paths *viewPaths) (err error) {
	if paths.state != nil {
		s.After, err = lift(s.After, paths.state)
		if err != nil {
			return err
		}
	}
	if err := v.label(s, paths); err != nil {
		return err
	}
	if s.Index == 0 {
		return nil
	}
	return sameVariables(s.Before.Vars, s.After.Vars)
}

// usableStates drops the empty state that ends a run with .fail().
func usableStates(trace *itf.Trace) ([]itf.State, error) {
	if trace == nil || len(trace.States) == 0 {
		return nil, fmt.Errorf("%w: it has no states; was the spec's init enabled?", ErrTrace)
	}
	last := len(trace.States) - 1
	if last == 0 || trace.States[last].Vars.Len() > 0 {
		return trace.States, nil
	}
	if trace.Status == "failed" || trace.Status == "violation" {
		return nil, fmt.Errorf("%w: it records a run that failed, whose last action was disabled; "+
			"fix the run and record it again", ErrTrace)
	}
	return trace.States[:last], nil
}

// loopVariable matches the variables that Apalache adds to check a temporal property.
var loopVariable = regexp.MustCompile(`^__(InLoop$|saved_|loop_|temporal_|.*_init$)`)

// withoutLoopVariables drops Apalache's own variables from a state of its lasso.
// Elsewhere, a name that starts with __ is the spec's.
func withoutLoopVariables(vars itf.Value) itf.Value {
	return vars.Transform(func(at itf.Segment, v itf.Value) itf.Value {
		if loopVariable.MatchString(at.Name) {
			return itf.Value{}
		}
		return v
	})
}

func sameVariables(before, after itf.Value) error {
	if before.SameFields(after) {
		return nil
	}
	var odd []string
	for _, pair := range [][2]itf.Value{{before, after}, {after, before}} {
		for name := range pair[0].Fields() {
			if pair[1].Field(name).Kind() == itf.Absent {
				odd = append(odd, name)
			}
		}
	}
	return fmt.Errorf("%w: only one of this state and the one before has %s; "+
		"every action of the spec must assign every variable", ErrTrace, list(odd))
}

// lift makes variables of the fields of the record at path.
func lift(state itf.State, path itf.Path) (itf.State, error) {
	record, err := state.Lookup(path)
	if err != nil {
		return state, fmt.Errorf("StatePath: %w", err)
	}
	if record.Kind() != itf.Record {
		return state, fmt.Errorf("StatePath: %w: %s is %s, and must be a record",
			ErrPath, path, record.Describe())
	}
	full, _ := state.Resolve(path[0].Name)
	vars := maps.Collect(without(state.Vars, itf.Path{{Name: full}}.With(path[1:]...)).Fields())
	for name, v := range record.Fields() {
		if _, taken := vars[name]; taken {
			return state, fmt.Errorf("StatePath: %w: %s is both a variable and a field of %s; "+
				"leave out StatePath and read whole paths", ErrCollision, name, path)
		}
		vars[name] = v
	}
	state.Vars = itf.NewRecord(vars)
	return state, nil
}

// without removes the part at path, and any record that this empties. Where
// removal would renumber or re-tag what is left, the part is masked instead.
func without(v itf.Value, path itf.Path) itf.Value {
	if len(path) == 0 {
		return itf.Value{}
	}
	if path[0].TakesAsRecord(v) {
		v = v.AsRecord()
	}
	rest := v.Transform(func(at itf.Segment, child itf.Value) itf.Value {
		if !path[0].Selects(at) {
			return child
		}
		child = without(child, path[1:])
		if child.Kind() == itf.Absent && v.Kind() != itf.Record {
			return itf.Mask()
		}
		return child
	})
	if rest.Kind() == itf.Record && rest.Len() == 0 {
		return itf.Value{}
	}
	return rest
}

// label sets the action and picks of a step.
func (v View) label(s *Step, paths *viewPaths) error {
	if paths.action != nil {
		if err := v.labelByPath(s, paths.action); err != nil {
			return fmt.Errorf("ActionPath: %w", err)
		}
	}
	if paths.nondet != nil {
		if err := v.pickByPath(s, paths.nondet); err != nil {
			return fmt.Errorf("NondetPath: %w", err)
		}
	}
	switch {
	case s.Index == 0:
		s.Action = "init"
	case v.ActionFrom != nil:
		return v.labelByFunction(s)
	}
	return nil
}

func (v View) labelByFunction(s *Step) (err error) {
	s.Action, s.Picks, err = v.ActionFrom(*s)
	if err == nil && s.Action == "" {
		err = errors.New("it returned no name")
	}
	if err != nil {
		return fmt.Errorf("%w: ActionFrom: %w", ErrNoActions, err)
	}
	return nil
}

func (v View) pickByPath(s *Step, path itf.Path) error {
	picks, err := s.After.Lookup(path)
	if err != nil {
		return fmt.Errorf("%w%s", err, v.pathHint(s.After, path))
	}
	if picks.Kind() != itf.Record && !picks.IsUnit() {
		return fmt.Errorf("%w: %s is %s, and must be a record", ErrPath, path, picks.Describe())
	}
	s.Picks = itf.NewPicks(picks)
	return nil
}

func (v View) labelByPath(s *Step, path itf.Path) error {
	action, err := s.After.Lookup(path)
	payload := action.Payload()
	switch {
	case err != nil:
		return fmt.Errorf("%w%s", err, v.pathHint(s.After, path))
	case action.Kind() == itf.Str:
		s.Action = action.Str()
	case action.Kind() != itf.Variant:
		return fmt.Errorf("%w: %s is %s, and must be a string or a variant", ErrPath, path, action.Describe())
	case payload.IsUnit() && s.Index == 0: // init keeps the picks that Quint recorded
	case payload.IsUnit() || payload.Kind() == itf.Record:
		s.Action, s.Picks = action.Tag(), itf.NewPicks(payload)
	default:
		s.Action, s.Picks = action.Tag(), itf.NewPicks(itf.NewRecord(map[string]itf.Value{"value": payload}))
	}
	return nil
}
