package qcginkgo_test

import (
	"os"
	"path/filepath"

	. "github.com/onsi/ginkgo/v2"
	"github.com/onsi/ginkgo/v2/types"
	. "github.com/onsi/gomega"

	. "github.com/quintconnectginkgo/quint-connect-ginkgo/qcginkgo"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/qcginkgo/internal/recorded"
)

const (
	topUpLine = `{"action":"topUp","args":{"owner":"ada","amount":25}}` + "\n"
	payLine   = `{"action":"pay","args":{"owner":"ada","payee":"ben","amount":20},` +
		`"state":{"funds":{"ada":5,"ben":20,"cy":0}}}` + "\n"
)

var _ = fixture("recorded", func() {
	DescribeModel("wallet", Spec("testdata/wallet.qnt"), func() { RecordedRuns("logs/**/*.jsonl") })
})

var _ = fixture("recorded late", func() {
	BeforeSuite(func() {
		Expect(os.MkdirAll("new", 0o777)).To(Succeed())
		for file, text := range map[string]string{
			"new/a.jsonl": "{", "old/b.jsonl": payLine, "old/late.jsonl": topUpLine + "{",
		} {
			Expect(os.WriteFile(file, []byte(text), 0o666)).To(Succeed())
		}
		Expect(os.Chdir("testdata")).To(Succeed())
	})
	AfterSuite(func() { Expect(os.Chdir("..")).To(Succeed()) })
	DescribeModel("wallet", Spec("testdata/wallet.qnt"), func() {
		RecordedRuns("new/*.jsonl")
		RecordedRuns("old/*.jsonl")
		RecordedRuns("logs/none.jsonl")
	})
})

var _ = describe("RecordedRuns", needsQuint, func() {
	It("has an entry for each log, and needs no driver", func() {
		p := newProject("recorded")
		p.write("logs/good.jsonl", topUpLine+payLine)
		p.write("logs/eu/overdrawn.jsonl", topUpLine+"\n"+payLine+payLine)
		p.write("logs/lost.jsonl", topUpLine+topUpLine+payLine)
		p.write("logs/empty.jsonl", "")
		p.write("logs/huge.jsonl", "")
		Expect(os.Truncate(filepath.Join(p.dir, "logs/huge.jsonl"), recorded.MaxFileSize+1)).To(Succeed())

		o := p.ginkgo("--label-filter", "generated && recorded")
		Expect(o.entries(types.SpecStatePassed)).To(ConsistOf("wallet recorded good.jsonl"))
		var messages string
		for _, name := range []string{"eu/overdrawn", "lost", "empty", "huge"} {
			messages += o.spec("wallet recorded "+name+".jsonl").Failure.Message + "\n\n"
		}
		expectGolden("recorded", messages)
		at := o.spec("wallet recorded eu/overdrawn.jsonl").Failure.Location
		Expect(filepath.ToSlash(at.String())).To(HaveSuffix("logs/eu/overdrawn.jsonl:4"))
		Expect(o.output).To(ContainSubstring("recorded   4 runs, 6 steps (2 with a state)"))

		Expect(p.ginkgo("--focus", "good").code).To(BeZero())
	})

	It("judges the logs as they are when their entries run", thorough, func() {
		p := newProject("recorded late")
		p.write("old/b.jsonl", topUpLine)
		o := p.ginkgo()
		Expect(o.spec("wallet recorded new/*.jsonl").Failure.Message).To(SatisfyAll(
			HavePrefix("wallet cannot be checked against wallet.qnt at new/a.jsonl:1\n"),
			MatchRegexp(`or if kept .*'wallet recorded a\\.jsonl\$'`)))
		Expect(o.spec("wallet recorded b.jsonl").Failure.Message).To(SatisfyAll(
			HavePrefix("wallet diverged from wallet.qnt at old/b.jsonl:1\n"),
			MatchRegexp(`also +old/late.jsonl:2\n`)))
		Expect(o.spec("wallet recorded none.jsonl").Failure.Message).To(
			ContainSubstring("no file matches logs/none.jsonl"))
	})
})
