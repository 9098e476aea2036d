package plain_test

import (
	"context"
	"fmt"
	"testing"
	"testing/synctest"
	"time"

	. "github.com/onsi/gomega"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/core"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/examples/plain"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/matchers"
)

const timedTraces = 30

// timed adds the passing of time to a driver. It is for use in a synctest
// bubble, whose fake clock jumps ahead whenever every goroutine is waiting.
func timed(d *core.Driver) *core.Driver {
	d.Actions = append(d.Actions, core.Handler{Name: "wait", Do: func(_ context.Context, step core.Step) (any, error) {
		var minutes time.Duration
		err := step.Pick("minutes", &minutes)
		<-time.After(minutes * time.Minute)
		return nil, err
	}})
	// Settling moves the clock too, but by less than a minute over a whole trace.
	d.Settle, d.Hold = 2*plain.SweepEvery, plain.SweepEvery
	return d
}

func replayOnFakeClock(t *testing.T, trace *itf.Trace) {
	synctest.Test(t, func(t *testing.T) {
		NewWithT(t).Expect(timed(driver(healthy))).To(matchers.ConformTo(trace))
	})
}

func TestGeneratedTracesOnFakeClock(t *testing.T) {
	for i, trace := range generate(t, "timedStep", timedTraces) { // Quint runs outside the bubble
		t.Run(fmt.Sprintf("seed%d-trace%d", seed, i), func(t *testing.T) { replayOnFakeClock(t, trace) })
	}
}

func TestCommittedTraceOnFakeClock(t *testing.T) {
	trace, err := itf.ReadFile("testdata/traces/timed.itf.json")
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	replayOnFakeClock(t, trace)
}
