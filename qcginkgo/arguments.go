package qcginkgo

import (
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/onsi/ginkgo/v2"
)

// place is a set of the calls that accept an option.
type place uint

const (
	onModel place = 1 << iota
	onGenerated
	onCommitted
	onScripted
	onVerify
	onInit
	onAction
	onState
	onReturns
	onScan

	onModelOrSource = onModel | onGenerated | onCommitted | onScripted | onVerify
)

func (p place) String() string {
	if p == onModelOrSource {
		return "DescribeModel or a source"
	}
	var names []string
	for i, name := range []string{"DescribeModel", "GeneratedTraces", "CommittedTraces", "ScriptedRun", "Verify", "Init", "Action", "State", "Returns", "Scan"} {
		if p&(1<<i) != 0 {
			names = append(names, name)
		}
	}
	return strings.Join(names, " or ")
}

func (s *settings) apply(here place, options []Option) error {
	for i, o := range options {
		switch {
		case o.apply == nil:
			return fmt.Errorf("option %d is the zero Option", i+1)
		case o.where&here == 0:
			return fmt.Errorf("%s does not belong here; pass it to %v", o.name, o.where)
		case o.name != "Variants" && slices.ContainsFunc(options[:i], func(earlier Option) bool { return earlier.name == o.name }):
			return fmt.Errorf("%s is given twice; keep one", o.name)
		}
		if err := o.apply(s); err != nil {
			return fmt.Errorf("%s: %w", o.name, err)
		}
	}
	return nil
}

// options returns the settings of a call that takes nothing but options.
func (c call) options(here place, options []Option) (s settings) {
	c.check(s.apply(here, options))
	return s
}

// arguments are those of a model or a source, sorted by what they are.
type arguments struct {
	settings   settings
	decorators []any
	timing     []any
	body       func()
}

// reservedLabel ignores case and spaces, as Ginkgo's filters do.
var reservedLabel = regexp.MustCompile(`(?i)^\s*(generated|committed)\s*$`)

func (c call) arguments(here place, inherited settings, args []any) arguments {
	a := arguments{settings: inherited}
	var options []Option
	for _, arg := range flatten(args) {
		switch arg := arg.(type) {
		case Option:
			options = append(options, arg)
		case func():
			if here != onModel || a.body != nil {
				c.refuse("%s was given a func() that it has no use for.", c.name)
			}
			a.body = arg
		case ginkgo.SpecTimeout, ginkgo.NodeTimeout, ginkgo.GracePeriod, ginkgo.PollProgressAfter, ginkgo.PollProgressInterval:
			a.timing = append(a.timing, arg)
		case ginkgo.Labels:
			if slices.ContainsFunc(arg, reservedLabel.MatchString) {
				c.refuse("The labels generated and committed say where a trace comes from, and are set by its source. Choose another.")
			}
			a.decorators = append(a.decorators, arg)
		default:
			if t := reflect.TypeOf(arg); t == nil || !strings.HasPrefix(t.PkgPath(), "github.com/onsi/ginkgo/v2/") {
				c.refuse("%s does not know what to do with an argument of type %T. It takes options, such as Spec(\"file.qnt\"), and Ginkgo's decorators.", c.name, arg)
			}
			a.decorators = append(a.decorators, arg)
		}
	}
	c.check(a.settings.apply(here, options))
	return a
}

// flatten unrolls slices of arguments, as Ginkgo does.
func flatten(args []any) (flat []any) {
	for _, arg := range args {
		switch arg := arg.(type) {
		case []any:
			flat = append(flat, flatten(arg)...)
		case []Option:
			for _, o := range arg {
				flat = append(flat, o)
			}
		default:
			flat = append(flat, arg)
		}
	}
	return flat
}
