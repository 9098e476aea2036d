package main

import (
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
		Long: `Doctor says which Quint and which backend a spec would run with and why,
whether there is a Java for Verify, and where the cache is. Without SPEC it
answers for the current folder. It installs nothing, and fails if it finds no
usable Quint.`,
		Example: "  go tool qcginkgo doctor\n  go tool qcginkgo doctor specs/bank.qnt",
		Args:    cobra.MaximumNArgs(1),
		RunE:    doctor,
	}
}

func doctor(cmd *cobra.Command, args []string) error {
	dir := "."
	if len(args) > 0 {
		info, err := os.Stat(args[0])
		if err != nil {
			return err
		}
		dir = args[0]
		if !info.IsDir() {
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
	name, why, err := quint.ExpectedBackend()
	if err != nil {
		return err
	}
	say(out, "backend  %s (%s)", name, why)

	// Only Verify needs Java, so its lack is no failure.
	java, version, err := quint.Java(cmd.Context())
	if unfit, ok := errors.AsType[*quintexec.Error](err); ok {
		say(out, "java     none for Verify (%s)", unfit.Summary)
		return nil
	}
	if err != nil {
		return err
	}
	say(out, "java     %s (version %d)", java, version)
	return nil
}

func cleanCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "clean",
		Short: "Empty the cache of generated traces",
		Long: `Clean empties the cache of generated traces. An installed Quint, recorded traces
and saved failures stay.`,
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
	cache, err = runner.Cache()
	if err != nil {
		return cache, "", err
	}
	bytes, err := cache.Size()
	return cache, fmt.Sprintf("%.1f MB", float64(bytes)/1e6), err
}
