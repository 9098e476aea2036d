package recorded

import (
	"errors"
	"slices"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf/steer"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/quintexec/ir"
)

// run is a log on its way through the spec.
type run struct {
	Verdict
	log        Log
	vocabulary *vocabulary

	reader *reader
	// ahead are the steps that are read and not yet judged, and asked is how many Quint was given.
	ahead []*step
	asked int
	// unreadable is the fault that ended the reading. It counts if all the steps before it pass.
	unreadable       *Failure
	allRead, hasStep bool
	// most, if not 0, bounds the steps that are asked for, since scripts have strayed.
	most int

	// state is the spec's after the recent steps. It has no variables before init.
	state  itf.State
	recent []*step
	// refused is the step that the spec did not allow, if that ended the run.
	refused *step
}

func (r *run) isOver() bool { return r.Failure != nil || r.allRead && len(r.ahead) == 0 }

func (r *run) hasStarted() bool { return r.recent != nil }

// scripts returns those for the next steps, with about as many states in all as there is room for.
func (r *run) scripts(room int) ([]steer.Script, error) {
	if r.reader == nil && !r.allRead {
		if err := r.open(); err != nil {
			return nil, err
		}
	}
	if r.most > 0 {
		room, r.most = min(room, r.most), min(growth*r.most, mostStates)
	}
	width := 0
	for r.asked = 0; r.asked*width < room && r.has(r.asked); r.asked++ {
		width = max(width, len(r.ahead[r.asked].lanes))
	}
	scripts := make([]steer.Script, width)
	for i := range scripts {
		scripts[i] = r.resumption()
		for _, s := range r.ahead[:r.asked] {
			scripts[i] = append(scripts[i], s.scripted(i))
		}
	}
	r.endIfAllJudged()
	return scripts, nil
}

// resumption returns the start of a script that goes on from the run's state.
func (r *run) resumption() steer.Script {
	if !r.hasStarted() {
		return nil
	}
	return steer.Script{{Moves: []steer.Move{{Route: r.vocabulary.Resume, Vars: r.state.Vars}}}}
}

var errNoStep = errors.New(`the log has no step; each is a line such as {"action": "name", "args": {...}}`)

func (r *run) open() error {
	data, err := r.log()
	if err != nil {
		return err
	}
	r.reader, err = newReader(data)
	if err != nil {
		r.stopReading(err)
	}
	return nil
}

// has reads on until the step with that index is ahead, and reports whether there is one.
func (r *run) has(index int) bool {
	for index >= len(r.ahead) && !r.allRead {
		next, err := r.reader.next()
		if next != nil && err == nil {
			err = r.take(next)
		}
		if next == nil || err != nil {
			r.stopReading(err)
		}
	}
	return index < len(r.ahead)
}

// take puts a record's step ahead, after an init if the log begins without one.
func (r *run) take(next *record) error {
	isFirst := r.ahead == nil && !r.hasStarted()
	isInit := isFirst && r.vocabulary.isInit(next)
	read := r.vocabulary.step
	if isInit {
		read = r.vocabulary.init
	}
	s, err := read(next, r.reader.line)
	if err != nil {
		return err
	}
	if isFirst && !isInit {
		r.ahead = append(r.ahead, r.vocabulary.impliedInit())
	}
	r.ahead = append(r.ahead, s)
	r.hasStep = r.hasStep || !isInit
	return nil
}

func (r *run) stopReading(err error) {
	switch {
	case err != nil:
		r.unreadable = unjudged(r.reader.line, err.Error())
	case !r.hasStep:
		r.unreadable = unjudged(0, errNoStep.Error())
	}
	r.reader, r.allRead = nil, true
}

func (r *run) endIfAllJudged() {
	if r.Failure == nil && r.isOver() {
		r.Failure = r.unreadable
	}
}

// result is where one script's attempt at a step led.
type result struct {
	attempt
	state itf.State
}

// follow judges the steps that Quint was asked for, for as long as its scripts stay together.
func (r *run) follow(outcomes []steer.Outcome) {
	skipped := len(r.resumption())
	if skipped > 0 && !startsAt(outcomes[0].Trace, r.state) {
		r.Failure = unjudged(r.ahead[0].line, "Quint cannot go on from the state before this line; split the log")
		return
	}
	for i, s := range r.ahead[:r.asked] {
		results := resultsAt(skipped+i, s, outcomes)
		r.Failure = r.judge(s, results)
		if r.Failure != nil {
			r.reader, r.ahead = nil, nil
			return
		}
		r.ahead = r.ahead[1:]
		hasStrayed := func(other result) bool { return !other.state.Vars.Equal(r.state.Vars) }
		if slices.ContainsFunc(results, hasStrayed) || len(results) < len(outcomes) {
			r.most = growth * len(outcomes) * (i + 2)
			break
		}
	}
	r.endIfAllJudged()
}

func startsAt(trace *itf.Trace, state itf.State) bool {
	return len(trace.States) > 0 && trace.States[0].Vars.Equal(state.Vars)
}

// resultsAt returns those of the scripts that took their step with that index.
func resultsAt(index int, s *step, outcomes []steer.Outcome) (results []result) {
	for script, o := range outcomes {
		if index < len(o.Taken) {
			taken := o.Taken[index]
			results = append(results, result{s.attempts(script)[taken.Move], o.Trace.States[taken.Last]})
		}
	}
	return results
}

// judge moves the run on by a step, unless it fails.
func (r *run) judge(s *step, results []result) *Failure {
	allowed := keep(results, func(x result) bool { return x.reading.holdsIn(r.state) })
	fitting := keep(allowed, func(x result) bool { return s.agrees(x.state) })
	f := r.doubt(s, allowed, fitting)
	if f != nil {
		return f
	}
	switch {
	case allowed == nil:
		r.refused = s
		return r.refusal(s, "")
	case fitting == nil:
		return r.disagreement(s, allowed)
	}
	for _, other := range fitting[1:] {
		if !other.state.Vars.Equal(fitting[0].state.Vars) {
			return r.ambiguity(s, fitting[0].state, other.state)
		}
	}
	r.state = fitting[0].state
	r.recent = append(r.recent[max(0, len(r.recent)-recentSteps+1):], s)
	if s.line > 0 {
		r.Steps++
		r.States += min(1, s.state.Len())
	}
	return nil
}

// doubt returns a failure if the verdict on a step would rest on a choice that the line does not make.
func (r *run) doubt(s *step, allowed, fitting []result) *Failure {
	deciding := fitting
	if fitting == nil {
		deciding = allowed
	}
	for _, x := range deciding {
		if x.reading.open() != nil {
			return r.lack(s, x.reading)
		}
	}
	// Quint tries only some values of a wide pick, so it may have missed a reading that the spec allows.
	isWide := func(pick ir.Input) bool { return pick.Wide }
	for lane, readings := range s.lanes {
		found := slices.ContainsFunc(deciding, func(x result) bool { return x.lane == lane })
		for _, possible := range readings {
			if possible.way.Redecides {
				return r.repeatedChoice(s)
			}
			if !found && slices.ContainsFunc(possible.open(), isWide) {
				return r.lack(s, possible)
			}
		}
	}
	return nil
}
