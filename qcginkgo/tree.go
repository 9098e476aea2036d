package qcginkgo

import (
	"fmt"
	"os"
	"slices"

	"github.com/onsi/ginkgo/v2"
	"github.com/onsi/ginkgo/v2/types"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/qcginkgo/internal/check"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/qcginkgo/internal/invocation"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/qcginkgo/internal/model"
)

func init() {
	ginkgo.AddTreeConstructionNodeArgsTransformer(transformNode)
	ginkgo.ReportBeforeSuite(beforeSuite)
	ginkgo.ReportAfterSuite("quint-connect", afterSuite)
}

// tree is what the suite has declared. Ginkgo builds its tree on one goroutine,
// and identically in every parallel process.
var tree declarations

type declarations struct {
	build   int // counts from 1; PreviewSpecs makes Ginkgo build the tree again
	current *container
	checked *check.Suite // nil until there is a model
	filed   map[*check.Table]filing
	// afterModel has checks that wait for the end of the current model's body.
	afterModel []func()
}

// suite returns what the models are added to.
func (d *declarations) suite() *check.Suite {
	if d.checked != nil {
		return d.checked
	}
	given, _ := ginkgo.GinkgoConfiguration()
	config := check.Config{
		Seed: given.RandomSeed, Repeats: invocation.Repeats(),
		Focus: given.FocusStrings, OnlyFailed: given.FocusFailures != "",
	}
	if isParallel() {
		config.Shared = fmt.Sprint(os.Getppid(), given.ParallelHost)
	}
	d.checked, d.filed = check.NewSuite(host{}, config), map[*check.Table]filing{}
	return d.checked
}

// container is a Ginkgo container whose body is running. All but its scope is
// inherited from the one around it.
type container struct {
	scope            *model.Scope
	model            *check.Model
	timing           []any
	pending, focused bool
}

// transformNode has each container's body run as the current one, and turns a
// refusal into an error.
func transformNode(kind types.NodeType, _ ginkgo.Offset, text string, args []any) (string, []any, []error) {
	if kind != types.NodeTypeContainer {
		return text, args, nil
	}
	args = slices.Clone(args)
	for i, arg := range args {
		switch arg := arg.(type) {
		case refusal:
			return text, args, []error{types.GinkgoError(arg)}
		case func():
			builds := 0
			args[i] = func() {
				builds++
				if builds > tree.build {
					tree = declarations{build: builds}
				}
				enter(args, arg)
			}
		}
	}
	return text, args, nil
}

// enter runs the body of a container that has these arguments.
func enter(args []any, body func()) {
	outer := tree.current
	var inner container
	if outer != nil {
		inner = *outer
	}
	inner.scope = &model.Scope{Parent: inner.scope, Context: specContexts}
	inner.pending = inner.pending || has(args, ginkgo.Pending)
	inner.focused = inner.focused || has(args, ginkgo.Focus)
	tree.current = &inner
	defer func() { tree.current = outer }()
	body()

	first, declares := inner.scope.FirstCall()
	if declares && len(inner.model.TablesWithin(inner.scope)) == 0 {
		call{first}.refuse("This container has no source of traces, so what it declares would never run. " +
			"Sources are not inherited: add one here.")
	}
}

// has reports whether a mark, such as Pending, is among a node's arguments.
func has(args []any, mark any) bool {
	return slices.ContainsFunc(args, func(arg any) bool { return arg == mark })
}
