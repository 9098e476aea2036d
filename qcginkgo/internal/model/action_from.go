package model

import (
	"fmt"
	"reflect"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/core"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
)

// BindActionFrom returns the user's function in the form that [core.View] takes.
func BindActionFrom(fn any) (func(core.Step) (string, itf.Picks, error), error) {
	rv := reflect.ValueOf(fn)
	if !isFunction(rv) || !namesActions(rv.Type()) {
		return nil, fmt.Errorf("it needs a func(Step) that returns a name, then optionally picks, "+
			"then optionally an error; this is a %T", fn)
	}
	return func(step core.Step) (_ string, _ itf.Picks, err error) {
		defer func() {
			value := recover()
			if value != nil {
				err = fmt.Errorf("it panicked: %v", value)
			}
		}()
		out := rv.Call([]reflect.Value{reflect.ValueOf(step)})
		values, err := splitResults(out, reflect.Value.Interface)
		if err == nil && len(values) == 2 {
			step.Picks, err = asPicks(values[1], step.After.CodecWith())
		}
		return out[0].String(), step.Picks, err
	}, nil
}

// decodingWith gives a view's ActionFrom the model's names. It runs before the
// application does, so there are no ids for it yet.
func decodingWith(codec itf.Codec, view core.View) core.View {
	actionFrom := view.ActionFrom
	if actionFrom == nil {
		return view
	}
	view.ActionFrom = func(step core.Step) (string, itf.Picks, error) {
		step.Before.Codec, step.After.Codec = &codec, &codec
		return actionFrom(step)
	}
	return view
}

// namesActions reports whether a function's type is func(Step) (name[, picks][, error]).
func namesActions(t reflect.Type) bool {
	values, errs := countResults(t)
	if t.NumIn() != 1 || t.In(0) != stepType || values == 0 {
		return false
	}
	nameFirst := t.Out(0).Kind() == reflect.String
	thenPicks := values == 1 || values == 2 && hasFields(t.Out(1))
	errorLast := errs == 0 || errs == 1 && t.Out(values).Implements(errorType)
	return nameFirst && thenPicks && errorLast
}

func asPicks(x any, codec *itf.Codec) (itf.Picks, error) {
	if picks, ok := x.(itf.Picks); ok || x == nil {
		return picks, nil
	}
	if v, ok := x.(itf.Value); ok && (v.IsUnit() || v.Kind() == itf.Absent) {
		return itf.Picks{}, nil
	}
	fields, err := itf.Fields(x)
	record := map[string]itf.Value{}
	for _, f := range fields {
		if v, ok := f.Value.(itf.Value); ok && v.Kind() == itf.Absent {
			continue
		}
		if err == nil {
			record[f.Name], err = codec.Marshal(f.Value, itf.Value{})
		}
	}
	return itf.NewPicks(itf.NewRecord(record)), err
}
