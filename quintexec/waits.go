package quintexec

import (
	"fmt"
	"slices"
	"sync"
	"time"
)

// waits are the calls of one Runner that are under way. However many there are,
// one line reports them: after a few seconds, and then now and then.
type waits struct {
	mu       sync.Mutex
	pending  []*wait // the oldest first
	timer    *time.Timer
	reported time.Time
}

type wait struct {
	what  string
	since time.Time
}

const firstReport, laterReports = 4 * time.Second, 30 * time.Second

// waiting counts as a wait until done is called.
func (r *Runner) waiting(what string) (done func()) { return r.begin(&wait{what, time.Now()}) }

// rename changes what a wait is for. If it is the one that is being reported, that is reported soon.
func (r *Runner) rename(w *wait, what string) {
	all := &r.waits
	all.mu.Lock()
	defer all.mu.Unlock()
	w.what = what
	if len(all.pending) > 0 && all.pending[0] == w && time.Since(w.since) > firstReport {
		all.timer.Reset(max(0, firstReport-time.Since(all.reported)))
	}
}

func (r *Runner) begin(this *wait) (done func()) {
	if r.Progress == nil {
		return func() {}
	}
	all := &r.waits
	all.mu.Lock()
	defer all.mu.Unlock()
	all.pending = append(all.pending, this)
	if len(all.pending) == 1 {
		all.timer = time.AfterFunc(firstReport, r.reportWait)
	}
	return func() {
		all.mu.Lock()
		defer all.mu.Unlock()
		all.pending = slices.DeleteFunc(all.pending, func(w *wait) bool { return w == this })
		if len(all.pending) == 0 {
			all.timer.Stop()
		}
	}
}

// reportWait holds the lock while it reports, so no report comes after its call has returned.
func (r *Runner) reportWait() {
	all := &r.waits
	all.mu.Lock()
	defer all.mu.Unlock()
	if len(all.pending) == 0 {
		return
	}
	oldest := all.pending[0]
	text := fmt.Sprintf("waiting for %s (%.0fs so far)", oldest.what, time.Since(oldest.since).Seconds())
	if len(all.pending) > 1 {
		text += fmt.Sprintf(", and for %d more", len(all.pending)-1)
	}
	r.Progress(text)
	all.reported = time.Now()
	all.timer.Reset(laterReports)
}
