package qcginkgo

import (
	"fmt"
	"reflect"

	"github.com/onsi/ginkgo/v2/types"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
)

func bindActionFrom(fn any) (func(Step) (string, itf.Picks, error), error) {
	rv := reflect.ValueOf(fn)
	valid := rv.Kind() == reflect.Func && !rv.IsNil() && rv.Type().NumIn() == 1 && rv.Type().In(0) == stepType
	if valid {
		t := rv.Type()
		values, errs := countResults(t)
		valid = (values == 1 || values == 2 && hasFields(t.Out(1))) && t.Out(0).Kind() == reflect.String &&
			(errs == 0 || errs == 1 && t.Out(values).Implements(errorType))
	}
	if !valid {
		return nil, fmt.Errorf("it needs a func(Step) that returns a name, then optionally picks, then optionally an error; this is a %T", fn)
	}
	return func(step Step) (_ string, _ itf.Picks, err error) {
		defer func() {
			switch value := recover().(type) {
			case nil:
			case types.GinkgoError: // from Fail or Skip
				panic(value)
			default:
				err = fmt.Errorf("it panicked: %v", value)
			}
		}()
		out := rv.Call([]reflect.Value{reflect.ValueOf(step)})
		values, err := splitResults(out)
		if err == nil && len(values) == 2 {
			step.Picks, err = asPicks(values[1])
		}
		return out[0].String(), step.Picks, err
	}, nil
}

func asPicks(x any) (itf.Picks, error) {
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
			record[f.Name], err = itf.Marshal(f.Value, itf.Value{})
		}
	}
	return itf.NewPicks(itf.NewRecord(record)), err
}
