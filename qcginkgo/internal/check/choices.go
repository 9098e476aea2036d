package check

// This file has Quint follow the application where it chooses otherwise than its trace.

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/core"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/core/search"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/qcginkgo/internal/gotest"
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

// play is [Replay] for a trace of the attempt. If the application chooses, the journey guides it.
func (a *Attempt) play(ctx context.Context, host Stage, trace *itf.Trace, j *search.Journey) Outcome {
	d := a.entry.table.driver()
	if !d.Chooses() {
		return Replay(ctx, host, d, trace, a.run.Store)
	}
	guide := a.guide(j)
	if d.Synctest {
		var stop func()
		guide, stop = outsideBubble(ctx, guide)
		defer stop()
	}
	return Replay(ctx, host, d, trace, func(run *core.Run) {
		run.SetGuide(guide)
		a.run.Store(run)
	})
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

// outsideBubble returns a guide that has another do its work outside of any bubble. A wait
// on a channel from outside holds the bubble's clock still, so the application sees no time pass.
func outsideBubble(ctx context.Context, guide core.Guide) (_ core.Guide, stop func()) {
	ctx, stop = context.WithCancel(ctx)
	ended := ctx.Done()
	work, done := make(chan func()), make(chan struct{}, 1)
	go func() {
		for {
			select {
			case f := <-work:
				f()
				done <- struct{}{}
			case <-ended:
				return
			}
		}
	}()
	return func(_ context.Context, d *core.Detour) (trace *itf.Trace, err error) {
		select {
		case work <- func() { trace, err = guide(ctx, d) }:
			<-done
			return trace, err
		case <-ended:
			return nil, context.Cause(ctx)
		}
	}, stop
}

// playEntry replays the entry's own trace. After a failure the attempt's trace has the choices that were made.
func (a *Attempt) playEntry(ctx context.Context) Outcome {
	a.recallChoices()
	outcome := a.play(ctx, a.host, a.trace.ITF, &search.Journey{Upcoming: a.entry.upcoming})
	if !outcome.Failed() || outcome.Followed == nil || ctx.Err() != nil {
		return outcome
	}
	a.trace.become(outcome.Followed, outcome.Followed.Encode())
	if a.entry.kind.Numbered {
		a.noteChoices(string(a.trace.Data))
	}
	return outcome
}

// become puts a trace that has the application's choices in place of the one that was loaded.
func (t *Trace) become(followed *itf.Trace, data []byte) {
	t.firstHash = t.hash()
	t.ITF, t.Data, t.File = followed, data, ""
}

// followed returns the trace that the last replay has come to, or nil if that is the one it started on.
func (a *Attempt) followed() *itf.Trace {
	run := a.run.Load()
	if run == nil {
		return nil
	}
	return run.Result().Followed
}

func (a *Attempt) choicesNote() string {
	e := a.entry
	return fmt.Sprintln("choices", gotest.PackageDir, e.FullText, e.table.specVersion(), a.trace.hash())
}

// noteChoices keeps a failed trace for recallChoices. That is a convenience, so a cache that cannot is no error.
func (a *Attempt) noteChoices(trace string) {
	cache, err := a.entry.table.suite.quint.runner().Cache()
	if err == nil {
		_ = cache.SetNote(a.choicesNote(), trace)
	}
}

// recallChoices has an entry that the focus names start on what its trace had become when it last
// failed. Which steps stand in for forbidden ones depends on the entries that ran before.
func (a *Attempt) recallChoices() {
	t := a.entry.table
	if !t.driver().Chooses() || !slices.Contains(t.suite.focus.names, a.entry.Name) {
		return
	}
	cache, err := t.suite.quint.runner().Cache()
	if err != nil {
		return
	}
	data := []byte(cache.Note(a.choicesNote()))
	last, err := itf.Parse(data)
	if err == nil {
		a.trace.become(last, data)
	}
}
