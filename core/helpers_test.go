package core_test

import (
	"context"
	"fmt"
	"strings"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/core"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
)

// literal returns a value from Quint's syntax.
func literal(text string) itf.Value {
	path, err := itf.ParsePath("x[" + text + "]")
	if err != nil {
		panic(err)
	}
	return path[1].Key
}

// trace makes a trace of states such as `inc { n: 1 }`, in which the label is optional.
func trace(states ...string) *itf.Trace {
	t := &itf.Trace{}
	for _, text := range states {
		label, vars, _ := strings.Cut(text, "{")
		s := itf.State{Vars: literal("{" + vars)}
		if label != "" {
			s.Action = itf.NewStr(strings.TrimSpace(label))
		}
		t.States = append(t.States, s)
	}
	return t
}

func nothing(context.Context, core.Step) (any, error) { return nil, nil }

// script is a driver whose application goes through given states. Each reader
// is a path, followed by what it returns at each step.
func script(readers ...[]any) *core.Driver {
	var now int
	advance := func(_ context.Context, step core.Step) (any, error) { now = step.Index; return nil, nil }
	d := &core.Driver{Init: core.Handler{Do: advance}, Actions: []core.Handler{{Name: "go", Do: advance}}}
	for _, r := range readers {
		d.Readers = append(d.Readers, core.Reader{Path: r[0].(string), Read: func(context.Context) (any, error) {
			return r[1+min(now, len(r)-2)], nil
		}})
	}
	return d
}

func reads(path string, values ...any) []any { return append([]any{path}, values...) }

func ignoring(d *core.Driver, paths ...string) *core.Driver {
	d.Ignore = paths
	return d
}

func viewing(d *core.Driver, view core.View) *core.Driver {
	d.View = view
	return d
}

// outcome replays, and sums up the result in a line.
func outcome(d *core.Driver, t *itf.Trace) string { return outcomeIn(context.Background(), d, t) }

func outcomeIn(ctx context.Context, d *core.Driver, t *itf.Trace) string {
	result, err := core.Replay(ctx, d, t)
	switch {
	case err != nil:
		return err.Error()
	case result.Divergence == nil:
		return "pass"
	case result.Divergence.Err != nil:
		return fmt.Sprintf("step %d: %s: %v", result.Divergence.Step, result.Divergence.In, result.Divergence.Err)
	}
	var parts []string
	for _, d := range result.Divergence.Differences {
		parts = append(parts, fmt.Sprintf("%s %v != %v", d.Path, d.Spec, d.App))
	}
	return fmt.Sprintf("step %d: %s", result.Divergence.Step, strings.Join(parts, "; "))
}
