package check

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/quintexec"
)

// verified is the source of a model checker's counterexample, if there is one.
type verified struct {
	table    *Table
	property string
	temporal bool
}

// Verified returns the source that checks an invariant or a temporal property.
func Verified(t *Table, property string, temporal bool) (Source, error) {
	checker := t.Settings.Checker
	exhaustive := temporal || checker != "" && checker != "apalache"
	switch {
	case property == "":
		return nil, fmt.Errorf("%s needs the name of a property of the spec.", t.Call.Name)
	case temporal && checker == "apalache":
		return nil, errors.New("Apalache would pass a temporal property without checking it. Leave out Checker.")
	case exhaustive && t.Settings.MaxSteps != 0:
		return nil, errors.New("MaxSteps only bounds Apalache; the other checkers explore every state. " +
			"Bound the spec itself, or add SpecTimeout.")
	}
	return verified{t, property, temporal}, nil
}

func (verified) Kind() Kind {
	return Kind{Text: "verified", Labels: []string{"generated", "verified"}, NeedsQuint: true}
}

func (v verified) Names() []string { return []string{v.property} }

// Prepare does nothing: the check is the entry's own work, for SpecTimeout to bound.
func (verified) Prepare(context.Context, overrides) {}

func (v verified) Load(ctx context.Context, _ int, _ overrides) (*Trace, error) {
	s := v.table.Settings
	verdict, err := v.table.suite.quint.runner().Verify(ctx, quintexec.Verification{
		Spec: s.Spec, Property: v.property, Temporal: v.temporal, Checker: s.Checker, MaxSteps: s.MaxSteps,
	})
	if err != nil {
		return nil, err
	}
	trace := &Trace{Version: verdict.Version, Backend: verdict.Checker, Command: verdict.Command}
	if verdict.Holds {
		extent := "in every reachable state"
		if verdict.Bound > 0 {
			extent = fmt.Sprintf("in every execution of up to %d steps", verdict.Bound)
		}
		trace.Finding = fmt.Sprintf("%s holds %s (%s)", v.property, extent, verdict.Checker)
		return trace, nil
	}
	trace.Violation = fmt.Sprintf("%s violates %s, says %s", filepath.Base(s.Spec.File), v.property, verdict.Checker)
	trace.Data = verdict.Counterexample
	if trace.Data == nil {
		trace.Finding = verdict.Checker + " writes no trace, so the application was not tried"
		return trace, nil
	}
	trace.ITF, err = itf.Parse(trace.Data)
	if err != nil {
		trace.Finding = "its counterexample cannot be read: " + err.Error()
	}
	return trace, nil
}
