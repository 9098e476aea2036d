package bench_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/core"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/examples/bench"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/quintexec"
)

// evidence is the traces that a model is checked with.
type evidence struct {
	// witnesses has the traces of each bug's witness: several, if init makes picks.
	witnesses map[string][]*itf.Trace
	// random has random walks, and refusals more of them that end in a random forbidden call.
	random, refusals []*itf.Trace
}

// gather has Quint play every witness and some random walks as one long run, and cuts that at each init.
func gather(ctx context.Context, m bench.Model) evidence {
	GinkgoHelper()
	const walks, refusedWalks, triesOfInit = 10, 200, 16
	tries := 1
	if len(m.Driver("").Init.Picks) > 0 {
		tries = triesOfInit
	}
	var runs []string
	for _, bug := range m.Bugs {
		runs = append(runs, repeated(tries, bug.Witness, "allowed_"))
	}
	for _, bug := range m.GuardBugs {
		runs = append(runs, repeated(tries, bug.Witness, "forbidden_"))
	}
	runs = append(runs, fmt.Sprintf("%d.reps(_ => any { init }.then(40.reps(_ => step)))", walks))
	if len(m.Refusing) > 0 {
		const walk = "any { init }.then((i % 20 + 1).reps(_ => step)).then(anyForbidden)"
		runs = append(runs, fmt.Sprintf("%d.reps(i => %s)", refusedWalks, walk))
	}
	traces := cut(play(ctx, m, runs))

	e := evidence{witnesses: map[string][]*itf.Trace{}}
	for _, bug := range slices.Concat(m.Bugs, m.GuardBugs) {
		e.witnesses[bug.Name], traces = traces[:tries], traces[tries:]
	}
	e.random, e.refusals = traces[:walks], traces[walks:]
	return e
}

// repeated returns a run that plays a witness so many times. Its last call gets the prefix.
func repeated(times int, witness []string, lastPrefix string) string {
	run := "any { init }" // entering a branch makes Quint label the state afresh
	last := len(witness) - 1
	for _, call := range witness[:last] {
		run += ".then(allowed_" + call + ")"
	}
	return fmt.Sprintf("%d.reps(_ => %s.then(%s%s))", times, run, lastPrefix, witness[last])
}

var nondet = regexp.MustCompile(`nondet (\w+) = (.+?)\.oneOf\(\)`)

// wider has a larger range for each that holds only allowed arguments.
var wider = map[string]string{"inFlight": "0.to(published + 1)"}

// callers defines allowed_x and, if it refuses, forbidden_x for each action x. They record their arguments
// as picks. The first holds if the spec's step could make that call, and the second if the action is disabled.
// anyForbidden makes a random call of the second kind.
func callers(m bench.Model, spec string) string {
	ranges := map[string]string{}
	for _, match := range nondet.FindAllStringSubmatch(spec, -1) {
		ranges[match[1]] = match[2] // the last wins, and step comes after init
	}
	var definitions, forbidden string
	for _, h := range m.Driver("").Actions {
		var given, random, inRange string
		for _, pick := range h.Picks {
			given += fmt.Sprintf("nondet %s = Set(%[1]s_).oneOf()\n", pick)
			random += fmt.Sprintf("nondet %s = %s.oneOf()\n", pick, cmp.Or(wider[ranges[pick]], ranges[pick]))
			inRange += fmt.Sprintf("%s.contains(%s), ", ranges[pick], pick)
		}
		head, call := h.Name, h.Name
		if len(h.Picks) > 0 {
			head += "(" + strings.Join(h.Picks, "_, ") + "_)"
			call += "(" + strings.Join(h.Picks, ", ") + ")"
		}
		definitions += fmt.Sprintf("action allowed_%s = { %s all { %s any { %s } } }\n", head, given, inRange, call)
		if slices.Contains(m.Refusing, h.Name) {
			definitions += fmt.Sprintf("run forbidden_%s = { %s any { %s.fail() } }\n", head, given, call)
			forbidden += fmt.Sprintf("{ %s any { %s.fail() } },\n", random, call)
		}
	}
	if forbidden == "" {
		return definitions
	}
	return definitions + "run anyForbidden = any { " + forbidden + " }\n"
}

// play has Quint play runs one after another, in a module that imports a copy of the spec.
func play(ctx context.Context, m bench.Model, runs []string) *itf.Trace {
	GinkgoHelper()
	spec, err := os.ReadFile(m.Spec)
	Expect(err).NotTo(HaveOccurred())
	module := strings.TrimSuffix(filepath.Base(m.Spec), ".qnt")
	text := fmt.Sprintf("%s\nmodule witnesses {\nimport %s.*\n%s\nrun everything = (%s)\n}\n",
		spec, module, callers(m, string(spec)), strings.Join(runs, ")\n.then("))
	file := filepath.Join(GinkgoT().TempDir(), "witnesses.qnt")
	Expect(os.WriteFile(file, []byte(text), 0o600)).To(Succeed())

	batch, err := new(quintexec.Runner).Label(ctx, quintexec.Spec{File: file}, 1, "everything")
	Expect(err).NotTo(HaveOccurred())
	data, err := batch.Read(ctx, 0)
	Expect(err).NotTo(HaveOccurred())
	trace, err := itf.Parse(data)
	Expect(err).NotTo(HaveOccurred())
	return trace
}

// cut splits a trace at each init.
func cut(whole *itf.Trace) []*itf.Trace {
	var traces []*itf.Trace
	for _, state := range whole.States {
		if state.Action.Str() == "init" {
			traces = append(traces, &itf.Trace{Loop: -1})
		}
		last := traces[len(traces)-1]
		last.States = append(last.States, state)
	}
	return traces
}

// replayRefusal replays a trace whose last call is forbidden: its handler must fail, and change nothing.
func replayRefusal(ctx context.Context, d *core.Driver, trace *itf.Trace) (bench.Verdict, error) {
	states := slices.Clone(trace.States)
	last := len(states) - 1
	states[last].Vars = states[last-1].Vars
	for i, h := range d.Actions {
		d.Actions[i].Do = func(ctx context.Context, step core.Step) (any, error) {
			result, err := h.Do(ctx, step)
			switch {
			case step.Index < last || errors.Is(err, core.ErrPick):
				return result, err
			case err == nil:
				return nil, errors.New("the forbidden call was accepted")
			}
			return nil, nil
		}
	}
	return bench.Replay(ctx, d, &itf.Trace{States: states, Loop: -1})
}
