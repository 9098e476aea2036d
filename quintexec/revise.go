package quintexec

import (
	"cmp"
	"context"
	"fmt"

	"golang.org/x/sync/errgroup"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
)

// Revision changes steered traces in place, with one call of Quint. It must do the
// same whenever it has the same Name.
type Revision struct {
	Name   string
	Revise func(ctx context.Context, st *Steerer, traces []*itf.Trace) error
}

// statesPerRevision bounds what a call of Quint has to write, and what is held at once.
const statesPerRevision = 5000

// Revised returns the traces of a [Search] after a revision, which runs only if the cache lacks them.
func (b *Batch) Revised(ctx context.Context, revision Revision) (*Batch, error) {
	s := b.session
	if b.steering == nil {
		return nil, errorf(ErrUnsteerable, "the traces of %s were made without steering", s.File)
	}
	search := Search{Steering: *b.steering, Name: fmt.Sprintf("%s of %q", revision.Name, b.items[0].job.args)}
	search.Find = func(ctx context.Context, st *Steerer, keep Keep) (string, error) {
		defer s.runner.waiting("Quint to go through the traces of " + s.File + " again")()
		return b.Report, b.inParts(ctx, func(ctx context.Context, first int, traces []*itf.Trace) error {
			err := revision.Revise(ctx, st, traces)
			for i := 0; i < len(traces) && err == nil; i++ {
				err = keep(first+i, traces[i])
			}
			return err
		})
	}
	prepare := func(ctx context.Context) (*Steerer, error) { return s.steerer(ctx, search.Steering) }
	revised, err := s.search(ctx, search, prepare)
	if err != nil {
		return nil, err
	}
	revised.Steps, revised.Cached = b.Steps, revised.Cached && b.Cached
	return revised, nil
}

// inParts reads the traces, and hands them over a part at a time.
func (b *Batch) inParts(ctx context.Context, do func(ctx context.Context, first int, traces []*itf.Trace) error) error {
	group, groupCtx := errgroup.WithContext(ctx)
	group.SetLimit(len(slots()))
	for next := 0; next < b.Len(); {
		first := next
		traces, err := b.readPart(groupCtx, first)
		if err != nil || groupCtx.Err() != nil {
			return cmp.Or(group.Wait(), err, context.Cause(ctx))
		}
		next += len(traces)
		group.Go(func() error { return do(groupCtx, first, traces) })
	}
	return group.Wait()
}

func (b *Batch) readPart(ctx context.Context, first int) (traces []*itf.Trace, err error) {
	for i, states := first, 0; i < b.Len() && states < statesPerRevision; i++ {
		data, err := b.Read(ctx, i)
		if err != nil {
			return nil, err
		}
		trace, err := itf.Parse(data)
		if err != nil {
			return nil, err
		}
		traces, states = append(traces, trace), states+len(trace.States)
	}
	return traces, nil
}
