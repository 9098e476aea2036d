package check

// This file has Quint follow the application where it chooses otherwise than its trace.

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/core"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/core/search"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/quintexec"
)

// choices is what a table's entries share about the application's choices.
type choices struct {
	lock  sync.Mutex
	atlas *search.Atlas
	// version is that of the spec and the backend for which the atlas holds.
	version string
	// surveyed is the index of the first trace that no call has looked ahead along.
	surveyed int
}

func (t *Table) atlas(o overrides) *search.Atlas {
	c, version := &t.choices, fmt.Sprint(t.specVersion(), t.spec(o))
	c.lock.Lock()
	defer c.lock.Unlock()
	if c.version != version {
		_, isRun := t.source.(scripted)
		ask := func(ctx context.Context, q search.Question) ([]*itf.Trace, error) { return t.answer(ctx, o, q) }
		c.atlas = &search.Atlas{Driver: &t.driver().Driver, Ask: ask, IsRun: isRun}
		c.version, c.surveyed = version, 0
	}
	return c.atlas
}

// answer has Quint answer a question, unless the cache can.
func (t *Table) answer(ctx context.Context, o overrides, q search.Question) ([]*itf.Trace, error) {
	runner := t.suite.quint.runner()
	if run, isRun := t.source.(scripted); isRun {
		st, err := runner.SteerRun(ctx, t.spec(o), run.run)
		if err != nil {
			return nil, err
		}
		return q.Answer(ctx, st)
	}
	var traces []*itf.Trace
	find := func(ctx context.Context, st *quintexec.Steerer, keep quintexec.Keep) (_ string, err error) {
		traces, err = q.Answer(ctx, st)
		for i := 0; i < len(traces) && err == nil; i++ {
			err = keep(i, traces[i])
		}
		return "", err
	}
	batch, err := runner.Search(ctx, quintexec.Search{Steering: t.steering(o), Name: q.Name(), Find: find})
	if err != nil || traces != nil {
		return traces, err
	}
	cached := make([]*itf.Trace, batch.Len())
	for i := range cached {
		trace, err := readBatch(ctx, batch, i)
		if err != nil {
			return nil, err
		}
		cached[i] = trace.ITF
	}
	return cached, nil
}

// upcoming returns the entry's next few traces, unless they have been returned before.
func (e *Entry) upcoming(ctx context.Context) (traces []*itf.Trace) {
	const most = 20
	c := &e.table.choices
	if !e.kind.Numbered {
		return nil
	}
	c.lock.Lock()
	first, end := e.index+1, min(e.index+1+most, len(e.source.Names()))
	isSurveyed := e.index < c.surveyed
	if !isSurveyed {
		c.surveyed = end
	}
	c.lock.Unlock()
	o, _ := e.chosen()
	for i := first; i < end && !isSurveyed; i++ {
		trace, err := e.source.Load(ctx, i, o) // its own entry reports the error
		if err == nil && trace.ITF != nil && trace.ITF.HasCalls {
			traces = append(traces, trace.ITF)
		}
	}
	return traces
}

func (a *Attempt) guide(j *search.Journey) core.Guide {
	t := a.entry.table
	o, _ := a.entry.chosen()
	return func(ctx context.Context, d *core.Detour) (_ *itf.Trace, err error) {
		if t.Settings.Spec.File == "" {
			return nil, errors.New("the model names no Spec")
		}
		if !d.Trace.HasCalls {
			d, err = t.withCalls(ctx, o, d)
		}
		if err != nil {
			return nil, err
		}
		if j.Atlas == nil {
			j.Atlas = t.atlas(o)
		}
		return j.Guide(ctx, d)
	}
}

// withCalls moves a detour from a trace of plain Quint to the same trace with its calls.
func (t *Table) withCalls(ctx context.Context, o overrides, d *core.Detour) (*core.Detour, error) {
	st, err := t.suite.quint.runner().Steer(ctx, t.steering(o))
	if err != nil {
		return nil, err
	}
	annotated, err := st.Annotate(ctx, d.Trace)
	if err != nil {
		return nil, err
	}
	return d.Within(annotated[0])
}
