package bench

import (
	"context"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/core"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/core/search"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/quintexec"
)

// BenchmarkChoices follows a random chooser through 20 traces of 20 steps, with a cold cache.
// The cache has 11 states. The pool numbers its jobs, so its traces share few.
func BenchmarkChoices(b *testing.B) {
	b.Run("cache", func(b *testing.B) {
		isFull := func(s core.Step) bool {
			cached := s.Before.Vars.Field("cached")
			key, _ := s.Lookup("key")
			return cached.Len() == 2 && !cached.At(0).Equal(key) && !cached.At(1).Equal(key)
		}
		followChoices(b, "../../testdata/choices/any-victim.qnt", []core.Handler{
			{Name: "add", Picks: []string{"key"}, Chooses: []string{"victim"}, Do: anyOf("cached", isFull)},
		})
	})
	b.Run("pool", func(b *testing.B) {
		always := func(core.Step) bool { return true }
		followChoices(b, "testdata/pool.qnt", []core.Handler{
			{Name: "claim", Picks: []string{"worker"}, Chooses: []string{"job"}, Do: anyOf("waiting", always)},
			{Name: "submit", Do: doNothing},
			{Name: "finish", Do: doNothing},
		})
	})
}

func doNothing(context.Context, core.Step) (any, error) { return nil, nil }

// anyOf returns a handler that chooses a random element of a variable, on the steps that call for one.
func anyOf(variable string, chooses func(core.Step) bool) func(context.Context, core.Step) (any, error) {
	luck := rand.New(rand.NewPCG(1, 1))
	return func(_ context.Context, s core.Step) (any, error) {
		if !chooses(s) {
			return nil, nil
		}
		set := s.Before.Vars.Field(variable)
		return set.At(luck.IntN(set.Len())), nil
	}
}

// followChoices reports the time in calls of plain Quint, and how often Quint was asked about a choice.
func followChoices(b *testing.B, file string, actions []core.Handler) {
	ctx, spec := b.Context(), quintexec.Spec{File: file}
	var bare time.Duration
	questions := 0
	for b.Loop() {
		b.Setenv("QUINT_CACHE", b.TempDir())
		runner := new(quintexec.Runner)
		b.StopTimer()
		bare += timeBareCall(b, runner, spec)
		b.StartTimer()

		traces := steeredTraces(b, runner, spec)
		st, err := runner.Steer(ctx, quintexec.Steering{Spec: spec})
		check(b, err)
		d := &core.Driver{Init: core.Handler{Do: doNothing}, Actions: actions}
		for name := range traces[0].States[0].Vars.Fields() {
			d.Readers = append(d.Readers, core.Reader{Path: name, Read: readNothing, Compare: agree})
		}
		atlas := &search.Atlas{Driver: d, Ask: func(ctx context.Context, q search.Question) ([]*itf.Trace, error) {
			questions++
			return q.Answer(ctx, st)
		}}
		surveyed := false
		for i, trace := range traces {
			upcoming := func(context.Context) []*itf.Trace {
				if surveyed {
					return nil
				}
				surveyed = true
				return traces[i+1:]
			}
			replayGuided(b, trace, &search.Journey{Atlas: atlas, Upcoming: upcoming})
		}
	}
	b.ReportMetric(float64(b.Elapsed())/float64(bare), "bare-calls")
	b.ReportMetric(float64(questions)/float64(b.N), "questions/op")
}

func readNothing(context.Context) (any, error) { return 1, nil }
func agree(itf.Value, any) (string, error)     { return "", nil }

func timeBareCall(b *testing.B, runner *quintexec.Runner, spec quintexec.Spec) (took time.Duration) {
	for seed := range uint64(2) { // the first also finds Quint
		start := time.Now()
		_, err := runner.Simulate(b.Context(), quintexec.Simulation{Spec: spec, Seed: seed, Traces: 1, MaxSteps: 20})
		check(b, err)
		took = time.Since(start)
	}
	return took
}

func steeredTraces(b *testing.B, runner *quintexec.Runner, spec quintexec.Spec) (traces []*itf.Trace) {
	batch, err := runner.SimulateCalls(b.Context(), quintexec.Simulation{Spec: spec, Seed: 1, Traces: 20, MaxSteps: 20})
	check(b, err)
	for i := range batch.Len() {
		data, err := batch.Read(b.Context(), i)
		check(b, err)
		trace, err := itf.Parse(data)
		check(b, err)
		traces = append(traces, trace)
	}
	return traces
}

func replayGuided(b *testing.B, trace *itf.Trace, j *search.Journey) {
	run := core.NewRun(j.Atlas.Driver)
	run.SetGuide(j.Guide)
	run.Load(trace)
	for run.Next(b.Context()) {
	}
	result := run.Result()
	if result.Agreed != len(trace.States) {
		b.Fatalf("the replay ended at step %d: %s", result.Agreed, result.Cause())
	}
}
