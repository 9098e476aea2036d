package qcginkgo

import (
	"errors"
	"reflect"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/qcginkgo/internal/model"
)

// FieldNames says what in the struct type T stands for each of some fields of
// the spec, in a model's readers, results and picks alike. The keys are the
// spec's names, or _1, _2, ... for a tuple. Other fields keep their own names.
//
//	FieldNames[Poll](map[string]string{
//		"creator": "Owner",
//		"admin":   "config.admin",
//		"term":    "Status().Term", // a method can be compared, but not decoded into
//	})
func FieldNames[T any](table map[string]string) Option {
	t := reflect.TypeFor[T]()
	return namesOption(called("FieldNames"), t, len(table),
		func(codec *itf.Codec) error { return codec.NameFields(t, table) })
}

// Tags says which of the spec's tags or strings each constant of an enum stands
// for, in a model's readers, results and picks alike. A constant that is left
// out differs from every tag. If T is the interface of a sum type, a struct or a
// pointer to one names its whole type.
//
//	Tags(map[Role]string{Primary: "Leader", Backup: "Follower"})
//	Tags(map[Op]string{&insert{}: "Put", &remove{}: "Delete"})
func Tags[T comparable](table map[T]string) Option {
	return namesOption(called("Tags"), reflect.TypeFor[T](), len(table),
		func(codec *itf.Codec) error { return codec.NameTags(table) })
}

// namesOption gives the spec's names to one type. Its mistakes lie at its own line.
func namesOption(c call, t reflect.Type, size int, add func(*itf.Codec) error) Option {
	o := model.NewOption(c.Name+"["+t.String()+"]", model.OnModelOrSource, func(s *settings) error {
		err := add(&s.Names)
		if size == 0 {
			err = errors.New("its table is empty")
		}
		if err != nil {
			return &model.Mistake{Call: c.Call, Err: err}
		}
		return nil
	})
	return c.expectGiven(o)
}
