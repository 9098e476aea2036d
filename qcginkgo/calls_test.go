package qcginkgo_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	"github.com/onsi/ginkgo/v2/types"
	. "github.com/onsi/gomega"

	. "github.com/quintconnectginkgo/quint-connect-ginkgo/qcginkgo"
)

// callsSlip is what each application below gets wrong by.
func callsSlip() int { return len(os.Getenv("CALLS_BUG")) }

// callsCase declares a model of a spec in testdata/cases, which has a level.
func callsCase(name, spec string, body func(level *int)) {
	DescribeModel(name, Spec("testdata/cases/"+spec+".qnt"), func() {
		level := new(int)
		Init(func() { *level = 0 })
		State("level", func() int { return *level })
		body(level)
	})
}

var _ = fixture("calls", func() {
	callsCase("shadowed", "pick-shadowed", func(level *int) {
		Action("fill", func(v int) { *level += v + callsSlip() })
		GeneratedTraces(2, MaxSteps(6))
	})
	callsCase("whole", "step-with-then", func(level *int) {
		Action("rinse", func() { *level += 4 + callsSlip() })
		GeneratedTraces(2, MaxSteps(6))
	})
	callsCase("parts", "step-with-then", func(level *int) {
		Action("fill", func() { *level += 5 })
		Action("drain", func() { *level -= 1 + callsSlip() })
		GeneratedTraces(2, MaxSteps(6))
	})
	callsCase("guarded", "label-guard", func(level *int) {
		Action("fill", func() { *level++ })
		Action("drain", func() { *level -= 1 + callsSlip() })
		GeneratedTraces(2, MaxSteps(6))
	})
	callsCase("asserting", "run-assert-step", func(level *int) {
		Action("fill", func() { *level += 1 + callsSlip() })
		ScriptedRun("checkedTest")
	})
	DescribeModel("late", Spec("testdata/cases/late-variable.qnt"), func() {
		var tank struct{ level, round int }
		Init(func() { tank.level, tank.round = 1, 0 })
		Action("turn", func() { tank.level, tank.round = tank.level+1, tank.round+1+callsSlip() })
		States(func() any { return tank })
		GeneratedTraces(2, MaxSteps(6))
	})
	DescribeModel("tanks", Spec("specs/tanks.qnt"), Main("tanks"), func() {
		var left, right, mark int
		Init(func(first int) { left, right, mark = 0, 0, first })
		Action("L::fill", func(litres int) { left += litres })
		Action("fill", func(litres int) { right += litres + callsSlip() })
		Action("setMark", func(value int) { mark = value })
		Action("nudge", func(nudged int, spare *int) {
			Expect(spare).To(BeNil())
			mark = nudged + callsSlip()
		})
		Action("repeat", func(spare int) { GinkgoWriter.Println(spare) })
		State("L::level", func() int { return left })
		State("R::level", func() int { return right })
		State("mark", func() int { return mark })
		GeneratedTraces(2, MaxSteps(12))
		ScriptedRun("nudgeTest")
	})
	DescribeModel("branches", Spec("specs/tanks.qnt"), Main("branches"), func() {
		var level int
		Init(func() { level = 0 })
		Action("step#1", func(by int) { level += by + callsSlip() })
		Action("step#2", func() { level = 0 })
		State("level", func() int { return level })
		GeneratedTraces(2, MaxSteps(12))
		RequireActions()
	})
})

var _ = describe("Steps as calls", needsQuint, Ordered, ContinueOnFailure, func() {
	var p *project
	var passing, failing outcome
	BeforeAll(func() {
		p = sourcesProject("calls").with("QUINT_SHRINK=off")
		passing = p.ginkgo()
		failing = p.with("CALLS_BUG=1").ginkgo()
	})

	It("passes correct applications", func() {
		Expect(passing.code).To(BeZero())
		Expect(passing.entries(types.SpecStatePassed)).To(HaveLen(16))
		Expect(passing.summaryOf("whole")).To(ContainSubstring("rinse 12"))
		Expect(passing.summaryOf("parts")).To(ContainSubstring("drain 12, fill 12"))
	})

	It("catches a planted bug in each, and shows the calls", func() {
		var firsts []string
		for _, model := range []string{"shadowed", "whole", "parts", "guarded", "late", "tanks", "branches"} {
			firsts = append(firsts, sourcesFailure(failing, model+" generated trace0"))
		}
		firsts = append(firsts, sourcesFailure(failing, "asserting scripted checkedTest"))
		firsts = append(firsts, sourcesFailure(failing, "tanks scripted nudgeTest"))
		for i, message := range firsts {
			firsts[i], _, _ = strings.Cut(message, "\n\n  handler ")
		}
		expectGolden("calls", strings.Join(firsts, "\n\n"))
	})

	It("gives each step of a run its own pick, even one that the step does not use", func() {
		spares := sourcesLevels(passing, "tanks scripted nudgeTest")
		Expect(slices.Compact(spares)).To(HaveLen(3))
	})

	It("replays the saved failures without Quint", func() {
		offline := p.with("QUINT_BIN="+filepath.Join(p.dir, "absent"), "QUINT_CACHE="+GinkgoT().TempDir())
		Expect(offline.ginkgo("--label-filter=saved").entries(types.SpecStatePassed)).To(HaveLen(9))
		again := offline.with("CALLS_BUG=1").ginkgo("--label-filter=saved")
		Expect(again.entries(types.SpecStateFailed)).To(HaveLen(9))
		Expect(again.output).To(ContainSubstring("R::fill(litres: "))
	})
})

var _ = fixture("calls-choice", func() {
	DescribeModel("served", Spec("specs/dial.qnt"), func() {
		level := sourcesDial()
		Init(func() { *level = 0 })
		When("misspelt", func() {
			Action("duoble", func() { Fail("it ran") })
			Action("jump", func() { Fail("it ran") })
			GeneratedTraces(2, MaxSteps(4))
		})
	})
	Describe("within", func() {
		DescribeModel("a container", Spec("specs/dial.qnt"), func() {
			level := sourcesDial()
			Init(func() { *level = 0 })
			Action("spare", func() { Fail("it ran") })
			GeneratedTraces(2, MaxSteps(4))
		})
	})
	DescribeModel("unsteerable", Spec("specs/tanks.qnt"), Main("unsteerable"), func() {
		var level int
		Init(func() { level = 0 })
		Action("fill", func() { level++ })
		Action("other::fill", func() { Fail("it ran") })
		State("level", func() int { return level })
		GeneratedTraces(1, MaxSteps(2))
	})
})

var _ = describe("The choice between labels and calls", needsQuint, Ordered, ContinueOnFailure, func() {
	var p *project
	var o outcome
	BeforeAll(func() {
		p = sourcesProject("calls-choice").withQuintScript(`exec "$REAL" "$@"`)
		o = p.ginkgo()
	})

	It("asks Quint once for a suite that its labels serve", func() {
		Expect(o.entries(types.SpecStatePassed)).To(ContainElement("served when misspelt generated trace1"))
		var calls []string
		Expect(p.logged("quint.log")).To(ContainElement(ContainSubstring("dial.qnt"), &calls))
		Expect(calls).To(ConsistOf(HavePrefix("run ")))
	})

	It("falls back to labels where the spec cannot be steered, and says why", func() {
		Expect(o.spec("unsteerable generated trace0").State).To(Equal(types.SpecStatePassed))
		Expect(o.summaryOf("unsteerable")).To(MatchRegexp(`no calls +steps go by Quint's own .* cannot steer: .*tanks`))
		Expect(o.summaryOf("served")).NotTo(ContainSubstring("no calls"))
	})

	It("fails the suite for a nested handler that names no action", func() {
		Expect(o.code).To(Equal(1))
		Expect(unwrapped(o.output)).To(ContainSubstring(`the spec has no action "duoble" (did you mean "double"?)`))
		Expect(o.output).NotTo(ContainSubstring(`no action "jump"`))
		Expect(o.entries(types.SpecStatePassed)).To(ContainElement("within a container generated trace0"))
		Expect(unwrapped(o.output)).NotTo(ContainSubstring(`no action "spare"`), "it is not nested in its model")
	})
})
