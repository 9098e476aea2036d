package qcginkgo_test

import (
	"errors"
	"os"
	"regexp"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	"github.com/onsi/ginkgo/v2/types"
	. "github.com/onsi/gomega"

	. "github.com/quintconnectginkgo/quint-connect-ginkgo/qcginkgo"
)

var errShort, errOther = errors.New("too little in stock"), errors.New("not now")

// desk implements testdata/desk.qnt. DESK names what is wrong with it or its driver.
type desk struct {
	Stock, Issued int
	Waiting       []uint
	skipped       int
}

func deskHas(word string) bool { return slices.Contains(strings.Fields(os.Getenv("DESK")), word) }

//quint:action lend refuses=true
func (d *desk) Lend(amount int) error {
	switch {
	case amount <= d.Stock, amount == d.Stock+1 && d.Stock > 0 && deskHas("overdraws"):
		d.Stock -= amount
		return nil
	case d.Stock > 0 && deskHas("empties"):
		d.Stock = 0
	case d.Stock > 0 && deskHas("misleads"):
		return errOther
	}
	return errShort
}

func (d *desk) issue() error {
	if len(d.Waiting) == 2 {
		if deskHas("skips") {
			d.skipped = 1
		}
		return errOther
	}
	d.Issued++
	d.Waiting = append(d.Waiting, uint(d.Issued+d.skipped))
	return nil
}

func (d *desk) serve(ticket uint) error {
	i := slices.Index(d.Waiting, ticket)
	if i >= 0 {
		d.Waiting = slices.Delete(d.Waiting, i, i+1)
	} else if !deskHas("repeats") || ticket < 1 || int(ticket) > d.Issued {
		return errOther
	}
	return nil
}

var _ = fixture("desk", func() {
	DescribeModel("desk", Spec("testdata/desk.qnt"), func() {
		var d *desk
		Init(func() { d = &desk{} })
		Action("supply", func(amount int) error { d.Stock += amount; return nil }, Refuses())
		Action("issue", func() error { return d.issue() }, Refuses(), Unless(func() bool { return d.Issued == 4 }))
		Action("serve", func(ticket uint) error { return d.serve(ticket) }, Refuses())
		switch {
		case deskHas("unasked"):
			Action("lend", func(amount int) error { return d.Lend(amount) })
		case deskHas("annotated"):
			Scan(func() *desk { return d })
		case deskHas("alternatives"):
			Action("lend", func(amount int) error { return d.Lend(amount) },
				Refuses(MatchError(errShort), MatchError(errOther)))
		default:
			Action("lend", func(amount int) error { return d.Lend(amount) }, Refuses(MatchError(errShort)))
		}
		State("stock", func() int { return d.Stock })
		State("issued", func() int { return d.Issued })
		State("waiting", func() []uint { return d.Waiting })

		switch {
		case deskHas("saved"):
			CommittedTraces("testdata/failures/*-short.itf.json")
		case deskHas("committed"):
			CommittedTraces("testdata/allowed.itf.json")
			ScriptedRun("shortTest") // it has a forbidden lend
		case deskHas("renamed"):
			ScriptedRun("shortTest", ActionFrom(func(s Step) string { return s.Action }))
		case deskHas("explored"):
			ExploredTraces(3, MaxSteps(8))
		default:
			GeneratedTraces(10, MaxSteps(15))
			ScriptedRun("shortTest")
		}
		if deskHas("required") {
			RequireActions()
		}
	})
})

var _ = dslRefusals("refuses", true,
	func() { Action("take", dslNothing, Refuses()) },
	func() { Action("take", func() error { return nil }, Refuses(nil)) },
	func() { Action("take", func() error { return nil }, Unless(func() bool { return true })) },
	func() { Action("take", func() error { return nil }, Refuses(), Unless(dslZero)) },
	func() {
		exempt := func(amont int) bool { return amont > 9 }
		Action("take", func(amount int) error { return nil }, Refuses(), Unless(exempt))
	},
	func() { Init(func() error { return nil }, Refuses()) },
)

var _ = describe("Refuses", needsQuint, func() {
	var p *project
	BeforeEach(func() { p = newPurseProject("desk").with("QUINT_SHRINK=2m") })
	// failure returns the first, up to the places in the source.
	failure := func(o outcome) string {
		GinkgoHelper()
		failed := o.report.SpecReports.WithLeafNodeType(types.NodeTypeIt).WithState(types.SpecStateFailed)
		Expect(failed).NotTo(BeEmpty())
		text, _, _ := strings.Cut(failed[0].Failure.Message, "\n\n  handler")
		return regexp.MustCompile(`0x[0-9a-f]+`).ReplaceAllString(text, "0x...")
	}

	It("passes a correct application, counts its refusals, and reports an action that is never forbidden", func() {
		o := p.with("DESK=required").ginkgo()
		Expect(o.entries(types.SpecStatePassed)).To(HaveLen(11))
		Expect(o.output).To(SatisfyAll(
			MatchRegexp(`refused +issue \d+, lend \d+, serve \d+\n`),
			MatchRegexp(`never forbidden +supply\n`),
			ContainSubstring("desk: no trace had a forbidden call of supply")))
		Expect(o.code).To(Equal(1))
	})

	It("shrinks a forbidden call that is accepted, and saves it for a replay without Quint", thorough, func() {
		text := failure(p.with("DESK=overdraws").ginkgo("--label-filter", "simulated", "--fail-fast"))
		expectGolden("refusal-accepted", text)

		_, body, _ := strings.Cut(text, "\n")
		Expect(failure(p.with("DESK=overdraws saved", "QUINT_BIN=/no/quint").ginkgo())).To(HaveSuffix(body))
	})

	It("keeps the refusal that a later step's failure needs", thorough, func() {
		o := p.with("DESK=skips").ginkgo("--label-filter", "simulated", "--fail-fast")
		expectGolden("refusal-hidden", failure(o))
	})

	It("tries an id that is gone, in explored traces too", thorough, func() {
		o := p.with("DESK=repeats explored", "QUINT_SHRINK=off").ginkgo("--fail-fast")
		Expect(failure(o)).To(MatchRegexp(`forbids serve\(ticket: \d\) here.*\n.*desk.qnt:27: waiting.oneOf\(\)`))
	})

	DescribeTable("tries a run's .fail(), and says", func(bugs, golden string) {
		expectGolden(golden, failure(p.with("DESK="+bugs).ginkgo("--label-filter", "scripted")))
	},
		Entry("what the refusal changed", "empties annotated", "refusal-changed"),
		Entry("which error came", "misleads", "refusal-error"))

	It("advises Or where one of several matchers rejects the error", thorough, func() {
		o := p.with("DESK=alternatives").ginkgo("--label-filter", "scripted")
		Expect(failure(o)).To(ContainSubstring("join alternatives with Or"))
	})

	It("says how to record the forbidden calls that committed traces lack", func() {
		p.write("testdata/allowed.itf.json", `{"vars":["stock","issued","waiting"],"states":[
			{"mbt::actionTaken":"init","stock":0,"issued":0,"waiting":[]},
			{"mbt::actionTaken":"issue","stock":0,"issued":1,"waiting":[1]}]}`)
		o := p.with("DESK=committed").ginkgo()
		Expect(o.code).To(BeZero())
		Expect(o.output).To(ContainSubstring("never forbidden issue, serve, supply; "))
		Expect(o.output).To(ContainSubstring("record with --refuses 'issue()' --refuses 'lend(amount)' --refuses"))
	})

	It("fails a run whose .fail() a path option would hide", func() {
		Expect(failure(p.with("DESK=overdraws renamed").ginkgo())).To(ContainSubstring("or Refuses"))
	})

	It("counts a run's .fail() as not tried, without the option", func() {
		o := p.with("DESK=overdraws unasked").ginkgo("--label-filter", "scripted")
		Expect(o.code).To(BeZero())
		Expect(o.output).To(MatchRegexp(`not tried +lend 1; `))
	})
})
