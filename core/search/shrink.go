package search

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf/steer"
)

// Failure is a steered trace, and the state at which the application fails on it.
type Failure struct {
	Trace *itf.Trace
	State int
}

// Cut returns the failure without the steps after it.
func (f Failure) Cut() Failure {
	cut, end := *f.Trace, f.State+1
	for end < len(cut.States) && cut.States[end].Continues() {
		end++
	}
	cut.States = cut.States[:end]
	return Failure{&cut, f.State}
}

// Judge is the application's side of shrinking.
type Judge interface {
	// Fails replays a trace. If the application fails in the way that is being
	// shrunk, it returns the state at which it does, and true. It then also rewrites
	// the trace, if the application's choices have led to another.
	Fails(ctx context.Context, trace *itf.Trace) (state int, fails bool)
	// Improved is told that the trace that has just failed is the best so far. It
	// is given that trace without the steps after the failure.
	Improved(best Failure)
}

const (
	// draftSteps is about how many steps the drafts of one round have.
	draftSteps = 4000
	// Past thoroughFor, a round replays no more drafts once one has failed.
	thoroughFor = time.Second
	// polishRounds is how many rounds in a row may go to picks alone.
	polishRounds = 3
)

// Shrink removes steps and simplifies picks for as long as the application still
// fails, and tells the judge of each gain. Its error is Quint's or that of ctx.
//
// Each round writes many drafts, has Quint make a trace of each, and replays them.
func Shrink(ctx context.Context, f steer.Follower, failure Failure, judge Judge) error {
	s := &shrinker{follower: f, judge: judge, luck: rand.New(rand.NewPCG(1, 1)), judged: map[uint64]bool{}}
	s.best = newSpecimen(failure)
	s.dropRefusals(ctx)
	s.follower = probing(f, s.best.Trace)
	for fruitless := 0; fruitless < polishRounds; {
		before := s.best
		if err := s.round(ctx); err != nil {
			return err
		}
		if s.best != before {
			s.dropRefusals(ctx)
		}
		if len(s.best.steps) < len(before.steps) {
			fruitless = 0
			continue
		}
		fruitless++
		mayPolish := s.best != before && s.best.hasLargePick()
		mayCut := fruitless == 1 && (len(s.repairs) > 0 || len(s.best.steps) > fewSteps)
		if !mayPolish && !mayCut {
			break
		}
	}
	return nil
}

// fewSteps is a length, with init, at which one round is search enough for another way to the failure.
const fewSteps = 9

// specimen is a failure, cut off after its last step.
type specimen struct {
	Failure
	steps []step
	// weight is how hard its picks are to read.
	weight int
}

func newSpecimen(f Failure) *specimen {
	f = f.Cut()
	steps := stepsOf(f.Trace)
	return &specimen{f, steps, weigh(steps)}
}

// weigh adds up the sizes of the picks, and of the different ones once more.
func weigh(steps []step) (weight int) {
	seen := map[uint64]bool{}
	for _, s := range steps {
		for _, pick := range s.picks() {
			weight += size(pick.Value)
			if !seen[pick.Value.Hash()] {
				weight += 1 + size(pick.Value)
			}
			seen[pick.Value.Hash()] = true
		}
	}
	return weight
}

// size grows with the digits of a value's integers, and with its elements.
func size(v itf.Value) (n int) {
	if v.Kind() == itf.Int {
		isNegative := v.BigInt().Sign() < 0
		return 2*v.BigInt().BitLen() + int(flag(isNegative))
	}
	for _, child := range v.Children() {
		n += 1 + size(child)
	}
	return n
}

// hasLargePick reports whether a pick is a number of several digits, or a set.
func (a *specimen) hasLargePick() bool {
	isLarge := func(c itf.Choice) bool { return size(c.Value) > size(itf.NewInt(9)) && simpler(c.Value) != nil }
	return slices.ContainsFunc(a.steps, func(s step) bool { return slices.ContainsFunc(s.picks(), isLarge) })
}

func (a *specimen) compare(b *specimen) int {
	return cmp.Or(cmp.Compare(len(a.steps), len(b.steps)), cmp.Compare(a.weight, b.weight))
}

type shrinker struct {
	follower steer.Follower
	judge    Judge
	luck     *rand.Rand
	judged   map[uint64]bool

	best *specimen
	// drafted is the last whose cuts and simplifications were all written.
	drafted *specimen
	// What the last round leaves for the next: the drafts that still failed, and
	// mended versions of some that did not.
	successes, repairs []draft
}

// trial is a draft, and the trace that came of it.
type trial struct {
	draft
	steer.Outcome
	whole *specimen
}

func (s *shrinker) round(ctx context.Context) error {
	drafts := s.drafts()
	if drafts == nil {
		return nil
	}
	scripts := make([]steer.Script, len(drafts))
	for i, d := range drafts {
		scripts[i] = d.script()
	}
	outcomes, err := followAll(ctx, s.follower, s.luck, scripts, stepsPerCall)
	if err != nil {
		return err
	}
	var trials []trial
	for i, o := range outcomes {
		if len(o.Trace.States) > 0 {
			trials = append(trials, trial{drafts[i], o, newSpecimen(Failure{o.Trace, len(o.Trace.States) - 1})})
		}
	}
	slices.SortStableFunc(trials, func(a, b trial) int { return a.whole.compare(b.whole) })
	return s.replay(ctx, trials)
}

// replay judges the trials, the smallest first.
func (s *shrinker) replay(ctx context.Context, trials []trial) error {
	s.successes, s.repairs = nil, nil
	before, start := s.best, time.Now()
	for _, t := range trials {
		if s.best != before && time.Since(start) > thoroughFor {
			break
		}
		if s.judged[t.Trace.Hash()] {
			continue
		}
		s.judged[t.Trace.Hash()] = true
		state, fails := s.judge.Fails(ctx, t.Trace)
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		if !fails {
			s.repairs = append(s.repairs, t.repairs()...)
			continue
		}
		s.successes = append(s.successes, t.draft)
		found := newSpecimen(Failure{t.Trace, state})
		if found.compare(s.best) < 0 {
			s.best = found
			s.judge.Improved(found.Failure)
		}
	}
	return nil
}

// drafts returns those of the next round. Each sort has a share of the steps.
func (s *shrinker) drafts() (drafts []draft) {
	base := newDraft(s.best.steps)
	left := draftSteps
	take := func(share float64, sketches []sketch) {
		budget := int(share * draftSteps)
		for i := 0; i < len(sketches) && budget > 0; i++ {
			d := sketches[i]()
			drafts = append(drafts, d)
			budget, left = budget-len(d), left-len(d)
		}
	}
	isLonger := func(d draft) bool { return len(d) > len(base) }
	take(0.2, sketchesOf(combine(s.successes, s.luck)))
	take(0.2, sketchesOf(slices.DeleteFunc(s.repairs, isLonger)))
	if s.drafted != s.best {
		s.drafted = s.best
		take(0.5, slices.Concat(base.thinnings(), base.cuts()))
		take(0.4, base.simplifications())
		take(0.3, sketchesOf(base.pairCuts(s.luck)))
	}
	left = min(max(left, draftSteps/5), 40*len(base)*len(base)) // a short trace has few mutations
	for left > 0 && len(base) > 2 {
		d := base.mutation(s.luck)
		drafts, left = append(drafts, d), left-len(d)
	}
	return drafts
}
