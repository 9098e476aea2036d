package matchers_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/types"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/core"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/matchers"
)

// expectGolden compares text with a file, which UPDATE_GOLDEN=1 rewrites.
func expectGolden(t *testing.T, text string) {
	g, file := NewWithT(t),
		filepath.Join("testdata", strings.ReplaceAll(strings.TrimPrefix(t.Name(), "Test"), "/", "-")+".txt")
	text = regexp.MustCompile(`\.go:\d+ \S+`).ReplaceAllString(text, ".go:N function") + "\n"
	if os.Getenv("UPDATE_GOLDEN") != "" {
		g.Expect(os.WriteFile(file, []byte(text), 0o666)).To(Succeed())
	}
	g.Expect(os.ReadFile(file)).To(BeEquivalentTo(text), text)
}

// failure returns what an assertion with the matcher would print.
func failure(matcher types.GomegaMatcher, actual any) (message string) {
	NewGomega(func(m string, _ ...int) { message = m }).Expect(actual).To(matcher)
	return message
}

func parse(t *testing.T, states ...string) *itf.Trace {
	trace, err := itf.Parse([]byte(`{"#meta":{"source":"counter.qnt"},"states":[` + strings.Join(states, ",") + `]}`))
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	return trace
}

func add(action string, n, by int) string {
	return fmt.Sprintf(`{"n":%d,"mbt::actionTaken":%q,"mbt::nondetPicks":{"by":{"tag":"Some","value":%d},"who":{"tag":"None","value":{}}}}`, n, action, by)
}

// counter is a driver for traces of add, changed by adjust.
func counter(adjust func(*core.Driver)) *core.Driver {
	var n int
	d := &core.Driver{
		Init: core.Handler{At: "init:1", Do: func(context.Context, core.Step) (any, error) { n = 0; return nil, nil }},
		Actions: []core.Handler{{Name: "add", At: "add:2", Do: func(_ context.Context, step core.Step) (any, error) {
			var by int8
			err := step.Pick("by", &by)
			n += int(by)
			return nil, err
		}}},
		Readers: []core.Reader{{Path: "n", At: "read:3", Read: func(context.Context) (any, error) { return n, nil }}},
	}
	if adjust != nil {
		adjust(d)
	}
	return d
}

func handling(do func(core.Step) error) func(*core.Driver) {
	return func(d *core.Driver) {
		d.Actions[0].Do = func(_ context.Context, step core.Step) (any, error) { return nil, do(step) }
	}
}

func reading(path string, value any, err error) func(*core.Driver) {
	return func(d *core.Driver) {
		d.Readers[0].Path, d.Readers[0].Read = path, func(context.Context) (any, error) { return value, err }
	}
}

func viewing(view core.View) func(*core.Driver) { return func(d *core.Driver) { d.View = view } }

func TestConformTo(t *testing.T) {
	g := NewWithT(t)
	good, bad := parse(t, add("init", 0, 0), add("add", 2, 2)), parse(t, add("init", 0, 0), add("add", 3, 2))
	g.Expect(counter(nil)).To(matchers.ConformTo(good))
	g.Expect(*counter(nil)).NotTo(matchers.ConformTo(bad))
	g.Expect(failure(Not(matchers.ConformTo(good)), counter(nil))).To(
		Equal("the application was expected to diverge, and agreed with all 2 states"))

	run := core.NewRun(counter(nil))
	run.Load(bad)
	g.Expect(failure(matchers.BeInStep(), run)).To(Equal("BeInStep was given a run that has taken no step"))
	run.Next(t.Context())
	g.Expect(run).To(matchers.BeInStep())
	run.Next(t.Context())
	g.Expect(run).NotTo(matchers.BeInStep())
}

func TestNegatingTheWrongKindCannotPass(t *testing.T) {
	trace := parse(t, add("init", 0, 0))
	for _, matcher := range []types.GomegaMatcher{
		matchers.ConformTo(trace), matchers.ConformTo(nil), matchers.MatchSpecState(trace.States[0]),
		matchers.MatchSpecValue(itf.NewInt(1)), matchers.MatchSpecValue(itf.Value{}), matchers.BeInStep(),
	} {
		for _, actual := range []any{nil, "text", 1.0, (*core.Driver)(nil), struct{}{}, &core.Driver{}} {
			NewWithT(t).Expect(failure(Not(matcher), actual)).NotTo(BeEmpty(), "%#v", actual)
		}
	}
}

func TestDivergence(t *testing.T) {
	short, long := parse(t, add("init", 0, 0), add("add", 2, 2), add("add", 7, 4), add("add", 8, 1)), []string{}
	for i := range 500 {
		long = append(long, add("add", i+i/400, 1))
	}
	for name, c := range map[string]struct {
		adjust func(*core.Driver)
		trace  *itf.Trace
	}{
		"mismatch":  {nil, short},
		"long":      {nil, parse(t, long...)},
		"error":     {handling(func(core.Step) error { return errors.New("disk \x1b[31mfull\n" + strings.Repeat("again\n", 99)) }), short},
		"panic":     {handling(func(core.Step) error { panic("oops") }), short},
		"unsettled": {func(d *core.Driver) { d.Settle = 1 }, short},
	} {
		t.Run(name, func(t *testing.T) { expectGolden(t, failure(matchers.ConformTo(c.trace), counter(c.adjust))) })
	}
}

func TestBrokenSetUp(t *testing.T) {
	start := add("init", 0, 0)
	plain := parse(t, start, add("add", 2, 2))
	const s = `"m::s":{"system":{"#map":[]},"messages":[],"extensions":{"actionTaken":{"tag":"Init","value":{}}}}`
	choreo := parse(t, `{`+s+`}`, `{`+s+`,"mbt::actionTaken":"step"}`)
	failed := parse(t, start, `{}`)
	failed.Status = "failed"
	for name, c := range map[string]struct {
		kind   error
		adjust func(*core.Driver)
		trace  *itf.Trace
	}{
		"no-init":          {core.ErrNoInit, func(d *core.Driver) { d.Init.Do = nil }, plain},
		"no-states":        {core.ErrTrace, nil, parse(t)},
		"no-variables":     {core.ErrTrace, nil, parse(t, `{}`)},
		"failed-run":       {core.ErrTrace, nil, failed},
		"unassigned":       {core.ErrTrace, nil, parse(t, `{"n":0,"m":0}`, add("add", 1, 1))},
		"unknown-action":   {core.ErrUnknownAction, nil, parse(t, start, add("add", 1, 1), add("Adds", 2, 1))},
		"anonymous":        {core.ErrAnonymousAction, nil, parse(t, start, add("", 1, 1))},
		"no-labels":        {core.ErrNoActions, nil, parse(t, `{"n":0}`, `{"n":1}`)},
		"all-init":         {core.ErrNoActions, func(d *core.Driver) { d.Actions[0].Name = "init" }, parse(t, start, start, start)},
		"unknown-pick":     {core.ErrPick, handling(func(s core.Step) error { return s.Pick("bye", new(int)) }), plain},
		"unmade-pick":      {core.ErrPick, handling(func(s core.Step) error { return s.Pick("WHO", new(string)) }), plain},
		"wide-pick":        {core.ErrPick, nil, parse(t, start, add("add", 300, 300))},
		"missing-state":    {core.ErrMissingState, nil, parse(t, `{"n":0,"m::owner":"a","m::log":[]}`)},
		"collision":        {core.ErrCollision, nil, parse(t, `{"m::A::n":0,"m::B::n":0}`)},
		"failed-read":      {core.ErrRead, reading("n", 0, errors.New("connection refused")), plain},
		"wrong-type":       {core.ErrIncomparable, reading("n", "0", nil), plain},
		"unknown-name":     {core.ErrPath, reading("count", 0, nil), parse(t, `{"counts":0}`)},
		"malformed-path":   {core.ErrPath, reading("n[", 0, nil), plain},
		"path-too-deep":    {core.ErrPath, func(d *core.Driver) { d.Ignore = []string{"n.size"} }, plain},
		"two-handlers":     {core.ErrDuplicate, func(d *core.Driver) { d.Actions = append(d.Actions, d.Actions[0]) }, plain},
		"two-readers":      {core.ErrDuplicate, func(d *core.Driver) { d.Readers = append(d.Readers, d.Readers[0]) }, plain},
		"read-and-ignored": {core.ErrDuplicate, func(d *core.Driver) { d.Ignore = []string{"n"} }, plain},
		"choreo-as-is":     {core.ErrUnknownAction, nil, choreo},
		"choreo-unlifted":  {core.ErrPath, viewing(core.View{ActionPath: "extensions.actionTaken"}), choreo},
		"choreo-twice": {core.ErrPath, viewing(core.View{StatePath: "s", ActionPath: "s.extensions.actionTaken"}),
			choreo},
		"action-path-typo": {core.ErrPath, viewing(core.View{StatePath: "s", ActionPath: "extensions.action"}), choreo},
		"action-path-kind": {core.ErrPath, viewing(core.View{ActionPath: "n"}), plain},
		"nondet-path-kind": {core.ErrPath, viewing(core.View{NondetPath: "n"}), plain},
		"state-path-kind":  {core.ErrPath, viewing(core.View{StatePath: "s.messages"}), choreo},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := matchers.ConformTo(c.trace).Match(counter(c.adjust))
			NewWithT(t).Expect(err).To(MatchError(c.kind))
			expectGolden(t, err.Error())
		})
	}
}

func TestValues(t *testing.T) {
	state := parse(t, `{"seen":{"#set":[1,2,10]},"names":{"#map":[[{"#tup":["a",1]},"x"],[{"#tup":["b",2]},"y"]]},"log":[1,2],"text":"`+strings.Repeat("long ", 100)+`"}`).States[0]
	type app struct {
		seen  []int
		names map[[2]any]string
		log   []int
		text  string
	}
	right := app{[]int{10, 2, 1}, map[[2]any]string{{"a", 1}: "x", {"b", 2}: "y"}, []int{1, 2},
		strings.Repeat("long ", 100)}
	NewWithT(t).Expect(right).To(And(matchers.MatchSpecState(state), matchers.MatchSpecValue(state.Vars)))

	wrong := app{[]int{2, 2, 3, 10}, map[[2]any]string{{"a", 1}: "z", {"c", 3}: "y"}, []int{1},
		strings.Repeat("long ", 99) + "wide"}
	t.Run("state", func(t *testing.T) { expectGolden(t, failure(matchers.MatchSpecState(state), wrong)) })
	t.Run("folded", func(t *testing.T) {
		expectGolden(t, failure(matchers.MatchSpecValue(state.Vars.Field("log")), make([]int, 5000)))
	})
	t.Run("scalar", func(t *testing.T) { expectGolden(t, failure(matchers.MatchSpecValue(itf.NewInt(1)), 2)) })
	t.Run("negated", func(t *testing.T) { expectGolden(t, failure(Not(matchers.MatchSpecState(state)), right)) })
}
