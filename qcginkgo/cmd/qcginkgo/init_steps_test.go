package main

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/core"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/quintexec"
)

var (
	writtenHandler = regexp.MustCompile(`(?m)^\t(?:Init\(|Action\("(.*)", )func\((.*)\) error`)
	writtenParam   = regexp.MustCompile(`(?:^|, )(\w+) (\*?)`)
	writtenOption  = regexp.MustCompile(`(Main|InitAction|StepAction)\("(\w+)"\)`)
	writtenRun     = regexp.MustCompile(`(?m)^\tScriptedRun\("(\w+)"\)`)
)

// unserved has Quint take some steps of a spec and the suite's runs, and lists what the suite lacks for them.
func unserved(ctx context.Context, r *quintexec.Runner, file, suite string) (faults []string, err error) {
	options := map[string]string{}
	for _, option := range writtenOption.FindAllStringSubmatch(suite, -1) {
		options[option[1]] = option[2]
	}
	spec := quintexec.Spec{
		File: file, Backend: "typescript",
		Main: options["Main"], Init: options["InitAction"], Step: options["StepAction"],
	}
	var runs []string
	for _, run := range writtenRun.FindAllStringSubmatch(suite, -1) {
		runs = append(runs, run[1])
	}
	const traces = 4
	written := readSuite(suite)
	batch, err := r.SimulateCalls(ctx, quintexec.Simulation{Spec: spec, Seed: 1, Traces: traces, MaxSteps: 15})
	if err == nil {
		err = written.check(ctx, batch, traces)
	}
	if err != nil || runs == nil {
		return written.faults, err
	}
	batch, err = r.TestCalls(ctx, quintexec.Script{Spec: spec, Seed: 1, Runs: runs})
	if err == nil {
		err = written.check(ctx, batch, len(runs))
	}
	return written.faults, err
}

// writtenSuite is the handlers that init wrote. The name of Init is "".
type writtenSuite struct {
	driver core.Driver
	// required has the parameters that are no pointers.
	required map[string][]string
	faults   []string
}

func readSuite(source string) *writtenSuite {
	s := &writtenSuite{required: map[string][]string{}}
	for _, match := range writtenHandler.FindAllStringSubmatch(source, -1) {
		h := core.Handler{Name: match[1], Do: func(context.Context, core.Step) (any, error) { return nil, nil }}
		for _, param := range writtenParam.FindAllStringSubmatch(match[2], -1) {
			h.Picks = append(h.Picks, param[1])
			if param[2] == "" {
				s.required[h.Name] = append(s.required[h.Name], param[1])
			}
		}
		if h.Name == "" {
			s.driver.Init = h
		} else {
			s.driver.Actions = append(s.driver.Actions, h)
		}
	}
	return s
}

func (s *writtenSuite) check(ctx context.Context, batch *quintexec.Batch, traces int) error {
	for i := range traces {
		data, err := batch.Read(ctx, i)
		if err != nil {
			return fmt.Errorf("trace %d: %w", i, err)
		}
		trace, err := itf.Parse(data)
		if err != nil {
			return err
		}
		steps, err := s.driver.Steps(trace)
		if err != nil {
			return err
		}
		for _, step := range steps {
			for part := range step.Parts() {
				s.checkValues(part)
			}
		}
	}
	return nil
}

func (s *writtenSuite) checkValues(step *core.Step) {
	name := ""
	if step.Call != nil {
		name = step.Action
		for _, arg := range step.Call.Args {
			isTaken := slices.ContainsFunc(step.Taken, func(param string) bool { return itf.SameName(param, arg.Name) })
			got, _ := step.Lookup(arg.Name)
			if !isInState(arg.Value, step.Before) && (!isTaken || !got.Equal(arg.Value)) {
				s.fault(name + " does not get its argument " + arg.Name)
			}
		}
	}
	for _, param := range s.required[name] {
		got, _ := step.Lookup(param)
		if got.Kind() == itf.Absent {
			s.fault(step.Action + " has no value for " + param)
		}
	}
}

func (s *writtenSuite) fault(text string) {
	if !slices.Contains(s.faults, text) {
		s.faults = append(s.faults, text)
	}
}

// isInState reports whether a value is a record or a collection that some variable holds.
func isInState(v itf.Value, state itf.State) bool {
	text := v.String()
	return strings.ContainsAny(text, "{[(") && strings.Contains(state.Vars.String(), text)
}
