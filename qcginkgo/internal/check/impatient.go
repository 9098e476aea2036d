package check

import (
	"context"
	"time"
)

// impatient leaves behind a candidate's handler that hangs, soon after its context has ended.
type impatient struct {
	Stage
	ctx context.Context
}

func (i impatient) Intercept(f func()) *Raised {
	const grace = 2 * time.Second
	return i.Stage.Intercept(func() {
		done := make(chan struct{})
		go func() {
			defer close(done)
			f()
		}()
		select {
		case <-done:
			return
		case <-i.ctx.Done():
		}
		select {
		case <-done:
		case <-time.After(grace):
		}
	})
}
