package model

import (
	"context"
	"errors"
	"fmt"
	"math/big"
	"reflect"
	"slices"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/core"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/qcginkgo/internal/source"
)

var (
	anyType     = reflect.TypeFor[any]()
	errorType   = reflect.TypeFor[error]()
	bigIntType  = reflect.TypeFor[*big.Int]()
	stepType    = reflect.TypeFor[core.Step]()
	contextType = reflect.TypeFor[context.Context]()
)

// Function is a user's closure, or an annotated part of the application.
type Function struct {
	typ reflect.Type
	// get returns the function to call now.
	get func() (reflect.Value, error)
	// names returns the names of its parameters.
	names     func() ([]string, error)
	annotated bool
	// mustFail is set for an action whose error is what the spec expects.
	mustFail bool
}

// Closure returns the function that a call was given.
func Closure(c Call, fn any) (Function, error) {
	rv := reflect.ValueOf(fn)
	if !isFunction(rv) {
		return Function{}, fmt.Errorf("%s needs a function that is not nil, and was given a value of type %T.",
			c.Name, fn)
	}
	return Function{
		typ:   rv.Type(),
		get:   func() (reflect.Value, error) { return rv, nil },
		names: func() ([]string, error) { return source.ParameterNames(rv) },
	}, nil
}

func isFunction(rv reflect.Value) bool { return rv.Kind() == reflect.Func && !rv.IsNil() }

func (s *Scope) isContext(t reflect.Type) bool { return t == contextType || t == s.Context.Type }

// parameter is one of a function's, with the pick it takes, if any.
type parameter struct {
	typ  reflect.Type
	pick string
}

// bound is a function whose every parameter has something to supply it.
type bound struct {
	Function
	params []parameter
	host   HostContext
}

// bind gives a function's parameters these picks or, for nil, those of their own names.
func (s *Scope) bind(f Function, picks []string) (*bound, error) {
	if f.typ.IsVariadic() {
		return nil, errors.New("The function is variadic. Take a slice, or wrap it in a closure.")
	}
	params := make([]parameter, f.typ.NumIn())
	var open []int // the parameters that need a pick
	for i := range params {
		params[i].typ = f.typ.In(i)
		if !s.isContext(params[i].typ) && params[i].typ != stepType {
			open = append(open, i)
		}
	}
	if picks == nil && open != nil {
		names, err := f.names()
		if err != nil {
			return nil, fmt.Errorf("The names of the function's parameters are unknown: %w. "+
				"Give them with Picks(...).", err)
		}
		for _, i := range open {
			picks = append(picks, names[i])
		}
	}
	switch {
	case len(picks) == 0 && open != nil:
		return nil, fmt.Errorf("The function has a parameter of type %s, which nothing supplies. "+
			"It may take a context and a Step.", params[open[0]].typ)
	case len(picks) != len(open):
		return nil, fmt.Errorf("The picks are %q, and the function is a %s. "+
			`Name one, or "_", for each parameter but a context or a Step.`, picks, f.typ)
	case slices.Contains(picks, ""):
		return nil, errors.New("A parameter has no name, so its pick is unknown. " +
			"Name it, or give the names with Picks(...).")
	}
	for k, i := range open {
		params[i].pick = picks[k]
	}
	return &bound{f, params, s.Context}, nil
}

// picks returns the names of the picks that the function takes, or nil if it takes them only through a Step.
func (b *bound) picks() (names []string) {
	takesStep := false
	for _, p := range b.params {
		takesStep = takesStep || p.typ == stepType
		if p.pick != "" && p.pick != "_" {
			names = append(names, p.pick)
		}
	}
	if names == nil && !takesStep {
		return []string{}
	}
	return names
}

func (b *bound) call(ctx context.Context, step *core.Step, codec *itf.Codec) ([]reflect.Value, error) {
	args := make([]reflect.Value, len(b.params))
	for i, p := range b.params {
		switch p.typ {
		case stepType:
			args[i] = reflect.ValueOf(*step)
		case contextType:
			args[i] = reflect.ValueOf(ctx)
		case b.host.Type:
			args[i] = reflect.ValueOf(b.host.From(ctx))
		default:
			target := reflect.New(p.typ)
			args[i] = target.Elem()
			if p.pick == "_" {
				continue
			}
			optional := p.typ.Kind() == reflect.Pointer && p.typ != bigIntType
			if err := step.Bind(p.pick, target.Interface(), codec, optional); err != nil {
				return nil, err
			}
		}
	}
	fn, err := b.get()
	if err != nil {
		return nil, err
	}
	return fn.Call(args), nil
}

// splitResults separates a call's first error, of whatever type, from its values.
func splitResults(out []reflect.Value, read func(reflect.Value) any) (values core.Results, err error) {
	for _, rv := range out {
		if !rv.Type().Implements(errorType) {
			values = append(values, read(rv))
		} else if err == nil && !rv.IsZero() {
			err = printable(rv.Interface().(error))
		}
	}
	return values, err
}

// printable replaces an error that holds a nil pointer, whose Error method may panic.
func printable(err error) error {
	held := reflect.ValueOf(err)
	if held.Kind() == reflect.Pointer && held.IsNil() {
		return fmt.Errorf("a nil %T, which is not nil once it is an error; declare the result as %[1]T", err)
	}
	return err
}

func countResults(t reflect.Type) (values, errs int) {
	for out := range t.Outs() {
		if out.Implements(errorType) {
			errs++
		}
	}
	return t.NumOut() - errs, errs
}

// hasFields reports whether values of a type may be ones that itf.Fields takes.
func hasFields(t reflect.Type) bool {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if t.Kind() == reflect.Map {
		return t.Key().Kind() == reflect.String
	}
	return t.Kind() == reflect.Struct || t.Kind() == reflect.Interface
}
