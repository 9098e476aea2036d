package bench_test

import (
	"context"
	"errors"
	"os"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/core"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/examples/bench"
)

// texts is a batch of traces.
type texts []string

func (t texts) Len() int                                      { return len(t) }
func (t texts) Read(_ context.Context, i int) ([]byte, error) { return []byte(t[i]), nil }

// counter returns a model whose application stops counting at the number given for its bug, if there is one.
func counter(stopsAt map[string]int, bugs ...bench.Bug) bench.Model {
	return bench.Model{Name: "counter", Bugs: bugs, Driver: func(bug string) *core.Driver {
		var n int
		inc := func() {
			if most, ok := stopsAt[bug]; !ok || n < most {
				n++
			}
		}
		return &core.Driver{
			Init:    bench.Do("init", func() {}),
			Actions: []core.Handler{bench.Do("inc", inc)},
			Readers: []core.Reader{bench.Read("n", func() int { return n })},
		}
	}}
}

var _ = Describe("Measure", func() {
	const zero = `{"n": 0, "mbt::actionTaken": "init", "mbt::nondetPicks": {}}`
	const one = `{"n": 1, "mbt::actionTaken": "inc", "mbt::nondetPicks": {}}`
	const two = `{"n": 2, "mbt::actionTaken": "inc", "mbt::nondetPicks": {}}`
	short := `{"vars": ["n"], "states": [` + zero + "," + one + `]}`
	long := `{"vars": ["n"], "states": [` + zero + "," + one + "," + two + `]}`
	var cache string
	search := bench.Search{Name: "fixed"}
	search.Generate = func(context.Context, bench.Model, uint64, time.Duration) ([]bench.Batch, error) {
		cache = os.Getenv("QUINT_CACHE")
		Expect(os.ReadDir(cache)).To(BeEmpty())
		return []bench.Batch{texts{short}, texts{long}}, nil
	}
	shallow, deep := bench.Planted("shallow", "inc"), bench.Planted("deep", "inc", "inc", "inc")

	It("keeps each bug's first failing trace, and tabulates what escaped", func(ctx SpecContext) {
		m := counter(map[string]int{"shallow": 0, "deep": 2}, shallow, deep)
		trial, err := search.Measure(ctx, m, 1, 0)
		Expect(err).NotTo(HaveOccurred())
		Expect(trial.Caught).To(HaveLen(1))
		Expect(trial.Caught["shallow"].Trace.States).To(HaveLen(2))
		Expect(cache).NotTo(BeAnExistingFile())

		other := bench.Trial{Search: "fixed", Model: m, Seed: 2, Steps: 5}
		Expect(bench.Table([]bench.Trial{trial, other})).To(And(
			ContainSubstring("| counter | fixed | 1 of 4 (25%) | - | 4 |"),
			ContainSubstring("- counter: shallow (fewest steps: 1), on 1 of 2 seeds\n"),
			ContainSubstring("- counter: deep (fewest steps: 3), on 2 of 2 seeds\n")))
	})

	It("fails if the correct code does", func(ctx SpecContext) {
		_, err := search.Measure(ctx, counter(map[string]int{"": 1}), 1, 0)
		Expect(err).To(MatchError(ContainSubstring("the correct code fails")))
	})

	It("fails if a bug shows sooner than its witness says", func(ctx SpecContext) {
		_, err := search.Measure(ctx, counter(map[string]int{"deep": 1}, deep), 1, 0)
		Expect(err).To(MatchError(ContainSubstring(`"deep" shows at step 2`)))
	})
})

var _ = Describe("MeasureRapid", func() {
	machine := func(_ *rapid.T, bug string) map[string]func(*rapid.T) error {
		return map[string]func(*rapid.T) error{"act": func(t *rapid.T) error {
			switch bug {
			case "stuck":
				t.Skip()
			case "wrong":
				return errors.New("wrong")
			}
			rapid.Bool().Draw(t, "anything")
			return nil
		}}
	}

	It("counts a disagreement, and not a failure to find a valid action", func() {
		m := bench.Model{Machine: machine, Bugs: []bench.Bug{{Name: "stuck"}, {Name: "wrong"}}}
		trial, err := bench.MeasureRapid(m, 1)
		Expect(err).NotTo(HaveOccurred())
		Expect(trial.Caught).To(Equal(map[string]bench.Catch{"wrong": {}}))
	})

	It("fails if the correct code does", func() {
		stuck := func(t *rapid.T, _ string) map[string]func(*rapid.T) error { return machine(t, "stuck") }
		_, err := bench.MeasureRapid(bench.Model{Machine: stuck}, 1)
		Expect(err).To(MatchError(ContainSubstring("the correct code fails")))
	})
})
