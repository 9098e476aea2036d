// Catch prints a Markdown table of the planted bugs that each search catches.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/examples/bench"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/examples/bench/heldout"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/examples/bench/tuning"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/quintexec"
)

func main() {
	log.SetFlags(0)
	if err := run(); err != nil {
		log.Fatal("catch: ", err)
	}
}

func run() error {
	known := []string{bench.Rapid}
	for _, s := range bench.Searches {
		known = append(known, s.Name)
	}
	flags := flag.NewFlagSet("catch", flag.ExitOnError)
	modelList := flags.String("models", "tuning,heldout", "the models, by name or as tuning and heldout")
	searchList := flags.String("searches", strings.Join(known, ","), "the searches")
	seeds := flags.Uint64("seeds", 5, "how many seeds, counted from 1")
	shrinking := flags.Uint64("shrink", 1, "on how many of the seeds to shrink what the explored search catches")
	testing.Init() // rapid reads its own flags and those of go test, which keep their defaults
	if err := errors.Join(flags.Parse(os.Args[1:]), flag.CommandLine.Parse(nil)); err != nil {
		return err
	}
	if flags.NArg() > 0 || *seeds == 0 {
		return errors.New("give only flags, and at least one seed; -h lists them")
	}
	models, err := chooseModels(strings.Split(*modelList, ","))
	if err != nil {
		return err
	}
	searches := strings.Split(*searchList, ",")
	for _, name := range searches {
		if !slices.Contains(known, name) {
			return fmt.Errorf("no search is called %q; choose from %s", name, strings.Join(known, ", "))
		}
	}

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	quint, err := pinQuint(ctx)
	if err != nil {
		return err
	}
	var trials []bench.Trial
	for _, m := range models {
		for seed := uint64(1); seed <= *seeds; seed++ {
			log.Printf("%s, seed %d", m.Name, seed)
			made, err := measure(ctx, m, seed, searches, seed <= *shrinking)
			if err != nil {
				return fmt.Errorf("%s, seed %d: %w", m.Name, seed, err)
			}
			trials = append(trials, made...)
		}
	}
	fmt.Printf("%s; seeds: %d.\n\n%s", quint, *seeds, bench.Table(trials))
	return nil
}

func chooseModels(names []string) ([]bench.Model, error) {
	choices := map[string][]bench.Model{"tuning": tuning.Models, "heldout": heldout.Models}
	known := []string{"tuning", "heldout"}
	for _, m := range slices.Concat(tuning.Models, heldout.Models) {
		choices[m.Name] = []bench.Model{m}
		known = append(known, m.Name)
	}
	var models []bench.Model
	for _, name := range names {
		if choices[name] == nil {
			return nil, fmt.Errorf("no model is called %q; choose from %s", name, strings.Join(known, ", "))
		}
		for _, m := range choices[name] {
			chosen := slices.ContainsFunc(models, func(other bench.Model) bool { return other.Name == m.Name })
			if !chosen {
				models = append(models, m)
			}
		}
	}
	return models, nil
}

// pinQuint settles on a Quint and a backend and describes them, so that no
// search, with its empty cache, spends its time on finding or installing one.
func pinQuint(ctx context.Context) (string, error) {
	var runner quintexec.Runner
	quint, err := runner.Find(ctx, ".", true)
	if err != nil {
		return "", err
	}
	backend, _, err := runner.Backend(ctx, quint, "")
	if err != nil {
		return "", err
	}
	err = errors.Join(os.Setenv("QUINT_BIN", quint.Path), os.Setenv("QUINT_BACKEND", backend))
	return fmt.Sprintf("Quint %s, %s backend", quint.Version, backend), err
}

// measure runs the named searches on one model under one seed.
func measure(ctx context.Context, m bench.Model, seed uint64, searches []string, shrink bool) ([]bench.Trial, error) {
	var trials []bench.Trial
	var budget time.Duration
	for _, s := range bench.Searches {
		if !slices.Contains(searches, s.Name) || s.Name == bench.Refusing && m.Refusing == nil {
			continue
		}
		if s.Paced && budget == 0 {
			return nil, fmt.Errorf("%s takes its time from another search; add plain to -searches", s.Name)
		}
		trial, err := s.Measure(ctx, m, seed, budget)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", s.Name, err)
		}
		if shrink && s.Name == bench.Explored {
			if err := trial.Shrink(ctx); err != nil {
				return nil, fmt.Errorf("shrinking: %w", err)
			}
		}
		trials = append(trials, trial)
		if s.Pace > 0 {
			budget = time.Duration(s.Pace) * trial.Generating
		}
	}
	if m.Machine == nil || !slices.Contains(searches, bench.Rapid) {
		return trials, nil
	}
	trial, err := bench.MeasureRapid(m, seed)
	return append(trials, trial), err
}
