package model

import (
	"errors"
	"fmt"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/core"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
)

// Hook names a handler that a driver has one of.
type Hook string

// The hooks, by the names that the user declares them with.
const (
	Init      Hook = "Init"
	AfterStep Hook = "AfterStep"
	Halt      Hook = "Halt"
)

// Hook declares one of the hooks.
func (s *Scope) Hook(c Call, hook Hook, f Function, settings Settings) error {
	if hook != Init {
		settings.Picks = []string{} // it serves every action, so it takes no pick
	}
	handler, err := s.handler(c, f, settings)
	if err != nil {
		return err
	}
	return s.declare(&declaration{what: string(hook), call: c, annotated: f.annotated, add: func(d *Driver) {
		switch hook {
		case Init:
			d.Init = handler(d)
		case AfterStep:
			d.AfterStep = handler(d)
		case Halt:
			d.Halt = handler(d)
		}
	}})
}

// Action declares the handler of an action.
func (s *Scope) Action(c Call, name string, f Function, settings Settings) error {
	if name == "" {
		return errors.New(`An action needs a name. ` +
			`A branch that calls no action is named after its place, as in "step#2".`)
	}
	handler, err := s.handler(c, f, settings)
	if err != nil {
		return err
	}
	what := "The action " + name
	return s.declare(&declaration{what: what, action: name, call: c, annotated: f.annotated, add: func(d *Driver) {
		h := handler(d)
		h.Name = name
		d.Actions = append(d.Actions, h)
	}})
}

// State declares the reader of a variable, or of a part of one.
func (s *Scope) State(c Call, path string, f Function, settings Settings) error {
	read, err := s.reader(f)
	if err != nil {
		return err
	}
	what, err := stateKey(path)
	if err != nil {
		return err
	}
	at := c.At.String()
	return s.declare(&declaration{what: what, call: c, annotated: f.annotated, add: func(d *Driver) {
		compare := settings.Compare.with(&d.Codec)
		d.Readers = append(d.Readers, core.Reader{Path: path, Read: read, Compare: compare, Rank: d.rank, At: at})
	}})
}

// States declares a reader of several variables.
func (s *Scope) States(c Call, f Function) error { return s.states(c, f, "") }

func (s *Scope) states(c Call, f Function, what string) error {
	read, err := s.reader(f)
	if err != nil {
		return err
	}
	if !hasFields(f.typ.Out(0)) {
		return fmt.Errorf("A reader of several variables returns a struct or a map with string keys, not %s. "+
			"For one variable, name it.", f.typ.Out(0))
	}
	at := c.At.String()
	return s.declare(&declaration{what: what, call: c, annotated: f.annotated, add: func(d *Driver) {
		d.Readers = append(d.Readers, core.Reader{Read: read, Rank: d.rank, At: at})
	}})
}

// Ignore leaves a path out of the comparison.
func (s *Scope) Ignore(c Call, path string) error {
	what, err := stateKey(path)
	if err != nil {
		return err
	}
	return s.declare(&declaration{what: what, call: c, add: func(d *Driver) { d.Ignore = append(d.Ignore, path) }})
}

// stateKey is the same for all spellings of a path.
func stateKey(path string) (string, error) {
	parsed, err := itf.ParsePath(path)
	return "The state " + parsed.String(), err
}
