package qcginkgo

import (
	"slices"

	"github.com/onsi/ginkgo/v2"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/qcginkgo/internal/model"
)

// DescribeModel declares a container that checks an application against a spec.
// Its arguments are model options, Ginkgo's decorators, and a body that declares
// the handlers, the readers and at least one source of traces. A container nested
// in the body inherits the declarations, and may override them.
func DescribeModel(name string, args ...any) bool {
	return describeModel(called("DescribeModel", args), name, args)
}

// FDescribeModel is [DescribeModel] with Ginkgo's Focus.
func FDescribeModel(name string, args ...any) bool {
	return describeModel(called("FDescribeModel", args), name, append(slices.Clip(args), ginkgo.Focus))
}

// PDescribeModel is [DescribeModel] with Ginkgo's Pending.
func PDescribeModel(name string, args ...any) bool {
	return describeModel(called("PDescribeModel", args), name, append(slices.Clip(args), ginkgo.Pending))
}

func describeModel(c call, name string, args []any) bool {
	a := c.arguments(model.OnModel, settings{FailuresDir: "testdata/failures"}, args)
	if name == "" || a.body == nil {
		c.refuse("A model needs a name, and a func() that declares its handlers, readers and sources.")
	}
	return ginkgo.Describe(name, codeLocation(c.At), a.decorators, func() {
		in := tree.current
		if in.model != nil {
			c.refuse("A model cannot be inside another. To vary a model, nest a When or a Context in it.")
		}
		in.model, in.timing = tree.suite().AddModel(name, c.At, a.settings), a.timing
		in.scope.Parent = nil // the containers around a model declare nothing of it
		tree.afterModel = nil
		a.body()
		for _, check := range tree.afterModel {
			check()
		}
		if len(in.model.Tables) == 0 {
			c.refuse("The model %q has no source of traces, so it would check nothing. "+
				"Add ExploredTraces, GeneratedTraces, CommittedTraces, ScriptedRun, RecordedRuns or Verify.", name)
		}
		c.check(in.model.CheckRequirements())
	})
}
