package bench

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
)

// Trial is what one search did for one model under one seed.
type Trial struct {
	Search string
	Model  Model
	Seed   uint64
	// Steps and Replaying are what the correct code took to get through the whole search.
	Steps     int
	Replaying time.Duration
	// Generating is the wall time in which the traces were made.
	Generating time.Duration
	// Bare is that of one quint run of as many traces, and Essential how many of
	// them record --cover keeps. Only the explored search has these.
	Bare      time.Duration
	Essential int
	// Caught has the first failure of each bug that had one, by the bug's name.
	Caught map[string]Catch
}

// Catch is the first failure that a bug caused.
type Catch struct {
	// Trace is the whole trace, and Step the one at which it failed. Rapid gives neither.
	Trace *itf.Trace
	Step  int
	// Covered is set if record --cover would keep that trace.
	Covered bool
	// Shrunk is set by [Trial.Shrink].
	Shrunk *Shrunk
}

// Measure generates traces once, and replays them against the correct code and against each bug until
// it is caught. It is an error if the correct code fails. It sets QUINT_CACHE while it runs.
func (s Search) Measure(ctx context.Context, m Model, seed uint64, budget time.Duration) (_ Trial, err error) {
	restore, err := emptyCache()
	if err != nil {
		return Trial{}, err
	}
	defer func() { err = errors.Join(err, restore()) }()

	start := time.Now()
	batches, err := s.Generate(ctx, m, seed, budget)
	if err != nil {
		return Trial{}, err
	}
	trial := Trial{Search: s.Name, Model: m, Seed: seed, Generating: time.Since(start), Caught: map[string]Catch{}}
	if s.Name == Explored {
		trial.Essential = essential(batches[0])
		trial.Bare, err = timeBareQuint(ctx, m, seed)
		if err != nil {
			return Trial{}, err
		}
	}
	for _, batch := range batches {
		for i := range batch.Len() {
			if err := trial.replay(ctx, batch, i); err != nil {
				return Trial{}, err
			}
		}
	}
	return trial, nil
}

// emptyCache points QUINT_CACHE at a new folder, until restore removes it.
func emptyCache() (restore func() error, err error) {
	const variable = "QUINT_CACHE"
	dir, err := os.MkdirTemp("", "bench-cache")
	if err != nil {
		return nil, err
	}
	before := os.Getenv(variable)
	restore = func() error { return errors.Join(os.Setenv(variable, before), os.RemoveAll(dir)) }
	return restore, os.Setenv(variable, dir)
}

// replay runs one trace against the correct code, and then against the bugs that are still at large.
func (t *Trial) replay(ctx context.Context, batch Batch, i int) error {
	start := time.Now()
	text, err := batch.Read(ctx, i)
	if err != nil {
		return err
	}
	trace, err := itf.Parse(text)
	if err != nil {
		return err
	}
	control, err := Replay(ctx, t.Model.refusingDriver(""), trace)
	if err != nil {
		return err
	}
	if control.Failure != "" {
		return fmt.Errorf("the correct code fails trace %d: %s", i, control.Failure)
	}
	t.Steps += control.Steps
	t.Replaying += time.Since(start)

	for _, bug := range slices.Concat(t.Model.Bugs, t.Model.GuardBugs) {
		if _, caught := t.Caught[bug.Name]; caught {
			continue
		}
		verdict, err := Replay(ctx, t.Model.refusingDriver(bug.Name), trace)
		switch {
		case err != nil:
			return fmt.Errorf("%q: %w", bug.Name, err)
		case verdict.Failure == "":
		case verdict.Steps < bug.Fewest():
			return fmt.Errorf("%q shows at step %d of trace %d; give it a shorter witness", bug.Name, verdict.Steps, i)
		default:
			t.Caught[bug.Name] = Catch{Trace: trace, Step: verdict.Steps, Covered: i < essential(batch)}
		}
	}
	return nil
}
