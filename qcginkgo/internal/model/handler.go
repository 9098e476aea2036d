package model

import (
	"context"
	"errors"
	"fmt"
	"reflect"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/core"
)

// handler checks a function's signature, and returns what makes it a driver's handler.
func (s *Scope) handler(c Call, f Function, settings Settings) (func(*Driver) core.Handler, error) {
	if err := checkResults(f, settings); err != nil {
		return nil, err
	}
	b, err := s.bind(f, settings.Picks)
	if err != nil {
		return nil, err
	}
	if err := checkChoices(b, settings); err != nil {
		return nil, err
	}
	refusal, err := s.refusal(b, settings)
	if err != nil {
		return nil, err
	}
	at, picks, judged := c.At.String(), b.picks(), settings.Compare != nil
	return func(d *Driver) core.Handler {
		d.Locations[at] = c.At
		do := func(ctx context.Context, step core.Step) (any, error) {
			out, err := b.call(ctx, &step, &d.Codec)
			if err != nil {
				return nil, err
			}
			return f.result(out, judged && !step.Forbidden)
		}
		compare := settings.Compare.with(&d.Codec)
		return core.Handler{
			At: at, Picks: picks, Chooses: settings.Chooses, Returns: settings.Returns,
			Compare: compare, Refuses: refusal(d), Do: do,
		}
	}, nil
}

// checkResults refuses a result that nothing checks, and a check that has no result.
func checkResults(f Function, settings Settings) error {
	values, errs := countResults(f.typ)
	judgesError := errs > 0 && settings.Compare != nil
	switch {
	case settings.Returns == "" && settings.Chooses == nil && values > 0 && !f.annotated:
		return fmt.Errorf("The function, a %s, has a result that nothing would check. "+
			"Compare an action's with Returns(path), or return only an error.", f.typ)
	case settings.Returns != "" && values == 0 && !judgesError:
		return fmt.Errorf("Returns needs a result to compare, and the function is a %s. "+
			"To judge an error, add CompareWith to Returns.", f.typ)
	case f.mustFail && errs == 0:
		return fmt.Errorf("want=error needs a method that returns an error, and this is a %s.", f.typ)
	}
	return nil
}

// result turns what a call returned into a handler's result and error. If the
// user's matcher judges it, an error is a result too.
func (f Function) result(out []reflect.Value, judged bool) (any, error) {
	read := typed
	if judged {
		read = reflect.Value.Interface
	}
	values, err := splitResults(out, read)
	switch {
	case f.mustFail && err == nil:
		return nil, errors.New("the call succeeded, but is marked want=error")
	case f.mustFail:
		return single(values), nil
	case judged && len(values) == 0:
		return err, nil
	case judged && err != nil:
		return insteadOfValue{err}, nil
	case judged && len(values) > 1:
		return []any(values), nil
	}
	return single(values), err
}

// typed returns a result for package core to compare. One that is declared as an
// interface stays a reflect.Value, since that type is what marks it as a variant.
func typed(rv reflect.Value) any {
	if rv.Kind() == reflect.Interface && rv.Type() != anyType {
		return rv
	}
	return rv.Interface()
}

// single unwraps a lone result.
func single(values core.Results) any {
	if len(values) == 1 {
		return values[0]
	}
	return values
}

// reader checks a function's signature, and returns it as a reader.
func (s *Scope) reader(f Function) (func(context.Context) (any, error), error) {
	t := f.typ
	takesAtMostContext := t.NumIn() == 0 || t.NumIn() == 1 && s.isContext(t.In(0))
	givesValue := t.NumOut() == 1 && t.Out(0) != errorType
	givesValueAndError := t.NumOut() == 2 && t.Out(1).Implements(errorType)
	if !takesAtMostContext || !givesValue && !givesValueAndError {
		return nil, fmt.Errorf("A reader returns T or (T, error), and may take a context. This is a %s.", t)
	}
	b, err := s.bind(f, []string{})
	if err != nil {
		return nil, err
	}
	return func(ctx context.Context) (any, error) {
		out, err := b.call(ctx, nil, nil)
		if err != nil {
			return nil, err
		}
		_, err = splitResults(out[1:], typed)
		return typed(out[0]), err
	}, nil
}
