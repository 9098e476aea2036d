package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"
	"github.com/spf13/cobra"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/core"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/qcginkgo/cmd/qcginkgo/internal/outline"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/qcginkgo/cmd/qcginkgo/internal/scaffold"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/qcginkgo/internal/recording"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/quintexec"
)

type initOptions struct {
	spec         quintexec.Spec
	view         core.View
	output, ints string
}

func initCommand() *cobra.Command {
	var o initOptions
	cmd := &cobra.Command{
		Use:   "init SPEC",
		Short: "Write a suite for a spec, to be filled in",
		Long: `Init writes a suite into the current package: a handler for each action, a
reader for each variable, Go types for the spec's, and Ginkgo's bootstrap if
there is none. The suite compiles, and fails until it is filled in. No file is
overwritten.`,
		Example: `  go tool qcginkgo init testdata/wallet.qnt
  go tool qcginkgo init specs/bank.qnt --main smallBank -o bank/model_test.go`,
		Args: oneFile("spec"),
		RunE: func(cmd *cobra.Command, args []string) error {
			o.spec.File = args[0]
			return o.run(cmd)
		},
	}
	specFlags(cmd.Flags(), &o.spec)
	viewFlags(cmd.Flags(), &o.view)
	cmd.Flags().StringVarP(&o.output, "output", "o", "", "the `file` to write (default SPEC_model_test.go)")
	cmd.Flags().StringVar(&o.ints, "ints", "auto",
		"the Go `type` of integers: int, big, or auto for big if the spec mentions wide ones")
	return cmd
}

func (o *initOptions) run(cmd *cobra.Command) error {
	o.output = cmp.Or(o.output, scaffold.Slug(cmp.Or(o.spec.Main, stem(o.spec.File)))+"_model_test.go")
	if err := o.validate(); err != nil {
		return err
	}
	dir := filepath.Dir(o.output)
	pkg, err := scaffold.Open(dir)
	if err != nil {
		return err
	}
	spec, err := o.readSpec(cmd.Context())
	if err != nil {
		return err
	}
	model := o.model(spec, dir)
	source, err := pkg.Model(model)
	if err == nil {
		err = create(o.output, source)
	}
	if err != nil {
		return err
	}
	out := cmd.OutOrStdout()
	say(out, "wrote %s: %s and %s of %s",
		o.output, count(len(spec.Actions), "action"), count(len(spec.Variables), "variable"), spec.Main)
	if !pkg.HasBootstrap {
		file, err := bootstrap(pkg, dir)
		if err != nil {
			return err
		}
		say(out, "wrote %s", file)
	}
	if pkg.Constrained != "" {
		warn("the suite runs only under the build constraint of " + pkg.Constrained +
			", which calls RunSpecs; without its tags, go test runs nothing")
	}
	for _, note := range spec.Notes {
		warn(note)
	}
	say(out, "\nFill in each TODO, then run in that package:\n  go mod tidy\n  go tool ginkgo")
	say(out, "To record traces that replay without Quint:\n  %s", model.Record)
	return nil
}

func (o *initOptions) validate() error {
	_, err := os.Lstat(o.output)
	switch {
	case !slices.Contains([]string{"auto", "int", "big"}, o.ints):
		return usagef("--ints is %q; it must be int, big or auto", o.ints)
	case !strings.HasSuffix(o.output, "_test.go"):
		return usagef("--output is %q; it must end in _test.go", o.output)
	case strings.ContainsAny(filepath.Base(o.output)[:1], "_."):
		return usagef("--output is %q; Go ignores a file whose name starts with _ or .", o.output)
	case err == nil:
		return fmt.Errorf("%s exists, and is left as it is; name another file with --output", o.output)
	}
	return nil
}

// readSpec outlines the spec, and settles the options that depend on it.
func (o *initOptions) readSpec(ctx context.Context) (*outline.Outline, error) {
	typechecked, err := runner.Typecheck(ctx, o.spec.File)
	if err != nil {
		return nil, err
	}
	spec, err := outline.Read(typechecked, outline.Options{
		Preferred: stem(o.spec.File), Main: o.spec.Main, Init: o.spec.Init, Step: o.spec.Step,
		StatePath: o.view.StatePath, ActionPath: o.view.ActionPath,
	})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", o.spec.File, err)
	}
	o.spec.Main = spec.Main
	if spec.Main == stem(o.spec.File) {
		o.spec.Main = ""
	}
	if spec.Wide {
		o.spec.Backend = "typescript" // the other has only 64 bits
	}
	spec.Wide = o.ints == "big" || o.ints == "auto" && spec.Wide
	return spec, nil
}

func (o *initOptions) model(spec *outline.Outline, dir string) scaffold.Model {
	name := recordingName(o.spec)
	recorded, _, _ := recording.Recording{Dir: filepath.Join(dir, tracesDir), Name: name}.Scan()
	return scaffold.Model{
		Outline: spec, Traces: recording.Recording{Dir: tracesDir, Name: name}.Glob(), Recorded: recorded != nil,
		Record: o.recordLine(spec, dir),
		Options: [][2]string{
			{"Spec", relative(dir, o.spec.File)}, {"Main", o.spec.Main},
			{"InitAction", o.spec.Init}, {"StepAction", o.spec.Step},
			{"Backend", o.spec.Backend}, {"StatePath", spec.StatePath}, {"ActionPath", spec.ActionPath},
		},
	}
}

// recordLine returns the command that records the traces of the new model.
func (o *initOptions) recordLine(spec *outline.Outline, dir string) string {
	args := []string{"go", "tool", "qcginkgo", "record", relative(dir, o.spec.File)}
	for _, flag := range [][2]string{
		{"--main", o.spec.Main}, {"--init", o.spec.Init}, {"--step", o.spec.Step},
		{"--backend", o.spec.Backend}, {"--state-path", spec.StatePath}, {"--action-path", spec.ActionPath},
	} {
		if flag[1] != "" {
			args = append(args, flag[:]...)
		}
	}
	return shellescape.QuoteCommand(args)
}

// bootstrap writes Ginkgo's bootstrap under the usual name, or else a free one.
func bootstrap(pkg *scaffold.Package, dir string) (file string, err error) {
	source, err := pkg.Bootstrap()
	if err != nil {
		return "", err
	}
	for name := scaffold.Slug(pkg.Base()); ; name += "_ginkgo" {
		file = filepath.Join(dir, name+"_suite_test.go")
		err := create(file, source)
		if !errors.Is(err, os.ErrExist) {
			return file, err
		}
	}
}

// create writes a file that must not exist yet.
func create(name string, data []byte) error {
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	err = errors.Join(err, file.Close())
	if err != nil {
		_ = os.Remove(name)
	}
	return err
}
