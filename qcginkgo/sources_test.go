package qcginkgo_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	"github.com/onsi/ginkgo/v2/types"
	. "github.com/onsi/gomega"

	. "github.com/quintconnectginkgo/quint-connect-ginkgo/qcginkgo"
)

// sourcesProject returns a project that also has testdata/sources, as specs/.
func sourcesProject(fixture string) *project {
	GinkgoHelper()
	p := newProject(fixture)
	Expect(os.CopyFS(filepath.Join(p.dir, "specs"), os.DirFS("testdata/sources"))).To(Succeed())
	return p.with("QUINT_SEED=1")
}

// sourcesFailure returns the message of an entry that must have failed.
func sourcesFailure(o outcome, entry string) string {
	GinkgoHelper()
	Expect(o.spec(entry).State).To(Equal(types.SpecStateFailed))
	return o.spec(entry).Failure.Message
}

// sourcesExpect checks that an entry failed with a gist, and pins the whole message.
func sourcesExpect(o outcome, entry, gist, golden string) {
	GinkgoHelper()
	Expect(sourcesFailure(o, entry)).To(ContainSubstring(gist))
	expectGolden(golden, sourcesFailure(o, entry))
}

// sourcesDial declares the driver of specs/dial.qnt. It prints each level that is read.
func sourcesDial() *int {
	level := new(int)
	Action("turn", func(by int) { *level += by })
	Action("jump", func(mark int) { *level = mark })
	Action("double", func() {
		*level *= 2
		if os.Getenv("DIAL_SLIPS") != "" {
			*level++
		}
	})
	State("level", func() int { GinkgoWriter.Println(*level); return *level })
	return level
}

// sourcesLevels returns the levels that the dial went through in an entry.
func sourcesLevels(o outcome, entry string) (levels []int) {
	GinkgoHelper()
	for field := range strings.FieldsSeq(o.spec(entry).CapturedGinkgoWriterOutput) {
		level, err := strconv.Atoi(field)
		Expect(err).NotTo(HaveOccurred())
		levels = append(levels, level)
	}
	return levels
}

var _ = fixture("sources-scripted", func() {
	DescribeModel("dial", Spec("specs/dial.qnt"), func() {
		level := sourcesDial()
		Init(func() { *level = 0 })
		for _, run := range []string{"aTest", "refusedTest", "literalTest", "wrongTest", "aTes"} {
			ScriptedRun(run)
		}
	})
	DescribeModel("logged", Spec("specs/dial.qnt"), Main("logged"), ActionPath("last"), func() {
		level := sourcesDial()
		Init(func(start int) { *level = start })
		ScriptedRun("doubleTest")
	})
})

var _ = describe("ScriptedRun", needsQuint, Ordered, ContinueOnFailure, func() {
	var p *project
	var o outcome
	calls := func() []string {
		log, err := os.ReadFile(filepath.Join(p.dir, "calls.log"))
		Expect(err).NotTo(HaveOccurred())
		return regexp.MustCompile(`(?m)^(test|run) .*`).FindAllString(string(log), -1)
	}
	BeforeAll(func() {
		p = sourcesProject("sources-scripted")
		p.write("log.cjs",
			`require("fs").appendFileSync(__dirname + "/calls.log", process.argv.slice(2).join(" ") + "\n")`)
		p = p.with(fmt.Sprintf("NODE_OPTIONS=--require %q", filepath.Join(p.dir, "log.cjs")))
		o = p.ginkgo()
	})

	It("replays a run of a spec that does not record its actions, and not one whose name is longer", func() {
		Expect(o.spec("dial scripted aTest").State).To(Equal(types.SpecStatePassed))
		levels := sourcesLevels(o, "dial scripted aTest")
		Expect(levels).To(HaveLen(4))
		Expect(levels[3]).To(And(BeNumerically(">", 0), Equal(2*levels[2])))
		Expect(o.spec("dial scripted aTest").Labels()).To(ConsistOf("quint", "generated", "scripted"))
		Expect(o.output).NotTo(ContainSubstring("aTestTwo"))
	})

	It("does not take the end of a .fail() for a step", func() {
		Expect(o.spec("dial scripted refusedTest").State).To(Equal(types.SpecStatePassed))
		Expect(sourcesLevels(o, "dial scripted refusedTest")).To(HaveLen(2))
	})

	It("gives handlers their picks where ActionPath holds only the name", func() {
		Expect(o.spec("logged scripted doubleTest").State).To(Equal(types.SpecStatePassed))
		Expect(sourcesLevels(o, "logged scripted doubleTest")).To(
			HaveExactElements(BeNumerically(">", 0), BeNumerically(">", 1)))
	})

	It("blames the spec for a failing expect, with Quint's reason", func() {
		sourcesExpect(o, "dial scripted wrongTest", "Expect condition does not hold", "sources-run-fails")
		Expect(sourcesLevels(o, "dial scripted wrongTest")).To(BeEmpty())
	})

	It("fails for a name that only begins a run's", func() {
		sourcesExpect(o, "dial scripted aTes", "has no run called aTes;", "sources-no-run")
	})

	It("gives a handler a literal argument", func() {
		Expect(o.spec("dial scripted literalTest").State).To(Equal(types.SpecStatePassed))
		Expect(sourcesLevels(o, "dial scripted literalTest")).To(Equal([]int{0, 7}))
	})

	It("judges the runs of each model with one quint test", func() {
		var verdicts []string // a failure's reason takes a second call, without --out
		Expect(calls()).To(ContainElement(MatchRegexp(`^test .* --out `), &verdicts))
		Expect(verdicts).To(ConsistOf(ContainSubstring("wrongTest"), ContainSubstring("doubleTest")))
	})

	It("has the same trace under a focus, and catches a bug in its last step", func() {
		before := calls()
		alone := p.with("DIAL_SLIPS=1").ginkgo("--focus", "aTest$")
		Expect(calls()).To(Equal(before), "the focus changed what Quint is asked")
		Expect(sourcesLevels(alone, "dial scripted aTest")[:3]).To(Equal(sourcesLevels(o, "dial scripted aTest")[:3]))
		sourcesExpect(alone, "dial scripted aTest", "at step 3 of 3", "sources-last-step")
	})
})

var _ = fixture("sources-seeded", func() {
	DescribeModel("logged", Spec("specs/dial.qnt"), Main("logged"), ActionPath("last"), func() {
		level := sourcesDial()
		Init(func(s Step) { Expect(s.After.Decode("level", level)).To(Succeed()) })
		ScriptedRun("doubleTest")
		ScriptedRun("twiceTest", Seed(7))
	})
})

var _ = describe("A ScriptedRun with a Seed of its own", needsQuint, func() {
	It("has the same trace under the QUINT_SEED of its reproduce line", thorough, func() {
		p := sourcesProject("sources-seeded")
		levels := func(env string) []int { return sourcesLevels(p.with(env).ginkgo(), "logged scripted twiceTest") }
		Expect(levels("QUINT_SEED=7")).To(And(HaveLen(3), Equal(levels("QUINT_SEED="))))
	})
})

var _ = fixture("sources-glob", func() {
	DescribeModel("wallet", func() { purseDriver(); CommittedTraces(os.Getenv("PURSE_GLOB")) })
})

var _ = describe("CommittedTraces", func() {
	It("takes saved failures only if the glob names their folder", func() {
		p := newProject("sources-glob")
		p.write("testdata/failures/wallet-saved.itf.json",
			strings.Join(p.logged("testdata/traces/wallet.itf.json"), "\n"))
		Expect(p.with("PURSE_GLOB=testdata/**/wallet*.json").ginkgo().entries(anyEnd)).To(
			ConsistOf("wallet committed traces/wallet.itf.json"))
		Expect(p.with("PURSE_GLOB=testdata/failures/*.json").ginkgo().entries(anyEnd)).To(
			ConsistOf("wallet committed wallet-saved.itf.json"))
	})
})

var _ = fixture("sources-aimed", func() {
	DescribeModel("dial", Spec("specs/dial.qnt"), func() {
		level := sourcesDial()
		Init(func() { *level = 0 })
		When("aimed", func() { GeneratedTraces(2, Reaching("level == 77"), Invariants("natural")) })
		When("checked", func() { GeneratedTraces(2, Invariants("natural", "low")) })
	})
})

var _ = describe("GeneratedTraces", needsQuint, Ordered, ContinueOnFailure, func() {
	var o outcome
	BeforeAll(func() { o = sourcesProject("sources-aimed").ginkgo() })

	It("ends each trace where Reaching holds", thorough, func() {
		Expect(o.entries(types.SpecStatePassed)).To(
			ConsistOf("dial when aimed generated trace0", "dial when aimed generated trace1"))
		first, second := sourcesLevels(o, "dial when aimed generated trace0"),
			sourcesLevels(o, "dial when aimed generated trace1")
		Expect([]int{first[len(first)-1], second[len(second)-1]}).To(HaveEach(77))
		Expect(first).NotTo(Equal(second))
	})

	It("replays nothing of a spec that breaks one of Invariants", func() {
		sourcesExpect(o, "dial when checked generated trace0", "Invariant violated: low", "sources-invariant")
		Expect(sourcesFailure(o, "dial when checked generated trace1")).To(ContainSubstring("breaks its own invariant"))
		Expect(sourcesLevels(o, "dial when checked generated trace0")).To(BeEmpty())
		Expect(sourcesLevels(o, "dial when checked generated trace1")).To(BeEmpty())
	})
})

var _ = fixture("sources-choreo", func() {
	for name, options := range map[string][]any{"forgetful": {ActionPath("extensions.actionTaken")}, "bare": nil} {
		DescribeModel(name, append(options, func() {
			Init(func() {})
			Action("TimesOut", func() {})
			State("system", func() map[string]string { return nil })
			CommittedTraces("specs/twophase.itf.json")
		})...)
	}
})

var _ = describe("A spec in Choreo's shape", func() {
	It("fails without StatePath, and names it", func() {
		o := sourcesProject("sources-choreo").ginkgo()
		sourcesExpect(o, "forgetful committed twophase.itf.json", `StatePath("s")`, "sources-no-state-path")
		Expect(sourcesFailure(o, "bare committed twophase.itf.json")).To(ContainSubstring(`StatePath("s")`))
	})
})
