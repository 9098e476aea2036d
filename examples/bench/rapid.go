package bench

import (
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"time"

	"pgregory.net/rapid"
)

// Machine starts an application with the named bug, and returns the actions for [rapid.T.Repeat], with the
// check of the state under "". Each returns an error if the application disagrees with the machine's model.
type Machine func(t *rapid.T, bug string) map[string]func(*rapid.T) error

// Rapid is the name of the search that [MeasureRapid] makes.
const Rapid = "rapid"

// MeasureRapid runs a model's machine under rapid's defaults, against the correct code and each bug.
// Outside a test, call [testing.Init] and parse the default flag set first, as rapid reads both.
func MeasureRapid(m Model, seed uint64) (Trial, error) {
	// Rapid counts up from its seed, so that neighbours would share most of their tests.
	spread := strconv.FormatUint(rand.NewPCG(seed, 0).Uint64(), 10)
	err := errors.Join(
		flag.Set("rapid.seed", spread), flag.Set("rapid.nofailfile", "true"), flag.Set("rapid.shrinktime", "0s"))
	if err != nil {
		return Trial{}, err
	}
	start := time.Now()
	control := runRapid(m.Machine, "")
	if control.failed {
		return Trial{}, fmt.Errorf("the correct code fails under rapid: %s", control.complaint)
	}
	trial := Trial{Search: Rapid, Model: m, Seed: seed, Steps: control.steps, Replaying: time.Since(start)}
	trial.Caught = map[string]Catch{}
	for _, bug := range slices.Concat(m.Bugs, m.GuardBugs) {
		run := runRapid(m.Machine, bug.Name)
		if run.disagreed {
			trial.Caught[bug.Name] = Catch{}
		}
	}
	return trial, nil
}

// rapidRun is one [rapid.Check], to which it stands as the test.
type rapidRun struct {
	rapid.TB // nil: Check calls only the methods below

	steps     int
	disagreed bool // an action or the check returned an error
	failed    bool // for that reason or one of rapid's own, such as finding no valid action
	complaint string
}

func runRapid(machine Machine, bug string) *rapidRun {
	run := new(rapidRun)
	rapid.Check(run, func(t *rapid.T) {
		actions := map[string]func(*rapid.T){}
		for name, action := range machine(t, bug) {
			actions[name] = func(t *rapid.T) {
				if err := action(t); err != nil {
					run.disagreed = true
					t.Fatal(err)
				}
				if name != "" {
					run.steps++
				}
			}
		}
		t.Repeat(actions)
	})
	return run
}

func (r *rapidRun) Helper()             {}
func (r *rapidRun) Name() string        { return "bench" }
func (r *rapidRun) Log(...any)          {}
func (r *rapidRun) Logf(string, ...any) {}
func (r *rapidRun) FailNow()            {}
func (r *rapidRun) Failed() bool        { return r.failed }

func (r *rapidRun) Errorf(format string, args ...any) {
	r.failed = true
	r.complaint = fmt.Sprintf(format, args...)
}
