package model

import (
	"errors"
	"fmt"
	"go/token"
	"reflect"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/qcginkgo/internal/source"
)

// Scan declares what the annotations of some targets say. An error in an
// annotation is a [Mistake].
func (s *Scope) Scan(c Call, targets []any, options []Option) error {
	for _, target := range targets {
		if !isFunction(reflect.ValueOf(target)) {
			return fmt.Errorf("A target is a function that is not nil, such as func() *Wallet { return w }, "+
				"so that each trace can have its own instance. This is a %T.", target)
		}
	}
	settings := Settings{Prefix: source.DefaultPrefix}
	if err := settings.Apply(OnScan, options); err != nil {
		return err
	}
	if len(targets) == 0 {
		return errors.New("Scan needs a target, such as func() *Wallet { return w }.")
	}
	for _, target := range targets {
		err := s.scan(c, reflect.ValueOf(target), settings.Prefix)
		if fault, ok := errors.AsType[*source.Error](err); ok {
			return &Mistake{c.in(fault.At), errors.New(fault.Reason + ".")}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *Scope) scan(c Call, target reflect.Value, prefix string) error {
	found, err := source.ScanFunction(target, prefix)
	plain := found != nil // the target has directives itself
	if err == nil && !plain {
		found, err = scanInstance(target.Type(), prefix)
	}
	if err != nil {
		return err
	}
	for _, a := range found {
		var f Function
		var owner string
		switch {
		case plain:
			f, owner = Function{typ: target.Type(), get: func() (reflect.Value, error) { return target, nil }}, a.Func
		case a.Field != nil:
			f, owner = fieldReader(target, a.Field), target.Type().Out(0).String()
		default:
			f, owner = method(target, a.Func), target.Type().Out(0).String()
		}
		f.annotated, f.mustFail = true, a.WantError
		f.names = func() ([]string, error) { return a.Parameters, nil }
		if err := s.annotate(c.in(a.At), a, f, owner); err != nil {
			return &Mistake{c.in(a.At), err}
		}
	}
	return nil
}

// scanInstance reads the annotations of the type that a target returns.
func scanInstance(target reflect.Type, prefix string) ([]source.Annotation, error) {
	if target.NumIn() != 0 || target.NumOut() != 1 || target.Out(0).Kind() == reflect.Interface {
		return nil, fmt.Errorf("A target is a function with //%s: directives, "+
			"or one that returns the application as a concrete type. This %s is neither.", prefix, target)
	}
	found, err := source.ScanType(target.Out(0), prefix)
	if err == nil && found == nil {
		err = fmt.Errorf("%s has no `%s:\"name\"` tag and no //%[2]s: directive, so the scan finds nothing.",
			target.Out(0), prefix)
	}
	return found, err
}

// in returns the call as if it were made where an annotation stands, if that is known.
func (c Call) in(at token.Position) Call {
	if !at.IsValid() {
		return c
	}
	return Call{"annotation", Location{at.Filename, at.Line}}
}

func (s *Scope) annotate(c Call, a source.Annotation, f Function, owner string) error {
	settings := Settings{Picks: a.Picks, Chooses: a.Chooses, Returns: a.Returns, Refuses: a.Refuses}
	switch {
	case a.Verb == "init":
		return s.Hook(c, Init, f, settings)
	case a.Verb == "halt":
		return s.Hook(c, Halt, f, Settings{})
	case a.Verb == "state" && a.Names[0] == "*":
		return s.states(c, f, "The state * of "+owner)
	case a.Verb == "state":
		return s.State(c, a.Names[0], f, settings)
	}
	for _, name := range a.Names {
		if err := s.Action(c, name, f, settings); err != nil {
			return err
		}
	}
	return nil
}

// instance asks a target for the application as it is now.
func instance(target reflect.Value) (reflect.Value, error) {
	rv := target.Call(nil)[0]
	if rv.Kind() == reflect.Pointer && rv.IsNil() {
		return rv, fmt.Errorf("Scan's target returned a nil %s; create it in Init, or before", rv.Type())
	}
	return rv, nil
}

// method is the method of that name of the target's current instance.
func method(target reflect.Value, name string) Function {
	owner := target.Type().Out(0)
	m, _ := owner.MethodByName(name)
	return Function{typ: reflect.Zero(owner).Method(m.Index).Type(), get: func() (reflect.Value, error) {
		rv, err := instance(target)
		return rv.Method(m.Index), err
	}}
}

// fieldReader is a reader of a field of the target's current instance.
func fieldReader(target reflect.Value, path []int) Function {
	return Function{typ: reflect.TypeFor[func() any](), get: func() (reflect.Value, error) {
		rv, err := instance(target)
		if err != nil {
			return rv, err
		}
		if rv.Kind() != reflect.Pointer {
			held := reflect.New(rv.Type())
			held.Elem().Set(rv)
			rv = held
		}
		for _, i := range path {
			rv = reflect.Indirect(rv)
			if !rv.IsValid() {
				return rv, errors.New("the tagged field lies behind a nil pointer")
			}
			field := rv.Field(i)
			rv = reflect.NewAt(field.Type(), field.Addr().UnsafePointer()).Elem() // it may be unexported
		}
		return reflect.ValueOf(func() any { return typed(rv) }), nil
	}}
}
