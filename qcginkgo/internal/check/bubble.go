package check

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/core"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
)

const (
	// forever is how long a call may block, on the bubble's clock, before it is a deadlock.
	forever = 50 * 365 * 24 * time.Hour
	// lookEvery is how often, in real time, a bubble that is still running is looked at.
	lookEvery = 500 * time.Millisecond
	// frozenLooks is how many looks in a row must find it waiting for the same locks.
	frozenLooks = 4
	// A ticker keeps the clock from leaping to forever. So it is a deadlock too if a
	// call waits for that many looks, while that much time passes in the bubble.
	tickingLooks, tickingTime = 10, time.Hour
)

// bubble is one replay under testing/synctest.
//
// The process dies if a channel or a timer of a bubble is used from outside it.
// So Halt and the cleanups run inside or not at all, and the handlers' context
// is not a child of the test's: the bubble asks whether the test's has ended.
type bubble struct {
	test context.Context
	run  *core.Run

	id        atomic.Value // a string: its number in a dump of the goroutines
	calls     atomic.Int64 // how many have begun
	looks     atomic.Int64 // how often it has been looked at
	abandoned atomic.Bool  // the test has gone on without it

	// Of the bubble's main goroutine:
	cancel context.CancelFunc // ends the handlers' context
	stuck  bool               // a call never returned
	steps  map[string]int     // the step that each call's goroutine took
}

// inBubble is the key under which the handlers' context has its bubble.
type inBubble struct{}

// newBubble returns a bubble whose run waits for the application after each handler.
func newBubble(test context.Context, d core.Driver) *bubble {
	b := &bubble{test: test, steps: map[string]int{}}
	d.Init, d.AfterStep, d.Actions = thenRest(d.Init), thenRest(d.AfterStep), slices.Clone(d.Actions)
	for i, h := range d.Actions {
		d.Actions[i] = thenRest(h)
	}
	d.Halt = b.onlyInside(d.Halt)
	b.run = core.NewRun(&d)
	return b
}

// thenRest makes a handler return only once every other goroutine is blocked.
func thenRest(h core.Handler) core.Handler {
	do := h.Do
	if do == nil {
		return h
	}
	h.Do = func(ctx context.Context, step core.Step) (any, error) {
		result, err := do(ctx, step)
		if ctx.Err() == nil { // or else the replay has gone on, and may be waiting itself
			synctest.Wait()
		}
		return result, err
	}
	return h
}

func (b *bubble) onlyInside(h core.Handler) core.Handler {
	do := h.Do
	if do == nil {
		return h
	}
	h.Do = func(ctx context.Context, step core.Step) (any, error) {
		if ctx.Value(inBubble{}) != b || b.abandoned.Load() {
			return nil, nil
		}
		return do(ctx, step)
	}
	return h
}

// replay plays the trace in the bubble, and cleans up there.
func (b *bubble) replay(r *replay) (outcome Outcome) {
	if !r.host.CanContain() {
		outcome.Err = errors.New("Synctest does not work with this release of Ginkgo; update this library")
		return outcome
	}
	r.call = b.call
	done := make(chan Outcome, 1)
	r.host.Forget(func() {
		go b.open(done, func() Outcome { return b.playAndCleanUp(r) })
		outcome = b.await(done)
	})
	return outcome
}

// open runs f as the main goroutine of the bubble, and sends its outcome.
func (b *bubble) open(done chan<- Outcome, f func() Outcome) {
	var outcome Outcome
	defer func() {
		leaked := recover() != nil
		if leaked && !outcome.Failed() {
			outcome.Result = b.run.InFlight(b.leak(outcome.Steps))
		}
		done <- outcome
	}()
	// Ginkgo keeps its own T to itself. This one is only told of data races, which fail the real test too.
	synctest.Test(new(testing.T), func(*testing.T) {
		b.id.Store(currentGoroutine().bubble)
		outcome = f()
	})
}

func (b *bubble) playAndCleanUp(r *replay) (outcome Outcome) {
	life := lifetime{context.WithValue(context.WithoutCancel(b.test), inBubble{}, b), b}
	release := r.host.Contain(life, func(ctx context.Context) {
		ctx, b.cancel = context.WithCancel(ctx)
		outcome = r.play(ctx)
	})
	failed := outcome.Failed()
	r.guard(life, func() {
		var raised atomic.Pointer[Raised]
		b.call(func() bool {
			raised.Store(release(failed && !outcome.Skipped()))
			return true
		})
		synctest.Wait()
		r.reject(raised.Load())
	})
	if failed {
		return outcome
	}
	return r.outcome()
}

// lifetime is the context of the cleanups. It only ends if the bubble is abandoned.
type lifetime struct {
	context.Context
	bubble *bubble
}

func (l lifetime) Err() error {
	if l.bubble.abandoned.Load() {
		return context.Canceled
	}
	return nil
}

// call runs f on a goroutine of its own, and returns its result. If f never
// returns, the run fails at the step in flight and the result is false.
func (b *bubble) call(f func() bool) bool {
	if b.stuck || b.test.Err() != nil {
		b.cancel()
	}
	b.calls.Add(1)
	step := b.run.Result().Agreed
	began, result := make(chan string, 1), make(chan bool, 1)
	go func() {
		defer close(result)
		began <- currentGoroutine().id
		result <- f()
	}()
	id := <-began
	b.steps[id] = step

	// The clock moves only while all else is blocked, and then it leaps.
	start, firstLook := time.Now(), b.looks.Load()
	for !b.isHopeless(id, time.Since(start), b.looks.Load()-firstLook) {
		select {
		case ok, returned := <-result:
			if !returned {
				b.run.Reject(errors.New("a handler ended its goroutine, as runtime.Goexit does"))
			}
			return ok
		case <-time.After(max(time.Second, time.Since(start)/8)):
		}
		if b.test.Err() != nil {
			b.cancel()
		}
	}
	b.stuck = true
	b.run.Reject(deadlock(b.goroutines(), id))
	return false
}

// isHopeless reports whether to give up a call, on the goroutine of that id, after some time and looks.
func (b *bubble) isHopeless(id string, waited time.Duration, looks int64) bool {
	if waited >= forever || b.abandoned.Load() {
		return true
	}
	if waited < tickingTime || looks < tickingLooks {
		return false
	}
	isBlocked := func(g goroutine) bool { return g.id == id && g.durable && g.state != "sleep" }
	return slices.ContainsFunc(b.goroutines(), isBlocked)
}

// await returns the bubble's outcome. It abandons a bubble that locks hold up,
// which synctest cannot see, and one that outlasts the test.
func (b *bubble) await(done <-chan Outcome) Outcome {
	looks := time.NewTicker(lookEvery)
	defer looks.Stop()
	var last []goroutine
	var lastCall int64
	for same, late := 0, false; ; late = b.test.Err() != nil {
		select {
		case outcome := <-done:
			return outcome
		case <-looks.C:
		}
		b.looks.Add(1)
		now, call := b.goroutines(), b.calls.Load()
		same++
		if call != lastCall || !slices.Equal(now, last) || !areLockedUp(now) {
			same = 0
		}
		last, lastCall = now, call
		if late || same == frozenLooks {
			return b.abandon(now)
		}
	}
}

func (b *bubble) abandon(all []goroutine) Outcome {
	b.abandoned.Store(true)
	result := b.run.Result()
	if !result.Failed() {
		result = b.run.InFlight(lockUp(all))
	}
	return Outcome{Result: result}
}

func (b *bubble) goroutines() []goroutine {
	id, _ := b.id.Load().(string)
	return goroutinesOf(id)
}

// leak is the error for the goroutines that outlived the replay.
func (b *bubble) leak(steps []core.Step) error {
	return leftBehind(b.goroutines(), func(g goroutine) *core.Step {
		step, known := b.steps[g.creator]
		if !known || step >= len(steps) {
			return nil
		}
		return &steps[step]
	})
}

// outsideBubble returns a guide that has another do its work outside of any bubble. A wait
// on a channel from outside holds the bubble's clock still, so the application sees no time pass.
func outsideBubble(ctx context.Context, guide core.Guide) (_ core.Guide, stop func()) {
	ctx, stop = context.WithCancel(ctx)
	ended := ctx.Done()
	work, done := make(chan func()), make(chan struct{}, 1)
	go func() {
		for {
			select {
			case f := <-work:
				f()
				done <- struct{}{}
			case <-ended:
				return
			}
		}
	}()
	return func(_ context.Context, d *core.Detour) (trace *itf.Trace, err error) {
		select {
		case work <- func() { trace, err = guide(ctx, d) }:
			<-done
			return trace, err
		case <-ended:
			return nil, context.Cause(ctx)
		}
	}, stop
}
