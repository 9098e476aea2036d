package qcginkgo

import (
	"slices"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/core"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/qcginkgo/internal/source"
)

// Step is one step of a trace: its index, action and picks, and the spec's
// states before and after it. A handler receives it by having such a parameter.
type Step = core.Step

// Init declares how to start the application afresh, for each trace. It is given
// state 0, and is bound like the handler of an [Action]. Its option is [Picks].
func Init(fn any, options ...Option) {
	c := called("Init")
	c.hook(c.function(fn), c.options(onInit, options), initOf)
}

// Halt declares how to stop the application after each trace. It runs if [Init]
// succeeded, before any AfterEach, with a context that is still live.
func Halt(fn any) {
	c := called("Halt")
	c.hook(c.function(fn), settings{picks: []string{}}, haltOf)
}

// AfterStep declares what to do after [Init] and each action, before the state
// is read: drain a queue, advance a clock.
func AfterStep(fn any) {
	c := called("AfterStep")
	c.hook(c.function(fn), settings{picks: []string{}}, hook{"AfterStep", func(d *core.Driver) *core.Handler { return &d.AfterStep }})
}

// Action declares the handler of one of the spec's actions.
//
// Its parameters take the picks of the same names, ignoring case and
// underscores; _ is skipped, and a pointer is nil for a pick that was not made.
// A context.Context, SpecContext or [Step] is supplied. A non-nil error, a
// failed assertion or a panic fails the step. Its options are [Picks] and [Returns].
func Action(name string, fn any, options ...Option) {
	c := called("Action")
	c.action(name, c.function(fn), c.options(onAction, options))
}

// State declares how to read a variable, or a part of one, at every step. The
// reader returns T or (T, error), and may take a context. Its option is [CompareWith].
func State(path string, reader any, options ...Option) {
	c := called("State")
	c.state(path, c.function(reader), c.options(onState, options))
}

// States declares a reader like that of [State], whose result is a struct or a
// string-keyed map that supplies several variables.
func States(reader any) {
	c := called("States")
	c.states(c.function(reader), "")
}

// IgnoreState leaves variables, or parts of them, out of the comparison.
// Whatever is neither read nor named here fails the trace.
func IgnoreState(paths ...string) {
	c := called("IgnoreState")
	if len(paths) == 0 {
		c.refuse("IgnoreState needs at least one path.")
	}
	for _, path := range paths {
		c.declare(&declaration{what: c.stateKey(path), add: func(d *driver) { d.Ignore = append(d.Ignore, path) }})
	}
}

// declaration is one part of a driver.
type declaration struct {
	// what is the same for two declarations if they exclude each other, and
	// empty if none is excluded.
	what      string
	call      call
	annotated bool
	add       func(*driver)
}

// driver is a core.Driver under construction.
type driver struct {
	core.Driver
	rank   int      // of the declarations that are being added
	resets []func() // called before each trace
}

func (c call) where() string { return source.Display(c.at.FileName, c.at.LineNumber) }

func (c call) declare(d *declaration) {
	s := c.scope()
	d.call = c
	for _, other := range s.declarations {
		if d.what == "" || other.what != d.what || other.annotated != d.annotated {
			continue
		}
		advice := "Remove one, or override it in a nested container."
		if d.annotated && c.at == other.call.at {
			advice = "If its type is reached twice, scan it once, or tag one of the fields that hold it \"-\"."
		} else if d.annotated {
			advice = "Remove one, or give it another prefix and scan that with ScanPrefix."
		}
		c.refuse("%s is declared twice, at %s and at %s. %s", d.what, other.call.where(), c.where(), advice)
	}
	s.declarations = append(s.declarations, d)
}

// hook is a handler that a driver has one of.
type hook struct {
	name  string
	field func(*core.Driver) *core.Handler
}

var (
	initOf = hook{"Init", func(d *core.Driver) *core.Handler { return &d.Init }}
	haltOf = hook{"Halt", func(d *core.Driver) *core.Handler { return &d.Halt }}
)

func (c call) hook(f function, s settings, h hook) {
	handler := c.handler(f, s)
	c.declare(&declaration{what: h.name, annotated: f.annotated, add: func(d *driver) { *h.field(&d.Driver) = handler(&d.Codec) }})
}

func (c call) action(name string, f function, s settings) {
	if name == "" {
		c.refuse("An action needs a name. If Quint labels a step \"\", give that branch of the spec a named action.")
	}
	handler := c.handler(f, s)
	c.declare(&declaration{what: "The action " + name, annotated: f.annotated, add: func(d *driver) {
		h := handler(&d.Codec)
		h.Name = name
		d.Actions = append(d.Actions, h)
	}})
}

func (c call) stateKey(path string) string {
	parsed, err := itf.ParsePath(path)
	c.check(err)
	return "The state " + parsed.String()
}

func (c call) state(path string, f function, s settings) {
	read, at := c.reader(f), c.where()
	c.declare(&declaration{what: c.stateKey(path), annotated: f.annotated, add: func(d *driver) {
		d.Readers = append(d.Readers, core.Reader{Path: path, Read: read, Compare: s.compare.with(&d.Codec), Rank: d.rank, At: at})
	}})
}

func (c call) states(f function, what string) {
	read, at := c.reader(f), c.where()
	if !hasFields(f.typ.Out(0)) {
		c.refuse("A reader of several variables returns a struct or a map with string keys, not %s. For one variable, name it.", f.typ.Out(0))
	}
	c.declare(&declaration{what: what, annotated: f.annotated, add: func(d *driver) {
		d.Readers = append(d.Readers, core.Reader{Read: read, Rank: d.rank, At: at})
	}})
}

// driver assembles the declarations that are in force in a scope. A closure wins
// over an annotation, and otherwise the inner declaration wins.
func (s *scope) driver(options settings) *driver {
	d := &driver{}
	d.View, d.Settle, d.Hold, d.Codec.Variants = options.view, options.settle, options.hold, options.variants
	var taken []string
	for _, annotated := range []bool{false, true} {
		for outer := s; outer != nil; outer = outer.parent {
			for _, declared := range outer.declarations {
				if declared.annotated == annotated && (declared.what == "" || !slices.Contains(taken, declared.what)) {
					taken = append(taken, declared.what)
					declared.add(d)
				}
			}
			d.rank++
		}
	}
	return d
}
