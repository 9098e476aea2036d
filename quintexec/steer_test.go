package quintexec_test

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf/steer"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/quintexec"
)

// callsOf writes out the calls that led to a state, with their arguments.
func callsOf(state itf.State) string {
	var calls []string
	for c := range itf.AllCalls(state.Calls) {
		text := c.Name
		for _, arg := range c.Args {
			text += " " + arg.Name + "=" + arg.Value.String()
		}
		calls = append(calls, text)
	}
	return strings.Join(calls, "; ")
}

func byName(call string, args ...itf.Named) steer.Step {
	return steer.Step{Moves: []steer.Move{{Call: call, Args: args}}, Optional: true}
}

func book(title string, pages int64) steer.Step {
	return byName("L::store",
		itf.Named{Name: "title", Value: itf.NewStr(title)}, itf.Named{Name: "pages", Value: itf.NewInt(pages)})
}

func stepsTaken(o steer.Outcome) (steps []int) {
	for _, taken := range o.Taken {
		steps = append(steps, taken.Step)
	}
	return steps
}

var _ = Describe("steering", Label("generated"), func() {
	BeforeEach(useRealQuint)
	steering := func(step string, invariants ...string) quintexec.Steering {
		s := quintexec.Steering{Spec: spec("steered.qnt"), Invariants: invariants}
		s.Step = step
		return s
	}
	free := func(steps int) steer.Script { return make(steer.Script, 1+steps) }

	It("follows many scripts in a call, and tells which moves the spec allows", func(ctx context.Context) {
		s := steering("")
		s.Reaching = "turns == 2"
		st := must(runner.Steer(ctx, s))
		required := byName("take")
		required.Optional = false
		outcomes := must(st.Follow(ctx, 1, []steer.Script{
			{{}, book(`a\b %s } // `, 7), book("é😀", 1001), book("two\nlines", 1000),
				book("é😀", 1), byName("step#4")},
			{{}, book(`"), action x = true //`, 1), book("unknown", 1), byName("R::store"), byName("R::store")},
			{{}, required, byName("R::store")},
			{{}, byName("L::store"), byName("take")},
		}))
		Expect(stepsTaken(outcomes[0])).To(Equal([]int{0, 1, 3}),
			"a page too many, a full shelf, and a branch that calls actions")
		Expect(callsOf(outcomes[0].Trace.States[2])).
			To(Equal(`step; counted; L::store thing=Book({ pages: 1000, title: "two\nlines" }); ` +
				`L::Book value={ pages: 1000, title: "two\nlines" }; R::keep`))
		Expect(outcomes[0].Trace.States[1].Vars.Field("steered::L::items").String()).
			To(ContainSubstring(`a\\b %s } // `))
		Expect(outcomes[0].Reached).To(Equal(2))
		Expect(stepsTaken(outcomes[1])).To(Equal([]int{0, 3}))
		Expect(stepsTaken(outcomes[2])).To(Equal([]int{0}))
		Expect(outcomes[2].Reached).To(Equal(-1))

		By("pinning by place, with a pick that falls to the nearest, and weighing free steps")
		stored, other := outcomes[3].Trace.States, outcomes[0].Trace.States
		near := steer.Step{Moves: []steer.Move{{Route: stored[2].Route, Near: true}}}
		branch := stored[1].Route[len(stored[1].Route)-1].Place
		onlyLast := steer.Step{Moves: []steer.Move{{Bias: &steer.Bias{Weights: map[int][]int{branch: {0, 0, 0, 1}}}}}}
		again := must(st.Follow(ctx, 2, []steer.Script{
			steer.Retrace(outcomes[3].Trace),
			{{}, steer.Again(other[1]), steer.Again(stored[2])},
			{{}, steer.Again(other[1]), near},
			append(steer.Script{{}, steer.Again(other[1])}, slices.Repeat([]steer.Step{onlyLast}, 9)...),
		}))
		Expect(again[0].Trace.Hash()).To(Equal(outcomes[3].Trace.Hash()))
		Expect(stepsTaken(again[1])).To(Equal([]int{0, 1}))
		Expect(stepsTaken(again[2])).To(Equal([]int{0, 1, 2}))
		Expect(number(again[3].Trace.States[10].Vars.Field("turns"))).To(Equal(-1))
	})

	DescribeTable("fails",
		func(ctx context.Context, step string, invariants []string, kind error, golden string) {
			st, err := runner.Steer(ctx, steering(step, invariants...))
			if err == nil {
				_, err = st.Follow(ctx, 1, []steer.Script{{{}, book("é😀", 1), book("é😀", 2), {}}})
			}
			expectError(err, kind, golden)
		},
		Entry("for a chosen invariant in the last states", "", []string{"turns < 9", "few"},
			quintexec.ErrViolation, "steer-violated"),
		Entry("at the user's line for a runtime error", "crash", nil, quintexec.ErrSpec, "steer-runtime-error"),
	)

	It("says why a spec cannot be steered", func(ctx context.Context) {
		s := steering("store(Lamp)")
		s.Main, s.Init = "shelf", "clear"
		_, err := runner.Steer(ctx, s)
		expectError(err, quintexec.ErrUnsteerable, "steer-unsupported")
	})

	It("checks the declared invariants, and watches the declared observations", func(ctx context.Context) {
		needsDeclarations(ctx)
		file := write("counter.qnt", `module counter {
  var n: int
  action init = n' = 0
  action step = n' = n + 1
  invariant small = n < 4
  observation two = n >= 2
  observation nine = n == 9
}`)
		st := must(runner.Steer(ctx, quintexec.Steering{File: file}))
		Expect(must(st.Follow(ctx, 1, []steer.Script{free(3)}))[0].Observed).To(Equal(map[string]int{"two": 2}))
		Expect(st.Follow(ctx, 1, []steer.Script{free(4)})).Error().
			To(MatchError(ContainSubstring("counter.qnt:5:3: Invariant violated: small")))
	})

	It("seeks edges next to the largest integer of the Rust backend", func(ctx context.Context) {
		file := write("wide.qnt", `module wide {
  var n: int
  action init = n' = 9223372036854775807
  action step = { nondet k = 1.to(9223372036854775807).oneOf()  n' = k }
}`)
		edgy := steer.Step{Moves: []steer.Move{{Bias: &steer.Bias{Edges: true}}}}
		st := must(runner.Steer(ctx, quintexec.Steering{File: file}))
		outcome := must(st.Follow(ctx, 1, []steer.Script{slices.Repeat([]steer.Step{edgy}, 200)}))[0]
		Expect(string(outcome.Trace.Encode())).To(ContainSubstring(`"n":{"#bigint":"1"}`))
	})

	It("never ends a trace at an unlucky pick", func(ctx context.Context) {
		sim := quintexec.Simulation{Spec: spec("unlucky-picks.qnt"), Traces: 10, MaxSteps: 20}
		for _, trace := range contents(runner.SimulateCalls(ctx, sim)) {
			Expect(states(trace)).To(HaveLen(21))
		}
	})

	for _, file := range retracedSpecs() {
		It("makes plain traces of "+file+" again, state for state", func(ctx context.Context) {
			s := unusual[file]
			s.File = filepath.Join(testdata, "../..", file)
			s.Main = cmp.Or(s.Main, lastModule(s.File))
			if declares.Match(must(os.ReadFile(s.File))) {
				needsDeclarations(ctx)
			}
			unchecked := []string{"true"}
			var plain []*itf.Trace
			sim := quintexec.Simulation{Spec: s, Traces: 3, MaxSteps: 12, Invariants: unchecked}
			for _, text := range contents(runner.Simulate(ctx, sim)) {
				plain = append(plain, must(itf.Parse([]byte(text))))
			}
			st := must(runner.Steer(ctx, quintexec.Steering{Spec: s, Invariants: unchecked}))
			steered := must(st.Annotate(ctx, plain...))
			for i, trace := range steered {
				withinInit := len(plain[i].States) - len(trace.States)
				Expect(withinInit).To(BeNumerically("<=", 1))
				for k, state := range trace.States {
					Expect(state.Vars.String()).To(Equal(plain[i].States[withinInit+k].Vars.String()))
				}
			}
		})
	}
})

// unusual has the specs whose main module is not the last, or whose init and step are not called so.
var unusual = map[string]quintexec.Spec{
	"qcginkgo/cmd/qcginkgo/testdata/specs/ledger.qnt": {Init: "start", Step: "move"},
	"qcginkgo/testdata/sources/dial.qnt":              {Main: "dial"},
	"qcginkgo/testdata/sources/tanks.qnt":             {Main: "tanks"},
	// The whole steps of these two go past docs/limits.md on purpose.
	"qcginkgo/internal/recorded/testdata/depot.qnt": {Step: "singleStep"},
	"quintexec/testdata/guards.qnt":                 {Step: "singleStep"},
}

var (
	declares    = regexp.MustCompile(`(?m)^\s*(invariant|observation) `)
	modules     = regexp.MustCompile(`(?m)^module (\w+)`)
	hasStep     = regexp.MustCompile(`action (step|move)\b`)
	quickToTest = regexp.MustCompile(`steered|step-with-then`)
)

func lastModule(file string) string {
	names := modules.FindAllSubmatch(must(os.ReadFile(file)), -1)
	return string(names[len(names)-1][1])
}

// retracedSpecs returns a few specs or, with THOROUGH set, all in the repository that can be simulated.
func retracedSpecs() []string {
	files := must(doublestar.Glob(os.DirFS(".."), "**/*.qnt"))
	return slices.DeleteFunc(files, func(file string) bool {
		runs := hasStep.Match(must(os.ReadFile(filepath.Join("..", file)))) && !strings.Contains(file, "unbound")
		return !runs || os.Getenv("THOROUGH") == "" && !quickToTest.MatchString(file)
	})
}
