package qcginkgo

import (
	"context"
	"errors"
	"fmt"
	"math/big"
	"reflect"
	"slices"

	"github.com/onsi/ginkgo/v2"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/core"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/qcginkgo/internal/source"
)

var (
	errorType       = reflect.TypeFor[error]()
	bigIntType      = reflect.TypeFor[*big.Int]()
	stepType        = reflect.TypeFor[Step]()
	contextType     = reflect.TypeFor[context.Context]()
	specContextType = reflect.TypeFor[ginkgo.SpecContext]()
)

// function is a user's closure, or an annotated part of the application.
type function struct {
	typ reflect.Type
	// get returns the function to call now.
	get func() (reflect.Value, error)
	// names returns the names of its parameters.
	names     func() ([]string, error)
	annotated bool
	// mustFail is set for an action whose error is what the spec expects.
	mustFail bool
}

func (c call) function(fn any) function {
	rv := reflect.ValueOf(fn)
	if rv.Kind() != reflect.Func || rv.IsNil() {
		c.refuse("%s needs a function that is not nil, and was given a value of type %T.", c.name, fn)
	}
	return function{
		typ:   rv.Type(),
		get:   func() (reflect.Value, error) { return rv, nil },
		names: func() ([]string, error) { return source.ParameterNames(rv) },
	}
}

func isContext(t reflect.Type) bool { return t == contextType || t == specContextType }

// parameter is one of a function's, with the pick it takes, if any.
type parameter struct {
	typ  reflect.Type
	pick string
}

// parameters binds a function's parameters to the given picks or, for nil, to
// those of their own names.
func (c call) parameters(f function, picks []string) []parameter {
	if f.typ.IsVariadic() {
		c.refuse("The function is variadic. Take a slice, or wrap it in a closure.")
	}
	params := make([]parameter, f.typ.NumIn())
	var open []int
	for i := range params {
		if params[i].typ = f.typ.In(i); !isContext(params[i].typ) && params[i].typ != stepType {
			open = append(open, i)
		}
	}
	if picks == nil && open != nil {
		names, err := f.names()
		if err != nil {
			c.refuse("The names of the function's parameters are unknown: %v. Give them with Picks(...).", err)
		}
		for _, i := range open {
			picks = append(picks, names[i])
		}
	}
	switch {
	case len(picks) == 0 && open != nil:
		c.refuse("The function has a parameter of type %s, which nothing supplies. It may take a context and a Step.", params[open[0]].typ)
	case len(picks) != len(open):
		c.refuse("The picks are %q, and the function is a %s. Name one, or \"_\", for each parameter but a context or a Step.", picks, f.typ)
	case slices.Contains(picks, ""):
		c.refuse("A parameter has no name, so its pick is unknown. Name it, or give the names with Picks(...).")
	}
	for k, i := range open {
		params[i].pick = picks[k]
	}
	return params
}

func (f function) call(ctx context.Context, step *Step, params []parameter, codec *itf.Codec) ([]reflect.Value, error) {
	args := make([]reflect.Value, len(params))
	for i, p := range params {
		switch p.typ {
		case stepType:
			args[i] = reflect.ValueOf(*step)
		case contextType:
			args[i] = reflect.ValueOf(ctx)
		case specContextType:
			args[i] = reflect.ValueOf(asSpecContext(ctx))
		default:
			target := reflect.New(p.typ)
			if args[i] = target.Elem(); p.pick == "_" {
				continue
			}
			optional := p.typ.Kind() == reflect.Pointer && p.typ != bigIntType
			if err := step.Bind(p.pick, target.Interface(), codec, optional); err != nil {
				return nil, err
			}
		}
	}
	fn, err := f.get()
	if err != nil {
		return nil, err
	}
	return fn.Call(args), nil
}

// splitResults separates a call's errors, of whatever type, from its values.
func splitResults(out []reflect.Value) (values core.Results, err error) {
	for _, rv := range out {
		if !rv.Type().Implements(errorType) {
			values = append(values, rv.Interface())
		} else if err == nil && !rv.IsZero() {
			err = rv.Interface().(error)
			if held := reflect.ValueOf(err); held.Kind() == reflect.Pointer && held.IsNil() { // its Error method may panic
				err = fmt.Errorf("a nil %T, which is not nil once it is an error; declare the result as %[1]T", err)
			}
		}
	}
	return values, err
}

// single unwraps a lone result.
func single(values core.Results) any {
	if len(values) == 1 {
		return values[0]
	}
	return values
}

func countResults(t reflect.Type) (values, errs int) {
	for i := range t.NumOut() {
		if t.Out(i).Implements(errorType) {
			errs++
		}
	}
	return t.NumOut() - errs, errs
}

// handler checks a function's signature, and returns a maker of its handler.
func (c call) handler(f function, s settings) func(*itf.Codec) core.Handler {
	switch values, errs := countResults(f.typ); {
	case s.returns == "" && values > 0 && !f.annotated:
		c.refuse("The function, a %s, has a result that nothing would check. Compare an action's with Returns(path), or return only an error.", f.typ)
	case s.returns != "" && values == 0 && (errs == 0 || s.compare == nil):
		c.refuse("Returns needs a result to compare, and the function is a %s. To judge an error, add CompareWith to Returns.", f.typ)
	case f.mustFail && errs == 0:
		c.refuse("want=error needs a method that returns an error, and this is a %s.", f.typ)
	}
	params, at := c.parameters(f, s.picks), c.where()
	var taken []string
	for _, p := range params {
		if p.pick != "" && p.pick != "_" {
			taken = append(taken, p.pick)
		}
	}
	return func(codec *itf.Codec) core.Handler {
		return core.Handler{At: at, Picks: taken, Returns: s.returns, Compare: s.compare.with(codec), Do: func(ctx context.Context, step Step) (any, error) {
			out, err := f.call(ctx, &step, params, codec)
			if err != nil {
				return nil, err
			}
			switch values, err := splitResults(out); {
			case f.mustFail && err == nil:
				return nil, errors.New("the call succeeded, but is marked want=error")
			case f.mustFail:
				return single(values), nil
			case s.compare != nil && len(values) == 0:
				return err, nil
			case s.compare != nil && err != nil:
				return insteadOfValue{err}, nil
			case s.compare != nil && len(values) > 1:
				return []any(values), nil
			default:
				return single(values), err
			}
		}}
	}
}

// reader checks a function's signature, and returns it as a reader.
func (c call) reader(f function) func(context.Context) (any, error) {
	t := f.typ
	takes := t.NumIn() == 0 || t.NumIn() == 1 && isContext(t.In(0))
	gives := t.NumOut() == 1 && t.Out(0) != errorType || t.NumOut() == 2 && t.Out(1).Implements(errorType)
	if !takes || !gives {
		c.refuse("A reader returns T or (T, error), and may take a context. This is a %s.", t)
	}
	params := c.parameters(f, []string{})
	return func(ctx context.Context) (any, error) {
		out, err := f.call(ctx, nil, params, nil)
		if err != nil {
			return nil, err
		}
		_, err = splitResults(out[1:])
		return out[0].Interface(), err
	}
}

// hasFields reports whether values of a type may be ones that itf.Fields takes.
func hasFields(t reflect.Type) bool {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	return t.Kind() == reflect.Struct || t.Kind() == reflect.Interface || t.Kind() == reflect.Map && t.Key().Kind() == reflect.String
}
