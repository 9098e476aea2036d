package core

// This file lets a handler's result decide picks, and moves the run to a trace that has them.

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
)

// ErrOtherChoice marks a choice that is not the trace's, and that nothing could judge.
var ErrOtherChoice = errors.New("another choice")

// Guide returns a trace that agrees with all that the application has done, up to and
// with a choice that its trace lacks. If the spec has none, the error is a [ForbiddenChoice].
type Guide func(ctx context.Context, d *Detour) (*itf.Trace, error)

// ForbiddenChoice is the error for a choice that the spec does not allow.
type ForbiddenChoice struct {
	Action string
	Chosen []itf.Named
	// Allowed has choices that the spec does allow, though maybe not all.
	Allowed [][]itf.Named
}

func (f *ForbiddenChoice) Error() string {
	allowed := make([]string, len(f.Allowed))
	for i, choices := range f.Allowed {
		allowed[i] = DescribeChoices(choices)
	}
	slices.Sort(allowed)
	return fmt.Sprintf("%s chose %s, which the spec forbids here\nits options include %s",
		f.Action, DescribeChoices(f.Chosen), list(slices.Compact(allowed)))
}

// DescribeChoices returns the choices of one handler as text, such as `job 3` or `no victim`.
func DescribeChoices(choices []itf.Named) string {
	texts := make([]string, len(choices))
	for i, c := range choices {
		texts[i] = "no " + c.Name
		if c.Value.Kind() != itf.Absent {
			texts[i] = c.Name + " " + c.Value.Brief(60)
		}
	}
	return strings.Join(texts, " and ")
}

// Chooses reports whether any handler does.
func (d *Driver) Chooses() bool {
	chooses := func(h Handler) bool { return h.Chooses != nil }
	return chooses(d.Init) || slices.ContainsFunc(d.Actions, chooses)
}

// SetGuide gives a run what to ask when the application chooses otherwise than a loaded trace.
func (r *Run) SetGuide(g Guide) { r.guide = g }

// Choices returns the picks that the handler of a part of a step decides. One that is not made is Absent.
func (s Step) Choices() (choices []itf.Named) {
	if s.unfollowed != nil || s.handler == nil || s.Forbidden {
		return s.unfollowed
	}
	for _, name := range s.handler.Chooses {
		choices = append(choices, s.made(name))
	}
	return choices
}

// made returns a pick or an argument as the spec spells it. It is Absent unless the step uses it.
func (s Step) made(name string) itf.Named {
	v, _ := s.Lookup(name) // what is unknown was not picked
	if !s.hasCalls {
		return itf.Named{Name: name, Value: v}
	}
	for _, offered := range s.offered {
		if itf.SameName(offered.Name, name) && offered.Value.Equal(v) {
			return offered
		}
	}
	for _, namesake := range s.namesakes(name) {
		name = namesake.Name
	}
	return itf.Named{Name: name}
}

// Given is like [Step.Used] for a part of a step, without its [Step.Choices].
func (s Step) Given() (given []itf.Named) {
	for _, used := range s.Used() {
		isChosen := func(name string) bool { return itf.SameName(name, used.Name) }
		if !slices.ContainsFunc(s.handler.Chooses, isChosen) {
			given = append(given, itf.Named{Name: s.made(used.Name).Name, Value: used.Value})
		}
	}
	return given
}

// followChoices makes the turn's step one that has what the handler of its i-th part chose.
func (t *turn) followChoices(ctx context.Context, i int, result any) {
	r, part := t.run, t.step.part(i)
	if part.handler.Chooses == nil {
		return
	}
	d := &Detour{Trace: r.trace, driver: r.driver, steps: r.Result().Steps, step: part.Index, part: i}
	err := d.read(result)
	if err == nil && !d.isChosenIn(part) {
		err = t.takeDetour(ctx, d)
	}
	var forbidden *ForbiddenChoice
	var later *StepError
	switch {
	case err == nil || t.failIfStopped(ctx):
	case errors.As(err, &forbidden):
		t.divergence = &Divergence{Step: part.Index, Err: forbidden}
	case errors.As(err, &later):
		t.err = later
	default:
		t.err = &StepError{Step: part.Index, Err: err}
	}
}

var errNoGuide = errors.New("the replay has no guide")

func (t *turn) takeDetour(ctx context.Context, d *Detour) error {
	r := t.run
	trace, err := (*itf.Trace)(nil), errNoGuide
	if r.guide != nil {
		trace, err = r.guide(ctx, d)
	}
	if err != nil {
		r.showUnfollowed(d)
		return d.explain(err)
	}
	if d.step == 0 {
		r.plan = nil // it holds the first state
	}
	r.Load(trace)
	r.lock.Lock()
	defer r.lock.Unlock()
	r.result.Followed = trace
	if r.result.Err == nil {
		t.step = &r.result.Steps[d.step]
	}
	return r.result.Err
}

// showUnfollowed has the step show what the application chose. Earlier results share the steps, so they are copied.
func (r *Run) showUnfollowed(d *Detour) {
	steps := slices.Clone(d.steps)
	steps[d.step].parts = slices.Clone(steps[d.step].parts)
	steps[d.step].part(d.part).unfollowed = d.Chosen
	r.lock.Lock()
	defer r.lock.Unlock()
	r.result.Steps = steps
}
