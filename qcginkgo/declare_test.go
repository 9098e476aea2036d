package qcginkgo_test

import (
	"context"
	"errors"
	"go/ast"
	"go/build"
	"go/parser"
	"go/token"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	"github.com/onsi/ginkgo/v2/types"
	. "github.com/onsi/gomega"

	. "github.com/quintconnectginkgo/quint-connect-ginkgo/qcginkgo"
)

func dslNothing()  {}
func dslZero() int { return 0 }

var _ = dslRefusals("models", false,
	func() { DescribeModel("m", func() { Init(dslNothing) }) },
	func() { DescribeModel("m") },
	func() { DescribeModel("", dslNothing) },
	func() { DescribeModel("m", dslNothing, dslNothing) },
	func() { DescribeModel("m", "wallet.qnt", dslNothing) },
	func() { DescribeModel("m", nil, dslNothing) },
	func() { DescribeModel("m", func(SpecContext) {}) },
	func() { DescribeModel("m", Entry("e"), dslNothing) },
	func() { DescribeModel("m", MaxSteps(5), dslNothing) },
	func() { DescribeModel("m", Option{}, dslNothing) },
	func() { FDescribeModel("m", Spec("a.qnt"), Spec("b.qnt"), dslNothing) },
	func() { PDescribeModel("m", Spec(""), dslNothing) },
	func() { DescribeModel("m", Backend("go"), dslNothing) },
	func() { DescribeModel("m", StatePath("s..x"), dslNothing) },
	func() { DescribeModel("m", Variants(nil), dslNothing) },
	func() { DescribeModel("m", Settle(0, time.Second), dslNothing) },
	func() { DescribeModel("m", Label("Committed"), dslNothing) },
	func() { DescribeModel("m", ActionFrom(func() string { return "" }), dslNothing) },
	func() { DescribeModel("m", ActionFrom(func(Step) (string, int) { return "", 0 }), dslNothing) },
	func() { Action("add", dslNothing) },
	func() {
		Describe("no model", func() {
			CommittedTraces("*.itf.json")
		})
	},
	func() {
		It("runs", func() {
			State("n", dslZero)
		})
	},
	func() {
		dslModel("same", dslCounting, dslNothing)
		dslModel("same", dslCounting, dslNothing)
	},
	func() { DescribeModel("m", Synctest(), Settle(time.Second, 0), dslNothing) },
)

var _ = dslRefusals("declarations", true,
	func() { DescribeModel("inner", dslNothing) },
	func() { GeneratedTraces(5) },
	func() { When("it has no source", func() { Init(dslNothing) }) },
	func() { CommittedTraces("*.itf.json", Seed(1)) },
	func() { CommittedTraces("*.itf.json", dslNothing) },
	func() { GeneratedTraces(5, Spec("a.qnt"), MaxSteps(0)) },
	func() { Init(dslNothing, Returns("n")) },
	func() { Init(dslZero) },
	func() { Halt(func(int) {}) },
	func() { AfterStep(nil) },
	func() { Action("", dslNothing) },
	func() { Action("add", 7) },
	func() { Action("add", dslZero) },
	func() { Action("add", func(...int) {}) },
	func() { Action("add", func(int) {}) },
	func() { Action("add", new(strings.Builder).Grow) },
	func() { Action("add", []func(int){func(by int) {}, func(other int) {}}[0]) },
	func() { Action("add", func(context.Context, int) {}, Picks("by", "other")) },
	func() { Action("add", dslNothing, Returns("n")) },
	func() { Action("add", func() error { return nil }, Returns("n")) },
	func() { Action("add", dslZero, Returns("n[")) },
	func() { Action("add", dslZero, Returns("n", Picks("by"))) },
	func() { Action("add", dslZero, CompareWith(func(int) OmegaMatcher { return nil })) },
	func() { State("n", dslNothing) },
	func() { State("n", func() error { return nil }) },
	func() { State("n", func() (int, bool) { return 0, true }) },
	func() { State("n", func(Step) int { return 0 }) },
	func() { State("n.", dslZero) },
	func() { State("n", dslZero, CompareWith[int](nil)) },
	func() { States(dslZero) },
	func() { IgnoreState() },
	func() { GeneratedIDs[time.Month, time.Month]() },
	func() {
		Init(dslNothing)
		Init(dslNothing) // again
	},
	func() {
		Action("add", dslNothing)
		Action("add", dslNothing) // again
	},
	func() {
		State(`m["a"]`, dslZero)
		IgnoreState(`m[ "a" ]`)
	},
	func() {
		GeneratedIDs[string, time.Month]()
		GeneratedIDs[int, time.Month]()
	},
)

type dslCount struct{ n int }

// dslAdder is a driver that several models share.
func dslAdder() *int {
	n := dslCounter()
	Action("add", func(by int) { *n += by })
	return n
}

var _ = dslCases("nesting", func() {
	source := func() { CommittedTraces(dslTrace(dslCounting)) }
	DescribeModel("a model", FailuresDir(""), func() {
		When("declarations come later", source)
		n := dslAdder()
		source()
		When("an override fails", func() {
			Action("add", func(by int) { *n += by + 1 })
			source()
			Context("also further in", source)
			Context("and is overridden again", func() {
				Action("add", func() { Fail("the innermost handler runs") })
				source()
			})
		})
		When("a sibling is untouched", source)
		When("an inner Init fails", func() {
			Init(func() { *n = 1 })
			source()
		})
		When("IgnoreState replaces a reader", func() {
			Action("add", dslNothing)
			IgnoreState("n")
			source()
		})
		When("States replaces State, and fails", func() {
			States(func() dslCount { return dslCount{-1} })
			source()
			Context("also further in", source)
		})
		DescribeTableSubtree("a table", func(extra int) {
			Action("add", func(by int) { *n += by + extra })
			source()
		}, Entry("of right handlers", 0), Entry("that fails", 10))
	})
	DescribeModel("outer States", FailuresDir(""), func() {
		n := 0
		Init(func() { n = 0 })
		Action("add", func(by int) { n += by })
		States(func() dslCount { return dslCount{-1} })
		When("State replaces it", func() {
			State("n", func() int { return n })
			source()
		})
		When("States replaces it", func() {
			States(func() map[string]int { return map[string]int{"n": n} })
			source()
		})
	})
	DescribeModel("an overridden States", FailuresDir(""), func() {
		States(func() *dslCount { return nil })
		When("it has nothing to give", func() {
			dslAdder()
			source()
		})
	})
	dslModel("a variable with two readers fails", dslCounting, func() {
		n := dslAdder()
		States(func() dslCount { return dslCount{*n} })
	})
	dslModel("no Init fails", dslCounting, func() { State("n", dslZero) })
	dslModel("a model's StatePath", `init {} {"s":{"n":0}}`, func() { dslCounter() }, StatePath("s"))
	DescribeModel("a source's option wins", StatePath("wrong"), func() {
		dslCounter()
		CommittedTraces(dslTrace(`init {} {"s":{"n":0}}`), StatePath("s"))
	})
})

// dslEvents gives, for the event that fails, those between Init and AfterEach.
var dslEvents = map[string]string{
	"nothing":   "AfterStep read add AfterStep read add AfterStep read Halt ",
	"Init":      "",
	"AfterStep": "AfterStep Halt ",
	"read":      "AfterStep read Halt ",
	"add":       "AfterStep read add Halt ",
	"Halt":      "AfterStep read add AfterStep read add AfterStep read Halt ",
}

var _ = fixture("dsl-lifecycle", func() {
	for broken := range dslEvents {
		dslModel(broken, dslCounting, func() {
			var events []string
			n := 0
			log := func(event string) error {
				events = append(events, event)
				if event == broken {
					return errors.New("broken")
				}
				return nil
			}
			BeforeEach(func() {
				DeferCleanup(func() { AddReportEntry("events", strings.Join(events, " ")) })
				_ = log("BeforeEach")
			})
			Init(func() error { DeferCleanup(log, "DeferCleanup"); return log("Init") })
			Action("add", func(by int) error { n += by; return log("add") })
			AfterStep(func() error { return log("AfterStep") })
			State("n", func() (int, error) { return n, log("read") })
			Halt(func(ctx context.Context) error { return errors.Join(ctx.Err(), log("Halt")) })
			AfterEach(func() { _ = log("AfterEach") })
		})
	}
})

var _ = fixture("dsl-decorators", func() {
	DescribeModel("labelled", Label("model"), []any{Serial, []Option{FailuresDir("")}}, func() {
		dslAdder()
		Context("inner", Label("when"), func() { CommittedTraces(dslTrace(dslCounting), Label("source")) })
		Context("pending", func() { CommittedTraces(dslTrace(dslCounting), Pending) })
		PContext("unrun", func() {
			GeneratedTraces(1, Spec("a.qnt"))
			ScriptedRun("run", Spec("a.qnt"))
			Verify("safe", Spec("a.qnt"))
		})
	})
	PDescribeModel("pending", func() { CommittedTraces(dslTrace(dslCounting)) })
	dslModel("flaky", dslCounting, func() {
		n, attempts := dslAdder(), 0
		Halt(func() { attempts++; Expect(attempts * *n).To(Equal(10)) })
	}, FlakeAttempts(2))
	dslModel("ordered", dslCounting, func() {
		ready := false
		BeforeAll(func() { ready = true })
		dslAdder()
		Halt(func() { Expect(ready).To(BeTrue()) })
	}, Ordered, ContinueOnFailure, NodeTimeout(time.Minute), GracePeriod(time.Minute), PollProgressAfter(time.Minute),
		PollProgressInterval(time.Minute))
	dslModel("wrapped", dslCounting, func() {
		n := dslCounter()
		Action("add", func(ctx SpecContext, by int) { *n += by * ctx.Value(dslCount{}).(int) })
	}, AroundNode(func(ctx context.Context) context.Context { return context.WithValue(ctx, dslCount{}, 1) }))
	DescribeModel("slow", FailuresDir(""), SpecTimeout(time.Hour), func() {
		dslCounter()
		Action("add", func(ctx context.Context) { <-ctx.Done() })
		Halt(func(ctx SpecContext) {
			AddReportEntry("halted", ctx.Err() == nil && ctx.SpecReport().LeafNodeText != "")
		})
		CommittedTraces(dslTrace(dslCounting), SpecTimeout(time.Second))
	})
})

var _ = fixture("dsl-focus", func() {
	body := func() {
		dslAdder()
		CommittedTraces(dslTrace(dslCounting))
	}
	FDescribeModel("focused", body)
	DescribeModel("other", body)
	DescribeModel("source", func() {
		dslAdder()
		CommittedTraces(dslTrace(dslCounting), Focus)
	})
})

// The fixture previews its specs while its package is initialised.
var _ = fixture("dsl-preview", func() {
	dslModel("previewed", dslCounting, func() { dslAdder(); RequireActions() })
	PreviewSpecs("preview")
})

var _ = fixture("dsl-examples", func() {
	ExampleDescribeModel()
	ExampleDescribeModel_nested()
	ExampleReturns()
	ExampleState()
	ExampleActionFrom()
	ExampleSettle()
	ExampleGeneratedIDs()
	ExampleScan()
})

func dslHaveEntry(name, value string) OmegaMatcher {
	return ContainElement(And(HaveField("Name", name), HaveField("Value.Representation", value)))
}

var _ = describe("DSL: Ginkgo", func() {
	const entry = " committed t.itf.json"

	It("takes decorators on models and sources, and labels each entry", func() {
		o := dslRun("dsl-decorators")
		Expect(o.entries(types.SpecStatePassed)).To(
			ConsistOf("labelled inner"+entry, "flaky"+entry, "ordered"+entry, "wrapped"+entry))
		Expect(o.entries(types.SpecStatePending)).To(ContainElements("pending"+entry, "labelled pending"+entry))
		Expect(o.spec("flaky" + entry).NumAttempts).To(Equal(2))
		Expect(o.spec("labelled inner" + entry).IsSerial).To(BeTrue())
		for text, labels := range map[string][]string{
			"inner" + entry:          {"when", "source", "committed"},
			"unrun generated trace0": {"generated", "simulated"},
			"unrun scripted run":     {"generated", "scripted"},
			"unrun verified safe":    {"generated", "verified"},
		} {
			Expect(o.spec("labelled " + text).Labels()).To(ConsistOf(append(labels, "model", "Serial", "quint")))
		}
		Expect(o.entries(types.SpecStateTimedout)).To(ConsistOf("slow" + entry))
		Expect(o.spec("slow" + entry).ReportEntries).To(dslHaveEntry("halted", "true"))
	})

	It("halts before AfterEach, whatever fails after Init", func() {
		o := dslRun("dsl-lifecycle")
		Expect(o.entries(types.SpecStatePassed)).To(ConsistOf("nothing" + entry))
		for broken, events := range dslEvents {
			Expect(o.spec(broken+entry).ReportEntries).To(
				dslHaveEntry("events", "BeforeEach Init "+events+"AfterEach DeferCleanup"), broken)
		}
	})

	It("focuses a model or a source", func() {
		o := dslRun("dsl-focus")
		Expect(o.report.SuiteHasProgrammaticFocus).To(BeTrue())
		Expect(o.entries(types.SpecStatePassed)).To(ConsistOf("focused"+entry, "source"+entry))
	})

	It("runs after PreviewSpecs has built the tree once", func() {
		o := dslRun("dsl-preview")
		Expect(o.code).To(BeZero())
		Expect(o.entries(types.SpecStatePassed)).To(ConsistOf("previewed" + entry))
	})

	It("accepts the declarations of the documentation's examples", func() {
		o := dslRun("dsl-examples", "-ginkgo.dry-run")
		Expect(o.code).To(BeZero())
		Expect(o.entries(types.SpecStatePassed)).To(
			ContainElements("store generated trace0", "jobs generated trace0", "annotated generated trace0"))
	})

	It("exports no name that ginkgo or gomega does", func() {
		dirs, err := exec.Command("go", "list", "-find", "-f", "{{.Dir}}", ".", "github.com/onsi/ginkgo/v2",
			"github.com/onsi/gomega").Output()
		Expect(err).NotTo(HaveOccurred())
		owners := map[string]string{}
		for dir := range strings.SplitSeq(strings.TrimSpace(string(dirs)), "\n") {
			pkg, err := build.ImportDir(dir, 0)
			Expect(err).NotTo(HaveOccurred())
			for _, name := range pkg.GoFiles {
				file, err := parser.ParseFile(token.NewFileSet(), filepath.Join(dir, name), nil, 0)
				Expect(err).NotTo(HaveOccurred())
				for name := range file.Scope.Objects {
					if ast.IsExported(name) {
						Expect(owners).NotTo(HaveKey(name))
						owners[name] = pkg.Name
					}
				}
			}
		}
		Expect(owners).To(And(HaveKeyWithValue("State", "qcginkgo"), HaveKeyWithValue("Entry", "ginkgo"),
			HaveKeyWithValue("Equal", "gomega")))
	})
})
