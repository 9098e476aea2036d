package quintexec

import (
	"cmp"
	"context"
	"net"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"al.essio.dev/pkg/shellescape"
)

const (
	apalache = "apalache"
	tlc      = "tlc"
	veil     = "veil"

	counterexampleFile = "counterexample.itf.json"
)

// Verification asks a model checker whether a property holds. Spec.Backend is not used.
type Verification struct {
	Spec
	// Property is an invariant, or a temporal property if Temporal is set.
	Property string
	Temporal bool
	// Checker is "apalache", "tlc" or "veil". Empty means Apalache for an
	// invariant, and TLC for a temporal property, which Apalache cannot check.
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
func (r *Runner) Verify(ctx context.Context, v Verification) (Verdict, error) {
	v, err := v.settled()
	if err != nil {
		return Verdict{}, err
	}
	s, err := r.open(ctx, v.Spec)
	if err != nil {
		return Verdict{}, err
	}
	if err := s.checkChecker(ctx, v.Checker); err != nil {
		return Verdict{}, err
	}
	if err := s.checkImports(ctx); err != nil {
		return Verdict{}, err
	}
	args := s.verification(v)
	verdict := Verdict{Bound: v.MaxSteps, Checker: v.Checker, Version: s.quint.Version, Command: args.String()}
	defer r.waiting(v.Checker + " to check " + v.Property + " in " + v.File)()
	err = s.env.inScratch(func(dir string) error { return s.verify(ctx, dir, args, &verdict) })
	if err != nil {
		return Verdict{}, err
	}
	return verdict, nil
}

// settled checks the request, and fills in its checker and its bound.
func (v Verification) settled() (Verification, error) {
	checkers := []string{apalache, tlc, veil}
	if v.Temporal {
		checkers = []string{tlc, veil} // Apalache would exit 0 having checked nothing
	}
	v.Checker = cmp.Or(v.Checker, checkers[0])
	if !slices.Contains(checkers, v.Checker) {
		return v, errorf(ErrSetting, "the checker %q cannot check %s; use %s",
			v.Checker, v.Property, strings.Join(checkers, " or "))
	}
	if v.Property == "" || v.MaxSteps < 0 {
		return v, errorf(ErrSetting, "a verification needs a property, and a bound that is not negative")
	}
	v.MaxSteps = cmp.Or(v.MaxSteps, 10)
	if v.Checker != apalache {
		v.MaxSteps = 0
	}
	return v, nil
}

// checkChecker fails early where the checker cannot start.
func (s *session) checkChecker(ctx context.Context, checker string) error {
	if checker == veil {
		return s.checkVeil(ctx)
	}
	if s.quint.script == "" { // another program than npm's may bring its own Java
		return nil
	}
	_, _, err := s.quint.Java(ctx)
	return err
}

// checkVeil keeps quint verify from downloading and building Lean inside a test.
func (s *session) checkVeil(ctx context.Context) error {
	if !s.quint.atLeast("0.34.0") {
		return errorf(ErrTooOld, "%s is version %s, which has no Veil; use another checker, or Quint %s",
			s.quint.Path, s.quint.Version, pinnedVersion)
	}
	exit, err := s.quint.start(ctx, s.dir, nil, "veil", "status")
	if err != nil || exit.Code == 0 {
		return err
	}
	e := errorf(ErrChecker, "Veil is not set up; run %s veil install once, which takes a while",
		shellescape.Quote(s.quint.Path))
	e.Output = exit.Output
	return e
}

func (s *session) verification(v Verification) flags {
	args := s.command("verify").with("--init", v.Init).with("--step", v.Step).with("--backend", v.Checker)
	if v.Temporal {
		// Without an invariant, the violation of a declared one would pass for the property's.
		return args.with("--temporal", v.Property).with("--invariant", "true")
	}
	args = args.with("--invariant", v.Property)
	if v.MaxSteps > 0 {
		args = args.with("--max-steps", strconv.Itoa(v.MaxSteps))
	}
	return args
}

// verify makes the call in dir, and completes the verdict.
func (s *session) verify(ctx context.Context, dir string, shown flags, verdict *Verdict) error {
	endpoint, err := freeEndpoint()
	if err != nil {
		return err
	}
	args := shown.with("--server-endpoint", endpoint)
	args[1] = s.files[0].Path
	temp := []string{"TMPDIR=" + dir, "TEMP=" + dir, "TMP=" + dir}
	o, err := s.call(ctx, dir, dir, temp, args, counterexampleFile)
	if err != nil {
		return err
	}
	o.args = shown
	if o.raw != nil && o.Status == "ok" && o.exit.Code == 0 {
		verdict.Holds = true
		return nil
	}

	// With --out, Quint drops all that TLC says, and before 0.35 also Apalache's message.
	tlcSpoke := verdict.Checker == tlc && (o.Status == "violation" || o.Status == "failure")
	messageLost := verdict.Checker == apalache && o.Status == "violation" && o.Message == ""
	if tlcSpoke || messageLost {
		exit, err := s.quint.start(ctx, dir, temp, args.with("--verbosity", "3")...)
		if err != nil {
			return err
		}
		o.Message = exit.Output
	}
	if o.Status == "violation" {
		verdict.Counterexample, err = s.counterexample(o, dir, verdict.Checker)
		return err
	}
	return s.checkerFailure(ctx, o, verdict.Checker)
}

// noCounterexample matches the errors of TLC that Quint calls a violation.
var noCounterexample = regexp.MustCompile(`Assumption .* is false|The first argument of Assert evaluated to FALSE`)

// counterexample returns the trace of what Quint calls a violation, unless that is none.
func (s *session) counterexample(o *outcome, dir, checker string) ([]byte, error) {
	if strings.Contains(o.Message, "reached a deadlock") {
		return nil, s.explain(o, errorf(ErrDeadlock, "%s reaches a state in which no step is enabled, "+
			"so the property was not judged; add a step that changes nothing there, or use Checker(\"tlc\")", s.File))
	}
	if noCounterexample.MatchString(o.Message) {
		e := errorf(ErrSpec, "an assume or assert of %s is false, so the property was not judged", s.File)
		e.Output = fromFirstError(o.Message)
		return nil, s.explain(o, e)
	}
	trace, err := os.ReadFile(filepath.Join(dir, counterexampleFile))
	if err != nil && checker != tlc {
		return nil, s.explain(o, errorf(ErrNoResult, "%s found a violation in %s, but wrote no counterexample",
			checker, s.File))
	}
	return trace, nil
}

// checkerFailure says why a call gave no verdict.
func (s *session) checkerFailure(ctx context.Context, o *outcome, checker string) error {
	if o.raw == nil && o.exit.Code != 0 && checker != veil { // how Quint ends when Apalache's server does
		if _, _, err := s.quint.Java(ctx); err != nil {
			return err
		}
	}
	if o.raw == nil || o.exit.Code == 0 {
		return s.explain(o, errorf(ErrNoResult, "%s ended (%s) without a verdict on %s, so nothing was checked",
			checker, o.exit.Status, s.File))
	}
	checkerAtFault := o.Status == "failure" || o.Stage == "verifying" && !o.mentions("[QNT")
	if !checkerAtFault {
		return s.failure(o)
	}
	e := errorf(ErrChecker, "%s could not check %s", checker, s.File)
	tlcStarted := checker == tlc && o.Status == "failure"
	if checker != veil && !tlcStarted {
		e.Summary += "; it needs a download on first use"
	}
	e.Output = fromFirstError(o.Message) + "\n" + o.exit.Output
	return s.explain(o, e)
}

// fromFirstError drops the banners before a checker's first error.
func fromFirstError(output string) string {
	return output[strings.Index(output, "\nError: ")+1:]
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
