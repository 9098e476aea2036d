package check

// This file takes the application through the trace of an attempt, or through a candidate for a shorter one.

import (
	"context"
	"fmt"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/core"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/core/search"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
)

// replay takes the application through the entry's trace. If that fails, and no
// other entry is to shrink the same cause, the outcome is that of a shorter trace.
func (a *Attempt) replay(ctx context.Context) (outcome Outcome) {
	t := a.entry.table
	replay := func(ctx context.Context) { outcome = a.playEntry(ctx) }
	if !a.entry.kind.Numbered || t.shrinkTime == 0 || !a.host.CanContain() {
		replay(ctx)
		return outcome
	}
	release := a.host.Contain(ctx, replay)
	if ctx.Err() != nil || !outcome.mayShrink() {
		return outcome
	}
	_, another := a.explainer(a.causeKey(outcome))
	if another {
		return outcome
	}
	hasTurn := a.takeShrinkingTurn()
	if hasTurn {
		a.shrink(ctx, outcome, release)
	} else {
		note := fmt.Sprintf("no: %d other causes were; the reproduce line shrinks this one", maxCauses)
		a.best.Store(&finding{trace: a.trace.ITF, outcome: outcome, note: note})
	}
	return a.best.Load().outcome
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
		a.entry.table.suite.quint.setNote(a.choicesNote(), string(a.trace.Data)) // for recallChoices
	}
	return outcome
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
