package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/core"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/qcginkgo/internal/explore"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/qcginkgo/internal/recording"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/quintexec"
)

const (
	plainTraces = 10
	plainSteps  = 20
	mostTraces  = 1_000_000
)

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
		RunE: func(cmd *cobra.Command, args []string) error {
			o.sim.File = args[0]
			return o.run(cmd)
		},
	}
	o.addFlags(cmd.Flags())
	return cmd
}

func (o *recordOptions) addFlags(flags *pflag.FlagSet) {
	specFlags(flags, &o.sim.Spec)
	viewFlags(flags, &o.view)
	flags.StringVar(&o.to.Dir, "dir", tracesDir, "the `folder` of the traces")
	flags.StringVar(&o.to.Name, "name", "",
		"the `name` that the files start with (default the main module, or else SPEC)")
	flags.IntVarP(&o.sim.Traces, "traces", "n", 0,
		fmt.Sprintf("how many traces to generate (default %d, or %d with --cover)", plainTraces, exploredAtOnce))
	flags.IntVar(&o.sim.MaxSteps, "max-steps", 0,
		fmt.Sprintf("the most steps in a trace (default %d, or %d with --cover)", plainSteps, explore.DefaultSteps))
	flags.IntVar(&o.sim.MaxSamples, "max-samples", 0, "how many runs Quint tries, to keep the longest")
	flags.Uint64Var(&o.sim.Seed, "seed", explore.DefaultSeed, "the seed, in decimal or hex")
	flags.StringArrayVar(&o.sim.Invariants, "invariant", nil,
		"an `invariant` to check in place of the declared ones; may be repeated")
	flags.StringVar(&o.sim.Reaching, "reaching", "",
		"a `condition` that each trace must end in or, with --cover, pass through")
	flags.StringVar(&o.sim.Backend, "backend", "",
		"the `evaluator`, rust or typescript (default that of the last recording)")
	flags.StringArrayVar(&o.refuses, "refuses", nil,
		"an `action` whose forbidden calls are recorded too, as pay or 'pay(owner, amount)'; may be repeated")
	flags.BoolVar(&o.cover, "cover", false, "search as ExploredTraces does, and keep the traces that cover the most")
	flags.BoolVar(&o.check, "check", false,
		"write nothing, and fail if the spec has changed since it was recorded; needs no Quint")
}

// A name has no hyphen, or its glob could take in another's traces.
var unfitForName = regexp.MustCompile(`[^\pL\pN_.]+`)

func recordingName(spec quintexec.Spec) string {
	return unfitForName.ReplaceAllString(cmp.Or(spec.Main, stem(spec.File)), "_")
}

func (o *recordOptions) run(cmd *cobra.Command) error {
	o.to.Name = cmp.Or(o.to.Name, recordingName(o.sim.Spec))
	if err := o.validate(cmd.Flags()); err != nil {
		return err
	}
	fingerprint, err := quintexec.Fingerprint(o.sim.File)
	if err != nil {
		return err
	}
	last, err := o.to.Manifest()
	if err != nil {
		return err
	}
	if last != nil && !o.isSpecOf(last, fingerprint) {
		return fmt.Errorf("the traces named %s in %s are those of %s; choose another --name or --dir or, "+
			"if that spec became this one, delete %[1]s.recording",
			o.to.Name, o.to.Dir, filepath.Join(o.to.Dir, last.Spec))
	}
	if o.check {
		return o.verify(cmd, last, fingerprint)
	}
	if last != nil {
		o.sim.Backend = cmp.Or(o.sim.Backend, last.Backend) // each backend makes other picks
	}
	err = o.record(cmd, fingerprint)
	if errors.Is(err, quintexec.ErrSetting) {
		return usageError{err}
	}
	return err
}

func (o *recordOptions) validate(flags *pflag.FlagSet) error {
	if unfitForName.MatchString(o.to.Name) {
		return usagef("--name is %q; it may hold letters, digits, _ and .", o.to.Name)
	}
	for _, name := range []string{"traces", "max-steps", "max-samples"} {
		n, _ := flags.GetInt(name)
		if n < 1 && flags.Changed(name) {
			return usagef("--%s is %d; it must be at least 1", name, n)
		}
	}
	if o.sim.Traces > mostTraces {
		return usagef("--traces is %d; the limit is a million", o.sim.Traces)
	}
	return nil
}

// isSpecOf reports whether the last recording was made from this spec, which may have been moved since.
func (o *recordOptions) isSpecOf(last *recording.Manifest, fingerprint string) bool {
	if last.Spec == relative(o.to.Dir, o.sim.File) {
		return true
	}
	recorded, err := os.Stat(filepath.Join(o.to.Dir, last.Spec))
	if err != nil {
		return last.Fingerprint == fingerprint
	}
	given, _ := os.Stat(o.sim.File) // it has just been read
	return os.SameFile(given, recorded)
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
