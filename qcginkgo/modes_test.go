//go:build unix

package qcginkgo_test

import (
	"context"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"time"

	. "github.com/onsi/ginkgo/v2"
	"github.com/onsi/ginkgo/v2/types"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"
	"github.com/onsi/gomega/gexec"

	. "github.com/quintconnectginkgo/quint-connect-ginkgo/qcginkgo"
)

const passOn = `exec "$REAL" "$@"`

// quintRuns returns the calls of quint run that a project's script has logged.
func (p *project) quintRuns() (runs []string) {
	for _, call := range p.logged("quint.log") {
		if strings.HasPrefix(call, "run wallet.qnt") {
			runs = append(runs, call)
		}
	}
	return runs
}

var _ = fixture("idle models", func() {
	body := func() { purseDriver(); purseTraces() }
	PDescribeModel("pending", purseSpec, body)
	PWhen("its container is pending", func() { DescribeModel("nested", purseSpec, body) })
	DescribeModel("pending source", purseSpec, func() { purseDriver(); purseTraces(Pending) })
	if os.Getenv("PURSE_FOCUS") != "" {
		FIt("focused", func() {})
	}
	It("plain", func() {})
	DescribeModel("wallet", purseSpec, Label("money"), body)
})

var _ = fixture("setup", func() {
	DescribeModel("wallet", purseSpec, Ordered, func() {
		BeforeAll(func() { purseLog("open"); DeferCleanup(purseLog, "close") })
		BeforeEach(func() { purseLog("before") })
		AfterEach(func() { purseLog("after") })
		purseDriver()
		Halt(func() { purseLog("halt") })
		Context("", func() {
			Init(func() { purseLog("init"); DeferCleanup(purseLog, "cleanup") })
			Action("topUp", func() {})
			Action("pay", func() {})
			IgnoreState("funds", "refused")
			purseTraces()
		})
	})
})

var _ = fixture("late spec", func() {
	BeforeSuite(func() { Expect(os.Rename("wallet.qnt", "testdata/wallet.qnt")).To(Succeed()) })
	DescribeModel("wallet", purseSpec, SpecTimeout(time.Second), func() { purseDriver(); purseTraces() })
})

var _ = fixture("rewritten spec", func() {
	for _, size := range []string{"1", "2"} {
		DescribeModel("by "+size, Spec("counter.qnt"), Ordered, func() {
			BeforeAll(func() { new(project).write("counter.qnt", counterSpec("n + "+size)) })
			counterDriver()
			GeneratedTraces(1)
		})
	}
})

var _ = fixture("moving", func() {
	DescribeModel("wallet", purseSpec, func() {
		BeforeEach(func() { GinkgoT().Chdir(GinkgoT().TempDir()) })
		purseDriver()
		GeneratedTraces(1)
		CommittedTraces("testdata/traces/wallet.itf.json")
	})
})

var _ = fixture("flaky", func() {
	DescribeModel("wallet", purseSpec, FlakeAttempts(2), func() {
		failed := false
		purseDriver()
		AfterStep(func(s Step) {
			if s.Index == 5 && !failed {
				failed = true
				Expect("flaky").To(BeEmpty())
			}
		})
		purseTraces()
	})
})

var _ = fixture("third pass fails", func() {
	DescribeModel("wallet", purseSpec, func() {
		purseDriver()
		BeforeEach(func() {
			purseLog(strconv.FormatInt(GinkgoRandomSeed(), 10))
			Expect(len((&project{dir: "."}).logged("purse.log"))).To(BeNumerically("<", 3))
		})
		GeneratedTraces(1)
	})
})

var _ = fixture("waiting", func() {
	DescribeModel("wallet", purseSpec, func() {
		purseDriver()
		AfterStep(func(ctx context.Context, s Step) {
			if s.Index == 2 {
				<-ctx.Done()
				Expect(ctx.Err()).NotTo(HaveOccurred())
			}
		})
		Halt(func(ctx context.Context) { Expect(ctx.Err()).NotTo(HaveOccurred()); purseLog("halt") })
		purseTraces()
	})
})

// start runs ginkgo as a shell would, in a process group of its own.
func (p *project) start(args ...string) *gexec.Session {
	GinkgoHelper()
	cmd := p.command(args...)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	session, err := gexec.Start(cmd, GinkgoWriter, GinkgoWriter)
	Expect(err).NotTo(HaveOccurred())
	DeferCleanup(func() {
		if session.ExitCode() == -1 {
			_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL)
		}
	})
	return session
}

func pressCtrlC(session *gexec.Session) {
	GinkgoHelper()
	Expect(syscall.Kill(-session.Command.Process.Pid, syscall.SIGINT)).To(Succeed())
	Eventually(session, time.Minute).Should(gexec.Exit(128 + int(syscall.SIGINT)))
}

// stuckQuint never ends, and has a child. It logs the ids of both.
const stuckQuint = `sleep 600 & echo $$ $! >> "$PROJECT/pids.log"; wait`

func (p *project) expectQuintGone() {
	GinkgoHelper()
	for pid := range strings.FieldsSeq(strings.Join(p.logged("pids.log"), " ")) {
		Eventually(func() string { return p.shell("ps -o stat= -p " + pid).output }, time.Minute).
			Should(MatchRegexp(`^\s*(Z.*)?\s*$`))
	}
}

var _ = describe("Ginkgo's modes", needsQuint, func() {
	It("generate each trace once and run it once under -p", func() {
		p := newProject("purse").withQuintScript(passOn)
		o := p.ginkgo("--procs=3", "--label-filter=generated")
		Expect(o.code).To(BeZero())
		Expect(p.logged("purse.log")).To(ConsistOf(walletTraces(50)))
		Expect(p.quintRuns()).To(HaveLen(1))
		Expect(o.summaryOf("wallet")).To(ContainSubstring("50 (50 distinct), 1000 steps"))
	})

	It("start no Quint for a model that does not run", func() {
		p := newProject("idle models").withQuintScript("exit 1")
		for _, args := range [][]string{
			{"--dry-run"}, {"--label-filter=!money"}, {"--label-filter=committed", "--procs=2"},
			{"--skip=wallet"}, {"--focus=plain|pending"}, {"--skip-file=modes_test.go"},
		} {
			Expect(p.ginkgo(args...).code).To(BeZero())
			Expect(p.logged("quint.log")).To(BeEmpty(), "under %v", args)
		}
		Expect(p.with("PURSE_FOCUS=1").ginkgo().entries(anyEnd)).To(ConsistOf("focused"))
		Expect(p.logged("quint.log")).To(BeEmpty())

		Expect(p.ginkgo().code).To(Equal(1))
		Expect(p.quintRuns()).To(HaveLen(2), "for the model that does: the head start, and once more")
	})

	It("explore new traces on each pass of --until-it-fails, however short", thorough, func() {
		const replayFirst = `[ -d "$PROJECT/first" ] || { "$REAL" "$@"; made=yes; }
for word; do out=$(dirname -- "$word"); done
if [ "$made" ]; then cp -R "$out" "$PROJECT/first"; else cp "$PROJECT/first"/* "$out"; fi`
		p := newProject("third pass fails").withQuintScript(replayFirst)
		Expect(p.ginkgo("--until-it-fails").output).To(ContainSubstring("Tests failed on attempt #3"))
		seeds := regexp.MustCompile(`--seed \S+`).FindAllString(strings.Join(p.quintRuns(), "\n"), -1)
		Expect(len(seeds)).To(BeNumerically(">=", 2))
		Expect(seeds[0]).NotTo(Equal(seeds[1]))
		passes := p.logged("purse.log")
		Expect(passes[2]).NotTo(Equal(passes[1]), "the second pass is over within a second")
	})

	It("run BeforeAll once and BeforeEach for each trace, also under -p", func() {
		p := newPurseProject("setup")
		Expect(p.ginkgo("--procs=2", "--focus", "trace1|trace2").code).To(BeZero())
		Expect(strings.Join(p.logged("purse.log"), " ")).To(
			Equal("open before init halt after cleanup before init halt after cleanup close"))
	})

	It("use the spec that BeforeSuite has written, not the one from before", func() {
		p := newPurseProject("late spec")
		p.write("wallet.qnt", strings.Join(p.logged("testdata/wallet.qnt"), "\n"))
		p.write("testdata/wallet.qnt", "module wallet { stale")
		Expect(p.ginkgo().entries(types.SpecStatePassed)).To(HaveLen(50))
	})

	It("use the spec that each BeforeAll has written, whichever was left from before", thorough, func() {
		p := newProject("rewritten spec").with("QUINT_SEED=1")
		for _, left := range []string{"n + 1", "n + 2"} {
			p.write("counter.qnt", counterSpec(left))
			o := p.ginkgo()
			Expect(o.entries(types.SpecStatePassed)).To(ConsistOf("by 1 generated trace0"))
			Expect(sourcesFailure(o, "by 2 generated trace0")).To(ContainSubstring("n   spec 2   app 1"))
		}
	})

	It("find specs and traces after BeforeEach has changed the working folder", func() {
		Expect(newPurseProject("moving").ginkgo().entries(types.SpecStatePassed)).To(HaveLen(2))
	})

	It("retry the same trace under FlakeAttempts, and count it once", func() {
		o := newPurseProject("flaky").ginkgo()
		Expect(o.code).To(BeZero())
		Expect(o.spec("wallet generated trace0").NumAttempts).To(Equal(2))
		Expect(o.summaryOf("wallet")).To(
			And(ContainSubstring("50 (50 distinct), 1000 steps"), Not(ContainSubstring("failed"))))
	})

	It("name the step in a progress report, and halt without saving on Ctrl-C", func() {
		p := newPurseProject("waiting")
		session := p.start("--poll-progress-after=50ms", "--poll-progress-interval=200ms", "--focus", "trace7")
		Eventually(session, time.Minute).Should(
			gbytes.Say(`wallet \(trace7, seed 1\) is at step 2 of 20: topUp\(owner: "ben", amount: 18\)`))
		pressCtrlC(session)
		Expect(p.logged("purse.log")).To(ConsistOf("halt"))
		Expect(filepath.Join(p.dir, "testdata/failures")).NotTo(BeADirectory())
	})

	DescribeTable("leave nothing behind on Ctrl-C while Quint runs", func(mode, awaited string) {
		scratch := GinkgoT().TempDir()
		p := newProject("waiting").withQuintScript(stuckQuint).with("TMPDIR=" + scratch)
		session := p.start(mode)
		Eventually(p.logged, time.Minute).WithArguments("pids.log").ShouldNot(BeEmpty())
		Eventually(session, time.Minute).Should(gbytes.Say(awaited))
		pressCtrlC(session)
		p.expectQuintGone()
		Expect(os.ReadDir(scratch)).To(BeEmpty())
	},
		Entry("serially, having said what the wait is for", "--procs=1",
			`waiting for Quint to generate 50 traces of testdata/wallet.qnt \(\d+s so far\)`),
		Entry("under -p", "--procs=2", "Running in parallel"),
	)

	It("do not count the wait for Quint against SpecTimeout, even for a spec that BeforeSuite writes", func() {
		p := newProject("late spec").withQuintScript("sleep 1; " + passOn).with("QUINT_SEED=1")
		Expect(os.Rename(filepath.Join(p.dir, "testdata/wallet.qnt"), filepath.Join(p.dir, "wallet.qnt"))).To(Succeed())
		Expect(p.ginkgo("--focus", "trace7").entries(types.SpecStatePassed)).To(HaveLen(1))
	})
})
