package quintexec

import (
	"context"
	"runtime"
	"strconv"
)

// slots returns the locks that bound how many Quint processes run at once, over
// all processes that share the cache.
func slots() []string {
	const most = 8 // each may take a gigabyte, and machines with more cores seldom have that for each
	names := make([]string, min(runtime.GOMAXPROCS(0), most))
	for i := range names {
		names[i] = "slot-" + strconv.Itoa(i)
	}
	return names
}

// takeSlot waits for a slot. A short job goes to the back of the queue a few times
// for long ones, so that the suite does not end with one of those running alone.
func (s *session) takeSlot(ctx context.Context, long bool) (release func(), err error) {
	names := slots()
	if long {
		s.runner.longWaiting.Add(1)
		defer s.runner.longWaiting.Add(-1)
		return s.store.Lock(ctx, names...)
	}
	for range names {
		release, err = s.store.Lock(ctx, names...)
		if err != nil || s.runner.longWaiting.Load() == 0 {
			return release, err
		}
		release()
	}
	return s.store.Lock(ctx, names...)
}
