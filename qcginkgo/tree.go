package qcginkgo

import (
	"fmt"
	"slices"

	"github.com/onsi/ginkgo/v2"
	"github.com/onsi/ginkgo/v2/types"
)

// tree is what the suite has declared. Ginkgo builds its tree on one goroutine,
// and identically in every parallel process.
var tree suite

type suite struct {
	build   int // counts from 1; PreviewSpecs makes Ginkgo build the tree again
	current *scope
	models  []*model
	entries map[string]*entry // by their text in this run
}

// scope is a Ginkgo container, and what was declared directly in it.
type scope struct {
	parent       *scope
	model        *model
	pending      bool
	declarations []*declaration
}

func (s *scope) isWithin(outer *scope) bool {
	return s != nil && (s == outer || s.parent.isWithin(outer))
}

// checkUsed refuses declarations that no trace would ever meet.
func (s *scope) checkUsed() {
	if len(s.declarations) > 0 && !slices.ContainsFunc(s.model.entries, func(e *entry) bool { return e.scope.isWithin(s) }) {
		s.declarations[0].call.refuse("This container has no source of traces, so what it declares would never run. Sources are not inherited: add one here.")
	}
}

func init() {
	ginkgo.AddTreeConstructionNodeArgsTransformer(transformNode)
	ginkgo.ReportBeforeSuite(prefetch)
	ginkgo.ReportAfterSuite("quint-connect", finishSuite)
}

// transformNode gives each container's body a scope, and turns the argument
// that refuse passes into an error that Ginkgo reports as it does its own.
func transformNode(kind types.NodeType, _ ginkgo.Offset, text string, args []any) (string, []any, []error) {
	if kind != types.NodeTypeContainer {
		return text, args, nil
	}
	pending := slices.ContainsFunc(args, func(arg any) bool { return arg == any(ginkgo.Pending) })
	args = slices.Clone(args)
	for i, arg := range args {
		switch arg := arg.(type) {
		case refusal:
			return text, args, []error{types.GinkgoError(arg)}
		case func():
			builds := 0
			args[i] = func() {
				if builds++; builds > tree.build {
					tree = suite{build: builds}
				}
				s := &scope{parent: tree.current, pending: pending}
				if s.parent != nil {
					s.model, s.pending = s.parent.model, pending || s.parent.pending
				}
				tree.current = s
				defer func() { tree.current = s.parent }()
				arg()
				s.checkUsed()
			}
		}
	}
	return text, args, nil
}

type refusal types.GinkgoError

// call is a user's call of one of the DSL's functions.
type call struct {
	name string
	at   types.CodeLocation
}

// called describes the call of the function that calls it. Among that call's
// arguments, Ginkgo's Offset and CodeLocation have their usual effect.
func called(name string, args ...any) call {
	c := call{name, types.NewCodeLocation(2)}
	for _, arg := range flatten(args) {
		switch arg := arg.(type) {
		case ginkgo.Offset:
			c.at = types.NewCodeLocation(2 + int(arg))
		case types.CodeLocation:
			c.at = arg
		}
	}
	return c
}

// refuse ends the process with an error at the user's line.
func (c call) refuse(format string, args ...any) {
	ginkgo.Describe("", refusal{Heading: "Invalid " + c.name, Message: inert(fmt.Sprintf(format, args...)), CodeLocation: c.at})
}

func (c call) check(err error) {
	if err != nil {
		c.refuse("%v", err)
	}
}

// scope returns the container that the call is in, which must be within a model.
func (c call) scope() *scope {
	if tree.current == nil || tree.current.model == nil {
		c.refuse("%s belongs in the body of DescribeModel, or of a container within it; not at the top level, in BeforeEach or in a handler.", c.name)
	}
	return tree.current
}
