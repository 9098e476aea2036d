package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"golang.org/x/sync/errgroup"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/core"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/qcginkgo/internal/recording"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/quintexec"
)

const plainTraces, coverTraces = 10, 200

type recordOptions struct {
	sim          quintexec.Simulation
	view         core.View
	to           recording.Recording
	cover, check bool
	refuses      []string
}

func recordCommand() *cobra.Command {
	var o recordOptions
	cmd := &cobra.Command{
		Use:   "record SPEC",
		Short: "Generate traces into a folder, for committing",
		Long: `Record generates traces into a folder, from where CommittedTraces replays them
without Quint. The same command gives the same files. It replaces its own
earlier traces, and never a file that it did not write or that was edited since.`,
		Example: `  go tool qcginkgo record testdata/wallet.qnt
  go tool qcginkgo record testdata/wallet.qnt --cover --max-steps 30
  go tool qcginkgo record testdata/wallet.qnt --check`,
		Args: oneFile("spec"),
		RunE: func(cmd *cobra.Command, args []string) error { o.sim.File = args[0]; return o.run(cmd) },
	}
	flags := cmd.Flags()
	specFlags(flags, &o.sim.Spec)
	viewFlags(flags, &o.view)
	flags.StringVar(&o.to.Dir, "dir", tracesDir, "the `folder` of the traces")
	flags.StringVar(&o.to.Name, "name", "", "the `name` that the files start with (default the main module, or else SPEC)")
	flags.IntVarP(&o.sim.Traces, "traces", "n", 0, fmt.Sprintf("how many traces to generate (default %d, or %d with --cover)", plainTraces, coverTraces))
	flags.IntVar(&o.sim.MaxSteps, "max-steps", 20, "the most steps in a trace")
	flags.IntVar(&o.sim.MaxSamples, "max-samples", 0, "how many runs Quint tries, to keep the longest")
	flags.Uint64Var(&o.sim.Seed, "seed", 1, "the seed, in decimal or hex")
	flags.StringArrayVar(&o.sim.Invariants, "invariant", nil, "an `invariant` to check in place of the declared ones; may be repeated")
	flags.StringVar(&o.sim.Reaching, "reaching", "", "a `condition` that each trace must end in")
	flags.StringVar(&o.sim.Backend, "backend", "", "the `evaluator`, rust or typescript (default that of the last recording)")
	flags.StringArrayVar(&o.refuses, "refuses", nil, "an `action` whose forbidden calls are recorded too; may be repeated")
	flags.BoolVar(&o.cover, "cover", false, "keep a few traces that take every action, and every pair of consecutive actions, seen")
	flags.BoolVar(&o.check, "check", false, "write nothing, and fail if the spec has changed since it was recorded; needs no Quint")
	return cmd
}

// A name has no hyphen, or its glob could take in another's traces.
var unfitForName = regexp.MustCompile(`[^\pL\pN_.]+`)

func recordingName(spec quintexec.Spec) string {
	return unfitForName.ReplaceAllString(cmp.Or(spec.Main, stem(spec.File)), "_")
}

func (o *recordOptions) run(cmd *cobra.Command) error {
	if o.to.Name = cmp.Or(o.to.Name, recordingName(o.sim.Spec)); unfitForName.MatchString(o.to.Name) {
		return usagef("--name is %q; it may hold letters, digits, _ and .", o.to.Name)
	}
	for _, name := range []string{"traces", "max-steps", "max-samples"} {
		if n, _ := cmd.Flags().GetInt(name); n < 1 && cmd.Flags().Changed(name) {
			return usagef("--%s is %d; it must be at least 1", name, n)
		}
	}
	fingerprint, err := quintexec.Fingerprint(o.sim.File)
	if err != nil {
		return err
	}
	last, err := o.to.Manifest()
	if err != nil {
		return err
	}
	if last != nil && last.Spec != relative(o.to.Dir, o.sim.File) {
		other := filepath.Join(o.to.Dir, last.Spec)
		theirs, err := os.Stat(other)
		if ours, _ := os.Stat(o.sim.File); err == nil && !os.SameFile(ours, theirs) || err != nil && last.Fingerprint != fingerprint {
			return fmt.Errorf("the traces named %s in %s are those of %s; choose another --name or --dir or, if that spec became this one, delete %[1]s.recording",
				o.to.Name, o.to.Dir, other)
		}
	}
	if o.check {
		return o.verify(cmd, last, fingerprint)
	}
	if last != nil {
		o.sim.Backend = cmp.Or(o.sim.Backend, last.Backend) // each backend makes other picks
	}
	return o.record(cmd, fingerprint)
}

func (o *recordOptions) verify(cmd *cobra.Command, last *recording.Manifest, fingerprint string) error {
	if last == nil {
		return fmt.Errorf("%s has no recording named %s; record it, or give the --dir, --name or --main that it was recorded with", o.to.Dir, o.to.Name)
	}
	faults, err := o.to.Check(last, fingerprint)
	if err != nil {
		return err
	}
	for _, flag := range shapingFlags(cmd.Flags()) {
		if name, _, _ := strings.Cut(flag, "="); name != "--check" && name != "--name" && !slices.Contains(last.Flags, flag) {
			faults = append(faults, "it was not recorded with "+flag)
		}
	}
	if faults != nil {
		return fmt.Errorf("%s is out of date: %s\nTo record again: %s", o.to.Glob(), strings.Join(faults[:min(len(faults), 5)], "; "),
			o.to.Command(o.sim.File, last))
	}
	say(cmd.OutOrStdout(), "%s is up to date: %s", o.to.Glob(), count(len(last.Traces), "trace"))
	return nil
}

func (o *recordOptions) record(cmd *cobra.Command, fingerprint string) error {
	if o.cover {
		o.sim.Traces = cmp.Or(o.sim.Traces, coverTraces)
	}
	o.sim.Traces = cmp.Or(o.sim.Traces, plainTraces)
	ctx := cmd.Context()
	refused, err := refusables(o.refuses)
	if err != nil {
		return err
	}
	batch, err := o.generate(ctx)
	if errors.Is(err, quintexec.ErrSetting) {
		return usageError{err}
	} else if err != nil {
		return err
	}
	if o.sim.Backend != "" && o.sim.Backend != batch.Backend {
		warn("QUINT_BACKEND chooses " + batch.Backend + " over " + o.sim.Backend + ", which gives other traces")
	}
	distinct, moves, err := survey(ctx, batch, o.view)
	if err != nil {
		return err
	}
	kept := distinct
	if o.cover {
		kept = nil
		for _, i := range recording.Cover(moves) {
			kept = append(kept, distinct[i])
		}
	}
	manifest := recording.Manifest{Spec: relative(o.to.Dir, o.sim.File), Fingerprint: fingerprint, Flags: shapingFlags(cmd.Flags()), Backend: batch.Backend}
	traces, err := addRefusals(ctx, o.sim.Spec, batch, refused)
	if err != nil {
		return err
	}
	added := 0
	for _, i := range kept {
		data, err := traces.Read(ctx, i)
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		name, written, err := o.to.Add(data)
		if err != nil {
			return err
		}
		if manifest.Traces = append(manifest.Traces, name); written {
			added++
		}
	}
	traces.warnOfUnmet()
	removed, edited, err := o.to.Finish(manifest)
	if err != nil {
		return err
	}
	for _, name := range edited {
		if slices.Contains(manifest.Traces, name) {
			return errors.New(filepath.Join(o.to.Dir, name) + recording.EditedAdvice)
		}
		warn(filepath.Join(o.to.Dir, name) + " is not as it was recorded, and is left as it is")
	}
	out := cmd.OutOrStdout()
	say(out, "kept %d of %s (%s): %d written, %d removed", len(kept), count(batch.Len(), "trace"), count(batch.Len()-len(distinct), "duplicate"), added, len(removed))
	say(out, "they take %s", describeMoves(moves))
	say(out, "replay them with CommittedTraces(%q)", o.to.Glob())
	return nil
}

// generate makes traces with calls or, if the spec cannot be steered, with Quint's own labels.
func (o *recordOptions) generate(ctx context.Context) (*quintexec.Batch, error) {
	batch, err := runner.SimulateCalls(ctx, o.sim)
	if !errors.Is(err, quintexec.ErrUnsteerable) {
		return batch, err
	}
	batch, plainErr := runner.Simulate(ctx, o.sim)
	if plainErr == nil {
		warn("the traces have only Quint's own labels and picks, and no calls; " + err.Error())
	}
	return batch, plainErr
}

// actionOf names a step by its label or, where that is a guard or missing, by the first of its calls that acts.
func actionOf(step core.Step) string {
	if !step.HasCalls() {
		return step.Action
	}
	name := ""
	for c := range itf.AllCalls(step.After.Calls) {
		if c.Labels && c.Kind == itf.Action {
			return c.Name
		}
		if c.Kind == itf.Branch {
			name = c.Name
		}
	}
	for _, c := range step.OwnCalls() {
		if name == "" && c.Kind == itf.Action {
			name = c.Name
		}
	}
	return cmp.Or(name, step.Action)
}

// survey returns the indexes of a batch's distinct traces, and the moves of each.
func survey(ctx context.Context, batch *quintexec.Batch, view core.View) (distinct []int, moves []map[recording.Move]bool, err error) {
	hashes, all := make([]uint64, batch.Len()), make([]map[recording.Move]bool, batch.Len())
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i := range batch.Len() {
		group.Go(func() error {
			if err := ctx.Err(); err != nil {
				return err
			}
			data, err := batch.Read(ctx, i)
			if err != nil {
				return err
			}
			trace, err := itf.Parse(data)
			if err != nil {
				return err
			}
			steps, err := view.Steps(trace)
			if err != nil {
				return err
			}
			var actions []string
			for _, step := range steps[1:] {
				actions = append(actions, actionOf(step))
			}
			hashes[i], all[i] = trace.Hash(), recording.Moves(actions)
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return nil, nil, err
	}
	seen := map[uint64]bool{}
	for i, hash := range hashes {
		if !seen[hash] {
			seen[hash], distinct, moves = true, append(distinct, i), append(moves, all[i])
		}
	}
	return distinct, moves, nil
}

func describeMoves(traces []map[recording.Move]bool) string {
	all := map[recording.Move]bool{}
	for _, moves := range traces {
		maps.Copy(all, moves)
	}
	var actions []string
	for move := range all {
		if !move.Pair {
			actions = append(actions, cmp.Or(move.Action, "one with no name"))
		}
	}
	slices.Sort(actions)
	return fmt.Sprintf("%s (%s) and %s of consecutive actions", count(len(actions), "action"), strings.Join(actions, ", "), count(len(all)-len(actions), "pair"))
}

// shapingFlags returns the flags that were given, but for the folder, whose
// spelling depends on where the command runs.
func shapingFlags(flags *pflag.FlagSet) (given []string) {
	flags.Visit(func(f *pflag.Flag) {
		values := []string{f.Value.String()}
		if list, ok := f.Value.(pflag.SliceValue); ok {
			values = list.GetSlice()
		}
		for _, value := range values {
			if f.NoOptDefVal != "" && value == f.NoOptDefVal {
				given = append(given, "--"+f.Name)
			} else if f.Name != "dir" {
				given = append(given, "--"+f.Name+"="+value)
			}
		}
	})
	return given
}
