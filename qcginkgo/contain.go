package qcginkgo

import (
	"context"
	"iter"
	"reflect"
	"time"

	"github.com/onsi/ginkgo/v2"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/qcginkgo/internal/check"
)

// ginkgosSuite is found by the first entry that runs. It may stay nil.
var ginkgosSuite *running

func (host) CanContain() bool { return ginkgosSuite != nil }

func (h host) Contain(ctx context.Context, f func(context.Context)) check.Release {
	s := ginkgosSuite
	cleanups, onFailures := s.countDeferred()
	inner, cancel := context.WithCancel(ctx)
	release := func(failed bool) (first *check.Raised) {
		cancel()
		run := func(d deferred) {
			raised := h.Intercept(func() { d.run(ctx) })
			if first == nil {
				first = raised
			}
		}
		for d := range s.take(ctx, s.onFailures, onFailures) {
			if failed && !isQuiet() {
				run(d)
			}
		}
		for d := range s.take(ctx, s.cleanups, cleanups) {
			run(d)
		}
		return first
	}
	f(inner)
	return release
}

func (host) Forget(f func()) {
	s := ginkgosSuite
	cleanups, onFailures := s.countDeferred()
	f()
	s.lock.Lock()
	defer s.lock.Unlock()
	s.cleanups.SetLen(min(cleanups, s.cleanups.Len()))
	s.onFailures.SetLen(min(onFailures, s.onFailures.Len()))
}

func (s *running) countDeferred() (cleanups, onFailures int) {
	s.lock.Lock()
	defer s.lock.Unlock()
	return s.cleanups.Len(), s.onFailures.Len()
}

// take removes all but the first keep nodes from one of the suite's lists, last
// first. Ginkgo still has the rest if one of them hangs, or if ctx ends.
func (s *running) take(ctx context.Context, list reflect.Value, keep int) iter.Seq[deferred] {
	return func(yield func(deferred) bool) {
		for ctx.Err() == nil {
			d, ok := s.pop(list, keep)
			if !ok || !yield(d) {
				return
			}
		}
	}
}

func (s *running) pop(list reflect.Value, keep int) (deferred, bool) {
	s.lock.Lock()
	defer s.lock.Unlock()
	last := list.Len() - 1
	if last < keep {
		return deferred{}, false
	}
	d, ok := deferredIn(list.Index(last))
	list.SetLen(last)
	return d, ok
}

// deferred is a callback of DeferCleanup or DeferOnFailure.
type deferred struct {
	body    func(ginkgo.SpecContext)
	timeout time.Duration
}

func deferredIn(node reflect.Value) (deferred, bool) {
	body := pointerTo[func(ginkgo.SpecContext)](field(node, "Body"))
	timeout := pointerTo[time.Duration](field(node, "NodeTimeout"))
	if body == nil || timeout == nil {
		return deferred{}, false
	}
	return deferred{*body, *timeout}, true
}

func (d deferred) run(ctx context.Context) {
	defer ginkgo.GinkgoRecover()
	if d.timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, d.timeout)
		defer cancel()
	}
	d.body(asSpecContext(ctx))
}
