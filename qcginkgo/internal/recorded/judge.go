// Package recorded judges the logs of real runs by a spec.
//
// A line of a log becomes a step, with a reading for each way through the spec that it
// may stand for. Quint follows the steps of many logs in one call, and a long log over
// several, each going on from the state where the last ended. Values reach Quint as
// literals of their types, never as text.
package recorded

import (
	"context"
	"maps"
	"slices"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf/steer"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/quintexec/ir"
)

// Log returns the bytes of a file of JSON Lines. It is called once, when the log's turn has come.
type Log func() ([]byte, error)

// Verdict is what the spec says of a log.
type Verdict struct {
	// Steps is how many of its lines the spec allowed, and States how many of those had a state.
	Steps, States int
	Failure       *Failure `json:",omitempty"`
}

// Failure is the first fault of a log.
type Failure struct {
	// Diverged is set if the run broke the spec. Otherwise the log cannot be judged.
	Diverged bool
	// Line counts from 1, and is 0 if no line is at fault.
	Line int
	// Cause is the same for failures that one bug probably explains, and Text says it all.
	Cause, Text string
}

// How much one call of Quint is asked for. The first is small, as the size of a state is not yet known.
const (
	firstStates = 500
	mostStates  = 10_000
	growth      = 4
	traceSize   = 8 << 20 // bytes
)

// Judge returns a verdict for each log, by its name. The follower and the ways are those of
// quintexec's Steerer.Resumable. An error is Quint's, or a log's own.
func Judge(
	ctx context.Context, follower steer.Follower, ways *ir.Ways, logs map[string]Log,
) (map[string]Verdict, error) {
	j := &judge{follower: follower, vocabulary: newVocabulary(ways), room: firstStates}
	runs := make([]*run, len(logs))
	names := slices.Sorted(maps.Keys(logs))
	for i, name := range names {
		runs[i] = &run{log: logs[name], vocabulary: j.vocabulary}
	}
	for open := slices.Clone(runs); len(open) > 0; open = slices.DeleteFunc(open, (*run).isOver) {
		if err := j.advance(ctx, open); err != nil {
			return nil, err
		}
	}
	if err := j.explainRefusals(ctx, runs); err != nil {
		return nil, err
	}
	verdicts := map[string]Verdict{}
	for i, r := range runs {
		verdicts[names[i]] = r.Verdict
	}
	return verdicts, nil
}

type judge struct {
	follower   steer.Follower
	vocabulary *vocabulary
	// room is how many states the next call may make.
	room int
}

// advance has one call of Quint take the first of the runs as far as there is room.
func (j *judge) advance(ctx context.Context, runs []*run) error {
	var scripts []steer.Script
	var counts []int
	for room := j.room; room > 0 && len(counts) < len(runs); {
		ours, err := runs[len(counts)].scripts(room)
		if err != nil {
			return err
		}
		for _, script := range ours {
			room -= len(script)
		}
		scripts, counts = append(scripts, ours...), append(counts, len(ours))
	}
	if scripts == nil {
		return nil
	}
	outcomes, err := j.follower.Follow(ctx, 0, scripts)
	if err != nil {
		return err
	}
	j.fitRoom(outcomes)
	for i, count := range counts {
		if count > 0 {
			runs[i].follow(outcomes[:count])
		}
		outcomes = outcomes[count:]
	}
	return nil
}

// fitRoom sizes the next call by the states of the last, so that its trace fits in memory.
func (j *judge) fitRoom(outcomes []steer.Outcome) {
	steps, size := 1, 1
	for _, o := range outcomes {
		steps, size = steps+len(o.Taken), size+o.Size
	}
	j.room = max(1, min(growth*j.room, mostStates, int(int64(traceSize)*int64(steps)/int64(size))))
}
