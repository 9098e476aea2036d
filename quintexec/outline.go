package quintexec

import (
	"github.com/quintconnectginkgo/quint-connect-ginkgo/quintexec/internal/derive"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/quintexec/ir"
)

// Outline tells what the traces of an init action, a step action and some runs can
// hold, with no call of Quint. The program may be that of [Runner.Typecheck].
//
// An error says why the spec cannot be steered. There is an outline even then: it
// has the variables, and the actions that Quint is likely to name steps after.
func Outline(program *ir.Program, start, step *ir.Node, runs []*ir.Node) (*ir.Outline, error) {
	var outline *ir.Outline
	spec, err := derive.New(program, derive.Roots{Starts: []*ir.Node{start}, Step: step})
	if err == nil {
		outline, err = spec.Outline()
	}
	if err != nil {
		outline = derive.Sketch(program, start, step)
	}
	for _, run := range runs {
		outline.Runs = append(outline.Runs, derive.OutlineRun(program, run))
	}
	return outline, err
}
