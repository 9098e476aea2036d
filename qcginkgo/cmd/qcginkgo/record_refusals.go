package main

import (
	"context"
	"fmt"
	"regexp"
	"slices"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/core"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/core/search"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/qcginkgo/internal/refusals"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/quintexec"
)

var (
	refusesFlag = regexp.MustCompile(`^([\w:#]+)(\([\w\s,]*\))?$`)
	word        = regexp.MustCompile(`\w+`)
)

// refusables reads the values of --refuses, such as pay or pay(owner, amount).
func refusables(flags []string) (actions []search.Refusable, err error) {
	for _, flag := range flags {
		match := refusesFlag.FindStringSubmatch(flag)
		if match == nil {
			return nil, usagef("--refuses is %q; give an action, such as pay or 'pay(owner, amount)'", flag)
		}
		action := search.Refusable{Action: match[1]}
		if match[2] != "" {
			action.Takes = append([]string{}, word.FindAllString(match[2], -1)...)
		}
		actions = append(actions, action)
	}
	return actions, nil
}

// refusing is a batch with forbidden calls, whose traces quote the guards.
type refusing struct {
	*quintexec.Batch
	quotes quintexec.Quotes
	// unmet has the actions of which no trace that was read has a forbidden call.
	unmet []search.Refusable
}

// addRefusals returns the batch with the forbidden calls of some actions, if there are any.
func addRefusals(ctx context.Context, spec quintexec.Spec, batch *quintexec.Batch, actions []search.Refusable) (
	r *refusing, err error,
) {
	r = &refusing{Batch: batch, unmet: slices.Clone(actions)}
	if actions == nil {
		return r, nil
	}
	for _, a := range actions {
		if !slices.ContainsFunc(batch.Names, func(name string) bool { return itf.NameFits(a.Action, name) }) {
			near := core.DidYouMean(a.Action, batch.Names)
			return nil, usagef("--refuses: the spec has no action %s%s", a.Action, near)
		}
	}
	r.Batch, err = refusals.Add(ctx, batch, actions)
	if err != nil {
		return nil, err
	}
	r.quotes, err = runner.Quotes(ctx, spec)
	return r, err
}

// Read returns trace i.
func (r *refusing) Read(ctx context.Context, i int) ([]byte, error) {
	data, err := r.Batch.Read(ctx, i)
	if err != nil || r.quotes == nil {
		return data, err
	}
	trace, err := itf.Parse(data)
	if err != nil {
		return nil, err
	}
	r.quotes.Fill(trace)
	for _, state := range trace.States {
		for _, call := range state.Refused {
			r.unmet = slices.DeleteFunc(r.unmet, func(a search.Refusable) bool { return a.Action == call.Name })
		}
	}
	return trace.Encode(), nil
}

func (r *refusing) warnOfUnmet() {
	for _, a := range r.unmet {
		const advice = "if it has a guard, record more, or name its arguments as in --refuses 'pay(owner, amount)'"
		warn(fmt.Sprintf("no trace has a forbidden call of %s; %s", a.Action, advice))
	}
}
