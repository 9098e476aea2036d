package search_test

import (
	"context"
	"errors"
	"runtime"
	"slices"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/core/search"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf/steer"
)

// jammed judges an application that fails once the whole code has been entered.
type jammed struct{ gains []search.Failure }

func (*jammed) Fails(_ context.Context, trace *itf.Trace) (int, bool) {
	state := firstWith(trace, len(code))
	return state, state >= 0
}

func (j *jammed) Improved(best search.Failure) { j.gains = append(j.gains, best) }

// fumbled returns a failure that gets the code wrong some times, and then enters it between looks.
func fumbled(t *testing.T, times int) search.Failure {
	script := steer.Script{{}}
	for _, digit := range slices.Concat(slices.Repeat([]int64{3, 1, 7}, times), code) {
		script = append(script, steer.Again(stepOfSafe(look, 0)), steer.Again(stepOfSafe(press, digit)))
	}
	outcomes, _ := safe{code: code}.Follow(t.Context(), 1, []steer.Script{script})
	return search.Failure{Trace: outcomes[0].Trace, State: len(script) - 1}
}

func TestShrinkReachesTheMinimum(t *testing.T) {
	g, judge := NewWithT(t), &jammed{}
	g.Expect(search.Shrink(t.Context(), safe{code: code}, fumbled(t, 5), judge)).To(Succeed())
	best := judge.gains[len(judge.gains)-1]
	g.Expect(best.Trace.States).To(HaveLen(1 + len(code)))
	g.Expect(best.State).To(Equal(len(code)))
}

func TestShrinkKeepsTheBestSoFarOnAnError(t *testing.T) {
	g, judge, failure := NewWithT(t), &jammed{}, fumbled(t, 5)
	errCrash := errors.New("crash")
	crashing := func(ctx context.Context, seed uint64, scripts []steer.Script) ([]steer.Outcome, error) {
		if judge.gains != nil {
			return nil, errCrash
		}
		return safe{code: code}.Follow(ctx, seed, scripts)
	}
	g.Expect(search.Shrink(t.Context(), intercepted{safe{}, crashing}, failure, judge)).To(MatchError(errCrash))
	best := judge.gains[len(judge.gains)-1]
	g.Expect(best.State).To(And(BeNumerically("<", failure.State), Equal(firstWith(best.Trace, len(code)))))
}

// allocatedBy returns how many MiB a function allocates.
func allocatedBy(f func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	f()
	runtime.ReadMemStats(&after)
	return (after.TotalAlloc - before.TotalAlloc) >> 20
}

func TestShrinkWritesOnlyTheDraftsThatItTries(t *testing.T) {
	g, failure := NewWithT(t), fumbled(t, 300)
	errEnough := errors.New("enough")
	refusing := intercepted{follow: func(context.Context, uint64, []steer.Script) ([]steer.Outcome, error) {
		return nil, errEnough
	}}
	var err error
	mebibytes := allocatedBy(func() { err = search.Shrink(t.Context(), refusing, failure, &jammed{}) })
	g.Expect(err).To(MatchError(errEnough))
	g.Expect(mebibytes).To(BeNumerically("<", 20))
}
