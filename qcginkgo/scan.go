package qcginkgo

import (
	"errors"
	"fmt"
	"reflect"

	"github.com/onsi/ginkgo/v2/types"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/qcginkgo/internal/source"
)

// Scan declares handlers and readers from annotations in the application, which
// imports nothing for it.
//
// A target such as func() *Wallet is asked for the current instance at every
// use; the tags on its type's fields and the directives on its exported methods
// are read. A target may also be a plain function that has directives itself.
//
//	funds map[string]int `quint:"funds"`
//	//quint:action topUp
//	//quint:action pay picks=owner,payee,amount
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
	c.scope()
	var options []Option
	var functions []reflect.Value
	for _, target := range flatten(targets) {
		if o, ok := target.(Option); ok {
			options = append(options, o)
		} else if fn := reflect.ValueOf(target); fn.Kind() == reflect.Func && !fn.IsNil() {
			functions = append(functions, fn)
		} else {
			c.refuse("A target is a function that is not nil, such as func() *Wallet { return w }, so that each trace can have its own instance. This is a %T.", target)
		}
	}
	s := settings{prefix: source.DefaultPrefix}
	if c.check(s.apply(onScan, options)); functions == nil {
		c.refuse("Scan needs a target, such as func() *Wallet { return w }.")
	}
	for _, fn := range functions {
		c.scan(fn, s.prefix)
	}
}

func (c call) scan(fn reflect.Value, prefix string) {
	found, err := source.ScanFunction(fn, prefix)
	plain, t := found != nil, fn.Type()
	if err == nil && !plain {
		if t.NumIn() != 0 || t.NumOut() != 1 || t.Out(0).Kind() == reflect.Interface {
			c.refuse("A target is a function with //%s: directives, or one that returns the application as a concrete type. This %s is neither.", prefix, t)
		}
		if found, err = source.ScanType(t.Out(0), prefix); err == nil && found == nil {
			c.refuse("%s has no `%s:\"name\"` tag and no //%[2]s: directive, so the scan finds nothing.", t.Out(0), prefix)
		}
	}
	if fault := (*source.Error)(nil); errors.As(err, &fault) {
		c.in(source.Annotation{At: fault.At}).refuse("%s.", fault.Reason)
	}
	c.check(err)
	for _, a := range found {
		var f function
		var owner string
		switch {
		case plain:
			f, owner = c.function(fn.Interface()), a.Func
		case a.Field != nil:
			f, owner = fieldReader(fn, a.Field), t.Out(0).String()
		default:
			f, owner = method(fn, a.Func), t.Out(0).String()
		}
		f.annotated, f.mustFail, f.names = true, a.WantError, func() ([]string, error) { return a.Parameters, nil }
		c.in(a).annotate(a, f, owner)
	}
}

// in returns the call as if it were made where an annotation stands.
func (c call) in(a source.Annotation) call {
	if !a.At.IsValid() {
		return c
	}
	return call{"annotation", types.CodeLocation{FileName: a.At.Filename, LineNumber: a.At.Line}}
}

func (c call) annotate(a source.Annotation, f function, owner string) {
	s := settings{picks: a.Picks, returns: a.Returns}
	switch a.Verb {
	case "init":
		c.hook(f, s, initOf)
	case "halt":
		c.hook(f, settings{picks: []string{}}, haltOf)
	case "action":
		for _, name := range a.Names {
			c.action(name, f, s)
		}
	case "state":
		if a.Names[0] == "*" {
			c.states(f, "The state * of "+owner)
		} else {
			c.state(a.Names[0], f, s)
		}
	}
}

func instance(target reflect.Value) (reflect.Value, error) {
	rv := target.Call(nil)[0]
	if rv.Kind() == reflect.Pointer && rv.IsNil() {
		return rv, fmt.Errorf("Scan's target returned a nil %s; create it in Init, or before", rv.Type())
	}
	return rv, nil
}

// method is the method of that name of the target's current instance.
func method(target reflect.Value, name string) function {
	m, _ := target.Type().Out(0).MethodByName(name)
	return function{typ: reflect.Zero(target.Type().Out(0)).Method(m.Index).Type(), get: func() (reflect.Value, error) {
		rv, err := instance(target)
		return rv.Method(m.Index), err
	}}
}

// fieldReader is a reader of a field of the target's current instance.
func fieldReader(target reflect.Value, path []int) function {
	return function{typ: reflect.TypeFor[func() any](), get: func() (reflect.Value, error) {
		rv, err := instance(target)
		if err == nil && rv.Kind() != reflect.Pointer {
			held := reflect.New(rv.Type())
			held.Elem().Set(rv)
			rv = held
		}
		for _, i := range path {
			if err != nil {
				return rv, err
			}
			if rv = reflect.Indirect(rv); !rv.IsValid() {
				return rv, errors.New("the tagged field lies behind a nil pointer")
			}
			field := rv.Field(i)
			rv = reflect.NewAt(field.Type(), field.Addr().UnsafePointer()).Elem() // it may be unexported
		}
		return reflect.ValueOf(rv.Interface), nil
	}}
}
