package quintexec_test

import (
	"context"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"golang.org/x/sync/errgroup"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/quintexec"
)

var _ = Describe("the cache", func() {
	BeforeEach(func() { useStandIn("0.35.0") })

	It("misses when any part of the key changes, and otherwise starts no Quint", func(ctx context.Context) {
		sim := request
		for _, change := range []struct {
			what  string
			apply func()
		}{
			{"nothing yet", func() {}},
			{"the spec", func() { write("m.qnt", `module m { import a.* from "lib/a" }`) }},
			{"a missing import", func() { write("lib/a.qnt", "") }},
			{"an import", func() {
				write("lib/a.qnt", `module a { import b.* from "../b" }`)
				write("b.qnt", "module b { }")
			}},
			{"an import's import", func() { write("b.qnt", "module b {}\n") }},
			{"the spec's name, which chooses the module",
				func() { sim.File = write("n.qnt", string(must(os.ReadFile("m.qnt")))) }},
			{"the version", func() { useStandIn("0.35.10") }},
			{"the backend", func() { setenv("QUINT_BACKEND=rust") }},
			{"the retry variable, set empty", func() { setenv(quintexec.RetryVariable + "=") }},
			{"the retry variable", func() { setenv(quintexec.RetryVariable + "=5") }},
			{"Main", func() { sim.Main = "a" }},
			{"Init", func() { sim.Init = "start" }},
			{"Step", func() { sim.Step = "next" }},
			{"Seed", func() { sim.Seed++ }},
			{"MaxSteps", func() { sim.MaxSteps = 3 }},
			{"MaxSamples", func() { sim.MaxSamples = 9 }},
			{"Traces", func() { sim.Traces = 1 }},
			{"Invariants", func() { sim.Invariants = []string{"a"} }},
			{"a second invariant", func() { sim.Invariants = []string{"a", "b"} }},
			{"Reaching", func() { sim.Reaching = "done" }},
		} {
			change.apply()
			Expect(runner.Simulate(ctx, sim)).To(HaveField("Cached", false), change.what)
			before := len(calls(""))
			Expect(new(quintexec.Runner).Simulate(ctx, sim)).To(HaveField("Cached", true), change.what)
			Expect(calls("")).To(HaveLen(before), change.what)
		}
		Expect(calls("run")).To(HaveEach(HaveField("Locale", "C.UTF-8")))
	})

	It("keys scripted runs by their names, seed and samples", func(ctx context.Context) {
		for _, cached := range []bool{false, true} {
			for _, s := range []quintexec.Script{{}, {Seed: 1}, {MaxSamples: 2}, {Runs: []string{"other"}}} {
				s.Spec, s.Runs = request.Spec, append(s.Runs, "aTest")
				Expect(runner.Test(ctx, s)).To(HaveField("Cached", cached))
			}
			Expect(runner.Label(ctx, request.Spec, 1, "aTest")).To(HaveField("Cached", cached))
			Expect(runner.Label(ctx, request.Spec, 2, "aTest")).To(HaveField("Cached", cached))
			Expect(runner.Label(ctx, request.Spec, 1, "other")).To(HaveField("Cached", cached))
		}
	})

	It("serves a spec that was moved", func(ctx context.Context) {
		must(runner.Simulate(ctx, request))
		moved := request
		moved.File = write("elsewhere/m.qnt", "module m {}")
		Expect(runner.Simulate(ctx, moved)).To(HaveField("Cached", true))
	})

	DescribeTable("makes a damaged entry again",
		func(ctx context.Context, pattern string, damage func(string) string) {
			want := contents(runner.Simulate(ctx, request))
			file := glob("cache/*/traces/*/" + pattern)[0]
			if damage == nil {
				Expect(os.Remove(file)).To(Succeed())
			} else {
				write(file, damage(string(must(os.ReadFile(file)))))
			}
			for range 2 {
				Expect(contents(runner.Simulate(ctx, request))).To(Equal(want))
				Expect(calls("run")).To(HaveLen(2))
			}
		},
		Entry("a lost trace", "t_2*", nil),
		Entry("a changed trace", "t_2*", strings.NewReplacer(`"2"`, `"3"`).Replace),
		Entry("a lost manifest", "manifest", nil),
		Entry("a changed manifest", "manifest", strings.NewReplacer("steps", "stops").Replace),
	)

	It("makes a trace again that was cleaned away under a batch, but not from a changed spec",
		func(ctx context.Context) {
			batch := must(runner.Simulate(ctx, request))
			want, cache := contents(batch, nil), must(new(quintexec.Runner).Cache())
			Expect(cache.Clean()).To(Succeed())
			Expect(contents(batch, nil)).To(Equal(want))
			Expect(cache.Clean()).To(Succeed())
			write("m.qnt", "module other {}")
			Expect(batch.Read(ctx, 0)).Error().To(MatchError(quintexec.ErrSpec))
		})

	It("generates once for ten processes", func() {
		var group errgroup.Group
		outputs := make([][]byte, 10)
		for i := range outputs {
			group.Go(func() (err error) { outputs[i], err = client().Output(); return err })
		}
		Expect(group.Wait()).To(Succeed())
		Expect(calls("run")).To(HaveLen(1))
		Expect(strings.Count(string(outputs[0]), "states")).To(Equal(4))
		Expect(outputs).To(HaveEach(outputs[0]))
	})

	It("recovers from a kill in the middle of a write", func(ctx context.Context) {
		killClient()
		Expect(glob("cache/*/traces/*.tmp/t_*")).To(HaveLen(4))
		Expect(runner.Simulate(ctx, request)).To(HaveField("Cached", false))
	})

	It("fails clearly where it cannot be written", func(ctx context.Context) {
		setenv("QUINT_CACHE=" + write("file", ""))
		_, err := runner.Simulate(ctx, request)
		expectError(err, quintexec.ErrCache, "cache-unwritable")
	})

	It("drops what crashes left whenever Quint runs", func(ctx context.Context) {
		must(runner.Simulate(ctx, request))
		kept := glob("cache/*/traces/*")
		old := write("cache/qcginkgo-cache/traces/0123/t_0.itf.json", "no manifest")
		Expect(os.Chtimes("cache/qcginkgo-cache/traces/0123", time.Time{}, time.Now().Add(-time.Hour))).To(Succeed())
		write("cache/qcginkgo-cache/traces/4567.tmp/t_0.itf.json", "")
		must(runner.Label(ctx, request.Spec, 1, "aTest"))
		Expect(old).NotTo(BeAnExistingFile())
		Expect(glob("cache/*/traces/*")).To(And(HaveLen(2), ContainElements(kept)))
	})

	It("cleans nothing but its own files", func(ctx context.Context) {
		others := []string{write("cache/traces/mine.itf.json", "x"), write("cache/notes/mine", "x"),
			write("cache/quint-0.35.0/package.json", "x")}
		must(runner.Simulate(ctx, request))
		cache := must(new(quintexec.Runner).Cache())
		Expect(cache.SetNote("seed", "7")).To(Succeed())
		Expect(cache.Note("seed")).To(Equal("7"))
		Expect(cache.Size()).To(BeNumerically(">", 0))
		Expect(cache.Clean()).To(Succeed())
		Expect(cache.Size()).To(BeZero())
		Expect(others).To(HaveEach(BeAnExistingFile()))
	})

	It("splits a large batch the same way on any machine, with any part of it cached", func(ctx context.Context) {
		sim := request
		sim.Traces, sim.MaxSteps, sim.MaxSamples = 101, 500, 1000
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
		want := contents(runner.Simulate(ctx, sim))
		Expect(slices.Compact(slices.Sorted(slices.Values(want)))).To(HaveLen(101), "no two parts share a seed")
		parts, samples := calls("run"), 0
		for _, c := range parts {
			var n int
			must(fmt.Sscan(c.flag("--max-samples"), &n))
			samples += n
		}
		Expect(len(parts)).To(BeNumerically(">", 1))
		Expect(samples).To(Equal(1000))

		runtime.GOMAXPROCS(7)
		Expect(os.RemoveAll(glob("cache/*/traces/*")[1])).To(Succeed())
		Expect(contents(runner.Simulate(ctx, sim))).To(Equal(want))
		Expect(calls("run")).To(HaveLen(len(parts) + 1))
		Expect(os.RemoveAll("cache")).To(Succeed())
		Expect(contents(runner.Simulate(ctx, sim))).To(Equal(want))
	})
})

var _ = DescribeTable("a middling batch of small states starts Quint twice", func(ctx context.Context, cores int) {
	useStandIn("0.35.0")
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(cores))
	for range 2 {
		sim := quintexec.Simulation{Spec: request.Spec, Traces: 100, MaxSteps: 200}
		Expect(contents(runner.Simulate(ctx, sim))).To(HaveLen(100))
		Expect(calls("run")).To(HaveLen(2))
	}
}, Entry("on one core", 1), Entry("on two", 2))

var _ = It("Fingerprint follows the content of a spec and its imports, but not line ends or place", func() {
	fingerprint := func(dir, lib string) string {
		write(dir+"/lib.qnt", lib)
		return must(quintexec.Fingerprint(write(dir+"/m.qnt", `module m { import lib.* from "lib" }`)))
	}
	Expect(fingerprint("a", "module lib {\n}")).To(And(
		Equal(fingerprint("b", "\uFEFFmodule lib {\r\n}")), Not(Equal(fingerprint("c", "module lib {\n }")))))
})
