package main

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/qcginkgo/internal/explore"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/qcginkgo/internal/recording"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/quintexec"
)

// record makes traces, puts them in place of the last recording's, and says what it did.
func (o *recordOptions) record(cmd *cobra.Command, fingerprint string) error {
	ctx, out := cmd.Context(), cmd.OutOrStdout()
	refused, err := refusables(o.refuses)
	if err != nil {
		return err
	}
	generate := o.simulate
	if o.cover {
		generate = o.explore
	}
	batch, err := generate(ctx)
	if err != nil {
		return err
	}
	if o.sim.Backend != "" && o.sim.Backend != batch.Backend {
		warn("QUINT_BACKEND chooses " + batch.Backend + " over " + o.sim.Backend + ", which gives other traces")
	}
	distinct, err := survey(ctx, batch, o.view)
	if err != nil {
		return err
	}
	kept := distinct
	if o.cover {
		kept = covering(distinct, explore.ReportOf(batch).Essential)
	}
	traces, err := addRefusals(ctx, o.sim.Spec, batch, refused)
	if err != nil {
		return err
	}
	names, written, err := o.addTraces(ctx, traces, kept)
	if err != nil {
		return err
	}
	traces.warnOfUnmet()
	removed, err := o.finish(recording.Manifest{
		Spec: relative(o.to.Dir, o.sim.File), Fingerprint: fingerprint,
		Flags: shapingFlags(cmd.Flags()), Backend: batch.Backend, Traces: names,
	})
	if err != nil {
		return err
	}

	say(out, "kept %d of %s (%s): %d written, %d removed",
		len(kept), count(batch.Len(), "trace"), count(batch.Len()-len(distinct), "duplicate"), written, removed)
	actions := actionsIn(kept)
	say(out, "they take %s (%s)", count(len(actions), "action"), strings.Join(actions, ", "))
	if o.cover {
		sayFindings(out, explore.ReportOf(batch))
	}
	say(out, "replay them with CommittedTraces(%q)", o.to.Glob())
	return nil
}

// simulate makes random traces with calls or, if the spec cannot be steered, with Quint's own labels.
func (o *recordOptions) simulate(ctx context.Context) (*quintexec.Batch, error) {
	sim := o.sim
	sim.Traces = cmp.Or(sim.Traces, plainTraces)
	sim.MaxSteps = cmp.Or(sim.MaxSteps, plainSteps)
	batch, err := runner.SimulateCalls(ctx, sim)
	if !errors.Is(err, quintexec.ErrUnsteerable) {
		return batch, err
	}
	batch, plainErr := runner.Simulate(ctx, sim)
	if plainErr == nil {
		warn("the traces have only Quint's own labels and picks, and no calls; " + err.Error())
	}
	return batch, plainErr
}

// addTraces gives each kept trace a file. It returns their names, and how many were not there before.
func (o *recordOptions) addTraces(ctx context.Context, traces *refusing, kept []surveyed) ([]string, int, error) {
	var names []string
	written := 0
	for _, trace := range kept {
		if err := ctx.Err(); err != nil {
			return nil, 0, err
		}
		data, err := traces.Read(ctx, trace.index)
		if err != nil {
			return nil, 0, err
		}
		name, isNew, err := o.to.Add(data)
		if err != nil {
			return nil, 0, err
		}
		names = append(names, name)
		if isNew {
			written++
		}
	}
	return names, written, nil
}

// finish writes the manifest, and returns how many earlier traces it removed.
// An edited file is an error if it has the name of a new trace.
func (o *recordOptions) finish(manifest recording.Manifest) (int, error) {
	removed, edited, err := o.to.Finish(manifest)
	if err != nil {
		return 0, err
	}
	for _, name := range edited {
		file := filepath.Join(o.to.Dir, name)
		if slices.Contains(manifest.Traces, name) {
			return 0, errors.New(file + recording.EditedAdvice)
		}
		warn(file + " is not as it was recorded, and is left as it is")
	}
	return len(removed), nil
}
