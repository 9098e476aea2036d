package quintexec

import (
	"context"
	"slices"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/quintexec/internal/proc"
)

// nodeTuning spares Node the collections of a heap that only grows, as Quint's
// does while it keeps traces, and optimisations that so short a run never repays.
var nodeTuning = []string{
	"--min-semi-space-size=16", "--initial-old-space-size=1024", "--no-parallel-scavenge",
	"--max-inlined-bytecode-size-cumulative=100",
}

// badOption is Node's exit code for a flag that it does not know.
const badOption = 9

// start runs Quint in a fixed locale, on which the order of written sets depends.
func (q *Quint) start(ctx context.Context, dir string, env []string, args ...string) (exit proc.Exit, err error) {
	run := func(program ...[]string) {
		exit, err = proc.Run(ctx, dir, append(env, "LC_ALL=C.UTF-8", "FORCE_COLOR=0"), append(slices.Concat(program...), args...)...)
	}
	if q.script == "" {
		run([]string{q.Path})
	} else if run([]string{"node"}, nodeTuning, []string{q.script}); exit.Code == badOption { // they are V8's, and not promised to stay
		run([]string{"node", q.script})
	}
	if err != nil && ctx.Err() == nil {
		return exit, errorf(ErrNotFound, "%s cannot be started (%v); install Node.js 20 or newer; %s", q.Path, err, committedOnly)
	}
	return exit, err
}
