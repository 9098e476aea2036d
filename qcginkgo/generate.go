package qcginkgo

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/onsi/ginkgo/v2"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/quintexec"
)

var runner = &quintexec.Runner{Notice: notice, Progress: progress}

// batches holds the outcome of each request that this process has made.
var batches sync.Map

type outcome struct {
	turn  chan struct{}
	done  bool
	batch *quintexec.Batch
	err   error
}

// once returns the outcome of the first generate for a request that ran to its
// end. Across processes, the cache sees to it that Quint runs once.
func once(ctx context.Context, request any, generate func() (*quintexec.Batch, error)) (*quintexec.Batch, error) {
	held, _ := batches.LoadOrStore(fmt.Sprintf("%#v", request), &outcome{turn: make(chan struct{}, 1)})
	o := held.(*outcome)
	select {
	case o.turn <- struct{}{}:
		defer func() { <-o.turn }()
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
	if !o.done {
		o.batch, o.err = generate()
		o.done = ctx.Err() == nil
	}
	return o.batch, o.err
}

// stopPrefetch ends what prefetch started, and waits for it.
var stopPrefetch = func() {}

// prefetch starts Quint for all the sources that will run, so that one model is
// replayed while the others are generated. An entry does not depend on it.
func prefetch(report ginkgo.Report) {
	if len(tree.models) == 0 {
		return
	}
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	stopPrefetch = func() { cancel(); running.Wait() }
	selected := selector(report)
	for _, m := range tree.models {
		for _, e := range m.entries {
			if e.prefetched != "" || len(e.generate) == 0 || !selected(e) {
				continue
			}
			e.prefetched = e.premises()
			o, _ := e.chosen()
			for _, generate := range e.generate {
				running.Go(func() { _, _ = generate(ctx, o) }) // the entries report its error
			}
		}
	}
}

// premises sums up what setup nodes could change about a request for traces.
func (t *table) premises() string {
	spec, err := quintexec.Fingerprint(t.settings.spec.File)
	env := slices.DeleteFunc(os.Environ(), func(setting string) bool {
		return !strings.HasPrefix(setting, "QUINT_") && !strings.HasPrefix(setting, "PATH=")
	})
	return fmt.Sprint(spec, err, env)
}

// checkPrefetch drops what was started early if a setup node has since written
// the spec or set the environment. The cache still has what is of use.
func (t *table) checkPrefetch() {
	if t.prefetched != "" && t.prefetched != t.premises() {
		stopPrefetch()
		batches.Clear()
	}
	t.prefetched = ""
}
