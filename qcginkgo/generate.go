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
// end on the same premises. Across processes, the cache sees to it that Quint runs once.
func once(ctx context.Context, spec quintexec.Spec, request any, generate func() (*quintexec.Batch, error)) (*quintexec.Batch, error) {
	before := premises(spec)
	held, _ := batches.LoadOrStore(fmt.Sprintf("%#v %s", request, before), &outcome{turn: make(chan struct{}, 1)})
	o := held.(*outcome)
	select {
	case o.turn <- struct{}{}:
		defer func() { <-o.turn }()
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
	if !o.done {
		o.batch, o.err = generate()
		o.done = ctx.Err() == nil && premises(spec) == before
	}
	return o.batch, o.err
}

// premises sums up what setup nodes could change about a request for traces.
func premises(spec quintexec.Spec) string {
	content, err := quintexec.Fingerprint(spec.File)
	env := slices.DeleteFunc(os.Environ(), func(setting string) bool {
		return !strings.HasPrefix(setting, "QUINT_") && !strings.HasPrefix(setting, "PATH=")
	})
	slices.Sort(env)
	return fmt.Sprint(content, err, env)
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
	selected, started := selector(report), map[*table]bool{}
	for _, m := range tree.models {
		for _, e := range m.entries {
			if started[e.table] || len(e.generate) == 0 || !selected(e) {
				continue
			}
			started[e.table] = true
			o, _ := e.chosen()
			for _, generate := range e.generate {
				running.Go(func() { _, _ = generate(ctx, o) }) // the entries report its error
			}
		}
	}
}
