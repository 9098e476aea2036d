package search_test

import (
	"context"
	"errors"
	"slices"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/core/search"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf/steer"
)

var code = []int64{3, 1, 4, 1, 5, 2}

func explore(t testing.TB, f steer.Follower, e search.Exploration) ([]*itf.Trace, search.Findings, error) {
	traces := make([]*itf.Trace, e.Traces)
	findings, err := search.Explore(t.Context(), f, e, func(i int, trace *itf.Trace) error {
		traces[i] = trace
		return nil
	})
	return traces, findings, err
}

func TestExploreIsRepeatable(t *testing.T) {
	g := NewWithT(t)
	hashes := func(seed uint64) (all []uint64) {
		traces, _, err := explore(t, safe{code: code}, search.Exploration{Traces: 101, MaxSteps: 8, Seed: seed})
		g.Expect(err).NotTo(HaveOccurred())
		for _, trace := range traces {
			all = append(all, trace.Hash())
		}
		return all
	}
	g.Expect(hashes(1)).To(And(Equal(hashes(1)), Not(Equal(hashes(2)))))
}

func TestExploreFindsWhatUniformStepsMiss(t *testing.T) {
	const seeds, maxSteps = 10, 40
	g := NewWithT(t)
	opens := func(trace *itf.Trace) bool { return firstWith(trace, 5) >= 0 }
	explored, uniform := 0, 0
	for seed := range uint64(seeds) {
		e := search.Exploration{Traces: 50, MaxSteps: maxSteps, Seed: seed}
		traces, findings, err := explore(t, safe{code: code}, e)
		g.Expect(err).NotTo(HaveOccurred())
		if slices.ContainsFunc(traces, opens) {
			explored++
		}
		free := slices.Repeat([]steer.Script{make(steer.Script, 1+maxSteps)}, findings.Steps/maxSteps)
		outcomes, _ := safe{code: code}.Follow(t.Context(), seed, free)
		if slices.ContainsFunc(outcomes, func(o steer.Outcome) bool { return opens(o.Trace) }) {
			uniform++
		}
	}

	g.Expect(explored).To(BeNumerically(">", 2*uniform), "seeds with which five digits were entered")
}

func TestExploreHonoursReaching(t *testing.T) {
	g := NewWithT(t)
	e := search.Exploration{Traces: 20, MaxSteps: 30, Reaching: true}
	for _, reach := range []int{0, 3} { // the first holds at init
		traces, _, err := explore(t, safe{code, reach}, e)
		g.Expect(err).NotTo(HaveOccurred())
		for _, trace := range traces {
			g.Expect(firstWith(trace, reach)).NotTo(Equal(-1))
		}
	}
	_, _, err := explore(t, safe{code, len(code) + 1}, e)
	g.Expect(err).To(MatchError(search.ErrNotReached))
}

func TestExploreAtTheSmallestSizes(t *testing.T) {
	g := NewWithT(t)
	for _, count := range []int{1, 30} { // the safe has 9 traces of one step
		traces, _, err := explore(t, safe{code: code}, search.Exploration{Traces: count, MaxSteps: 1})
		g.Expect(traces, err).To(HaveEach(HaveField("States", HaveLen(2))))
	}
}

func TestExploreASpecThatEndsAtOnce(t *testing.T) {
	for states, want := range []error{search.ErrNoInit, search.ErrNoStep} {
		ending := func(ctx context.Context, seed uint64, scripts []steer.Script) ([]steer.Outcome, error) {
			return safe{}.Follow(ctx, seed, slices.Repeat([]steer.Script{make(steer.Script, states)}, len(scripts)))
		}
		_, _, err := explore(t, intercepted{safe{}, ending}, search.Exploration{Traces: 5, MaxSteps: 5})
		NewWithT(t).Expect(err).To(MatchError(want))
	}
}

func TestExplorePinsNoStepThatDecidesTwiceInOnePlace(t *testing.T) {
	g := NewWithT(t)
	repeating := func(ctx context.Context, seed uint64, scripts []steer.Script) ([]steer.Outcome, error) {
		for _, step := range slices.Concat(scripts...) {
			if len(step.Moves[0].Route) > 0 {
				return nil, errors.New("a later round of reps cannot take the pick of the first")
			}
		}
		outcomes, err := safe{code: code}.Follow(ctx, seed, scripts)
		for _, o := range outcomes {
			for i, state := range o.Trace.States {
				o.Trace.States[i].Route = slices.Repeat(state.Route, 2)
			}
		}
		return outcomes, err
	}
	_, _, err := explore(t, intercepted{safe{}, repeating}, search.Exploration{Traces: 5, MaxSteps: 10})
	g.Expect(err).NotTo(HaveOccurred())
}
