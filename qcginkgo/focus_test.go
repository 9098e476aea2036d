package qcginkgo_test

import (
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	"github.com/onsi/ginkgo/v2/types"
	. "github.com/onsi/gomega"

	. "github.com/quintconnectginkgo/quint-connect-ginkgo/qcginkgo"
)

var _ = fixture("focus", func() {
	for _, name := range []string{"wallet", "purse"} {
		DescribeModel(name, purseSpec, func() {
			purseDriver()
			GeneratedTraces(101, MaxSteps(6))
			CommittedTraces("testdata/traces/wallet*.itf.json")
		})
	}
})

var hostileNames = []string{
	"wallet", "big wallet", "Wallet", "big-wallet", "../../escape", "/etc/wallet", "-run=x", "кошелёк 財布",
	`it's "$(touch pwned)" ; & ` + "`touch pwned`", `a|b (c) [d]* ^\e$ {{red}} trace7|`, "two\nlines\t\x1b[31m",
	strings.Repeat("long ", 80),
}

var _ = fixture("hostile names", func() {
	for _, name := range hostileNames {
		DescribeModel(name, purseSpec, func() {
			purseDriver()
			purseTraces()
		})
	}
})

var _ = describe("focusing on a trace", func() {
	var p *project
	BeforeEach(func() {
		p = newProject("focus").with("QUINT_CACHE=" + purseCache())
		trace, err := os.ReadFile("../testdata/traces/wallet.itf.json")
		Expect(err).NotTo(HaveOccurred())
		p.write("testdata/traces/wallet-seed1-trace7.itf.json", string(trace))
	})
	const seventh = "wallet generated trace7"

	It("runs one trace of each model", needsQuint, func() {
		for _, mode := range []string{"--procs=1", "--procs=2"} {
			o := p.ginkgo("--focus", "trace7", "--seed", "5", "--label-filter", "generated", mode)
			Expect(o.code).To(BeZero())
			Expect(o.entries(anyEnd)).To(ConsistOf(seventh, "purse generated trace7"))
		}
	})

	DescribeTable("selects", func(want []string, args ...string) {
		o := p.ginkgo(append(args, "--dry-run", "--skip", "purse")...)
		Expect(o.entries(anyEnd)).To(ConsistOf(want))
	},
		Entry("alternatives that start alike",
			[]string{"wallet generated trace2", "wallet generated trace20", "wallet generated trace21"},
			"--focus", "trace2|trace2[01]"),
		Entry("a committed file that is named like the trace",
			[]string{seventh, "wallet committed wallet-seed1-trace7.itf.json"},
			"--focus", "trace7"),
		Entry("alternatives", []string{"wallet generated trace1", "wallet generated trace10"}, "--focus",
			"trace10|trace1"),
		Entry("what another pattern asks for",
			[]string{"wallet generated trace2", "wallet generated trace20", "wallet generated trace21"},
			"--focus", "trace2", "--focus", "trace2[01]"),
		Entry("a committed file by its name", []string{"wallet committed wallet-seed1-trace7.itf.json"}, "--focus",
			"seed1-trace7"),
	)

	It("never changes an entry's name or place", func() {
		all := p.ginkgo("--dry-run")
		for _, flag := range []string{"--focus", "--skip"} {
			Expect(all.entries(anyEnd)).To(
				ContainElements(p.ginkgo("--dry-run", flag, "trace7").entries(anyEnd | types.SpecStateSkipped)))
		}
		Expect(all.spec(seventh).LeafNodeLocation).To(Equal(all.spec("wallet generated trace100").LeafNodeLocation))
	})

	It("fails if it left out a trace that the suite's description asks for", needsQuint, func() {
		o := p.ginkgo("--focus", "trace7|^qcginkgo wallet gen", "--seed", "5")
		Expect(o.code).To(Equal(1))
		Expect(unwrapped(o.output)).To(ContainSubstring("wallet generated trace70 has not run"))
	})

	It("says so if no model has that trace", func() {
		Expect(p.ginkgo("--focus", "trace700").output).To(ContainSubstring("no model has a trace700"))
	})

	It("fails if the trace that failed exists only under QUINT_TRACES", thorough, needsQuint, func() {
		Expect(p.with("QUINT_TRACES=103", "PURSE_BUG=topUp").ginkgo("--seed", "5", "--focus",
			"wallet generated trace102").code).To(Equal(1))
		o := p.ginkgo("--focus", "trace102")
		Expect(o.code).To(Equal(1))
		Expect(unwrapped(o.output)).To(ContainSubstring(
			"wallet generated trace102 failed last time, and has not run now; set QUINT_TRACES=103 again"))
		Expect(p.ginkgo("--focus", "purse generated trace102").code).To(BeZero())
		Expect(p.with("QUINT_TRACES=103").ginkgo("--focus", "trace102").code).To(BeZero())
		Expect(p.ginkgo("--focus", "trace102").code).To(BeZero())
	})

	It("keeps the seed with which the spec itself failed, until that passes", thorough, needsQuint, func() {
		p := newProject("counter")
		seed := func(state types.SpecState, args ...string) []string {
			spec := p.ginkgo(append(args, "--focus", "trace0")...).spec("counter generated trace0")
			Expect(spec.State).To(Equal(state))
			return reportEntries(spec, "seed")
		}
		p.write("counter.qnt", counterSpec("n / 0"))
		Expect(seed(types.SpecStateFailed, "--seed", "5")).To(ConsistOf("5"))
		Expect(seed(types.SpecStateFailed)).To(ConsistOf("5"))
		p.write("counter.qnt", counterSpec("n + 1"))
		Expect(seed(types.SpecStatePassed)).To(ConsistOf("5"))
		Expect(seed(types.SpecStatePassed)).NotTo(ConsistOf("5"))
	})

	It("replays the traces that failed under --focus-failures, and no others of the same names", needsQuint, func() {
		buggy := p.with("PURSE_BUG=topUp decline")
		first := buggy.ginkgo("--seed", "5")
		report, err := json.Marshal([]types.Report{first.report})
		Expect(err).NotTo(HaveOccurred())
		p.write("failed.json", string(report))

		again := buggy.ginkgo("--focus-failures", "failed.json").spec(seventh)
		Expect(again.State).To(Equal(types.SpecStateFailed))
		Expect(reportEntries(again, "seed")).To(ConsistOf("5"))
	})

	It("replays the trace that failed, even after it has passed, unless a seed is chosen", needsQuint, func() {
		buggy := p.with("PURSE_BUG=topUp decline")
		run := func(p *project, args ...string) types.SpecReport {
			return p.ginkgo(append(args, "--focus", "trace7", "--skip", "purse")...).spec(seventh)
		}
		first := buggy.ginkgo("--seed", "5").spec(seventh)
		Expect(first.Failure.Message).To(ContainSubstring("(trace7, seed 5)"))

		By("a bare focus, twice")
		for range 2 {
			o := buggy.ginkgo("--focus", "trace7", "--skip", "purse")
			Expect(o.code).To(Equal(1))
			Expect(o.spec(seventh).Failure.Message).To(HavePrefix(strings.Split(first.Failure.Message, "\n")[0]))
			Expect(o.output).To(ContainSubstring("the trace7 that last failed (seed 5), from the cache"))
		}

		By("retries, which keep the trace")
		Expect(reportEntries(run(buggy, "--flake-attempts", "3"), "seed")).To(Equal([]string{"5", "5", "5"}))

		By("other seeds, whose passes leave the failure remembered")
		for _, chosen := range []types.SpecReport{run(p, "--seed", "6"), run(p.with("QUINT_SEED=0x6"))} {
			Expect(reportEntries(chosen, "seed")).To(ConsistOf("6"))
			Expect(reportEntries(chosen, "replaying")).To(BeEmpty())
		}

		By("a setting that makes it another trace")
		Expect(reportEntries(run(p.with("QUINT_MAX_STEPS=2")), "replaying")).To(
			ConsistOf(ContainSubstring("it is another trace now")))

		By("the fix")
		fixed := run(p)
		Expect(fixed.State).To(Equal(types.SpecStatePassed))
		Expect(reportEntries(fixed, "seed")).To(ConsistOf("5"))
		Expect(reportEntries(run(p), "seed")).To(ConsistOf("5"), "the pass may have been luck")
	})
})

var _ = describe("a model with a hostile name", needsQuint, func() {
	It("has a reproduce line that works in sh, and files of its own in the failures folder", func() {
		p := newPurseProject("hostile names").withGinkgoInPath().with("PURSE_BUG=topUp")
		files := func() (all []string) {
			Expect(filepath.WalkDir(p.dir, func(path string, _ fs.DirEntry, err error) error {
				all = append(all, strings.ToLower(strings.TrimPrefix(path, p.dir)))
				return err
			})).To(Succeed())
			return all
		}
		before := files()
		o := p.ginkgo("--focus", "trace7$")
		Expect(o.entries(types.SpecStateFailed)).To(HaveLen(len(hostileNames)))

		for _, name := range hostileNames {
			message := o.spec(name + " generated trace7").Failure.Message
			pasted := p.with("QUINT_SEED=", "QUINT_BACKEND=").shell(reproduceLine(message))
			Expect(pasted.code).To(Equal(1))
			Expect(pasted.output).To(ContainSubstring("Ran 1 of"), name)
			Expect(reproduceLine(pasted.output)).To(Equal(reproduceLine(message)))
		}

		added := slices.DeleteFunc(files(), func(file string) bool { return slices.Contains(before, file) })
		Expect(added).To(
			HaveEach(MatchRegexp(`^/testdata/failures(/\.gitignore|/\w[\w-]{0,100}\.(itf\.json|html|saved))?$`)))
		slices.Sort(added)
		Expect(slices.Compact(added)).To(
			HaveLen(2+3*len(hostileNames)), "a trace, a page and a list each, even where case is ignored")
	})
})
