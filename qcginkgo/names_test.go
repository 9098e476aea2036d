package qcginkgo_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	. "github.com/quintconnectginkgo/quint-connect-ginkgo/qcginkgo"
)

type urgency int

const (
	routine urgency = iota
	pressing
	unheardOf
)

type ticket struct {
	Owner   string
	urgency urgency
}

func (t ticket) Initial() string { return t.Owner[:1] }

const ticketTrace = `
	init {"t":null} {"open":[],"last":{"tag":"Low","value":{"#tup":[]}}}
	file {"t":{"by":"ada","level":{"tag":"High","value":{"#tup":[]}},"note":"x"}} ` +
	`{"open":[{"by":"ada","level":{"tag":"High","value":{"#tup":[]}}}],"last":{"tag":"High","value":{"#tup":[]}}}`

var ticketNames = []Option{
	FieldNames[ticket](map[string]string{"by": "Owner", "level": "urgency"}),
	Tags(map[urgency]string{routine: "Low", pressing: "High"}),
}

var _ = dslCases("names", func() {
	var open []ticket
	file := func(t ticket) urgency {
		open = append(open, t)
		return t.urgency
	}
	model := func(name string, declare func(), options ...any) {
		dslModel(name, ticketTrace, func() {
			Init(func() { open = nil })
			State("open", func() []ticket { return open })
			declare()
		}, ticketNames, options)
	}
	model("in a reader, a result and a pick that lacks a field", func() { Action("file", file, Returns("last")) })
	model("in a step", func() {
		Action("file", func(step Step) urgency {
			var t ticket
			var before urgency
			var after []ticket
			Expect(step.Pick("t", &t)).To(Succeed())
			Expect(step.Before.Decode("last", &before)).To(Succeed())
			Expect(step.After.Decode("open", &after)).To(Succeed())
			Expect(before).To(Equal(routine))
			Expect(after).To(Equal([]ticket{{"ada", pressing}}))
			return file(t)
		}, Returns("last"))
	})
	model("in ActionFrom", func() { Action("derived", file, Returns("last")) },
		ActionFrom(func(step Step) (string, map[string]ticket, error) {
			var t ticket
			err := step.After.Decode("open[-1]", &t)
			return "derived", map[string]ticket{"t": t}, err
		}))
	model("a wrong constant fails", func() {
		Action("file", func(t ticket) urgency { return file(ticket{t.Owner, routine}) }, Returns("last"))
	})
	model("a constant with no tag fails", func() {
		Action("file", func(t ticket) urgency { return file(t) + unheardOf - pressing }, Returns("last"))
	})

	DescribeModel("a source's table", FailuresDir(""), ticketNames, func() {
		Init(func() { open = nil })
		State("open", func() []ticket { return open })
		Action("file", func() urgency { return file(ticket{"ada", pressing}) }, Returns("last"))
		When("it wins, and so fails", func() {
			CommittedTraces(dslTrace(ticketTrace),
				FieldNames[ticket](map[string]string{"by": "Initial()", "level": "urgency"}))
		})
		When("it leaves the model's alone", func() { CommittedTraces(dslTrace(ticketTrace)) })
	})

	dslModel("ids in a step", dslJobTrace, func() {
		j := dslJobs{open: map[dslID]bool{}}
		ids := GeneratedIDs[string, dslID]()
		Init(dslNothing)
		Action("create", func(job string) { ids.Bind(job, j.create()) })
		Action("close", func(step Step) {
			var job, last dslID
			Expect(step.Pick("job", &job)).To(Succeed())
			Expect(step.After.Decode("last", &last)).To(Succeed())
			Expect([]dslID{job, last}).To(Equal([]dslID{"job-1", "job-2"}))
			delete(j.open, job)
		})
		State("open", func() map[dslID]bool { return j.open })
		IgnoreState("after", "last")
	})
})

var _ = dslRefusals("tables", false,
	func() {
		DescribeModel("m", dslNothing,
			FieldNames[ticket](map[string]string{"by": "Ownr"}))
	},
	func() { DescribeModel("m", FieldNames[urgency](map[string]string{"by": "Owner"}), dslNothing) },
	func() { DescribeModel("m", FieldNames[ticket](nil), dslNothing) },
	func() { DescribeModel("m", Tags(map[int]string{1: "One"}), dslNothing) },
	func() { DescribeModel("m", ticketNames, Tags(map[urgency]string{unheardOf: "Top"}), dslNothing) },
	func() { DescribeModel("m", func() { Tags(map[urgency]string{unheardOf: "Top"}) }) },
	func() { DescribeModel("m", func() { Synctest() }) },
)
