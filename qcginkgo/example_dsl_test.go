package qcginkgo_test

import (
	"sync"
	"time"

	"github.com/google/go-cmp/cmp/cmpopts"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	. "github.com/quintconnectginkgo/quint-connect-ginkgo/qcginkgo"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/qcginkgo/testdata/store"
)

func ExampleDescribeModel() {
	var _ = DescribeModel("store", Spec("testdata/store.qnt"), Label("storage"), func() {
		var s *store.Store

		Init(func() { s = store.New() })
		Action("write", func(key string, value int) { s.Put(key, value) })
		Action("delete", func(key string) error { return s.Delete(key) })
		State("data", func() map[string]int { return s.Data() })

		GeneratedTraces(50, MaxSteps(20))
		CommittedTraces("testdata/traces/*.itf.json")
	})
}

func ExampleDescribeModel_nested() {
	var s *store.Store
	driver := func() {
		Init(func() { s = store.New() })
		Action("write", func(key string, value int) { s.Put(key, value) })
		State("data", func() map[string]int { return s.Data() })
	}

	var _ = DescribeModel("writes", Spec("testdata/writes.qnt"), func() {
		driver()
		GeneratedTraces(50)

		When("every write is retried", func() {
			Action("write", func(key string, value int) { s.Put(key, value); s.Put(key, value) })
			GeneratedTraces(20, SpecTimeout(time.Minute))
		})
	})
}

func ExampleReturns() {
	var _ = DescribeModel("results", Spec("testdata/results.qnt"), func() {
		var s *store.Store
		Init(func() { s = store.New() })
		Action("write", func(key string, value int) { s.Put(key, value) })
		State("data", func() map[string]int { return s.Data() })

		// The spec has var found: Option[int] and var deleted: bool.
		Action("lookUp", func(key string) (int, bool) { return s.Get(key) }, Returns("found"))
		Action("delete", func(key string) error { return s.Delete(key) },
			Returns("deleted", CompareWith(func(deleted bool) OmegaMatcher {
				if deleted {
					return Succeed()
				}
				return MatchError(store.ErrMissing)
			})))

		GeneratedTraces(50)
	})
}

func ExampleState() {
	var _ = DescribeModel("parts", Spec("testdata/cluster.qnt"), func() {
		var views map[string]int
		var log []string
		Init(func() { views, log = map[string]int{"n1": 0}, nil })
		Action("elect", func() { views["n1"]++; log = append(log, "elected") })

		// The spec has var nodes: str -> { view: int, log: List[str], timer: int }.
		State("nodes[*].view", func() map[string]int { return views })
		State(`nodes["n1"].log`, func() []string { return log },
			CompareWith(func(want []string) OmegaMatcher { return BeComparableTo(want, cmpopts.EquateEmpty()) }))
		IgnoreState("nodes[*].timer")

		GeneratedTraces(50)
	})
}

func ExampleActionFrom() {
	// The spec appends { kind, key, value } to a list at each step.
	type event struct {
		Kind, Key string
		Value     int
	}
	lastEvent := ActionFrom(func(step Step) (string, event, error) {
		var history []event
		if err := step.After.Decode("history", &history); err != nil {
			return "", event{}, err
		}
		last := history[len(history)-1]
		return last.Kind, last, nil
	})

	var _ = DescribeModel("history", lastEvent, func() {
		var s *store.Store
		Init(func() { s = store.New() })
		Action("write", func(key string, value int) { s.Put(key, value) })
		State("data", func() map[string]int { return s.Data() })
		IgnoreState("history")

		CommittedTraces("testdata/history/*.itf.json")
	})
}

func ExampleSettle() {
	var _ = DescribeModel("replica", Spec("testdata/writes.qnt"), Settle(2*time.Second, 10*time.Millisecond), func() {
		var s *store.Store
		var lock sync.Mutex
		var writes sync.WaitGroup

		Init(func() { s = store.New() })
		Action("write", func(key string, value int) {
			writes.Go(func() { // it lands some time after the handler returns
				lock.Lock()
				defer lock.Unlock()
				s.Put(key, value)
			})
		})
		State("data", func() map[string]int {
			lock.Lock()
			defer lock.Unlock()
			return s.Data()
		})
		Halt(writes.Wait)

		GeneratedTraces(20)
	})
}

func ExampleGeneratedIDs() {
	var _ = DescribeModel("jobs", Spec("testdata/jobs.qnt"), func() {
		var q *store.Queue
		ids := GeneratedIDs[string, store.JobID]()

		Init(func() { q = store.NewQueue() })
		Action("submit", func(job string) { ids.Bind(job, q.Submit()) })
		Action("cancel", func(job store.JobID) { q.Cancel(job); ids.Forget(ids.Spec(job)) })
		State("waiting", func() map[store.JobID]bool { return q.Waiting })

		GeneratedTraces(50)
	})
}

func ExampleScan() {
	var _ = DescribeModel("annotated", Spec("testdata/annotated.qnt"), func() {
		s := new(store.Store)
		Scan(func() *store.Store { return s })
		GeneratedTraces(50)
	})
}
