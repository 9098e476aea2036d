package recorded

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf/steer"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/quintexec/ir"
)

// step is a line in the spec's terms.
type step struct {
	// line is 0 for an init that the log leaves out.
	line   int
	action string
	// state is a Record of the variables that the line has, under their full names.
	state itf.Value
	// lanes has the readings of the line. The spec allows at most one of each lane.
	lanes [][]*reading
}

// reading is a way through the spec that a line may stand for.
type reading struct {
	way  *ir.Way
	args []argument
}

// argument is a value that a line gives to one of a way's inputs.
type argument struct {
	ir.Input
	value itf.Value
}

// vocabulary turns records into steps.
type vocabulary struct {
	*ir.Ways
	byName map[string][]*ir.Way // of the steps
}

func newVocabulary(ways *ir.Ways) *vocabulary {
	return &vocabulary{Ways: ways, byName: map[string][]*ir.Way{}}
}

func waysTo(name string, ways []ir.Way) (found []*ir.Way) {
	for i := range ways {
		if itf.NameFits(name, ways[i].Call) {
			found = append(found, &ways[i])
		}
	}
	return found
}

// isInit reports whether a record names init.
func (v *vocabulary) isInit(r *record) bool { return waysTo(r.action, v.Starts) != nil }

// impliedInit returns the first step of a log that does not name init.
func (v *vocabulary) impliedInit() *step {
	s := &step{action: cmp.Or(v.Starts[0].Call, "init"), state: itf.NewRecord(nil)}
	for i := range v.Starts {
		s.add(&reading{way: &v.Starts[i]})
	}
	return s
}

// init reads a record that names init.
func (v *vocabulary) init(r *record, line int) (*step, error) {
	return v.newStep(r, line, waysTo(r.action, v.Starts))
}

// step reads a record that comes after init.
func (v *vocabulary) step(r *record, line int) (*step, error) {
	if v.byName[r.action] == nil {
		v.byName[r.action] = waysTo(r.action, v.Steps)
	}
	ways := v.byName[r.action]
	switch {
	case ways != nil:
		return v.newStep(r, line, ways)
	case v.isInit(r):
		return nil, fmt.Errorf("%s can only be a log's first step; write each run to a file of its own", r.action)
	}
	return nil, unknown("action", r.action, namesOf(v.Steps, func(w ir.Way) string { return w.Call }))
}

func (v *vocabulary) newStep(r *record, line int, ways []*ir.Way) (*step, error) {
	s := &step{line: line, action: r.action}
	var misread error
	for _, way := range ways {
		found, err := read(r.args, way)
		if found != nil {
			s.add(found)
		}
		misread = cmp.Or(misread, err)
	}
	if s.lanes == nil {
		return nil, cmp.Or(misread, strayArguments(r, ways))
	}
	state, err := v.readState(r.state)
	s.state = state
	return s, err
}

func inputName(in ir.Input) string { return in.Name }

// read returns a line's arguments as those of a way, or nil if the way lacks one of them.
// A null that is no value of the spec stands for a pick that was not made.
func read(args []member, way *ir.Way) (*reading, error) {
	isStray := func(arg member) bool {
		return arg.value.Type != gjson.Null && len(named(way.Inputs, arg.name, inputName)) != 1
	}
	if slices.ContainsFunc(args, isStray) {
		return nil, nil
	}
	r := &reading{way: way}
	for _, arg := range args {
		inputs := named(way.Inputs, arg.name, inputName)
		if len(inputs) != 1 {
			continue
		}
		in := inputs[0]
		value, err := decode(arg.value, in.Type)
		switch {
		case err != nil && arg.value.Type == gjson.Null && in.IsPick:
			continue
		case err != nil:
			return nil, itf.Under(err, itf.Segment{Name: "args"}, itf.Segment{Name: in.Name})
		case slices.ContainsFunc(r.args, func(other argument) bool { return other.Name == in.Name }):
			return nil, fmt.Errorf("args has %s twice; log it once", in.Name)
		}
		r.args = append(r.args, argument{in, value})
	}
	position := func(arg argument) int { return slices.Index(way.Inputs, arg.Input) }
	slices.SortFunc(r.args, func(a, b argument) int { return position(a) - position(b) })
	return r, nil
}

// strayArguments explains why no way has all the arguments of a record.
func strayArguments(r *record, ways []*ir.Way) error {
	var inputs []ir.Input
	for _, way := range ways {
		inputs = append(inputs, way.Inputs...)
	}
	var names []string
	for _, arg := range r.args {
		if arg.value.Type == gjson.Null {
			continue
		}
		if named(inputs, arg.name, inputName) == nil {
			return unknown("argument of "+r.action+" called", arg.name, namesOf(inputs, inputName))
		}
		names = append(names, clip(arg.name))
	}
	return fmt.Errorf("no call of %s has all of %s; log only those that the step used",
		r.action, strings.Join(names, ", "))
}

func (v *vocabulary) readState(state []member) (itf.Value, error) {
	values := map[string]itf.Value{}
	for _, m := range state {
		variable, err := v.variable(m.name)
		if err != nil {
			return itf.Value{}, err
		}
		if _, repeated := values[variable.Name]; repeated {
			return itf.Value{}, fmt.Errorf("state has %s twice; log it once", m.name)
		}
		values[variable.Name], err = decode(m.value, variable.Type)
		if err != nil {
			return itf.Value{}, itf.Under(err, itf.Segment{Name: "state"}, itf.Segment{Name: m.name})
		}
	}
	return itf.NewRecord(values), nil
}

// variable returns the one that has a name, under any module prefix.
func (v *vocabulary) variable(name string) (ir.Field, error) {
	segments := strings.Count(name, "::") + 1
	suffix := func(f ir.Field) string {
		parts := strings.Split(f.Name, "::")
		return strings.Join(parts[max(0, len(parts)-segments):], "::")
	}
	fitting := keep(v.Variables, func(f ir.Field) bool { return f.Name == name })
	if fitting == nil {
		fitting = named(v.Variables, name, suffix)
	}
	switch len(fitting) {
	case 0:
		return ir.Field{}, unknown("variable", name, namesOf(v.Variables, suffix))
	case 1:
		return fitting[0], nil
	}
	return ir.Field{}, fmt.Errorf("the variable %q may be %s; use a longer name",
		clip(name), strings.Join(namesOf(fitting, fieldName), " or "))
}

// add puts a reading in the first lane whose readings all exclude it.
func (s *step) add(r *reading) {
	for i, lane := range s.lanes {
		if !slices.ContainsFunc(lane, func(other *reading) bool { return !r.excludes(other) }) {
			s.lanes[i] = append(lane, r)
			return
		}
	}
	s.lanes = append(s.lanes, []*reading{r})
}

// excludes reports whether two readings part at a conditional, with the same picks.
func (r *reading) excludes(other *reading) bool {
	mayDiffer := func(pick ir.Input) bool {
		isShared := slices.ContainsFunc(other.way.Picks, func(k ir.Input) bool { return k.Place == pick.Place })
		ours, theirs := r.valueAt(pick.Place), other.valueAt(pick.Place)
		return isShared && (ours.Kind() == itf.Absent || !ours.Equal(theirs))
	}
	return r.way.Lane == other.way.Lane && !slices.ContainsFunc(r.way.Picks, mayDiffer)
}

// valueAt returns what the line gives a place, or Absent.
func (r *reading) valueAt(place int) itf.Value {
	for _, arg := range r.args {
		if arg.Place == place {
			return arg.value
		}
	}
	return itf.Value{}
}

// open returns the picks that the way uses and the line lacks.
func (r *reading) open() []ir.Input {
	return keep(r.way.Picks, func(pick ir.Input) bool { return r.valueAt(pick.Place).Kind() == itf.Absent })
}

// move returns the move that makes the call.
func (r *reading) move() steer.Move {
	route := slices.Clone(r.way.Branches)
	for _, arg := range r.args {
		if arg.Place != 0 {
			route = append(route, itf.Choice{Place: arg.Place, Value: arg.value})
		}
	}
	return steer.Move{Route: route}
}

// holdsIn checks what a move cannot: the arguments that are variables of the state before,
// and those that are one pick under two names.
func (r *reading) holdsIn(before itf.State) bool {
	return !slices.ContainsFunc(r.args, func(arg argument) bool {
		if arg.Place == 0 {
			return !before.Vars.Field(arg.Variable).Equal(arg.value)
		}
		return !r.valueAt(arg.Place).Equal(arg.value)
	})
}

// attempt is a move of a script, and the reading that it stands for.
type attempt struct {
	reading *reading
	lane    int
	// toState is set if the move asks for the line's state.
	toState bool
}

// attempts returns the readings in the order that the script with that number tries them.
// Each script begins with another lane, so that between them they find all that the spec
// allows. Those that reach the line's state come first, to keep the scripts together.
func (s *step) attempts(script int) []attempt {
	var toState, anywhere []attempt
	for i := range s.lanes {
		lane := (script + i) % len(s.lanes)
		for _, r := range s.lanes[lane] {
			toState = append(toState, attempt{r, lane, !r.way.Spans})
			anywhere = append(anywhere, attempt{r, lane, false})
		}
	}
	if len(s.lanes) == 1 || s.state.Len() == 0 {
		return anywhere
	}
	return append(toState, anywhere...)
}

// scripted returns the step as the script with that number has it.
func (s *step) scripted(script int) (scripted steer.Step) {
	for _, a := range s.attempts(script) {
		move := a.reading.move()
		if a.toState {
			move.Vars = s.state
		}
		scripted.Moves = append(scripted.Moves, move)
	}
	return scripted
}

// agrees reports whether a state has the values that the line gives.
func (s *step) agrees(state itf.State) bool {
	for name, value := range s.state.Fields() {
		if !state.Vars.Field(name).Equal(value) {
			return false
		}
	}
	return true
}
