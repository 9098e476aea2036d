package qcginkgo

import (
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/onsi/ginkgo/v2"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/qcginkgo/internal/model"
)

// options returns the settings of a call that takes nothing but options.
func (c call) options(here model.Place, options []Option) (s settings) {
	c.check(s.Apply(here, options))
	return s
}

// expectGiven refuses an option that stands in a model's body, and that no call there takes.
// It is for those that read like declarations.
func (c call) expectGiven(o Option) Option {
	if tree.current == nil || tree.current.model == nil {
		return o
	}
	watched, checkGiven := o.Watch()
	tree.afterModel = append(tree.afterModel, func() { c.check(checkGiven()) })
	return watched
}

// arguments are those of a model or a source, sorted by what they are.
type arguments struct {
	settings   settings
	decorators []any
	timing     []any // the decorators that Ginkgo only takes on entries
	body       func()
}

// reservedLabel ignores case and spaces, as Ginkgo's filters do.
var reservedLabel = regexp.MustCompile(`(?i)^\s*(generated|committed)\s*$`)

func (c call) arguments(here model.Place, inherited settings, args []any) arguments {
	a := arguments{settings: inherited}
	var options []Option
	for _, arg := range flatten(args) {
		switch arg := arg.(type) {
		case Option:
			options = append(options, arg)
		case func():
			if here != model.OnModel || a.body != nil {
				c.refuse("%s was given a func() that it has no use for.", c.Name)
			}
			a.body = arg
		case ginkgo.SpecTimeout, ginkgo.NodeTimeout, ginkgo.GracePeriod,
			ginkgo.PollProgressAfter, ginkgo.PollProgressInterval:
			a.timing = append(a.timing, arg)
		case ginkgo.Labels:
			if slices.ContainsFunc(arg, reservedLabel.MatchString) {
				c.refuse("The labels generated and committed say where a trace comes from, " +
					"and are set by its source. Choose another.")
			}
			a.decorators = append(a.decorators, arg)
		default:
			if !isGinkgos(arg) {
				c.refuse("%s does not know what to do with an argument of type %T. "+
					"It takes options, such as Spec(\"file.qnt\"), and Ginkgo's decorators.", c.Name, arg)
			}
			a.decorators = append(a.decorators, arg)
		}
	}
	c.check(a.settings.Apply(here, options))
	return a
}

func isGinkgos(arg any) bool {
	return arg != nil && strings.HasPrefix(reflect.TypeOf(arg).PkgPath(), "github.com/onsi/ginkgo/v2/")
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
