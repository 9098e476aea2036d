package quintexec

import (
	"context"
	"runtime"
	"strconv"
	"time"

	"github.com/pbnjay/memory"
)

// slots returns the locks that bound how many Quint processes run at once, over
// all processes that share the cache.
func slots() []string {
	const bytesPerProcess = 1500 << 20
	n := runtime.GOMAXPROCS(0)
	if total := memory.TotalMemory(); total > 0 {
		n = max(1, min(n, int(total/bytesPerProcess)))
	}
	names := make([]string, n)
	for i := range names {
		names[i] = "slot-" + strconv.Itoa(i)
	}
	return names
}

// takeSlot waits for a slot. A short job lets a few long ones go first, so that
// the suite does not end with one of those running alone.
func (s *session) takeSlot(ctx context.Context, long bool) (release func(), err error) {
	const handOver = 20 * time.Millisecond
	if long {
		s.runner.longWaiting.Add(1)
		defer s.runner.longWaiting.Add(-1)
	}
	for courtesies := len(slots()); ; courtesies-- {
		release, err = s.store.Lock(ctx, slots()...)
		if err != nil || long || courtesies == 0 || s.runner.longWaiting.Load() == 0 {
			return release, err
		}
		release()
		time.Sleep(handOver)
	}
}
