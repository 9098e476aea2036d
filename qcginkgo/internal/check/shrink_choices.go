package check

// This file shrinks the failures of an application that makes choices of its own.

import (
	"context"
	"errors"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/core"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/core/search"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf/steer"
)

// asksPerRound is how many candidates of a round may have Quint judge a choice.
const asksPerRound = 2

// journey returns the guide of a candidate. Only Quint can say that a choice is
// forbidden, so if that is the cause, it is asked about a few that would shorten the failure.
func (s *shrinker) journey() *search.Journey {
	mayAsk := func(state int) bool {
		d := s.original.outcome.Divergence
		isForbidden := d != nil && errors.As(d.Err, new(*core.ForbiddenChoice))
		if !isForbidden || state >= s.best.state() {
			return false
		}
		return s.asked.Add(1) <= asksPerRound
	}
	return &search.Journey{Frugal: true, MayAsk: mayAsk}
}

// follower returns what makes the candidates.
func (s *shrinker) follower(f steer.Follower) steer.Follower {
	if !s.attempt.entry.table.driver().Chooses() {
		return f
	}
	return surveyor{f, s}
}

// surveyor is a follower that looks ahead along its traces, for the choices that the application may make in them.
type surveyor struct {
	steer.Follower
	shrinker *shrinker
}

// Follow implements [steer.Follower].
func (s surveyor) Follow(ctx context.Context, seed uint64, scripts []steer.Script) ([]steer.Outcome, error) {
	outcomes, err := s.Follower.Follow(ctx, seed, scripts)
	if err != nil {
		return nil, err
	}
	var traces []*itf.Trace
	for _, o := range outcomes {
		traces = append(traces, o.Trace)
	}
	s.shrinker.asked.Store(0)
	a := s.shrinker.attempt
	o, _ := a.entry.chosen()
	return outcomes, a.entry.table.atlas(o).Survey(ctx, traces)
}
