package qcginkgo_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	"github.com/onsi/ginkgo/v2/types"
	. "github.com/onsi/gomega"

	. "github.com/quintconnectginkgo/quint-connect-ginkgo/qcginkgo"
)

var _ = fixture("required", func() {
	DescribeModel("wallet", purseSpec, func() {
		purseDriver()
		Action("audit", func() {})
		RequireActions(strings.Fields(os.Getenv("PURSE_REQUIRED"))...)
		CommittedTraces("testdata/traces/wallet*.itf.json")
		PWhen("unfinished", func() {
			Action("close", func() {})
			CommittedTraces("testdata/traces/wallet.itf.json")
		})
	})
})

var _ = fixture("counter", func() {
	DescribeModel("counter", Spec("counter.qnt"), func() { counterDriver(); GeneratedTraces(2) })
})

var _ = fixture("two models", func() {
	DescribeModel("wallet", purseSpec, func() { purseDriver(); purseTraces() })
	DescribeModel("purse", purseSpec, func() { purseDriver(); purseTraces() })
})

var _ = fixture("unread", func() {
	DescribeModel("wallet", purseSpec, func() {
		Init(func() {})
		for _, name := range []string{"topUp", "pay", "decline"} {
			Action(name, func() {})
		}
		IgnoreState("funds")
		purseTraces()
	})
})

// serialAndParallel runs a table in both ways.
var serialAndParallel = []TableEntry{Entry("serially", "--procs=1"), Entry("under -p", "--procs=2")}

// withTraceCopy gives the project a second committed trace, equal to its first.
func (p *project) withTraceCopy() *project {
	GinkgoHelper()
	Expect(os.Link(filepath.Join(p.dir, "testdata/traces/wallet.itf.json"),
		filepath.Join(p.dir, "testdata/traces/wallet-copy.itf.json"))).To(Succeed())
	return p
}

var _ = describe("the summary", func() {
	DescribeTable("counts seeds, traces, steps and actions", needsQuint, func(mode string) {
		o := newPurseProject("purse").withTraceCopy().ginkgo(mode)
		Expect(o.code).To(BeZero())
		expectGolden("summary-passed", o.summaryOf("wallet"))
		Expect(strings.Count(unwrapped(o.output), unwrapped(o.summaryOf("wallet")))).To(Equal(1))
	}, serialAndParallel)

	It("counts the traces that ended early", needsQuint, func() {
		p := newProject("counter")
		p.write("counter.qnt", counterSpec("n + 1"))
		Expect(p.with("QUINT_MAX_STEPS=10").ginkgo().summaryOf("counter")).To(
			ContainSubstring("18 steps; 2 ended before MaxSteps\n"))
		Expect(p.with("QUINT_MAX_STEPS=9").ginkgo().summaryOf("counter")).To(ContainSubstring("18 steps\n"))
	})

	DescribeTable("groups failures by cause, and has a page for each", needsQuint, func(mode string) {
		p := newPurseProject("purse").with("PURSE_BUG=pay decline")
		o := p.ginkgo(mode, "--label-filter=generated")
		expectGolden("summary-failed", o.summaryOf("wallet"))

		rows := regexp.MustCompile(`failed +(\w+).*\n +shortest +(.*), at step (\d+)\n +page +(.*)`).
			FindAllStringSubmatch(o.summaryOf("wallet"), -1)
		Expect(rows).To(HaveLen(2))
		Expect(filepath.Glob(filepath.Join(p.dir, "testdata/failures/*.html"))).To(
			ConsistOf(filepath.Join(p.dir, rows[0][4]), filepath.Join(p.dir, rows[1][4])))
		for _, row := range rows {
			Expect(o.spec(row[2]).Failure.Message).To(MatchRegexp(`at step %s of 20 .*\n+  %s`, row[3], row[1]))
		}
		Expect(o.entries(types.SpecStateFailed)).To(HaveLen(50))
	}, serialAndParallel)

	DescribeTable("ends with the shortest failure, and explains its cause in one entry", needsQuint, func(mode string) {
		o := newPurseProject("purse").with("PURSE_BUG=topUp").ginkgo("--label-filter=generated", mode)
		expectGolden("summary-last-screen", o.summaryOf("start here"))
		var full int
		for _, spec := range o.report.SpecReports.WithState(types.SpecStateFailed) {
			Expect(spec.Failure.Message).To(
				And(MatchRegexp(`funds\["\w+"\] +spec \d+ +app \d+`), ContainSubstring("reproduce ")))
			full += strings.Count(spec.Failure.Message, "0  init")
		}
		Expect(full).To(Equal(1))
		if mode == "--procs=1" {
			expectGolden("failure-brief", o.spec("wallet generated trace1").Failure.Message)
		}
	}, serialAndParallel)

	It("gives the advice for a mistake in the set-up in one entry, and at the end", needsQuint, func() {
		o := newPurseProject("unread").ginkgo()
		Expect(o.entries(types.SpecStateFailed)).To(HaveLen(50))
		Expect(strings.Count(o.output, "leave it out with IgnoreState")).To(Equal(2))
		Expect(o.summaryOf("wallet")).To(ContainSubstring("50 failed  missing state: nothing reads refused\n"))
	})

	DescribeTable("explains a broken spec in one entry", needsQuint, func(mode string) {
		p := newProject("purse").with("QUINT_SEED=1")
		p.write("testdata/wallet.qnt",
			"module wallet {\n  var funds: int\n  action init = funds' = nowhere\n  action step = funds' = funds\n}\n")
		o := p.ginkgo(mode)
		Expect(o.entries(types.SpecStateFailed)).To(ConsistOf(walletTraces(50)))
		Expect(o.entries(types.SpecStatePassed)).To(ContainElement("wallet committed wallet.itf.json"))

		const details = "Name 'nowhere' not found"
		var full, brief []types.SpecReport
		for _, spec := range o.report.SpecReports.WithState(types.SpecStateFailed) {
			if strings.Contains(spec.Failure.Message, details) {
				full = append(full, spec)
			} else {
				brief = append(brief, spec)
			}
		}
		Expect(full).To(HaveLen(1))
		Expect(brief).To(HaveEach(HaveField("Failure.Message",
			And(ContainSubstring("testdata/wallet.qnt:3:"), ContainSubstring(full[0].FullText()+"\n")))))
		Expect(o.summaryOf("wallet")).To(MatchRegexp(`50 failed +broken spec.*\n +shortest +%s\n`, full[0].FullText()))
		Expect(strings.Count(o.output, details)).To(Equal(2), "in that entry, and again where the run ends")
		if mode == "--procs=1" {
			expectGolden("failure-broken-spec", full[0].Failure.Message+"\n\n"+brief[0].Failure.Message)
		}
	}, serialAndParallel)

	It("says once that the backend fell back, serially and under -p", thorough, needsQuint, func() {
		p := newProject("two models").with("QUINT_BACKEND=", "QUINT_SEED=1").withQuintScript(
			`case "$*" in *"--backend rust"*) echo "no evaluator here"; exit 1;; esac; exec "$REAL" "$@"`)
		for _, mode := range []string{"--procs=1", "--procs=2"} {
			o := p.ginkgo(mode)
			Expect(o.code).To(BeZero())
			Expect(strings.Count(o.output, "(no evaluator here), so the typescript backend is used")).To(Equal(1))
			Expect(reportEntries(o.spec("purse generated trace3"), "backend")).To(ConsistOf("typescript"))
		}
	})
})

var _ = describe("RequireActions", func() {
	var p *project
	BeforeEach(func() { p = newProject("required").withTraceCopy() })
	const complaint = "no trace took audit"

	DescribeTable("fails the suite if a declared action was never taken", func(mode string) {
		o := p.ginkgo(mode)
		Expect(o.code).To(Equal(1))
		failed := o.report.SpecReports.WithState(types.SpecStateFailureStates)
		Expect(failed).To(HaveLen(1))
		expectGolden("summary-required", failed[0].Failure.Message)
	}, serialAndParallel)

	It("judges only the actions that it names", func() {
		Expect(p.with("PURSE_REQUIRED=topUp decline").ginkgo().code).To(BeZero())
		Expect(p.with("PURSE_REQUIRED=topUp audit").ginkgo().output).To(ContainSubstring(complaint))
	})

	It("fails for a named action that only a pending container declares", func() {
		Expect(p.with("PURSE_REQUIRED=close").ginkgo().output).To(ContainSubstring("no trace took close"))
	})

	It("does not judge a run that was filtered or has failed", func() {
		filtered := p.ginkgo("--skip", "copy")
		Expect(filtered.code).To(BeZero())
		Expect(filtered.summaryOf("wallet")).To(
			MatchRegexp(`not judged RequireActions at \S+ lacks audit, but not all of its traces ran`))
		Expect(p.with("PURSE_BUG=topUp").ginkgo().output).To(
			And(ContainSubstring("diverged"), Not(ContainSubstring("no trace took"))))
	})

	It("refuses an action that is not declared", func() {
		o := p.with("PURSE_REQUIRED=topup").ginkgo()
		Expect(o.code).To(Equal(1))
		Expect(unwrapped(o.output)).To(MatchRegexp(`No action "topup" is declared.*topUp`))
	})
})
