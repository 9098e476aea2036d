package qcginkgo

import (
	"github.com/quintconnectginkgo/quint-connect-ginkgo/core"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/qcginkgo/internal/model"
)

// Step is one step of a trace: its index, action and picks, and the spec's
// states before and after it. A handler receives it by having such a parameter.
type Step = core.Step

// Init declares how to start the application afresh, for each trace. It is given
// state 0, and is bound like the handler of an [Action]. Its options are [Picks] and [Chooses].
func Init(fn any, options ...Option) {
	c := called("Init")
	f, s := c.function(fn), c.options(model.OnInit, options)
	c.check(c.container().scope.Hook(c.Call, model.Init, f, s))
}

// Halt declares how to stop the application after each trace. It runs if [Init]
// succeeded, before any AfterEach, with a context that is still live.
func Halt(fn any) {
	c := called("Halt")
	f := c.function(fn)
	c.check(c.container().scope.Hook(c.Call, model.Halt, f, settings{}))
}

// AfterStep declares what to do after [Init] and each action, before the state
// is read: drain a queue, advance a clock.
func AfterStep(fn any) {
	c := called("AfterStep")
	f := c.function(fn)
	c.check(c.container().scope.Hook(c.Call, model.AfterStep, f, settings{}))
}

// Action declares the handler of one of the spec's actions.
//
// Its parameters take the picks of the same names, or else the call's arguments,
// ignoring case and underscores; _ is skipped, and a pointer is nil for a pick that
// was not made. A context.Context, SpecContext or [Step] is supplied. A non-nil
// error, a failed assertion or a panic fails the step. Its options are [Picks],
// [Returns], [Refuses], [Unless] and [Chooses].
func Action(name string, fn any, options ...Option) {
	c := called("Action")
	f, s := c.function(fn), c.options(model.OnAction, options)
	c.check(c.container().scope.Action(c.Call, name, f, s))
}

// State declares how to read a variable, or a part of one, at every step. The
// reader returns T or (T, error), and may take a context. Its option is [CompareWith].
func State(path string, reader any, options ...Option) {
	c := called("State")
	f, s := c.function(reader), c.options(model.OnState, options)
	c.check(c.container().scope.State(c.Call, path, f, s))
}

// States declares a reader like that of [State], whose result is a struct or a
// string-keyed map that supplies several variables.
func States(reader any) {
	c := called("States")
	f := c.function(reader)
	c.check(c.container().scope.States(c.Call, f))
}

// IgnoreState leaves variables, or parts of them, out of the comparison.
// Whatever is neither read nor named here fails the trace.
func IgnoreState(paths ...string) {
	c := called("IgnoreState")
	if len(paths) == 0 {
		c.refuse("IgnoreState needs at least one path.")
	}
	for _, path := range paths {
		c.check(c.container().scope.Ignore(c.Call, path))
	}
}

// Scan declares handlers and readers from annotations in the application, which
// imports nothing for it.
//
// A target such as func() *Wallet is asked for the current instance at every
// use; the tags on its type's fields and the directives on its exported methods
// are read. A target may also be a plain function that has directives itself.
//
//	funds map[string]int `quint:"funds"`
//	//quint:action topUp
//	//quint:action pay picks=owner,payee,amount refuses=true
//	//quint:action decline,reject want=error
//	//quint:action get returns=lastValue
//	//quint:state refused
//	//quint:state *
//	//quint:init
//	//quint:halt
//
// Results other than an error are ignored without returns=. A closure declared
// for the same name wins over an annotation. Its option is [ScanPrefix].
func Scan(targets ...any) {
	c := called("Scan")
	var options []Option
	var functions []any
	for _, target := range flatten(targets) {
		if o, ok := target.(Option); ok {
			options = append(options, o)
		} else {
			functions = append(functions, target)
		}
	}
	c.check(c.container().scope.Scan(c.Call, functions, options))
}

// RequireActions fails the suite if no trace in this container took one of the
// named actions or, with no names, one of the declared ones. It is judged only
// if all those traces ran and none failed, so a filtered run is not held to it.
func RequireActions(names ...string) {
	c := called("RequireActions")
	in := c.container()
	in.model.Require(c.Call, in.scope, names)
}
