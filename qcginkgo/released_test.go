package qcginkgo_test

import (
	"os"
	"path/filepath"

	. "github.com/onsi/ginkgo/v2"
	"github.com/onsi/ginkgo/v2/types"
	. "github.com/onsi/gomega"

	. "github.com/quintconnectginkgo/quint-connect-ginkgo/qcginkgo"
)

// The first release wrote the files in testdata/released. They must never be made anew.
var _ = fixture("released", func() {
	DescribeModel("wallet", Spec("released/wallet.qnt"), func() {
		purseDriver()
		When("recorded", func() { CommittedTraces("released/traces/*.itf.json") })
		When("saved", func() { CommittedTraces("released/failures/*.itf.json") })
	})
})

var _ = describe("Files that the first release wrote", func() {
	var p *project
	BeforeEach(func() {
		p = newProject("released").with("QUINT_BIN=absent")
		Expect(os.CopyFS(filepath.Join(p.dir, "released"), os.DirFS("testdata/released"))).To(Succeed())
	})

	It("replay to their ends", func() {
		o := p.ginkgo()
		Expect(o.entries(types.SpecStatePassed)).To(HaveLen(3))
		Expect(unwrapped(o.summaryOf("wallet"))).To(
			ContainSubstring("3 (3 distinct), 22 steps actions decline 4, pay 3, topUp 15"))
	})

	It("still show the failure that was saved", func() {
		o := p.with("PURSE_BUG=pay").ginkgo()
		const saved = "wallet when saved committed wallet-seed1-trace4.itf.json"
		Expect(o.entries(types.SpecStateFailed)).To(ConsistOf(saved))
		Expect(o.spec(saved).Failure.Message).To(ContainSubstring("> 5  pay(owner: "))
	})

	It("still tell, by their list, that the spec has changed", func() {
		p.write("released/wallet.qnt", "module wallet {}")
		o := p.ginkgo("--focus", "recorded")
		Expect(o.entries(types.SpecStateFailed)).To(HaveLen(2))
		Expect(o.output).To(ContainSubstring("qcginkgo record released/wallet.qnt --max-steps=5 --traces=2"))
	})
})
