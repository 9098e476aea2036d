package qcginkgo

import (
	"reflect"
	"sync"

	"github.com/onsi/ginkgo/v2"
	"github.com/onsi/ginkgo/v2/types"
)

// failer is where Ginkgo records how a spec ends. It does two things that the
// public API does not: it takes a location that is not on the stack, and it tells
// cheaply, after each step, whether a goroutine has failed.
type failer interface {
	GetState() types.SpecState
	Fail(message string, at types.CodeLocation)
	Skip(message string, at types.CodeLocation)
	AbortSuite(message string, at types.CodeLocation)
}

// ginkgosFailer is found by the first entry that runs.
var (
	ginkgosFailer failer
	findFailer    sync.Once
)

// failerOf finds the failer in the unexported fields of a context. If a release
// moves them, no verdict changes: failures are located in this package, and that
// of a goroutine is put down to the last step.
func failerOf(ctx ginkgo.SpecContext) failer {
	suite := field(reflect.ValueOf(ctx), "suite")
	found := valueOf[failer](field(suite, "failer"))
	if found == nil {
		return noFailer{}
	}
	return found
}

type noFailer struct{}

func (noFailer) GetState() types.SpecState             { return types.SpecStatePassed }
func (noFailer) Fail(string, types.CodeLocation)       {}
func (noFailer) Skip(string, types.CodeLocation)       {}
func (noFailer) AbortSuite(string, types.CodeLocation) {}
