// Package outline reads what quint typecheck --out writes, and tells what the
// spec's traces will hold: the variables, the action labels and their picks.
package outline

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
)

// Options says which part of a spec to outline. Empty fields are worked out.
type Options struct {
	// Preferred is the module to take if several can run and Main is empty.
	Preferred             string
	Main, Init, Step      string
	StatePath, ActionPath string
}

// Outline is what the traces of a spec hold.
type Outline struct {
	Main                  string
	StatePath, ActionPath string
	// Variables are named as a path would name them.
	Variables []Field
	Init      Action
	Actions   []Action
	// Runs are the main module's scripted runs.
	Runs []string
	// Wide is set if the spec mentions integers that do not fit in 64 bits.
	Wide bool
	// Notes are what the user should know before relying on the traces.
	Notes []string
}

// Action is one label that a step can have.
type Action struct {
	Name  string
	Picks []Pick
	// Constants are the parameters that are given a constant, which no trace records.
	Constants []string
}

// Pick is a choice that an action depends on.
type Pick struct {
	Field
	// Optional is set if the action can be taken without this pick.
	Optional bool
	// Ambiguous is set if another pick differs from it only in case or underscores.
	Ambiguous bool
}

// Read outlines a spec, given the JSON of quint typecheck --out.
func Read(typechecked []byte, o Options) (*Outline, error) {
	var p program
	if err := json.Unmarshal(typechecked, &p); err != nil {
		return nil, fmt.Errorf("the output of quint typecheck cannot be read: %w", err)
	}
	o.Init, o.Step = cmp.Or(o.Init, "init"), cmp.Or(o.Step, "step")
	main, err := p.main(o)
	if err != nil {
		return nil, err
	}
	out := &Outline{Main: main.Name, StatePath: o.StatePath, ActionPath: o.ActionPath, Runs: main.runs()}
	if p.hasConstants(main) {
		out.note("the module %s has constants without values, so Quint may refuse to run it; instantiate it in another module", main.Name)
	}
	variables := map[string]*Type{}
	first, starts := p.walk(main, o.Init, variables)
	next, steps := p.walk(main, o.Step, variables)
	if len(variables) == 0 {
		return nil, errors.New("the spec assigns no variable, so there is nothing to compare")
	}
	out.Wide, out.Variables = first.wide || next.wide, p.shortNames(variables)
	picks := slices.Concat(first.picks, next.picks)
	for i := range starts {
		starts[i].label, starts[i].origin = "init", ""
	}
	for _, start := range join(starts) {
		out.Init = p.action(start, picks)
	}
	if err := out.applyView(next.tags); err != nil || out.ActionPath != "" {
		return out, err
	}
	for _, step := range steps {
		if step.label == "" {
			out.note("Quint labels %s with an empty name, so no handler can take it; make that branch a named action", step.origin)
		} else {
			out.Actions = append(out.Actions, p.action(step, picks))
		}
	}
	return out, nil
}

func (o *Outline) note(format string, args ...any) {
	o.Notes = append(o.Notes, fmt.Sprintf(format, args...))
}

// shortNames lists variables by the shortest names that tell them apart.
func (p *program) shortNames(variables map[string]*Type) (fields []Field) {
	record := map[string]itf.Value{}
	for name := range variables {
		record[name] = itf.NewBool(true)
	}
	state := itf.State{Vars: itf.NewRecord(record)}
	for _, name := range slices.Sorted(maps.Keys(variables)) {
		if !strings.HasPrefix(name, "__") {
			fields = append(fields, Field{state.ShortName(name), p.settle(variables[name])})
		}
	}
	return fields
}

// action lists the picks that a route uses, in the order in which it does.
func (p *program) action(r route, allPicks []string) Action {
	a := Action{Name: r.label, Constants: r.constants}
	for _, def := range r.used {
		made, ok := r.picks[def.Name]
		if ok && made.used && !slices.ContainsFunc(a.Picks, func(p Pick) bool { return p.Name == def.Name }) {
			a.Picks = append(a.Picks, Pick{Field{def.Name, p.settle(made.typ)}, made.optional, ambiguous(def.Name, allPicks)})
		}
	}
	return a
}

func ambiguous(name string, all []string) bool {
	return slices.ContainsFunc(all, func(other string) bool { return other != name && itf.SameName(other, name) })
}
