// Package model turns what a user declares (options, closures and annotations)
// into a driver for package core. It knows nothing of Ginkgo and keeps no state
// of its own. A mistake in a declaration is an error, worded for the user.
package model

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/onsi/gomega/types"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/core"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/quintexec"
)

// Settings is what the options of one call, over those of its model, amount to.
type Settings struct {
	// Of a model or a source:
	Spec         quintexec.Spec
	View         core.View
	Variants     []any
	Names        itf.Codec // has only the tables of FieldNames and Tags
	Settle, Hold time.Duration
	Synctest     bool
	FailuresDir  string

	// Of a source:
	Seed                 *uint64
	MaxSteps, MaxSamples int
	Invariants           []string
	Reaching, Checker    string

	// Of a handler, a reader or a scan:
	Picks   []string
	Chooses []string
	Returns string
	Compare Comparer
	Prefix  string

	// Of an action:
	Refuses         bool
	RefusalMatchers []types.GomegaMatcher
	Unless          *Function
}

// Place is a set of the calls that accept an option.
type Place uint

// The calls that take options, in the order of placeNames.
const (
	OnModel Place = 1 << iota
	OnGenerated
	OnExplored
	OnCommitted
	OnScripted
	OnRecorded
	OnVerify
	OnInit
	OnAction
	OnState
	OnReturns
	OnScan

	OnModelOrSource = OnModel | OnGenerated | OnExplored | OnCommitted | OnScripted | OnRecorded | OnVerify
)

var placeNames = [...]string{
	"DescribeModel", "GeneratedTraces", "ExploredTraces", "CommittedTraces", "ScriptedRun", "RecordedRuns",
	"Verify", "Init", "Action", "State", "Returns", "Scan",
}

func (p Place) String() string {
	if p == OnModelOrSource {
		return "DescribeModel or a source"
	}
	var names []string
	for i, name := range placeNames {
		if p&(1<<i) != 0 {
			names = append(names, name)
		}
	}
	return strings.Join(names, " or ")
}

// Option is a change to the settings, and where it may be made.
type Option struct {
	name  string
	where Place
	set   func(*Settings) error
}

// NewOption returns an option whose set makes the change, or says why it cannot.
func NewOption(name string, where Place, set func(*Settings) error) Option {
	return Option{name, where, set}
}

// Watch returns the same option, and a check that fails until some call has taken it.
func (o Option) Watch() (watched Option, checkGiven func() error) {
	err := fmt.Errorf("It is an option, and does nothing by itself; pass it to %v.", o.where)
	watched = NewOption(o.name, o.where, func(s *Settings) error {
		err = nil
		return o.set(s)
	})
	return watched, func() error { return err }
}

// TextOption sets a field to a text that must not be empty.
func TextOption(name string, where Place, text string, field func(*Settings) *string) Option {
	return NewOption(name, where, func(s *Settings) error {
		if text == "" {
			return errors.New("its argument is empty")
		}
		*field(s) = text
		return nil
	})
}

// PathOption sets a field of a model or a source to a path.
func PathOption(name, path string, field func(*Settings) *string) Option {
	return NewOption(name, OnModelOrSource, func(s *Settings) error {
		*field(s) = path
		_, err := itf.ParsePath(path)
		return err
	})
}

// CountOption sets a field to a number from 1 up.
func CountOption(name string, where Place, n int, field func(*Settings) *int) Option {
	return NewOption(name, where, func(s *Settings) error {
		if n < 1 {
			return fmt.Errorf("it is %d, and must be at least 1", n)
		}
		*field(s) = n
		return nil
	})
}

// Apply makes the changes of the options that one call was given.
func (s *Settings) Apply(here Place, options []Option) error {
	for i, o := range options {
		repeated := slices.ContainsFunc(options[:i], func(earlier Option) bool { return earlier.name == o.name })
		switch {
		case o.set == nil:
			return fmt.Errorf("option %d is the zero Option", i+1)
		case o.where&here == 0:
			return fmt.Errorf("%s does not belong here; pass it to %v", o.name, o.where)
		case repeated && o.name != "Variants": // variants add up
			return fmt.Errorf("%s is given twice; keep one", o.name)
		}
		if err := o.set(s); err != nil {
			return fmt.Errorf("%s: %w", o.name, err)
		}
	}
	if s.Synctest && s.Settle > 0 {
		return errors.New("Synctest waits until the application is at rest, so there is nothing to settle; " +
			"remove Settle, and let time pass by sleeping in a handler or in AfterStep")
	}
	return nil
}
