package main

import (
	"path/filepath"
	"strings"

	"github.com/spf13/pflag"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/core"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/qcginkgo/internal/recording"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/quintexec"
)

const tracesDir = recording.DefaultDir

func specFlags(flags *pflag.FlagSet, spec *quintexec.Spec) {
	flags.StringVar(&spec.Main, "main", "", "the `module` to run")
	flags.StringVar(&spec.Init, "init", "", "the initial `action`, if it is not init")
	flags.StringVar(&spec.Step, "step", "", "the step `action`, if it is not step")
}

// viewFlags adds the flags that say where a trace has its variables and actions.
func viewFlags(flags *pflag.FlagSet, view *core.View) {
	flags.Var((*pathFlag)(&view.StatePath), "state-path", "the record whose fields stand as variables, as StatePath")
	flags.Var((*pathFlag)(&view.ActionPath), "action-path", "where the state has the action, as ActionPath")
}

// pathFlag is a path into a state.
type pathFlag string

func (p *pathFlag) String() string { return string(*p) }

func (p *pathFlag) Type() string { return "path" }

func (p *pathFlag) Set(text string) error {
	*p = pathFlag(text)
	_, err := itf.ParsePath(text)
	return err
}

// stem returns a spec's file name without its folder and extension.
func stem(file string) string { return strings.TrimSuffix(filepath.Base(file), ".qnt") }

// relative returns a file's path from a folder, with forward slashes.
func relative(dir, file string) string {
	from, _ := filepath.Abs(dir) // without a working directory, Rel fails too
	to, _ := filepath.Abs(file)
	path, err := filepath.Rel(from, to)
	if err == nil {
		file = path
	}
	return filepath.ToSlash(file)
}
