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
// The variables in extra are added to those of its environment.
func (q *Quint) start(ctx context.Context, dir string, extra []string, args ...string) (proc.Exit, error) {
	vars := slices.Concat(q.env.vars, extra, []string{"LC_ALL=C.UTF-8", "FORCE_COLOR=0"})
	exit, err := q.launch(ctx, dir, vars, args)
	if err != nil && ctx.Err() == nil {
		return exit, errorf(ErrNotFound, "%s cannot be started (%v); install Node.js 26 or newer", q.Path, err)
	}
	return exit, err
}

// launch runs the npm package's script with Node, and any other Quint as it is.
func (q *Quint) launch(ctx context.Context, dir string, vars, args []string) (proc.Exit, error) {
	if q.script == "" {
		return proc.Run(ctx, dir, vars, q.Path, args...)
	}
	node, err := q.env.program("node")
	if err != nil {
		return proc.Exit{}, err
	}
	args = slices.Concat([]string{q.script}, args)
	exit, err := proc.Run(ctx, dir, vars, node, slices.Concat(nodeTuning, args)...)
	if exit.Code == badOption { // the tuning flags are V8's, and not promised to stay
		return proc.Run(ctx, dir, vars, node, args...)
	}
	return exit, err
}
