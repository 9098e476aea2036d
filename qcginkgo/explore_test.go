package qcginkgo_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	"github.com/onsi/ginkgo/v2/types"
	. "github.com/onsi/gomega"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
	. "github.com/quintconnectginkgo/quint-connect-ginkgo/qcginkgo"
)

// safe implements testdata/safe.qnt. SAFE names what is wrong with it or its driver.
var _ = fixture("safe", func() {
	has := func(word string) bool { return strings.Contains(os.Getenv("SAFE"), word) }
	var timeout []any
	if has("timeout") {
		timeout = []any{SpecTimeout(2 * time.Second), GracePeriod(10 * time.Second)}
	}
	DescribeModel("safe", Spec("testdata/safe.qnt"), timeout, func() {
		var code, coins, failures int
		var open, held bool
		Init(func() {
			Expect(held).To(BeFalse(), "the last replay was not cleaned up")
			code, open, coins, held = 1, true, 0, true
			DeferCleanup(func() { held = false })
			if failures > 1 && has("hangs") {
				select {}
			}
		})
		Action("insert", func() { coins++ })
		Action("lock", func(number int) { code, open = number, false })
		Action("enter", func(number int) {
			open = number == code
			if open && coins > 1 && has("thief") && (failures == 0 || !has("flaky")) {
				coins--
				failures++
			}
		})
		State("code", func() int { return code })
		State("open", func() bool { return open })
		State("coins", func() int { return coins })

		if has("reaching") {
			ExploredTraces(5, MaxSteps(12), Reaching("coins == 4 and not(open)"))
		} else {
			ExploredTraces(10, MaxSteps(12))
		}
	})
})

var _ = fixture("plain purse", func() {
	DescribeModel("wallet", purseSpec, func() {
		purseDriver()
		AfterStep(func(step Step) { Expect(step.Action).NotTo(Equal("pay")) })
		purseTraces()
	})
})

var _ = describe("ExploredTraces", needsQuint, func() {
	var p *project
	// withoutQuint fails whatever asks Quint for more than its version.
	withoutQuint := func() *project { return p.with("QUINT_GONE=1") }
	BeforeEach(func() {
		p = newProject("safe").with("QUINT_CACHE=" + purseCache())
		script := filepath.Join(purseCache(), "quint.sh") // the same for all, as the cache goes by Quint's identity
		p = p.withQuintScript(
			`[ -n "$QUINT_GONE" ] && { echo "Quint is gone" >&2; exit 1; }` + "\n" + `exec "$REAL" "$@"`)
		Expect(os.MkdirAll(purseCache(), 0o777)).To(Succeed())
		_ = os.Link(filepath.Join(p.dir, "quint.sh"), script) // another test may have been first
		p = p.with("QUINT_BIN=" + script)
	})
	hashes := func(o outcome) map[string]string {
		found := map[string]string{}
		for _, spec := range o.report.SpecReports.WithLeafNodeType(types.NodeTypeIt) {
			for _, entry := range spec.ReportEntries {
				found[spec.FullText()] += regexp.MustCompile(`"Hash":"\w+"`).FindString(entry.StringRepresentation())
			}
		}
		return found
	}
	// explained returns the failure that is shown in full.
	explained := func(o outcome) string {
		GinkgoHelper()
		Expect(o.code).To(Equal(1))
		var full []string
		for _, spec := range o.report.SpecReports.WithState(types.SpecStateFailed) {
			if strings.Contains(spec.Failure.Message, "  shrunk ") {
				full = append(full, spec.Failure.Message)
			}
		}
		Expect(full).To(HaveLen(1))
		return full[0]
	}

	It("sums up what it found, and has the same traces again without Quint, whatever Ginkgo's seed", func() {
		first := p.ginkgo("--label-filter", "explored && generated", "--seed", "5")
		Expect(first.code).To(BeZero())
		Expect(first.entries(types.SpecStatePassed)).To(SatisfyAll(HaveLen(10), ContainElement("safe explored trace7")))
		Expect(first.output).To(MatchRegexp(`explored +\d+ behaviours, from \d+ steps; .* the last round`))
		Expect(first.output).To(MatchRegexp(`unreached +melt\n`))

		again := withoutQuint().ginkgo("-p", "--seed", "6")
		Expect(again.code).To(BeZero())
		Expect(hashes(again)).To(Equal(hashes(first)))
		Expect(withoutQuint().with("QUINT_SEED=2").ginkgo().output).To(ContainSubstring("Quint is gone"))
	})

	It("takes every trace through the condition of Reaching, and on from there", thorough, func() {
		Expect(p.with("SAFE=reaching").ginkgo().output).To(MatchRegexp(`traces +5 \(5 distinct\), 60 steps`))
	})

	Describe("finds a bug behind one pick in a million", func() {
		BeforeEach(func() { p = p.with("SAFE=thief", "QUINT_SHRINK=2m") })

		It("and shrinks it once, also under -p, to a trace that later runs replay without Quint", func() {
			failure := explained(p.ginkgo("-p"))
			expectGolden("failure-shrunk",
				regexp.MustCompile(`(from step |trace)\d+`).ReplaceAllString(failure, "${1}N"))
			files, err := filepath.Glob(filepath.Join(p.dir, "testdata/failures/*-short.itf.json"))
			Expect(files, err).To(HaveLen(1))
			Expect(itf.ReadFile(files[0])).To(HaveField("States", HaveLen(5)))
			page, err := os.ReadFile(strings.TrimSuffix(files[0], "-short.itf.json") + ".html")
			Expect(string(page), err).To(ContainSubstring("at step 4 of 4"))

			next := withoutQuint().ginkgo()
			Expect(next.spec("safe explored saved: coins differs after enter").Failure.Message).To(
				ContainSubstring("at step 4 of 4"))
			focus := regexp.MustCompile(`--focus '(.*)'`).FindStringSubmatch(failure)[1]
			Expect(explained(withoutQuint().ginkgo("--focus", focus))).To(ContainSubstring("at step 4 of 4"))
		})

		DescribeTable("and keeps it whole, saying why,", func(why string, env ...string) {
			Expect(p.with("SAFE=", "QUINT_SHRINK=off").ginkgo().code).To(BeZero()) // fills the cache
			Expect(explained(p.with(env...).ginkgo("--fail-fast"))).To(MatchRegexp(`(?s) of 12 .*shrunk +` + why))
		},
			Entry("if it does not fail twice", "no: the same trace did not fail this way", "SAFE=thief flaky"),
			Entry("if there is no time", "no: the time of 1ns was over", "QUINT_SHRINK=1ns"),
		)

		DescribeTable("and keeps the best so far", func(why string, env ...string) {
			Expect(p.with("SAFE=", "QUINT_SHRINK=off").ginkgo().code).To(BeZero())
			o := p.with(env...).ginkgo("--fail-fast")
			Expect(o.code).To(Equal(1))
			Expect(o.output).To(MatchRegexp(`(?s)coins +spec .*shrunk +from step \d+ of trace\d+, until ` + why))
			Expect(filepath.Glob(filepath.Join(p.dir, "testdata/failures/*-short.itf.json"))).To(HaveLen(1))
		},
			Entry("after a fault in Quint", "no result", "QUINT_GONE=1"),
			Entry("when a candidate hangs", thorough, "the time of 4s was over", "SAFE=thief hangs", "QUINT_SHRINK=4s"),
			Entry("after a timeout", "the run was stopped", "SAFE=thief hangs timeout"),
		)
	})

	It("refuses a QUINT_SHRINK that is no time", func() {
		Expect(p.with("QUINT_SHRINK=30").ginkgo().output).To(
			ContainSubstring(`QUINT_SHRINK is "30"; it must be a time`))
	})
})

var _ = describe("GeneratedTraces", needsQuint, func() {
	It("shrinks a plain trace on which an assertion fails, and reports none of the candidates", thorough, func() {
		o := newPurseProject("plain purse").with("QUINT_SHRINK=2m").ginkgo("--fail-fast")
		failed := o.report.SpecReports.WithState(types.SpecStateFailed)
		Expect(failed).To(HaveLen(1))
		Expect(failed[0].Failure.Message).To(
			MatchRegexp(`(?s)at step 2 of 2.*topUp\(.*amount: 1\).*pay\(.*amount: 1\)`))
		Expect(len(failed[0].ReportEntries)).To(BeNumerically("<", 10))
	})
})
