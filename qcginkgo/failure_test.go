package qcginkgo_test

import (
	"context"
	"errors"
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

// inGoroutine runs fn as an application's own goroutine would, and waits for it.
func inGoroutine(fn func()) {
	done := make(chan struct{})
	go func() {
		defer close(done)
		defer GinkgoRecover()
		fn()
	}()
	<-done
}

var _ = fixture("kinds of failure", func() {
	// failing declares a model that runs fault as it first pays.
	failing := func(name string, fault func(context.Context) error, args ...any) {
		DescribeModel(name, purseSpec, args, func() {
			purseDriver()
			Halt(func(ctx context.Context) {
				if ctx.Err() == nil {
					purseLog("halt " + name)
				}
			})
			AfterEach(func() { purseLog("after " + name) })
			Context("", func() {
				Action("pay", func(ctx context.Context, owner, payee string, amount int) error { return fault(ctx) })
				purseTraces()
			})
		})
	}
	// In one container they run by name.
	Describe("", func() {
		failing("mismatch", func(context.Context) error { return nil })
		failing("error", func(context.Context) error { return errors.New("the ledger is closed") })
		failing("assertion", func(context.Context) error { Expect(errors.New("closed")).To(Succeed()); return nil })
		failing("goroutine", func(context.Context) error { inGoroutine(func() { Expect(1).To(Equal(2)) }); return nil })
		failing("fail", func(context.Context) error { Fail("not today"); return nil })
		failing("panic", func(context.Context) error { panic("out of coins") })
		failing("timeout", func(ctx context.Context) error {
			<-ctx.Done()
			Expect(ctx.Err()).NotTo(HaveOccurred())
			return nil
		}, SpecTimeout(time.Second))
		failing("hang", func(context.Context) error { select {} }, SpecTimeout(time.Second), GracePeriod(time.Millisecond))
		failing("intercepted", func(context.Context) error {
			Expect(InterceptGomegaFailure(func() { Expect(1).To(Equal(2)) })).To(HaveOccurred())
			return nil
		})
		failing("skip", func(context.Context) error { Skip("not here"); return nil })
		DescribeModel("aside", purseSpec, func() {
			purseDriver()
			AfterStep(func() { inGoroutine(func() { Fail("the worker gave up") }) })
			purseTraces()
		})
		DescribeModel("teardown", purseSpec, func() {
			purseDriver()
			AfterEach(func() { Fail("a connection leaked") })
			purseTraces()
		})
	})
})

// closureName is the compiler's name for a fixture's function.
var closureName = regexp.MustCompile(`qcginkgo_test\.\S+`)

var _ = describe("a failed trace", Ordered, ContinueOnFailure, needsQuint, func() {
	var p *project
	var o outcome
	BeforeAll(func() {
		p = newPurseProject("kinds of failure")
		o = p.ginkgo("--focus", "trace7")
		Expect(o.code).To(Equal(1))
	})

	DescribeTable("is explained and saved", func(kind string, state types.SpecState, inMessage bool) {
		spec := o.spec(kind + " generated trace7")
		Expect(spec.State).To(Equal(state))
		text := strings.Join(reportEntries(spec, "where"), "\n")
		if inMessage {
			Expect(text).To(BeEmpty())
			text = spec.Failure.Message
		}
		expectGolden("failure-"+kind, closureName.ReplaceAllString(text, "FUNCTION"))
		Expect(o.output).To(ContainSubstring(reproduceLine(text)))

		saved := "testdata/failures/" + kind + "-seed1-trace7.itf.json"
		Expect(reportEntries(spec, "saved")).To(ConsistOf(saved))
		Expect(itf.ReadFile(filepath.Join(p.dir, saved))).To(HaveField("States", HaveLen(21)))
	},
		Entry("after a mismatch", "mismatch", types.SpecStateFailed, true),
		Entry("after a handler's error", "error", types.SpecStateFailed, true),
		Entry("after a failed assertion", "assertion", types.SpecStateFailed, true),
		Entry("after a goroutine's failed assertion", "goroutine", types.SpecStateFailed, true),
		Entry("after a panic", "panic", types.SpecStateFailed, true),
		Entry("after a call of Fail", "fail", types.SpecStateFailed, true),
		Entry("after a timeout", "timeout", types.SpecStateTimedout, false),
		Entry("after a handler hangs", "hang", types.SpecStateTimedout, false),
		Entry("after a goroutine's call of Fail", "aside", types.SpecStateFailed, true),
		Entry("after a failure in teardown", "teardown", types.SpecStateFailed, false),
	)

	It("is located at the user's assertion", func() {
		for _, kind := range []string{"assertion", "goroutine", "fail"} {
			Expect(o.spec(kind + " generated trace7").Failure.Location.FileName).To(HaveSuffix("failure_test.go"))
		}
		Expect(o.summaryOf("assertion")).To(MatchRegexp(`1 failed +the assertion at failure_test.go:\d+ fails`))
	})

	It("is otherwise located at the user's handler", func() {
		for _, kind := range []string{"mismatch", "error", "panic"} {
			at := o.spec(kind + " generated trace7").Failure.Location
			Expect(at.FileName).To(HaveSuffix("failure_test.go"))
			Expect(at.ContentsOfLine()).To(
				Or(BeEmpty(), ContainSubstring(`Action("pay"`)), "it is empty under -trimpath")
		}
	})

	It("is not failed by an assertion that its handler intercepted", func() {
		Expect(o.summaryOf("intercepted")).To(ContainSubstring("funds[*] differs after pay"))
	})

	It("is halted once, with a live context, before AfterEach", func() {
		var want []string
		for _, kind := range []string{"assertion", "error", "fail", "goroutine", "hang", "intercepted", "mismatch", "panic", "skip", "timeout"} {
			want = append(want, "halt "+kind, "after "+kind)
		}
		Expect(p.logged("purse.log")).To(Equal(want))
	})

	It("names the step in flight in the progress report of a timeout", func() {
		Expect(o.spec("hang generated trace7").Failure.ProgressReport.AdditionalReports).To(ConsistOf(
			MatchRegexp(
				`hang \(trace7, seed 1\) is at step \d+ of 20: pay\(owner: "\w+", payee: "\w+", amount: \d+\)`)))
	})

	It("is not one that a handler skips", func() {
		Expect(o.entries(types.SpecStateSkipped)).To(ContainElement("skip generated trace7"))
		Expect(filepath.Glob(filepath.Join(p.dir, "testdata/failures/skip*"))).To(BeEmpty())
	})
})

var _ = fixture("failures folder", func() {
	DescribeModel("wallet", purseSpec, FailuresDir(os.Getenv("PURSE_FAILURES")), func() {
		purseDriver()
		purseTraces()
	})
})

var _ = describe("the failures folder", needsQuint, func() {
	var p *project
	BeforeEach(func() { p = newPurseProject("failures folder").with("PURSE_BUG=pay") })
	failInto := func(dir string) (o outcome, message string) {
		o = p.with("PURSE_FAILURES="+dir).ginkgo("--focus", "trace7")
		message = o.spec("wallet generated trace7").Failure.Message
		Expect(o.code).To(Equal(1))
		Expect(message).To(
			MatchRegexp(`^wallet diverged from wallet.qnt at step \d+ of 20 (?s:.*)funds\[(?s:.*)reproduce `))
		Expect(o.summaryOf("wallet")).To(ContainSubstring("funds[*] differs after pay"))
		return o, message
	}

	It("does not hide the divergence if it cannot be made", func() {
		p.write("taken", "a file")
		_, message := failInto("taken/failures")
		expectGolden("failure-not-saved", message)
	})

	It("keeps no part of a trace that there is no room for", func() {
		failInto("") // Quint needs room
		o := p.withGinkgoInPath().with("PURSE_FAILURES=out").shell("ulimit -f 2; ginkgo --focus trace7 ./fixture.test")
		Expect(o.code).To(Equal(1))
		Expect(o.output).To(MatchRegexp(`wallet diverged from (?s:.*)funds\[(?s:.*)not saved .*file too large`))
		Expect(os.ReadDir(filepath.Join(p.dir, "out"))).To(ConsistOf(HaveField("Name()", ".gitignore")))
	})

	It("does not hide the divergence if the page cannot be written", func() {
		p.write("out/wallet-seed1-trace7.html/in-the-way", "")
		o, _ := failInto("out")
		Expect(o.summaryOf("wallet")).To(MatchRegexp(`page +not written`))
	})

	It("may have any name, and hides nothing of the user's from git", func() {
		const dir = `it's "my" папка`
		p.write(dir+"/notes.txt", "")
		failInto(dir)
		Expect(os.ReadDir(filepath.Join(p.dir, dir))).To(ConsistOf(
			HaveField("Name()", "notes.txt"), HaveField("Name()", "wallet-trace0.saved"),
			HaveField("Name()", "wallet-seed1-trace7.itf.json"), HaveField("Name()", "wallet-seed1-trace7.html")))
	})

	It("may be nowhere", func() {
		_, message := failInto("")
		Expect(message).NotTo(ContainSubstring("saved"))
		Expect(filepath.Glob(filepath.Join(p.dir, "wallet-*"))).To(BeEmpty())
		Expect(filepath.Join(p.dir, "testdata/failures")).NotTo(BeADirectory())
	})
})

var _ = describe("a damaged committed file", func() {
	It("fails its own entry and no other, naming the file and the place", func() {
		p := newProject("purse")
		data, err := os.ReadFile("../testdata/traces/wallet.itf.json")
		Expect(err).NotTo(HaveOccurred())
		good := string(data)
		damaged := [][2]string{
			{"empty", ""},
			{"truncated", good[:700]},
			{"conflicted", "<<<<<<< HEAD\n" + good + "\n=======\n" + good + "\n>>>>>>> theirs\n"},
			{"pointer",
				"version https://git-lfs.github.com/spec/v1\noid sha256:" + strings.Repeat("ab", 32) + "\nsize 9000\n"},
			{"malformed", strings.Replace(good, `{"#bigint":"0"}`, `{"#bigint":"zero"}`, 1)},
		}
		for _, file := range damaged {
			p.write("testdata/traces/wallet-"+file[0]+".itf.json", file[1])
		}
		p.write("testdata/traces/wallet-windows.itf.json", "\uFEFF"+strings.ReplaceAll(good, "},", "},\r\n"))

		o := p.ginkgo("--label-filter", "committed")
		Expect(o.code).To(Equal(1))
		Expect(o.entries(types.SpecStatePassed)).To(
			ContainElements("wallet committed wallet.itf.json", "wallet committed wallet-windows.itf.json"))
		Expect(o.entries(types.SpecStateFailureStates)).To(HaveLen(len(damaged)))
		var messages []string
		for _, file := range damaged {
			messages = append(messages, o.spec("wallet committed wallet-"+file[0]+".itf.json").Failure.Message)
		}
		expectGolden("failure-damaged-files", strings.Join(messages, "\n\n"))
	})
})

var _ = describe("the environment", func() {
	DescribeTable("stops the suite at a malformed value", func(setting, complaint string) {
		o := newProject("purse").with(setting).ginkgo()
		Expect(o.code).To(Equal(1))
		Expect(unwrapped(o.output)).To(ContainSubstring(complaint))
		Expect(o.entries(anyEnd)).To(BeEmpty())
	},
		Entry(nil, "QUINT_SEED=soon", `QUINT_SEED is "soon"; it must be a number`),
		Entry(nil, "QUINT_SEED=-1", `QUINT_SEED is "-1"`),
		Entry(nil, "QUINT_SEED=18446744073709551616", "of up to 64 bits"),
		Entry(nil, "QUINT_TRACES=0", `QUINT_TRACES is "0"; it must be a whole number from 1 up`),
		Entry(nil, "QUINT_TRACES=2000000", "the limit is a million"),
		Entry(nil, "QUINT_MAX_STEPS=1e3", `QUINT_MAX_STEPS is "1e3"`),
		Entry(nil, "QUINT_MAX_SAMPLES=many", `QUINT_MAX_SAMPLES is "many"`),
	)

	DescribeTable("fails each generated entry at a malformed value for Quint", needsQuint, func(setting, complaint string) {
		o := newProject("purse").with(setting).ginkgo()
		Expect(o.entries(types.SpecStateFailed)).To(ConsistOf(walletTraces(50)))
		Expect(o.spec("wallet generated trace49").Failure.Message).To(ContainSubstring(complaint))
	},
		Entry(nil, "QUINT_BACKEND=go", `QUINT_BACKEND is "go"; it must be rust or typescript`),
		Entry(nil, "QUINT_INSTALL=no", `QUINT_INSTALL is "no"`),
		Entry(nil, "QUINT_MAX_SAMPLES=3", "3 samples cannot give 50 traces"),
	)

	It("scales a run, and is carried by the reproduce line", needsQuint, func() {
		p := newProject("purse").withGinkgoInPath().with("PURSE_BUG=topUp decline")
		o := p.with("QUINT_SEED=0xFFFFFFFFFFFFFFFF", "QUINT_TRACES=60", "QUINT_MAX_STEPS=3",
			"QUINT_MAX_SAMPLES=70").ginkgo("--label-filter", "generated")
		Expect(o.entries(anyEnd)).To(ConsistOf(walletTraces(60)))
		message := o.spec("wallet generated trace59").Failure.Message
		const headline = "at step 1 of 3 (trace59, seed 18446744073709551615)"
		Expect(message).To(ContainSubstring(headline))
		Expect(p.shell(reproduceLine(message)).output).To(
			And(ContainSubstring(headline), ContainSubstring("--max-steps 3 --max-samples 70 --n-traces 60")))
	})

	Context("with no Quint and no Node", func() {
		var p *project
		BeforeEach(func() {
			empty := GinkgoT().TempDir()
			p = newProject("purse").with("PATH="+empty, "HOME="+empty, "XDG_CACHE_HOME="+empty, "QUINT_BIN=",
				"QUINT_SEED=1")
		})

		It("passes the committed traces", func() {
			o := p.ginkgo("--label-filter=committed")
			Expect(o.code).To(BeZero())
			Expect(o.entries(types.SpecStatePassed)).To(ContainElement("wallet committed wallet.itf.json"))
		})

		It("fails the generated ones, and says what to do", func() {
			o := p.ginkgo()
			Expect(o.code).To(Equal(1))
			Expect(o.entries(types.SpecStateFailed)).To(ConsistOf(walletTraces(50)))
			expectGolden("failure-no-quint", o.spec("wallet generated trace0").Failure.Message)
		})
	})
})
