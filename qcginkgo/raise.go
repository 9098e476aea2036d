package qcginkgo

import (
	"reflect"

	"github.com/onsi/ginkgo/v2"
	"github.com/onsi/ginkgo/v2/types"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/qcginkgo/internal/check"
)

// raise ends the running spec, at the user's line.
func raise(ctx ginkgo.SpecContext, end *check.Raised) {
	at := codeLocation(end.At)
	at.FullStackTrace = end.Stack
	f := failerOf(ctx)
	record, stop := f.Fail, ginkgo.Fail
	switch end.Ending {
	case check.Skipped:
		record, stop = f.Skip, ginkgo.Skip
	case check.Aborted:
		record, stop = f.AbortSuite, ginkgo.AbortSuite
	}
	record(end.Message, at)
	stop(end.Message) // Ginkgo keeps the first that it was told
}

// failer is where Ginkgo records how a spec ends.
type failer interface {
	Fail(message string, at types.CodeLocation)
	Skip(message string, at types.CodeLocation)
	AbortSuite(message string, at types.CodeLocation)
}

// failerOf finds Ginkgo's failer in the unexported fields of its context. Fail takes
// its location from the stack, which no longer has the user's code on it. If a
// release moves the fields, only the location is lost.
func failerOf(ctx ginkgo.SpecContext) failer {
	rv := reflect.ValueOf(ctx)
	for _, name := range []string{"suite", "failer"} {
		rv = reflect.Indirect(rv)
		if rv.Kind() != reflect.Struct {
			return noFailer{}
		}
		rv = rv.FieldByName(name)
	}
	if rv.Kind() != reflect.Pointer {
		return noFailer{}
	}
	if found, ok := reflect.NewAt(rv.Type().Elem(), rv.UnsafePointer()).Interface().(failer); ok {
		return found
	}
	return noFailer{}
}

type noFailer struct{}

func (noFailer) Fail(string, types.CodeLocation)       {}
func (noFailer) Skip(string, types.CodeLocation)       {}
func (noFailer) AbortSuite(string, types.CodeLocation) {}
