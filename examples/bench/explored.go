package bench

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/core/search"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/quintexec"
)

func (m Model) steering() quintexec.Steering {
	return quintexec.Steering{File: m.Spec}
}

// explored is ExploredTraces(100). Its batch's report is how many traces are essential.
func explored(ctx context.Context, m Model, seed uint64, _ time.Duration) ([]Batch, error) {
	find := func(ctx context.Context, st *quintexec.Steerer, keep quintexec.Keep) (string, error) {
		e := search.Exploration{Traces: plainTraces, MaxSteps: plainSteps, Seed: seed}
		findings, err := search.Explore(ctx, st, e, keep)
		return strconv.Itoa(findings.Essential), err
	}
	name := fmt.Sprint("bench ", seed)
	batch, err := new(quintexec.Runner).Search(ctx, quintexec.Search{Steering: m.steering(), Name: name, Find: find})
	return []Batch{batch}, err
}

// essential returns how many of a batch's first traces record --cover keeps, or 0 if it was not explored.
func essential(batch Batch) (n int) {
	if made, ok := batch.(*quintexec.Batch); ok {
		n, _ = strconv.Atoi(made.Report)
	}
	return n
}

// timeBareQuint times the command that makes the traces of the plain search, with nothing of ours around it.
func timeBareQuint(ctx context.Context, m Model, seed uint64) (time.Duration, error) {
	var runner quintexec.Runner
	quint, err := runner.Find(ctx, ".", true)
	if err != nil {
		return 0, err
	}
	backend, _, err := runner.Backend(ctx, quint, "")
	if err != nil {
		return 0, err
	}
	dir, err := os.MkdirTemp("", "bench-bare")
	if err != nil {
		return 0, err
	}
	defer os.RemoveAll(dir) //nolint:errcheck // it is in the system's temporary folder
	traces := strconv.Itoa(plainTraces)
	cmd := exec.CommandContext(ctx, quint.Path, "run", m.Spec, "--mbt", "--backend", backend, "--verbosity", "0",
		"--seed", fmt.Sprint(seed), "--n-traces", traces, "--max-samples", traces,
		"--max-steps", strconv.Itoa(plainSteps),
		"--out-itf", filepath.Join(dir, "{seq}.itf.json"))
	start := time.Now()
	if output, err := cmd.CombinedOutput(); err != nil {
		return 0, fmt.Errorf("%v: %w\n%s", cmd, err, output)
	}
	return time.Since(start), nil
}

// writeExplored writes what only the explored search has: its cost, its covering part, and shrinking.
func writeExplored(out *strings.Builder, trials []Trial) {
	if len(trials) == 0 {
		return
	}
	out.WriteString("\n| Model | Times a bare run | Covering traces | Their share of the catches |" +
		" Shrunk to within one step | To the fewest | Median time |\n|---|--:|--:|--:|--:|--:|--:|\n")
	for _, ofModel := range groups(trials, modelOf) {
		writeExploredRow(out, modelOf(ofModel[0]), ofModel)
	}
	writeExploredRow(out, "**all**", trials)
	out.WriteString("\nNot shrunk to within one step:\n\n")
	for _, t := range trials {
		for _, bug := range t.Model.Bugs {
			shrunk := t.Caught[bug.Name].Shrunk
			if shrunk != nil && shrunk.Steps > bug.Fewest()+1 {
				fmt.Fprintf(out, "- %s: %s, seed %d: %d steps for %d\n",
					t.Model.Name, bug.Name, t.Seed, shrunk.Steps, bug.Fewest())
			}
		}
	}
}

func writeExploredRow(out *strings.Builder, title string, trials []Trial) {
	var covered, near, fewest share
	var ours, bare time.Duration
	var times []time.Duration
	kept := 0
	for _, t := range trials {
		ours, bare, kept = ours+t.Generating, bare+t.Bare, kept+t.Essential
		for _, bug := range t.Model.Bugs {
			catch, caught := t.Caught[bug.Name]
			if caught {
				covered.count(catch.Covered)
			}
			if catch.Shrunk != nil {
				near.count(catch.Shrunk.Steps <= bug.Fewest()+1)
				fewest.count(catch.Shrunk.Steps <= bug.Fewest())
				times = append(times, catch.Shrunk.Time)
			}
		}
	}
	median := "-"
	if times != nil {
		slices.Sort(times)
		median = fmt.Sprintf("%.1f s", times[len(times)/2].Seconds())
	}
	fmt.Fprintf(out, "| %s | %.1f | %d | %s | %s | %s | %s |\n",
		title, ours.Seconds()/bare.Seconds(), kept/len(trials), covered, near, fewest, median)
}

func (s *share) count(caught bool) {
	s.pairs++
	if caught {
		s.caught++
	}
}
