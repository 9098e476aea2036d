package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/quintexec"
)

func doctorCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "doctor [SPEC]",
		Short: "Say which Quint, backend and cache would be used",
		Long: `Doctor says which Quint and which backend a spec would run with and why, and
where the cache is. Without SPEC it answers for the current folder. It installs
nothing, and fails if it finds no usable Quint.`,
		Example: "  go tool qcginkgo doctor\n  go tool qcginkgo doctor specs/bank.qnt",
		Args:    cobra.MaximumNArgs(1),
		RunE:    doctor,
	}
}

func doctor(cmd *cobra.Command, args []string) error {
	dir := "."
	for _, dir = range args {
		if info, err := os.Stat(dir); err != nil {
			return err
		} else if !info.IsDir() {
			dir = filepath.Dir(dir)
		}
	}
	quintErr := reportQuint(cmd, dir)
	cache, size, err := measureCache()
	if err == nil {
		say(cmd.OutOrStdout(), "cache    %s (%s)", cache.Dir(), size)
	}
	return errors.Join(quintErr, err)
}

func reportQuint(cmd *cobra.Command, dir string) error {
	out := cmd.OutOrStdout()
	quint, err := runner.Find(cmd.Context(), dir, false)
	if err != nil {
		say(out, "quint    none")
		return err
	}
	say(out, "quint    %s (%s)\nversion  %s", quint.Path, quint.Origin, quint.Version)
	// Under a context that has ended, Backend answers from what is known, and
	// cannot start the Quint that would download the evaluator.
	ended, end := context.WithCancel(cmd.Context())
	end()
	name, why, err := new(quintexec.Runner).Backend(ended, quint, "")
	switch {
	case errors.Is(err, context.Canceled) && os.Getenv("QUINT_BACKEND") != "":
		name, why = "rust", "QUINT_BACKEND; its evaluator is untried, and Quint downloads it on first use"
	case errors.Is(err, context.Canceled):
		name, why = "rust, or else typescript", "the first run finds out whether Quint can download its Rust evaluator"
	case err != nil:
		return err
	}
	say(out, "backend  %s (%s)", name, why)
	return nil
}

func cleanCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "clean",
		Short:   "Empty the cache of generated traces",
		Long:    "Clean empties the cache of generated traces. An installed Quint, recorded traces\nand saved failures stay.",
		Example: "  go tool qcginkgo clean",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			cache, size, err := measureCache()
			if err == nil {
				err = cache.Clean()
			}
			if err == nil {
				say(cmd.OutOrStdout(), "emptied %s (%s)", cache.Dir(), size)
			}
			return err
		},
	}
}

func measureCache() (cache quintexec.Cache, size string, err error) {
	if cache, err = quintexec.OpenCache(); err != nil {
		return cache, "", err
	}
	bytes, err := cache.Size()
	return cache, fmt.Sprintf("%.1f MB", float64(bytes)/1e6), err
}
