package model

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/onsi/gomega/types"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/core"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
)

// Exemption returns the function that tells which forbidden calls are not tried.
func Exemption(fn any) (Function, error) {
	f, err := Closure(Call{}, fn)
	if err != nil || f.typ.NumOut() != 1 || f.typ.Out(0).Kind() != reflect.Bool {
		return f, fmt.Errorf("it needs a function that returns a bool, and was given a %T", fn)
	}
	return f, nil
}

// refusal checks that a handler can refuse as its settings say. The function gives nil without Refuses.
func (s *Scope) refusal(handler *bound, settings Settings) (func(*Driver) *core.Refusal, error) {
	_, errs := countResults(handler.typ)
	switch {
	case !settings.Refuses && settings.Unless != nil:
		return nil, errors.New("Unless exempts calls from Refuses, which this action lacks. Add Refuses().")
	case !settings.Refuses:
		return func(*Driver) *core.Refusal { return nil }, nil
	case errs == 0:
		return nil, fmt.Errorf("A handler refuses by returning an error, and this is a %s.", handler.typ)
	case handler.mustFail:
		return nil, errors.New("An action with want=error always fails, so its refusals would show nothing. Keep one.")
	}
	exempt, err := s.exemption(handler, settings.Unless)
	return func(d *Driver) *core.Refusal {
		r := &core.Refusal{Judge: func(err error) string { return judgeError(settings.RefusalMatchers, err) }}
		if exempt == nil {
			return r
		}
		r.Unless = func(ctx context.Context, call core.Step) (bool, error) {
			out, err := exempt.call(ctx, &call, &d.Codec)
			return err == nil && out[0].Bool(), err
		}
		return r
	}, err
}

// exemption binds the function of Unless, if there is one.
func (s *Scope) exemption(handler *bound, unless *Function) (*bound, error) {
	if unless == nil {
		return nil, nil
	}
	b, err := s.bind(*unless, nil)
	if err != nil && len(handler.picks()) > 0 { // without the source, it may take just what the handler takes
		b, _ = s.bind(*unless, handler.picks())
	}
	if b == nil {
		return nil, fmt.Errorf("Unless: %w", err)
	}
	for _, name := range b.picks() {
		if !slices.ContainsFunc(handler.picks(), func(taken string) bool { return itf.SameName(taken, name) }) {
			return nil, fmt.Errorf("Unless takes %s, which the handler does not%s. "+
				"A forbidden call has only the handler's values.", name, core.DidYouMean(name, handler.picks()))
		}
	}
	return b, nil
}

// judgeError returns the complaint of the first matcher that does not accept an error.
func judgeError(matchers []types.GomegaMatcher, got error) string {
	for _, m := range matchers {
		text := complaint(m, got)
		if text == "" {
			continue
		}
		if len(matchers) > 1 {
			text += "\nEvery matcher of Refuses must accept the error; join alternatives with Or."
		}
		return text
	}
	return ""
}
