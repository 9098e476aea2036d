package main

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/quintexec"
)

var (
	writtenAction = regexp.MustCompile(`(?m)^\tAction\("(.*)", func\((.*)\) error`)
	writtenParam  = regexp.MustCompile(`(?:^|, )(\w+) (\*?)`)
	writtenOption = regexp.MustCompile(`(Main|InitAction|StepAction)\("(\w+)"\)`)
)

// signatures has the parameters of each handler, and whether they are pointers.
type signatures map[string]map[string]bool

// unserved has Quint take some steps of a spec, and lists what a suite lacks for them.
func unserved(ctx context.Context, r *quintexec.Runner, file, suite string) (faults []string, err error) {
	options := map[string]string{}
	for _, option := range writtenOption.FindAllStringSubmatch(suite, -1) {
		options[option[1]] = option[2]
	}
	spec := quintexec.Spec{
		File: file, Main: options["Main"], Init: options["InitAction"], Step: options["StepAction"], Backend: "typescript",
	}
	const traces = 4
	batch, err := r.SimulateCalls(ctx, quintexec.Simulation{Spec: spec, Seed: 1, Traces: traces, MaxSteps: 15})
	if err != nil {
		return nil, err
	}
	written := readSignatures(suite)
	for i := range traces {
		data, err := batch.Read(ctx, i)
		if err != nil {
			return nil, err
		}
		trace, err := itf.Parse(data)
		if err != nil {
			return nil, err
		}
		for n := 1; n < len(trace.States); n++ {
			faults = append(faults, written.faults(trace.States[n-1], trace.States[n])...)
		}
	}
	slices.Sort(faults)
	return slices.Compact(faults), nil
}

func readSignatures(suite string) signatures {
	written := signatures{}
	for _, action := range writtenAction.FindAllStringSubmatch(suite, -1) {
		written[action[1]] = map[string]bool{}
		for _, param := range writtenParam.FindAllStringSubmatch(action[2], -1) {
			written[action[1]][param[1]] = param[2] != ""
		}
	}
	return written
}

func (s signatures) faults(before, state itf.State) (faults []string) {
	running := s.outermost(state.Calls)
	for c := range itf.AllCalls(state.Calls) {
		if c.Labels && s.of(c) != nil {
			running = []*itf.Call{c}
		}
	}
	if running == nil {
		return []string{fmt.Sprintf("no handler for the step labelled %s", state.Action)}
	}
	for _, c := range running {
		if c.Continued {
			continue
		}
		for _, arg := range c.Args {
			if !hasParam(s.of(c), arg.Name) && !isInState(arg.Value, before) {
				faults = append(faults, fmt.Sprintf("%s lacks a parameter for %s", c.Name, arg.Name))
			}
		}
		for param, isPointer := range s.of(c) {
			if !isPointer && !hasValue(param, c, state) {
				faults = append(faults, fmt.Sprintf("%s has no value for %s", c.Name, param))
			}
		}
	}
	return faults
}

// of returns the parameters of the handler for a call, or nil if there is none.
func (s signatures) of(c *itf.Call) map[string]bool {
	for name, more := c.Name, true; more; _, name, more = strings.Cut(name, "::") {
		if s[name] != nil {
			return s[name]
		}
	}
	return nil
}

func (s signatures) outermost(calls []itf.Call) (running []*itf.Call) {
	for i, c := range calls {
		if s.of(&c) != nil {
			running = append(running, &calls[i])
		} else {
			running = append(running, s.outermost(c.Calls)...)
		}
	}
	return running
}

func hasParam(params map[string]bool, name string) bool {
	for param := range params {
		if itf.SameName(param, name) {
			return true
		}
	}
	return false
}

func hasValue(param string, c *itf.Call, state itf.State) bool {
	values := slices.Clone(c.Args)
	for other := range itf.AllCalls(state.Calls) {
		values = append(values, other.Picks...)
	}
	return slices.ContainsFunc(values, func(v itf.Named) bool { return itf.SameName(v.Name, param) })
}

// isInState reports whether a value is a record or a collection that some variable holds.
func isInState(v itf.Value, state itf.State) bool {
	text := v.String()
	return strings.ContainsAny(text, "{[(") && strings.Contains(state.Vars.String(), text)
}
