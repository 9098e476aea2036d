package quintexec

import "context"

// SteerRun is like [Runner.Steer] for one of a spec's runs. The one step of each script is the whole run.
func (r *Runner) SteerRun(ctx context.Context, spec Spec, run string) (*Steerer, error) {
	return withBackend(ctx, r, spec, func(s *session) (*Steerer, error) { return s.runSteerer(ctx, []string{run}) })
}
