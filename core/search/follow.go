package search

import (
	"context"
	"math/rand/v2"

	"golang.org/x/sync/errgroup"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf/steer"
)

// followAll deals scripts out to calls of about perCall steps, which run at once.
// Their number is even, or one, and does not depend on the machine.
func followAll(ctx context.Context, f steer.Follower, luck *rand.Rand, scripts []steer.Script, perCall int) (
	[]steer.Outcome, error,
) {
	const worthSplitting = 1000
	total, calls := 0, 1
	for _, script := range scripts {
		total += len(script)
	}
	if total > min(worthSplitting, perCall) {
		calls = 2 * ((total-1)/(2*perCall) + 1)
	}
	outcomes := make([]steer.Outcome, len(scripts))
	group, ctx := errgroup.WithContext(ctx)
	for call := range min(calls, len(scripts)) {
		var dealt []steer.Script
		for i := call; i < len(scripts); i += calls {
			dealt = append(dealt, scripts[i])
		}
		seed := luck.Uint64()
		group.Go(func() error {
			made, err := f.Follow(ctx, seed, dealt)
			for i, o := range made {
				outcomes[i*calls+call] = o
			}
			return err
		})
	}
	return outcomes, group.Wait()
}

// oneOf returns a random element.
func oneOf[T any](luck *rand.Rand, list ...T) T { return list[luck.IntN(len(list))] }
