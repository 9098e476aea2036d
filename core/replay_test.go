package core_test

import (
	"context"
	"errors"
	"runtime"
	"testing"
	"testing/synctest"
	"time"

	. "github.com/onsi/gomega"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/core"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
)

var counting = trace(`step { n: 0 }`, `go { n: 1 }`, `go { n: 2 }`)

func TestOrderOfCalls(t *testing.T) {
	g := NewWithT(t)
	var calls []string
	note := func(name string) core.Handler {
		return core.Handler{Name: name, Do: func(context.Context, core.Step) (any, error) {
			calls = append(calls, name)
			return nil, nil
		}}
	}
	d := &core.Driver{Init: note("init"), Halt: note("halt"), AfterStep: note("after"),
		Actions: []core.Handler{note("go"), note("idle")},
		Readers: []core.Reader{{Path: "n", Read: func(context.Context) (any, error) {
			calls = append(calls, "read")
			return len(calls)/3 - 1, nil
		}}}}
	result, err := core.Replay(t.Context(), d, counting)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(calls).To(Equal([]string{"init", "after", "read", "go", "after", "read", "go", "after", "read", "halt"}))
	g.Expect(result).To(
		And(HaveField("Agreed", 3), HaveField("Divergence", BeNil()), HaveField("Coverage()", map[string]int{"go": 2})))
}

func TestHalt(t *testing.T) {
	broken := errors.New("broken")
	for name, c := range map[string]struct {
		init, action func(cancel func()) error
		halt         error
		halts        int
		want         string
	}{
		"after a pass":         {halts: 1, want: "pass"},
		"not if Init fails":    {init: func(func()) error { return broken }, want: "step 0: Init: broken"},
		"after an error":       {action: func(func()) error { return broken }, halt: errors.New("later"), halts: 1, want: "step 1: go: broken"},
		"after a panic":        {action: func(func()) error { panic("oops") }, halts: 1, want: "step 1: go: panic: oops\n  at replay_test.go:"},
		"after a cancellation": {action: func(cancel func()) error { cancel(); return nil }, halts: 1, want: "step 1: stopped: context canceled"},
		"after a Goexit":       {action: func(func()) error { runtime.Goexit(); return nil }, halts: 1},
		"fails the trace":      {halt: broken, halts: 1, want: "step 2: Halt: broken"},
	} {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			d, halts := ignoring(script(), "n"), 0
			for h, f := range map[*core.Handler]func(func()) error{&d.Init: c.init, &d.Actions[0]: c.action} {
				if f != nil {
					h.Do = func(context.Context, core.Step) (any, error) { return nil, f(cancel) }
				}
			}
			d.Halt.Do = func(ctx context.Context, _ core.Step) (any, error) {
				halts++
				return nil, errors.Join(c.halt, ctx.Err())
			}
			got := make(chan string, 1)
			go func() { defer close(got); got <- outcomeIn(ctx, d, counting) }()
			g.Expect(<-got).To(HavePrefix(c.want))
			g.Expect(halts).To(Equal(c.halts))
		})
	}
}

func TestSettle(t *testing.T) {
	for name, c := range map[string]struct {
		value func(since time.Duration) (int, error)
		want  string
		took  time.Duration
	}{
		"late":         {func(s time.Duration) (int, error) { return min(int(s/(300*time.Millisecond)), 1), nil }, "pass", 400 * time.Millisecond},
		"never":        {func(time.Duration) (int, error) { return 7, nil }, "step 0: n 1 != 7", time.Second},
		"only briefly": {func(s time.Duration) (int, error) { return 1 + min(int(s/(50*time.Millisecond)), 1), nil }, "step 0: n 1 != 2", time.Second},
		"unreadable":   {func(time.Duration) (int, error) { return 1, errors.New("no leader") }, "step 0: failed read: the reader of n returned an error: no leader", time.Second},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				g, start := NewWithT(t), time.Now()
				d := &core.Driver{Init: core.Handler{Do: nothing}, Settle: time.Second, Hold: 100 * time.Millisecond,
					Readers: []core.Reader{{Path: "n", Read: func(context.Context) (any, error) { return c.value(time.Since(start)) }}}}
				g.Expect(outcome(d, trace(`{ n: 1 }`))).To(Equal(c.want))
				g.Expect(time.Since(start)).To(
					BeNumerically("~", c.took+20*time.Millisecond, 20*time.Millisecond), "on the bubble's fake clock")
			})
		})
	}
}

func TestActionsAndPicksFromState(t *testing.T) {
	labels := func(view core.View, states ...string) (all []string) {
		steps, err := view.Steps(trace(states...))
		NewWithT(t).Expect(err).NotTo(HaveOccurred())
		for _, step := range steps {
			label := step.Action
			for name, v := range step.Picks.All() {
				label += " " + name + "=" + v.String()
			}
			all = append(all, label)
		}
		return all
	}
	g := NewWithT(t)
	g.Expect(labels(core.View{ActionPath: "a"}, `{ a: Start }`, `{ a: Tick }`, `{ a: Put({ k: Some(1) }) }`,
		`{ a: Drop("k") }`)).
		To(Equal([]string{"init", "Tick", "Put k=Some(1)", `Drop value="k"`}))
	g.Expect(labels(core.View{ActionPath: "a", NondetPath: "p"}, `{ a: "", p: { n: 0 } }`,
		`{ a: "add", p: { n: 2 } }`)).
		To(Equal([]string{"init n=0", "add n=2"}))
	last := func(s core.Step) (string, itf.Picks, error) {
		event := s.After.Vars.Field("log").At(s.Before.Vars.Field("log").Len())
		return event.Tag(), itf.NewPicks(event.Payload()), nil
	}
	g.Expect(labels(core.View{ActionFrom: last}, `{ log: [] }`, `{ log: [Add({ n: 1 })] }`)).To(
		Equal([]string{"init", "Add n=1"}))
}
