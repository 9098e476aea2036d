package qcginkgo_test

import (
	"os"
	"path/filepath"
	"runtime"

	. "github.com/onsi/ginkgo/v2"
	"github.com/onsi/ginkgo/v2/types"
	. "github.com/onsi/gomega"

	. "github.com/quintconnectginkgo/quint-connect-ginkgo/qcginkgo"
)

// verifyBank declares a model of a bank, whose spec keeps its action and picks in variables.
func verifyBank(name string, allowsOverdraft bool, sources func()) {
	DescribeModel(name, Spec("specs/bank.qnt"), ActionPath("lastAction"), NondetPath("lastPick"), func() {
		var balances map[string]int
		var refusal string
		Init(func() { balances, refusal = map[string]int{"alice": 0, "bob": 0}, "" })
		Action("deposit", func(who string, amount int) { balances[who] += amount })
		Action("withdraw", func(who string, amount int) {
			if amount > balances[who] && !allowsOverdraft {
				refusal = "no funds"
				return
			}
			balances[who] -= amount
		})
		State("balances", func() map[string]int { return balances })
		State("lastError", func() string { return refusal })
		sources()
	})
}

// verifyProject returns a project whose Quint is a stand-in that finds that counterexample.
func verifyProject(fixture, counterexample string) *project {
	GinkgoHelper()
	if runtime.GOOS == "windows" {
		Skip("the stand-in is a shell script")
	}
	p := sourcesProject(fixture)
	p.write("specs/bank.qnt", "module bank {}")
	standIn := filepath.Join(p.dir, "specs", "quint.sh")
	Expect(os.Chmod(standIn, 0o777)).To(Succeed())
	counterexample, err := filepath.Abs(counterexample)
	Expect(err).NotTo(HaveOccurred())
	return p.with("QUINT_BIN="+standIn, "COUNTEREXAMPLE="+counterexample)
}

var _ = fixture("verify", func() {
	verifyBank("lax", true, func() {
		Verify("holds")
		Verify("holdsBriefly", MaxSteps(4))
		Verify("holdsAlways", Checker("tlc"))
		VerifyTemporal("holdsInTheEnd")
		Verify("solvent")
		Verify("solventAlways", Checker("tlc"))
		VerifyTemporal("repaid")
		for _, trouble := range []string{"stuck", "silent", "noJava", "garbled"} {
			Verify(trouble)
		}
	})
	verifyBank("strict", false, func() { Verify("solvent") })
	DescribeModel("pathless", Spec("specs/bank.qnt"), func() {
		Init(func() {})
		State("balances", func() map[string]int { return nil })
		IgnoreState("lastAction", "lastError", "lastPick")
		Verify("solvent")
	})
})

var _ = describe("Verify", Ordered, ContinueOnFailure, func() {
	const counterexample = "testdata/sources/overdrawn.itf.json"
	var p *project
	var o outcome
	BeforeAll(func() {
		p = verifyProject("verify", counterexample)
		o = p.ginkgo()
	})

	DescribeTable("passes a property that holds, and says how far",
		func(property, scope string) {
			spec := o.spec("lax verified " + property)
			Expect(spec.State).To(Equal(types.SpecStatePassed))
			Expect(spec.Labels()).To(ConsistOf("quint", "generated", "verified"))
			Expect(o.output).To(ContainSubstring(property + " holds " + scope))
		},
		Entry("by default", "holds", "in every execution of up to 10 steps (apalache)"),
		Entry("with MaxSteps", "holdsBriefly", "in every execution of up to 4 steps (apalache)"),
		Entry("under TLC", "holdsAlways", "in every reachable state (tlc)"),
		Entry("a temporal one", "holdsInTheEnd", "in every reachable state (tlc)"),
	)

	DescribeTable("fails, and tells the outcomes apart",
		func(entry, gist, golden string) { sourcesExpect(o, entry, gist, "verify-"+golden) },
		Entry("the application reproduces the counterexample", "lax verified solvent", "reproduces the counterexample",
			"reproduced"),
		Entry("the application departs from it", "strict verified solvent", "departs from the counterexample at step 2",
			"departs"),
		Entry("it names no actions", "pathless verified solvent", "add ActionPath", "no-actions"),
		Entry("it cannot be read", "lax verified garbled", "cannot be read", "garbled"),
		Entry("TLC writes none", "lax verified solventAlways", "tlc writes no trace", "tlc"),
		Entry("a temporal property is violated", "lax verified repaid", "violates repaid", "temporal"),
		Entry("the spec deadlocks", "lax verified stuck", "no step is enabled", "deadlock"),
		Entry("the checker writes no result", "lax verified silent", "nothing was checked", "no-result"),
		Entry("the checker does not start", "lax verified noJava", "java: not found", "no-checker"),
	)

	It("saves the counterexample as the checker wrote it", func() {
		want, err := os.ReadFile(counterexample)
		Expect(err).NotTo(HaveOccurred())
		saved, err := filepath.Glob(filepath.Join(p.dir, "testdata/failures/lax-*solvent.itf.json"))
		Expect(err).NotTo(HaveOccurred())
		Expect(saved).To(HaveLen(1))
		Expect(os.ReadFile(saved[0])).To(Equal(want))
	})
})
