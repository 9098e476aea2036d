package core_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/core"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/core/report"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
)

// call makes a call from a text such as "*fill n=1 ?v=2". A * marks the label,
// a ~ a call that is continued, and a ? a pick; the other values are arguments.
func call(text string, inner ...itf.Call) itf.Call {
	words := strings.Fields(text)
	c := itf.Call{Name: strings.TrimLeft(words[0], "*~"), Kind: itf.Action, Calls: inner}
	c.Labels, c.Continued = text[0] == '*', text[0] == '~'
	if strings.Contains(c.Name, "#") {
		c.Kind = itf.Branch
	}
	for _, word := range words[1:] {
		name, value, _ := strings.Cut(word, "=")
		if pick, isPick := strings.CutPrefix(name, "?"); isPick {
			c.Picks = append(c.Picks, itf.Named{Name: pick, Value: literal(value)})
		} else {
			c.Args = append(c.Args, itf.Named{Name: name, Value: literal(value)})
		}
	}
	return c
}

// after is a state in which n has a value. Each has a pick v of 9, which its calls do not use.
func after(n int, calls ...itf.Call) itf.State {
	picks := itf.NewOptionalPicks([]string{"unmade"}, map[string]itf.Value{"v": literal("9")})
	return itf.State{Vars: literal(fmt.Sprintf("{ n: %d }", n)), Calls: calls, Picks: picks}
}

func withCalls(states ...itf.State) *itf.Trace {
	return &itf.Trace{HasCalls: true, States: append([]itf.State{after(0, call("*init v=7"))}, states...)}
}

// logging is a driver whose handlers log their names, the v that they get, and the n before and after.
func logging(log *[]string, names string) *core.Driver {
	do := func(_ context.Context, step core.Step) (any, error) {
		var v int
		err := step.Pick("v", &v)
		before, now := step.Before.Vars.Field("n"), step.After.Vars.Field("n")
		*log = append(*log, fmt.Sprintf("%s v=%d %v>%v", step.Action, v, before, now))
		return v, err
	}
	d := &core.Driver{Init: core.Handler{Do: nothing}, Ignore: []string{"n"}}
	for name := range strings.FieldsSeq(names) {
		d.Actions = append(d.Actions, core.Handler{Name: name, Do: do})
	}
	return d
}

var rinsing = withCalls(
	after(5, call("step ?v=1", call("*rinse", call("fill")))),
	after(4, call("~step", call("~rinse", call("*drain")))),
	after(6, call("step", call("*fill v=2"))),
)

func TestWhichHandlersRun(t *testing.T) {
	one := func(calls ...itf.Call) *itf.Trace { return withCalls(after(1, calls...)) }
	beside := withCalls(
		after(1, call("step", call("*open"), call("a"), call("rinse", call("fill")))),
		after(2, call("~step", call("~rinse", call("*drain")), call("b"))),
	)
	for name, c := range map[string]struct {
		trace          *itf.Trace
		handlers, want string
	}{
		"the label alone": {one(call("step", call("outer", call("*a")), call("b"))), "outer a b", "a v=9 0>1"},
		"else the outermost": {one(call("*step", call("a", call("c")), call("b"))), "a b c",
			"a v=9 0>1; b v=9 0>1"},
		"the longer name":         {one(call("m::L::a"), call("m::R::a")), "a L::a ::a", "L::a v=9 0>1; a v=9 0>1"},
		"a branch":                {one(call("step ?v=3", call("step#2"))), "step#2", "step#2 v=3 0>1"},
		"one for several states":  {rinsing, "rinse fill drain", "rinse v=1 0>4; fill v=2 4>6"},
		"one for each state":      {rinsing, "fill drain", "fill v=1 0>5; drain v=1 5>4; fill v=2 4>6"},
		"beside a longer call":    {beside, "a b rinse drain", "a v=9 0>1; rinse v=9 0>2; b v=9 1>2"},
		"none for an idle step":   {withCalls(after(0), after(0, call("step", call("step#1")))), "a", ""},
		"the argument":            {one(call("a v=1"), call("a v=2")), "a", "a v=1 0>1; a v=2 0>1"},
		"a pick over an argument": {one(call("step ?v=3", call("a v=1"))), "a", "a v=3 0>1"},
		"the innermost pick":      {one(call("step ?v=3", call("a ?v=4", call("b ?v=5")))), "a", "a v=5 0>1"},
		"not another call's pick": {one(call("step", call("b ?v=5"), call("a v=1"))), "a", "a v=1 0>1"},
		"under another spelling":  {one(call("a V_=9")), "a", "a v=9 0>1"},
	} {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)
			var log []string
			g.Expect(outcome(logging(&log, c.handlers), c.trace)).To(Equal("pass"))
			g.Expect(strings.Join(log, "; ")).To(Equal(c.want))
		})
	}
}

func TestStepsWithoutAHandler(t *testing.T) {
	for want, trace := range map[string]*itf.Trace{
		`step 1: unknown action: nothing handles "gett" or "look" (did you mean "get"?); declare Action("gett", ...)`: withCalls(
			after(0, call("step", call("gett", call("look"))))),
		`step 1: unknown action: nothing handles "step#2"`:  withCalls(after(1, call("step", call("step#2")))),
		`step 1: unknown action: nothing handles "peek" or`: withCalls(after(0, call("peek", call("peek#1")))),
		`step 1: anonymous action: this step changes`:       withCalls(after(1)),
		`step 2: unknown action: nothing handles "drain"`:   rinsing,
	} {
		var log []string
		g := NewWithT(t)
		g.Expect(outcome(logging(&log, "get fill"), trace)).To(HavePrefix(want))
		g.Expect(log).To(BeEmpty())
	}
}

func TestValuesOfACall(t *testing.T) {
	g := NewWithT(t)
	d := logging(new([]string), "a")
	d.Actions[0].Picks = []string{"txID"}
	steps, err := d.Steps(withCalls(after(1, call("step ?tx_id=4", call("a txId=4 other=5")))))
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(report.Steps(steps)).To(Equal("    0  init(v: 7)\n  > 1  a(txID: 4)"))

	var absent *int
	for _, name := range []string{"unmade", "unknown"} {
		g.Expect(steps[1].Bind(name, &absent, new(itf.Codec), true)).To(Succeed())
		g.Expect(absent).To(BeNil())
		g.Expect(steps[1].Pick(name, new(int))).To(MatchError(core.ErrPick))
	}
	g.Expect(steps[1].Pick("othr", new(int))).To(MatchError(ContainSubstring(`(did you mean "other"?); a has other,`)))

	steps[1].After.Route = []itf.Choice{{Value: literal("0")}}
	g.Expect(steps[1].Bind("absent", &absent, new(itf.Codec), true)).To(Succeed())
	g.Expect(steps[1].Bind("othr", &absent, new(itf.Codec), true)).To(MatchError(core.ErrPick), "it is a slip")
}

func TestFailureAfterCoveredStates(t *testing.T) {
	g := NewWithT(t)
	d := script(reads("n", 0, 4, 7))
	d.Actions = []core.Handler{{Name: "rinse", Do: d.Init.Do}, {Name: "fill", Do: d.Init.Do}}
	result, err := core.Replay(t.Context(), d, rinsing)
	g.Expect(err).NotTo(HaveOccurred())
	step, _ := result.FailedAt()
	state, _ := result.FailedState()
	g.Expect([]int{step, state}).To(Equal([]int{2, 3}))
	g.Expect(result.Coverage()).To(Equal(map[string]int{"rinse": 1}))
	g.Expect(result.Cause()).To(Equal("n differs after fill"))
}

func TestFailureNamesTheCallsWithoutAHandler(t *testing.T) {
	d := script(reads("n", 0))
	result, _ := core.Replay(t.Context(), d, withCalls(after(1, call("step", call("go", call("in")), call("bump")))))
	NewWithT(t).Expect(report.Names{}.Explain(result)).To(HaveSuffix("> 1  go\n\n  unhandled  bump"))
}

func TestResultsOfSeveralCalls(t *testing.T) {
	g := NewWithT(t)
	returning := func(names ...string) *core.Driver {
		d := logging(new([]string), "a b")
		d.Ignore = nil
		for i, h := range d.Actions {
			for _, name := range names {
				if h.Name == name {
					d.Actions[i].Returns = "n"
				}
			}
		}
		return d
	}
	both := func(first, second int) *itf.Trace {
		return withCalls(after(1, call(fmt.Sprint("a v=", first)), call(fmt.Sprint("b v=", second))))
	}
	g.Expect(outcome(returning("a", "b"), both(1, 1))).To(Equal("pass"))
	g.Expect(outcome(returning("a", "b"), both(2, 1))).To(Equal("step 1: n 1 != 2"))
	g.Expect(outcome(returning("a", "b"), both(1, 3))).To(Equal("step 1: n 1 != 3"))
	g.Expect(outcome(returning("b"), both(2, 1))).To(Equal("pass"))

	overwritten := withCalls(after(1, call("a v=1"), call("b v=2")), after(2, call("~b")))
	g.Expect(outcome(returning("a", "b"), overwritten)).To(Equal("pass"))
	g.Expect(outcome(returning("a"), overwritten)).To(ContainSubstring("sets n to 2, and nothing checks that"))
}

func TestNeedsCalls(t *testing.T) {
	g := NewWithT(t)
	d := &core.Driver{Actions: []core.Handler{{Name: "a", Picks: []string{"txID"}},
		{Name: "b", Picks: []string{"arg"}}}}
	picks := []string{"tx_id"}
	g.Expect(d.NeedsCalls([]string{"a"}, picks)).To(BeFalse())
	for _, label := range []string{"", "b", "c"} {
		g.Expect(d.NeedsCalls([]string{"a", label}, picks)).To(BeTrue(), "label %q", label)
	}
	d.Init.Picks = []string{"first"}
	g.Expect(d.NeedsCalls([]string{"a"}, picks)).To(BeTrue())
	d.Init.Picks, d.Actions[1].Name = nil, "L::a"
	g.Expect(d.NeedsCalls([]string{"a"}, picks)).To(BeTrue())
}
