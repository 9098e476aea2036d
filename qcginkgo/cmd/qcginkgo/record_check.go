package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/qcginkgo/internal/recording"
)

const mostFaultsShown = 5

// verify is record --check: it fails if the last recording is not that of the spec and the given flags.
func (o *recordOptions) verify(cmd *cobra.Command, last *recording.Manifest, fingerprint string) error {
	if last == nil {
		return fmt.Errorf("%s has no recording named %s; record it, or give the --dir, --name or --main "+
			"that it was recorded with", o.to.Dir, o.to.Name)
	}
	faults, err := o.to.Check(last, fingerprint)
	if err != nil {
		return err
	}
	for _, flag := range shapingFlags(cmd.Flags()) {
		name, _, _ := strings.Cut(flag, "=")
		if name != "--check" && name != "--name" && !slices.Contains(last.Flags, flag) {
			faults = append(faults, "it was not recorded with "+flag)
		}
	}
	if faults != nil {
		shown := strings.Join(faults[:min(len(faults), mostFaultsShown)], "; ")
		again := o.to.Command(o.sim.File, last)
		return fmt.Errorf("%s is out of date: %s\nTo record again: %s", o.to.Glob(), shown, again)
	}
	say(cmd.OutOrStdout(), "%s is up to date: %s", o.to.Glob(), count(len(last.Traces), "trace"))
	return nil
}
