// Package outline decides what a new suite for a spec consists of: its readers,
// its handlers with their parameters, and its runs.
package outline

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/quintexec"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/quintexec/ir"
)

// Options says which part of a spec to outline. Empty fields are worked out.
type Options struct {
	// Preferred is the module to take if several can run and Main is empty.
	Preferred             string
	Main, Init, Step      string
	StatePath, ActionPath string
}

// Outline is what a suite for a spec consists of.
type Outline struct {
	Main                  string
	StatePath, ActionPath string
	// Variables are named as a path would name them.
	Variables []ir.Field
	Init      Action
	Actions   []Action
	// Runs are those of the main module that take a step.
	Runs []Run
	// Steerable is set unless the suite must do with Quint's own labels.
	Steerable bool
	// Wide is set if the spec mentions integers that do not fit in 64 bits.
	Wide bool
	// Notes are what the user should know before relying on the traces.
	Notes []string
}

// Action is a handler.
type Action struct {
	Name   string
	Params []Param
	// Covers names the other calls that it stands for, as their handlers would not run.
	Covers []string
	// Hidden names the values that no parameter can get, as a pick has the same name.
	Hidden []string
	// Unclear is set if it runs for branches that its parameters do not tell apart.
	Unclear bool
	// Guarded is set if the action has a condition, so that the spec can forbid it.
	Guarded bool
}

// Param is an argument or a pick that a handler takes.
type Param struct {
	ir.Field
	// Optional is set if the handler can run without it.
	Optional bool
	// Ambiguous is set if another name differs from it only in case or underscores.
	Ambiguous bool
}

// Run is a scripted run.
type Run struct {
	Name string
	// Obstacle is why the suite cannot replay it as it is written, or else empty.
	Obstacle string
}

// Read outlines a suite, given the JSON of quint typecheck --out.
func Read(typechecked []byte, o Options) (*Outline, error) {
	p, err := ir.Read(typechecked)
	if err != nil {
		return nil, err
	}
	o.Init, o.Step = cmp.Or(o.Init, "init"), cmp.Or(o.Step, "step")
	main, err := mainModule(p, o)
	if err != nil {
		return nil, err
	}
	start, step := p.Lookup(main, o.Init), p.Lookup(main, o.Step)
	spec, unsteerable := quintexec.Outline(p, start, step, ownDefinitions(main, "run"))
	if len(spec.Variables) == 0 {
		return nil, errors.New("the spec assigns no variable, so there is nothing to compare")
	}
	out := &Outline{
		Main: main.Name, StatePath: o.StatePath, ActionPath: o.ActionPath,
		Variables: shortNames(spec.Variables), Steerable: unsteerable == nil, Wide: p.IsWide(start, step),
	}
	if unsteerable != nil {
		out.note("%v; so the handlers follow Quint's own labels and get only picks, and some may be missing",
			unsteerable)
	}
	if err := out.applyView(p.Tags(step)); err != nil {
		return nil, err
	}
	out.addHandlers(spec)
	return out, nil
}

// addHandlers works out Init and the runs, and the actions unless ActionPath gives them.
func (o *Outline) addHandlers(spec *ir.Outline) {
	p := newPlan(spec)
	o.Init = p.start()
	for _, run := range spec.Runs {
		if run.Err != nil || takesStep(run) {
			o.Runs = append(o.Runs, Run{run.Name, p.addRun(run, o.ActionPath == "")})
		}
	}
	if o.ActionPath != "" {
		return
	}
	o.Actions = p.actions()
	if spec.Sampled {
		o.note("the spec has too many routes to list, so a rare one may lack a handler")
	}
	if p.leavesGap() {
		o.note("a step can change the state outside of any call that a handler could be named after; see ActionFrom")
	}
	for _, a := range o.Actions {
		if a.Hidden != nil {
			o.note("the handler of %s cannot get %s, as a pick has the same name",
				a.Name, strings.Join(a.Hidden, " or "))
		}
		if a.Unclear {
			o.note("the handler of %s runs for several branches; tell them apart with a Step parameter", a.Name)
		}
	}
}

func (o *Outline) note(format string, args ...any) {
	o.Notes = append(o.Notes, fmt.Sprintf(format, args...))
}

// shortNames lists variables by the shortest names that tell them apart.
func shortNames(variables []ir.Field) (fields []ir.Field) {
	record := map[string]itf.Value{}
	for _, v := range variables {
		record[v.Name] = itf.NewBool(true)
	}
	state := itf.State{Vars: itf.NewRecord(record)}
	for _, v := range variables {
		if !strings.HasPrefix(v.Name, "__") {
			fields = append(fields, ir.Field{Name: state.ShortName(v.Name), Type: v.Type})
		}
	}
	return fields
}

func ambiguous(name string, all []string) bool {
	return slices.ContainsFunc(all, func(other string) bool { return other != name && itf.SameName(other, name) })
}

func appendNew[T comparable](list []T, more ...T) []T {
	for _, x := range more {
		if !slices.Contains(list, x) {
			list = append(list, x)
		}
	}
	return list
}
