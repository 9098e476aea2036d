package qcginkgo

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"time"

	gomegatypes "github.com/onsi/gomega/types"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/core"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/quintexec"
)

// Option adjusts a model, a source, an action or a reader. Each says where it
// belongs; an option of a model is accepted by its sources too, and wins there.
type Option struct {
	name  string
	where place
	apply func(*settings) error
}

// settings is what the options of one call, over those of its model, amount to.
type settings struct {
	spec         quintexec.Spec
	view         core.View
	variants     []any
	settle, hold time.Duration
	failuresDir  string

	seed                 *uint64
	maxSteps, maxSamples int
	invariants           []string
	reaching, checker    string

	picks   []string
	returns string
	compare comparer
	prefix  string
}

func textOption(name string, where place, value string, field func(*settings) *string) Option {
	return Option{name, where, func(s *settings) error {
		if *field(s) = value; value == "" {
			return errors.New("its argument is empty")
		}
		return nil
	}}
}

func pathOption(name, path string, field func(*settings) *string) Option {
	return Option{name, onModelOrSource, func(s *settings) error {
		*field(s) = path
		_, err := itf.ParsePath(path)
		return err
	}}
}

func countOption(name string, where place, n int, field func(*settings) *int) Option {
	return Option{name, where, func(s *settings) error {
		if *field(s) = n; n < 1 {
			return fmt.Errorf("it is %d, and must be at least 1", n)
		}
		return nil
	}}
}

// Spec names a model's Quint file, relative to the test's package. A model with
// only committed traces needs none.
func Spec(file string) Option {
	return textOption("Spec", onModelOrSource, file, func(s *settings) *string { return &s.spec.File })
}

// Main names the module that a model runs, if it is not the one Quint guesses.
func Main(module string) Option {
	return textOption("Main", onModelOrSource, module, func(s *settings) *string { return &s.spec.Main })
}

// InitAction names a model's initial action, if it is not init.
func InitAction(name string) Option {
	return textOption("InitAction", onModelOrSource, name, func(s *settings) *string { return &s.spec.Init })
}

// StepAction names a model's step action, if it is not step.
func StepAction(name string) Option {
	return textOption("StepAction", onModelOrSource, name, func(s *settings) *string { return &s.spec.Step })
}

// Backend chooses a model's evaluator, "rust" or "typescript". QUINT_BACKEND wins over it.
func Backend(name string) Option {
	return Option{"Backend", onModelOrSource, func(s *settings) error {
		if s.spec.Backend = name; name != "rust" && name != "typescript" {
			return fmt.Errorf("it is %q, and must be rust or typescript", name)
		}
		return nil
	}}
}

// StatePath makes the fields of a record stand as a model's variables. What lies
// outside the record stays. All other paths are read after it is applied.
func StatePath(path string) Option {
	return pathOption("StatePath", path, func(s *settings) *string { return &s.view.StatePath })
}

// ActionPath takes a model's actions from its state: a string, or a variant whose
// payload gives the picks. The value is left out of the comparison.
func ActionPath(path string) Option {
	return pathOption("ActionPath", path, func(s *settings) *string { return &s.view.ActionPath })
}

// NondetPath takes a model's picks from a record in its state. The record is
// left out of the comparison.
func NondetPath(path string) Option {
	return pathOption("NondetPath", path, func(s *settings) *string { return &s.view.NondetPath })
}

// ActionFrom works out the action of each of a model's steps after step 0. Its
// argument is a func(Step) that returns the action's name, then optionally the
// picks, then optionally an error. The picks are a string-keyed map, a struct, a
// record as an [itf.Value], or [itf.Picks]; without them the step keeps its own.
func ActionFrom(fn any) Option {
	return Option{"ActionFrom", onModelOrSource, func(s *settings) (err error) {
		s.view.ActionFrom, err = bindActionFrom(fn)
		return err
	}}
}

// Variants lists the Go values that a model's tags decode to: one value of each
// type that is named as a tag, and each constant that prints as one. Only picks
// and [CompareWith] need them.
func Variants(values ...any) Option {
	return Option{"Variants", onModelOrSource, func(s *settings) error {
		if s.variants = slices.Concat(values, s.variants); slices.Contains(values, nil) {
			return errors.New("a nil has no type; pass a value such as Put{} or (*Put)(nil)")
		}
		return nil
	}}
}

// Settle is for a model whose application catches up on its own: each step polls
// for up to timeout, until all variables agree at once and stay so for hold.
func Settle(timeout, hold time.Duration) Option {
	return Option{"Settle", onModelOrSource, func(s *settings) error {
		if s.settle, s.hold = timeout, hold; timeout <= 0 || hold < 0 {
			return errors.New("the timeout must be positive, and the hold not negative")
		}
		return nil
	}}
}

// FailuresDir says where a model's failing traces go; "" means nowhere. The
// default is testdata/failures. A folder that is made for them ignores itself in git.
func FailuresDir(dir string) Option {
	return Option{"FailuresDir", onModelOrSource, func(s *settings) error { s.failuresDir = dir; return nil }}
}

// MaxSteps bounds the length of [GeneratedTraces] (default 20), or of the
// executions that [Verify] has Apalache consider (default 10).
func MaxSteps(n int) Option {
	return countOption("MaxSteps", onGenerated|onVerify, n, func(s *settings) *int { return &s.maxSteps })
}

// MaxSamples is how many runs Quint tries for [GeneratedTraces], keeping the
// longest, or for a randomized [ScriptedRun]. The default is one for each trace,
// or 2,000 for each with [Reaching].
func MaxSamples(n int) Option {
	return countOption("MaxSamples", onGenerated|onScripted, n, func(s *settings) *int { return &s.maxSamples })
}

// Seed fixes the traces of [GeneratedTraces] or a [ScriptedRun], which otherwise
// follow Ginkgo's seed. QUINT_SEED wins over it.
func Seed[N ~int | ~int64 | ~uint64](seed N) Option {
	return Option{"Seed", onGenerated | onScripted, func(s *settings) error {
		n := uint64(seed)
		s.seed = &n
		return nil
	}}
}

// Invariants replaces the invariants that Quint checks for [GeneratedTraces],
// which are otherwise those the spec declares. With no names it checks none.
func Invariants(names ...string) Option {
	return Option{"Invariants", onGenerated, func(s *settings) error {
		if s.invariants = names; len(names) == 0 {
			s.invariants = []string{"true"}
		}
		if slices.Contains(names, "") {
			return errors.New("a name is empty")
		}
		return nil
	}}
}

// Reaching makes each of [GeneratedTraces] end in a state where a Quint
// expression holds. Each trace costs one call of Quint.
func Reaching(expr string) Option {
	return textOption("Reaching", onGenerated, expr, func(s *settings) *string { return &s.reaching })
}

// Checker chooses the model checker of [Verify]: "apalache" (the default), "tlc" or "veil".
func Checker(name string) Option {
	return textOption("Checker", onVerify, name, func(s *settings) *string { return &s.checker })
}

// Picks names the picks that the parameters of an [Action] or [Init] take, in
// order, so that the Go source is not needed. "_" skips a parameter.
func Picks(names ...string) Option {
	return Option{"Picks", onAction | onInit, func(s *settings) error { s.picks = append([]string{}, names...); return nil }}
}

// Returns compares the result of an [Action] with a part of the spec's next
// state, which then needs no reader. Several results match a tuple, and a value
// with a bool matches Some or None. Given [CompareWith], the matcher receives
// the handler's error in place of its result, if there is one or no other.
func Returns(path string, options ...Option) Option {
	return Option{"Returns", onAction, func(s *settings) error {
		s.returns = path
		_, err := itf.ParsePath(path)
		return errors.Join(err, s.apply(onReturns, options))
	}}
}

// CompareWith has a Gomega matcher judge a [State] or [Returns]. The spec's
// value is decoded into a T for making it.
func CompareWith[T any](matcher func(want T) gomegatypes.GomegaMatcher) Option {
	return Option{"CompareWith", onState | onReturns, func(s *settings) error {
		if s.compare = comparing(matcher); matcher == nil {
			return errors.New("its function is nil")
		}
		return nil
	}}
}

// ScanPrefix makes a [Scan] read tags and directives under another name than
// "quint", so that one type can serve two specs. Keep it to lower-case letters
// and digits, or gofmt takes its directives for prose.
func ScanPrefix(prefix string) Option {
	return Option{"ScanPrefix", onScan, func(s *settings) error {
		if s.prefix = prefix; !validPrefix.MatchString(prefix) {
			return fmt.Errorf("it is %q, and must be one word, such as quint2", prefix)
		}
		return nil
	}}
}

var validPrefix = regexp.MustCompile(`^[\w-]+$`)
