package cache

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	. "github.com/onsi/gomega"
)

func TestWaitersQueue(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g, c := NewWithT(t), Cache(t.TempDir())
		unlock, err := c.Lock(t.Context(), "a")
		g.Expect(err).NotTo(HaveOccurred())
		served := make(chan int, 20)
		for i := range cap(served) {
			go func() {
				unlock, err := c.Lock(t.Context(), "a")
				if err == nil {
					served <- i
					unlock()
				}
			}()
			synctest.Wait()
		}
		impatient, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		g.Expect(c.Lock(impatient, "a")).Error().To(MatchError(context.DeadlineExceeded))
		g.Expect(served).To(BeEmpty())

		unlock()
		synctest.Wait() // the clock stands still, so one that polled would not be served
		for i := range cap(served) {
			g.Expect(served).To(Receive(Equal(i)))
		}
	})
}
