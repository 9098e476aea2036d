package qcginkgo_test

import (
	"os"
	"path/filepath"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	"github.com/onsi/ginkgo/v2/types"
	. "github.com/onsi/gomega"

	. "github.com/quintconnectginkgo/quint-connect-ginkgo/qcginkgo"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/qcginkgo/internal/recording"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/quintexec"
)

type (
	verdictEvent  interface{ isEvent() }
	verdictStatus string
	// Failed is a variant whose payload prints like another tag.
	Failed verdictStatus
)

func (Failed) isEvent() {}

var _ = fixture("verdicts", func() {
	dslModel("stepless", `init {} {"n":0}`, func() { dslCounter(); Action("add", func() {}) })
	dslModel("actionless", `init {} {"n":0}`, func() { dslCounter() })
	dslModel("skipping", dslCounting, func() {
		dslCounter()
		Action("add", func() { Skip("not yet") })
		RequireActions()
	})
	dslModel("unavailable", dslCounting, func() {
		Init(func() { Skip("no database") })
		Action("add", func() {})
		IgnoreState("n")
	})
	nodes := func(name, path string) {
		DescribeModel(name, FailuresDir(""), func() {
			Init(func() {})
			IgnoreState("nodes")
			State(path, func() int { return 0 })
			When("early", func() { CommittedTraces(dslTrace(`init {} {"nodes":{"#map":[["node2",{"view":0}]]}}`)) })
			When("late", func() { CommittedTraces(dslTrace(`init {} {"nodes":{"#map":[["node1",{"view":0}]]}}`)) })
		})
	}
	nodes("misspelt", `nodes["nod1"].view`)
	nodes("spelt", `nodes["node1"].view`)
	dslModel("typed", `init {} {"last":{"tag":"Down","value":{"#tup":[]}}}`, func() {
		Init(func() {})
		State("last", func() verdictEvent { return Failed("Down") })
	})
})

var _ = describe("a run that would check nothing", func() {
	DescribeTable("is judged as a whole", func(focus string, code int, texts ...string) {
		o := dslRun("verdicts", "-ginkgo.focus= "+focus+" ")
		Expect(o.code).To(Equal(code))
		for _, text := range texts {
			Expect(unwrapped(o.output)).To(MatchRegexp(text))
		}
	},
		Entry("a source without a step", "stepless", 1, `stepless: the CommittedTraces at \S+ took no step`),
		Entry("unless the model has no action", "actionless", 0, "1 Passed"),
		Entry("Skip in every action", "skipping", 1, "no trace took add", "took no step", "0 steps; 1 ended by Skip"),
		Entry("but not Skip in Init", "unavailable", 0, "1 ended by Skip"),
		Entry("a path that never fits", "misspelt", 1,
			`no state of any trace has nodes\["nod1"\].view, so its reader at verdicts_test.go`),
		Entry("unless some trace has it", "spelt", 0, "2 Passed"),
		Entry("or not all have run", "misspelt when early", 0, "1 Passed"),
		Entry("a reader's interface type counts", "typed", 1, `last +spec Down +app Failed\("Down"\)`),
	)
})

var _ = describe("a recording", func() {
	It("fails once its spec has changed or is gone, with no Quint", func() {
		p := newProject("purse").with("QUINT_BIN=/no/quint")
		r := recording.Recording{Dir: filepath.Join(p.dir, "testdata/traces"), Name: "wallet"}
		name, _, err := r.Add([]byte(strings.Join(p.logged("testdata/traces/wallet.itf.json"), "\n")))
		Expect(err).NotTo(HaveOccurred())
		spec := filepath.Join(p.dir, "testdata/wallet.qnt")
		fingerprint, err := quintexec.Fingerprint(spec)
		Expect(err).NotTo(HaveOccurred())
		manifest := recording.Manifest{Spec: "../wallet.qnt", Fingerprint: fingerprint, Flags: []string{"--seed=3"},
			Traces: []string{name}}
		Expect(r.Finish(manifest)).Error().NotTo(HaveOccurred())
		Expect(p.ginkgo("--label-filter=committed").entries(types.SpecStatePassed)).To(HaveLen(2))

		p.write("testdata/wallet.qnt", "module wallet {}")
		o := p.ginkgo("--label-filter=committed")
		Expect(o.entries(types.SpecStatePassed)).To(ConsistOf("wallet committed wallet.itf.json"))
		Expect(sourcesFailure(o, "wallet committed "+name)).To(
			ContainSubstring("go tool qcginkgo record testdata/wallet.qnt --seed=3\n"))

		Expect(os.Remove(spec)).To(Succeed())
		Expect(sourcesFailure(p.ginkgo("--label-filter=committed"), "wallet committed "+name)).To(
			ContainSubstring("wallet.qnt cannot be read"))
	})
})

var _ = describe("a known failure", needsQuint, func() {
	It("is replayed by every run, and the other saved traces are tidied away", func() {
		const saved = "wallet generated saved: funds[*] differs after pay"
		fixed := newPurseProject("purse")
		buggy := fixed.with("PURSE_BUG=pay")
		files := func() []string {
			names, err := filepath.Glob(filepath.Join(fixed.dir, "testdata/failures/*.json"))
			Expect(err).NotTo(HaveOccurred())
			for i, name := range names {
				names[i] = filepath.Base(name)
			}
			return names
		}
		first := buggy.ginkgo("--procs=2", "--label-filter=generated")
		Expect(len(files())).To(BeNumerically(">", 40))
		shortest := filepath.Base(reportEntries(first.spec("wallet generated trace15"), "saved")[0])
		fixed.write("testdata/failures/wallet-seed9-trace1.itf.json", "the user's own")
		fixed.write("testdata/failures/wallet-seed1-trace7.itf.json", "edited by the user")

		By("traces that miss the bug, as no first step can pay")
		lucky := []string{"QUINT_SEED=2", "QUINT_TRACES=1", "QUINT_MAX_STEPS=1"}
		Expect(buggy.with(lucky...).ginkgo("--label-filter=generated").entries(types.SpecStateFailed)).To(
			ConsistOf(saved))
		Expect(files()).To(ConsistOf(shortest, "wallet-seed9-trace1.itf.json", "wallet-seed1-trace7.itf.json"))

		By("a pass, which may be luck")
		Expect(fixed.with(lucky...).ginkgo().entries(types.SpecStatePassed)).To(ContainElement(saved))
		Expect(buggy.ginkgo("--label-filter=saved").entries(types.SpecStateFailed)).To(ConsistOf(saved))

		By("another version of the spec")
		fixed.write("testdata/wallet.qnt", "module wallet {}")
		o := buggy.ginkgo("--label-filter=saved")
		Expect(o.code).To(BeZero())
		Expect(o.output).To(ContainSubstring(shortest + " is a failure of another version of testdata/wallet.qnt"))

		By("deleting the file")
		Expect(os.Remove(filepath.Join(fixed.dir, "testdata/failures", shortest))).To(Succeed())
		Expect(buggy.ginkgo("--dry-run").entries(anyEnd)).NotTo(ContainElement(saved))
	})
})
