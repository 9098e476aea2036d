package qcginkgo

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"time"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/qcginkgo/internal/model"
)

// Option adjusts a model, a source, an action or a reader. Each says where it
// belongs; an option of a model is accepted by its sources too, and wins there.
type Option = model.Option

// settings is what options change.
type settings = model.Settings

// Spec names a model's Quint file, relative to the test's package. A model with
// only committed traces needs none.
func Spec(file string) Option {
	return model.TextOption("Spec", model.OnModelOrSource, file, func(s *settings) *string { return &s.Spec.File })
}

// Main names the module that a model runs, if it is not the one Quint guesses.
func Main(module string) Option {
	return model.TextOption("Main", model.OnModelOrSource, module, func(s *settings) *string { return &s.Spec.Main })
}

// InitAction names a model's initial action, if it is not init.
func InitAction(name string) Option {
	return model.TextOption("InitAction", model.OnModelOrSource, name,
		func(s *settings) *string { return &s.Spec.Init })
}

// StepAction names a model's step action, if it is not step.
func StepAction(name string) Option {
	return model.TextOption("StepAction", model.OnModelOrSource, name,
		func(s *settings) *string { return &s.Spec.Step })
}

// Backend chooses a model's evaluator, "rust" or "typescript". QUINT_BACKEND wins over it.
func Backend(name string) Option {
	return model.NewOption("Backend", model.OnModelOrSource, func(s *settings) error {
		s.Spec.Backend = name
		if name != "rust" && name != "typescript" {
			return fmt.Errorf("it is %q, and must be rust or typescript", name)
		}
		return nil
	})
}

// StatePath makes the fields of a record stand as a model's variables. What lies
// outside the record stays. All other paths are read after it is applied.
func StatePath(path string) Option {
	return model.PathOption("StatePath", path, func(s *settings) *string { return &s.View.StatePath })
}

// ActionPath takes a model's actions from its state: a string, or a variant whose
// payload gives the picks. The value is left out of the comparison.
func ActionPath(path string) Option {
	return model.PathOption("ActionPath", path, func(s *settings) *string { return &s.View.ActionPath })
}

// NondetPath takes a model's picks from a record in its state. The record is
// left out of the comparison.
func NondetPath(path string) Option {
	return model.PathOption("NondetPath", path, func(s *settings) *string { return &s.View.NondetPath })
}

// ActionFrom works out the action of each of a model's steps after step 0. Its
// argument is a func(Step) that returns the action's name, then optionally the
// picks, then optionally an error. The picks are a string-keyed map, a struct, a
// record as an [itf.Value], or [itf.Picks]; without them the step keeps its own.
func ActionFrom(fn any) Option {
	return model.NewOption("ActionFrom", model.OnModelOrSource, func(s *settings) (err error) {
		s.View.ActionFrom, err = model.BindActionFrom(fn)
		return err
	})
}

// Variants lists the Go values that a model's tags decode to: one value of each
// type that is named as a tag, and each constant that prints as one. Only picks
// and [CompareWith] need them.
func Variants(values ...any) Option {
	return model.NewOption("Variants", model.OnModelOrSource, func(s *settings) error {
		s.Variants = slices.Concat(values, s.Variants)
		if slices.Contains(values, nil) {
			return errors.New("a nil has no type; pass a value such as Put{} or (*Put)(nil)")
		}
		return nil
	})
}

// Settle is for a model whose application catches up on its own: each step polls
// for up to timeout, until all variables agree at once and stay so for hold.
func Settle(timeout, hold time.Duration) Option {
	return model.NewOption("Settle", model.OnModelOrSource, func(s *settings) error {
		s.Settle, s.Hold = timeout, hold
		if timeout <= 0 || hold < 0 {
			return errors.New("the timeout must be positive, and the hold not negative")
		}
		return nil
	})
}

// Synctest runs each of a model's traces in a [testing/synctest] bubble. After
// each handler the library waits until every goroutine is blocked, and a handler
// moves the clock by sleeping. A deadlock fails the trace, as does a goroutine
// that outlives [Halt], the handlers' context and their cleanups. Start the
// application in [Init], and keep it off the network.
func Synctest() Option {
	o := model.NewOption("Synctest", model.OnModelOrSource, func(s *settings) error {
		s.Synctest = true
		return nil
	})
	return called("Synctest").expectGiven(o)
}

// FailuresDir says where a model's failing traces go; "" means nowhere. The
// default is testdata/failures. A folder that is made for them ignores itself in git.
func FailuresDir(dir string) Option {
	return model.NewOption("FailuresDir", model.OnModelOrSource, func(s *settings) error {
		s.FailuresDir = dir
		return nil
	})
}

// MaxSteps bounds the length of [ExploredTraces] (default 40), of [GeneratedTraces]
// (default 20), or of the executions that [Verify] has Apalache consider (default 10).
func MaxSteps(n int) Option {
	return model.CountOption("MaxSteps", model.OnGenerated|model.OnExplored|model.OnVerify, n,
		func(s *settings) *int { return &s.MaxSteps })
}

// MaxSamples is how many runs Quint tries for [GeneratedTraces], keeping the
// longest, or for a randomized [ScriptedRun]. The default is one for each trace,
// or 2,000 for each with [Reaching].
func MaxSamples(n int) Option {
	return model.CountOption("MaxSamples", model.OnGenerated|model.OnScripted, n,
		func(s *settings) *int { return &s.MaxSamples })
}

// Seed fixes the traces of [GeneratedTraces] or a [ScriptedRun], which otherwise
// follow Ginkgo's seed, or chooses other [ExploredTraces]. QUINT_SEED wins over it.
func Seed[N ~int | ~int64 | ~uint64](seed N) Option {
	return model.NewOption("Seed", model.OnGenerated|model.OnExplored|model.OnScripted, func(s *settings) error {
		n := uint64(seed)
		s.Seed = &n
		return nil
	})
}

// Invariants replaces the invariants that Quint checks as it makes traces,
// which are otherwise those the spec declares. With no names it checks none.
func Invariants(names ...string) Option {
	return model.NewOption("Invariants", model.OnGenerated|model.OnExplored, func(s *settings) error {
		s.Invariants = names
		if len(names) == 0 {
			s.Invariants = []string{"true"}
		}
		if slices.Contains(names, "") {
			return errors.New("a name is empty")
		}
		return nil
	})
}

// Reaching takes each trace to a state where a Quint expression holds.
// [ExploredTraces] go on from there. [GeneratedTraces] end there, and each costs
// one call of Quint.
func Reaching(expr string) Option {
	return model.TextOption("Reaching", model.OnGenerated|model.OnExplored, expr,
		func(s *settings) *string { return &s.Reaching })
}

// Checker chooses the model checker of [Verify]: "apalache" (the default), "tlc" or "veil".
func Checker(name string) Option {
	return model.TextOption("Checker", model.OnVerify, name, func(s *settings) *string { return &s.Checker })
}

// ScanPrefix makes a [Scan] read tags and directives under another name than
// "quint", so that one type can serve two specs. Keep it to lower-case letters
// and digits, or gofmt takes its directives for prose.
func ScanPrefix(prefix string) Option {
	return model.NewOption("ScanPrefix", model.OnScan, func(s *settings) error {
		s.Prefix = prefix
		if !validPrefix.MatchString(prefix) {
			return fmt.Errorf("it is %q, and must be one word, such as quint2", prefix)
		}
		return nil
	})
}

var validPrefix = regexp.MustCompile(`^[\w-]+$`)
