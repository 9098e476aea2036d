package core

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
)

// Detour is a choice of the application that its trace does not have.
type Detour struct {
	Trace *itf.Trace
	// Chosen is what the application chose. A pick that it did not make is Absent.
	Chosen []itf.Named

	driver     *Driver
	steps      []Step
	step, part int
	results    []any
}

// Step returns what the handler was given. Its [Step.Choices] are the trace's.
func (d *Detour) Step() Step { return *d.steps[d.step].part(d.part) }

// Within returns the same detour from an equal trace, such as one that has calls.
func (d *Detour) Within(trace *itf.Trace) (*Detour, error) {
	moved := *d
	moved.Trace = trace
	moved.steps, _ = d.driver.Steps(trace) // the step is looked for below
	if d.step >= len(moved.steps) || moved.steps[d.step].part(d.part) == nil {
		return nil, errors.New("the trace has other steps once its calls are known")
	}
	return &moved, nil
}

// read turns a handler's result into choices.
func (d *Detour) read(result any) error {
	part := d.Step()
	names := part.handler.Chooses
	if len(names) == 1 {
		result = Results{asOption(result)}
	}
	d.results, _ = result.(Results)
	if len(d.results) != len(names) {
		return fmt.Errorf("%w: %s chooses %s, and must have a result for each", ErrPick, part.Action, list(names))
	}
	for i, choice := range part.Choices() {
		_, err := part.Lookup(names[i])
		if err != nil && !isNil(d.results[i]) {
			return err
		}
		choice.Value, err = d.value(d.results[i], cmp.Or(choice.Value, d.example(names[i])))
		if err != nil {
			err = itf.Under(err, itf.Segment{Name: names[i]})
			return fmt.Errorf("%w: the result of %s: %w", ErrPick, part.Action, err)
		}
		d.Chosen = append(d.Chosen, choice)
	}
	return nil
}

// example returns a value that a pick has on any step, to show its type.
func (d *Detour) example(name string) itf.Value {
	for _, s := range d.steps {
		v, _ := s.Lookup(name)
		if v.Kind() != itf.Absent {
			return v
		}
	}
	return itf.Value{}
}

// value returns the choice that a result stands for, where the spec has like.
func (d *Detour) value(result any, like itf.Value) (itf.Value, error) {
	isOption := like.Tag() == "Some" || like.Tag() == "None"
	if isNil(result) && !isOption {
		return itf.Value{}, nil
	}
	held := reflect.ValueOf(result)
	if like.Kind() == itf.Absent && held.Kind() == reflect.Pointer {
		result = held.Elem().Interface() // with nothing to go by, it would be read as Some
	}
	return d.driver.Codec.Marshal(result, like)
}

func isNil(result any) bool {
	held := reflect.ValueOf(concrete(result))
	return !held.IsValid() || held.Kind() == reflect.Pointer && held.IsNil()
}

// isChosenIn reports whether a part of a step has the application's choices.
func (d *Detour) isChosenIn(part *Step) bool {
	for i, c := range part.Choices() {
		v, err := d.value(d.results[i], c.Value)
		if err != nil || !v.Equal(c.Value) {
			return false
		}
	}
	return true
}

// Option judges the start of another trace, whose states before the given one are those of the
// detour's. If it asks of the application just what has been asked so far, Option returns the
// choices that it has in the detour's place, and whether they are the application's.
func (d *Detour) Option(other *itf.Trace, since int) (choices []itf.Named, isChosen bool) {
	steps, _ := d.driver.Steps(other) // a step that lacks its handler is like none that was taken
	if len(steps) <= d.step {
		return nil, false
	}
	for i := range d.step {
		if d.steps[i].State >= since && !isSameStep(&d.steps[i], &steps[i]) {
			return nil, false
		}
	}
	ours, theirs := &d.steps[d.step], &steps[d.step]
	for i := range d.part {
		if !isSamePart(ours.part(i), theirs.part(i)) {
			return nil, false
		}
	}
	part := theirs.part(d.part)
	if !isSameCall(ours.part(d.part), part) {
		return nil, false
	}
	return part.Choices(), d.isChosenIn(part)
}

func isSameStep(a, b *Step) bool {
	sameParts := slices.EqualFunc(slices.Collect(a.Parts()), slices.Collect(b.Parts()), isSamePart)
	return sameParts && a.After.Vars.Equal(b.After.Vars)
}

func isSamePart(a, b *Step) bool { return isSameCall(a, b) && isSameValues(a.Choices(), b.Choices()) }

func isSameCall(a, b *Step) bool {
	if b == nil || a.Action != b.Action {
		return false
	}
	sameInstance := a.Call == nil || b.Call == nil || a.Call.Name == b.Call.Name
	return sameInstance && isSameValues(a.Given(), b.Given())
}

func isSameValues(a, b []itf.Named) bool {
	return slices.EqualFunc(a, b, func(x, y itf.Named) bool { return x.Name == y.Name && x.Value.Equal(y.Value) })
}

// explain returns the error of a replay whose guide could not follow the detour.
func (d *Detour) explain(err error) error {
	if errors.As(err, new(*ForbiddenChoice)) {
		return err
	}
	part := d.Step()
	return fmt.Errorf("%w: %s chose %s where the trace has %s; only Quint can judge that and go on from it, but %w",
		ErrOtherChoice, part.Action, DescribeChoices(d.Chosen), DescribeChoices(part.Choices()), err)
}
