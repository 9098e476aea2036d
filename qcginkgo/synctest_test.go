package qcginkgo_test

import (
	"context"
	"errors"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	. "github.com/onsi/ginkgo/v2"
	"github.com/onsi/ginkgo/v2/types"
	. "github.com/onsi/gomega"

	. "github.com/quintconnectginkgo/quint-connect-ginkgo/qcginkgo"
)

// adder adds on a goroutine of its own, an hour after it is asked to.
type adder struct {
	n    atomic.Int64
	asks chan int64
}

func (a *adder) serve(ctx context.Context) {
	for {
		select {
		case by := <-a.asks:
			time.Sleep(time.Hour)
			a.n.Add(by)
		case <-ctx.Done():
			return
		}
	}
}

// bubbleModel declares an adder that does more at step 2, in a bubble. Its Halt
// and its cleanup close channels, which would end the process if they ran outside.
func bubbleModel(name string, more func(context.Context), options ...any) {
	dslModel(name, dslCounting, func() {
		var a *adder
		var halted chan struct{}
		Init(func(ctx SpecContext) {
			a, halted = &adder{asks: make(chan int64)}, make(chan struct{})
			go a.serve(ctx)
			cleaned := make(chan struct{})
			go func() { <-cleaned }()
			DeferCleanup(func() {
				close(cleaned)
				GinkgoWriter.Print("cleaned up;")
			})
		})
		Action("add", func(ctx context.Context, by int64) {
			a.asks <- by
			time.Sleep(time.Hour)
			if by == 3 {
				more(ctx)
			}
		})
		State("n", func() int64 { return a.n.Load() })
		Halt(func() {
			close(halted)
			GinkgoWriter.Print("halted;")
		})
	}, Synctest(), options)
}

var _ = dslCases("synctest", func() {
	bubbleModel("a year of sleep", func(context.Context) { time.Sleep(365 * 24 * time.Hour) })
	bubbleModel("Eventually", func(context.Context) {
		Eventually(time.After(time.Minute)).WithTimeout(time.Hour).WithPolling(time.Second).Should(Receive())
	})
	bubbleModel("an assertion fails", func(context.Context) { Expect(1).To(Equal(2)) })
	bubbleModel("a goroutine's assertion fails", func(context.Context) {
		done := make(chan struct{})
		go func() {
			defer GinkgoRecover()
			Expect(1).To(Equal(2))
			close(done)
		}()
		<-done
	})
	bubbleModel("a deadlock fails", func(context.Context) { <-make(chan int) })
	bubbleModel("a wait for the context fails", func(ctx context.Context) { <-ctx.Done() })
	bubbleModel("a lock that is taken twice fails", func(context.Context) {
		var lock sync.Mutex
		for range 2 {
			lock.Lock()
		}
	})
	bubbleModel("Goexit fails", func(context.Context) { runtime.Goexit() })
	bubbleModel("a goroutine that is left behind fails", func(context.Context) { go time.Sleep(time.Hour) })
	bubbleModel("a cleanup fails", func(context.Context) {
		DeferCleanup(func() error { return errors.New("still open") })
	})
	bubbleModel("a cleanup that blocks fails", func(context.Context) { DeferCleanup(func() { select {} }) })
})

var _ = fixture("synctest-timeouts", func() {
	limit := SpecTimeout(300 * time.Millisecond)
	bubbleModel("ticking", func(ctx context.Context) {
		for ctx.Err() == nil {
			time.Sleep(time.Millisecond)
		}
	}, limit)
	outside := make(chan struct{})
	bubbleModel("waiting for the outside", func(context.Context) { <-outside }, limit)
	bubbleModel("well", func(context.Context) {})
})

var _ = fixture("synctest-ticker", func() {
	bubbleModel("stuck", func(ctx context.Context) {
		go func() {
			for ctx.Err() == nil {
				time.Sleep(time.Second)
			}
		}()
		<-make(chan int)
	})
})

var _ = describe("Synctest", func() {
	It("finds a deadlock beside a goroutine that ticks", thorough, func() {
		o := newProject("synctest-ticker").with("DSL_SCRATCH=" + GinkgoT().TempDir()).ginkgo()
		failure := o.spec("stuck committed t.itf.json").Failure.Message
		Expect(failure).To(MatchRegexp(`(?s)at step 2 of 2.*deadlock at \S*synctest_test.go`))
	})

	It("times out at the step, halts if the bubble still can, and goes on", func() {
		o := newProject("synctest-timeouts").with("DSL_SCRATCH=" + GinkgoT().TempDir()).ginkgo("--procs=2")
		for model, output := range map[string]string{"ticking": "halted;cleaned up;", "waiting for the outside": ""} {
			spec := o.spec(model + " committed t.itf.json")
			Expect(spec.State).To(Equal(types.SpecStateTimedout))
			Expect(spec.CapturedGinkgoWriterOutput).To(Equal(output))
			namesTheStep := HaveField("Value.String()", ContainSubstring("at step 2 of 2"))
			Expect(spec.ReportEntries).To(ContainElement(namesTheStep))
		}
		well := o.spec("well committed t.itf.json")
		Expect(well.State).To(Equal(types.SpecStatePassed))
		Expect(well.CapturedGinkgoWriterOutput).To(Equal("halted;cleaned up;"))
	})
})

var _ = fixture("synctest-shrinks", func() {
	DescribeModel("wallet", purseSpec, Synctest(), func() {
		purseDriver()
		When("it leaks", func() {
			AfterStep(func(step Step) {
				if step.Action == "decline" {
					go func() { select {} }()
				}
			})
			GeneratedTraces(1, Seed(1), MaxSteps(3))
		})
	})
})

var _ = describe("Synctest", needsQuint, func() {
	It("shrinks a trace that leaves a goroutine behind", thorough, func() {
		o := newProject("synctest-shrinks").with("QUINT_SHRINK=2m").ginkgo()
		failure := o.spec("wallet when it leaks generated trace0").Failure.Message
		Expect(failure).To(ContainSubstring("at step 1 of 1"))
		Expect(failure).To(ContainSubstring("started in step 1 (decline)"))
	})
})
