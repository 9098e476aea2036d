package quintexec

import (
	"cmp"
	"context"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// Verification asks a model checker whether a property holds. Spec.Backend is not used.
type Verification struct {
	Spec
	// Property is an invariant, or a temporal property if Temporal is set.
	Property string
	Temporal bool
	// Checker is "apalache", "tlc" or "veil". Empty means Apalache for an
	// invariant; a temporal property is always checked by TLC.
	Checker string
	// MaxSteps bounds Apalache; 0 means 10. The others explore every state.
	MaxSteps int
}

// Verdict is a model checker's answer.
type Verdict struct {
	Holds bool
	// Bound is the number of steps that were checked, or 0 for every reachable state.
	Bound int
	// Counterexample is the trace of a violation. TLC writes none.
	Counterexample []byte
	// Checker, Version and Command say how the verdict was reached.
	Checker, Version, Command string
}

// Verify runs quint verify, in a scratch folder and on a port of its own. A
// violation is a verdict; a deadlock is an error. Verdicts are not cached.
func (r *Runner) Verify(ctx context.Context, v Verification) (verdict Verdict, err error) {
	flag, checkers := "--invariant", []string{"apalache", "tlc", "veil"}
	if v.Temporal {
		flag, checkers = "--temporal", []string{"tlc"} // Apalache would exit 0 having checked nothing
	}
	verdict.Checker = cmp.Or(v.Checker, checkers[0])
	if !slices.Contains(checkers, verdict.Checker) {
		return Verdict{}, errorf(ErrSetting, "the checker %q cannot check %s; use %s", v.Checker, v.Property, strings.Join(checkers, " or "))
	}
	if v.Property == "" || v.MaxSteps < 0 {
		return Verdict{}, errorf(ErrSetting, "a verification needs a property, and a bound that is not negative")
	}
	s, err := r.open(ctx, v.Spec)
	if err != nil {
		return Verdict{}, err
	}
	if verdict.Checker == "veil" && !s.quint.atLeast("0.34.0") {
		return Verdict{}, errorf(ErrTooOld, "%s is version %s, which has no Veil; use another checker, or Quint %s", s.quint.Path, s.quint.Version, pinnedVersion)
	}
	if err := s.checkImports(ctx); err != nil {
		return Verdict{}, err
	}
	args := s.command("verify").with("--init", v.Init).with("--step", v.Step).with("--backend", verdict.Checker).with(flag, v.Property)
	if v.Temporal {
		args = args.with("--invariant", "true") // or a declared invariant's violation would pass for the property's
	}
	if verdict.Checker == "apalache" {
		verdict.Bound = cmp.Or(v.MaxSteps, 10)
		args = args.with("--max-steps", strconv.Itoa(verdict.Bound))
	}
	verdict.Version, verdict.Command = s.quint.Version, args.String()
	defer r.waiting(verdict.Checker + " to check " + v.Property + " in " + v.File)()
	if err := s.env.inScratch(func(dir string) error { return s.verify(ctx, dir, args, &verdict) }); err != nil {
		return Verdict{}, err
	}
	return verdict, nil
}

func (s *session) verify(ctx context.Context, dir string, shown flags, verdict *Verdict) error {
	endpoint, err := freeEndpoint()
	if err != nil {
		return err
	}
	const file = "counterexample.itf.json"
	args := shown.with("--server-endpoint", endpoint)
	args[1] = s.files[0].Path
	o, err := s.call(ctx, dir, dir, []string{"TMPDIR=" + dir, "TEMP=" + dir, "TMP=" + dir}, args, file)
	if err != nil {
		return err
	}
	o.args = shown
	switch {
	case o.raw != nil && o.Status == "ok" && o.exit.Code == 0:
		verdict.Holds = true
		return nil
	case o.Status == "violation":
		if o.Message == "" && verdict.Checker == "apalache" { // Quint before 0.35 only prints it
			if o.Message = s.retell(ctx, dir, args, "0"); ctx.Err() != nil {
				return context.Cause(ctx)
			}
		}
		if strings.Contains(o.Message, "reached a deadlock") {
			return s.explain(o, errorf(ErrDeadlock, "%s reaches a state in which no step is enabled, so the property was not judged; "+
				"add a step that changes nothing there, or use Checker(\"tlc\")", s.File))
		}
		if verdict.Counterexample, err = os.ReadFile(filepath.Join(dir, file)); err != nil && verdict.Checker != "tlc" {
			return s.explain(o, errorf(ErrNoResult, "%s found a violation in %s, but wrote no counterexample", verdict.Checker, s.File))
		}
		return nil
	case o.raw == nil || o.exit.Code == 0:
		return s.explain(o, errorf(ErrNoResult, "%s ended (%s) without a verdict on %s, so nothing was checked", verdict.Checker, o.exit.Status, s.File))
	case o.Status == "failure" || o.Stage == "verifying" && !o.mentions("[QNT"):
		e := errorf(ErrChecker, "%s could not check %s; it needs a download on first use, and all but veil need Java 17 or newer", verdict.Checker, s.File)
		e.Output = o.Message + "\n" + o.exit.Output
		return s.explain(o, e)
	}
	return s.failure(o)
}

// freeEndpoint returns a local address for the checker's server. Runs that
// shared one would lose it when its owner exits.
func freeEndpoint() (string, error) {
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		return "", errorf(ErrChecker, "there is no free port for its server: %v", err)
	}
	return "localhost:" + strconv.Itoa(listener.Addr().(*net.TCPAddr).Port), listener.Close()
}
