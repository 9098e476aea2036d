package qcginkgo

import (
	"errors"
	"fmt"

	"github.com/onsi/ginkgo/v2"
	"github.com/onsi/ginkgo/v2/types"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/qcginkgo/internal/model"
)

// call is a user's call of one of the DSL's functions.
type call struct{ model.Call }

// called describes the call of the function that calls it. Among that call's
// arguments, Ginkgo's Offset and CodeLocation have their usual effect.
func called(name string, args ...any) call {
	at := types.NewCodeLocation(2)
	for _, arg := range flatten(args) {
		switch arg := arg.(type) {
		case ginkgo.Offset:
			at = types.NewCodeLocation(2 + int(arg))
		case types.CodeLocation:
			at = arg
		}
	}
	return call{model.Call{Name: name, At: location(at)}}
}

func location(at types.CodeLocation) model.Location {
	return model.Location{File: at.FileName, Line: at.LineNumber}
}

func codeLocation(at model.Location) types.CodeLocation {
	return types.CodeLocation{FileName: at.File, LineNumber: at.Line}
}

// refusal is an argument that transformNode turns into an error.
type refusal types.GinkgoError

// refuse ends the process with an error at the user's line, as Ginkgo does with its own.
func (c call) refuse(format string, args ...any) {
	message := inert(fmt.Sprintf(format, args...))
	ginkgo.Describe("", refusal{Heading: "Invalid " + c.Name, Message: message, CodeLocation: codeLocation(c.At)})
}

// check refuses the call if there is an error.
func (c call) check(err error) {
	if elsewhere, ok := errors.AsType[*model.Mistake](err); ok {
		c = call{elsewhere.Call}
	}
	if err != nil {
		c.refuse("%v", err)
	}
}

// container returns the one that the call is in, which must be within a model.
func (c call) container() *container {
	if tree.current == nil || tree.current.model == nil {
		c.refuse("%s belongs in the body of DescribeModel, or of a container within it; "+
			"not at the top level, in BeforeEach or in a handler.", c.Name)
	}
	return tree.current
}

func (c call) function(fn any) model.Function {
	f, err := model.Closure(c.Call, fn)
	c.check(err)
	return f
}
