package qcginkgo_test

import (
	"fmt"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	. "github.com/quintconnectginkgo/quint-connect-ginkgo/qcginkgo"
)

type dslID string

// dslJobs chooses ids that differ from trace to trace.
type dslJobs struct {
	made  int
	open  map[dslID]bool
	after map[dslID]dslID
}

func (j *dslJobs) create() dslID {
	j.made++
	id := dslID(fmt.Sprint("job-", j.made))
	j.open[id] = true
	return id
}

const dslJobTrace = `
	init   {"job":null,"prior":null} {"open":{"#set":[]},"after":{"#map":[]},"last":""}
	create {"job":"a","prior":null}  {"open":{"#set":["a"]},"after":{"#map":[]},"last":"a"}
	create {"job":"b","prior":"a"}   {"open":{"#set":["a","b"]},"after":{"#map":[["b","a"]]},"last":"b"}
	close  {"job":"a","prior":null}  {"open":{"#set":["b"]},"after":{"#map":[["b","a"]]},"last":"b"}`

var _ = dslCases("ids", func() {
	DescribeModel("named ids", FailuresDir(""), func() {
		var j dslJobs
		ids := GeneratedIDs[string, dslID]()
		Init(func() { j.open, j.after = map[dslID]bool{}, map[dslID]dslID{} })
		create := func(bind func(job string, id dslID)) {
			Action("create", func(job string, prior *dslID) dslID {
				id := j.create()
				bind(job, id)
				if prior != nil {
					j.after[id] = *prior
				}
				return id
			}, Returns("last"))
		}
		create(ids.Bind)
		Action("close", func(job dslID) { delete(j.open, job) })
		States(func() dslJobs { return j })

		variant := func(text string, declare func()) {
			When(text, func() {
				declare()
				CommittedTraces(dslTrace(dslJobTrace))
			})
		}
		variant("in picks, state and results", dslNothing)
		variant("again, with other ids", dslNothing)
		variant("in a matcher", func() {
			State("open", func() map[dslID]bool { return j.open },
				CompareWith(func(want map[dslID]bool) OmegaMatcher { return Equal(want) }))
		})
		variant("bound twice alike, or anew after Forget", func() {
			create(func(job string, id dslID) {
				ids.Bind(job, "old")
				ids.Bind(job, "old")
				ids.Forget(job)
				ids.Bind(job, id)
			})
		})
		variant("closing the wrong job fails", func() { Action("close", func() { delete(j.open, ids.Real("b")) }) })
		variant("an id that was never bound fails", func() { create(func(string, dslID) {}) })
		variant("an unbound id that is spelled as the name fails", func() {
			Action("create", func(job string) dslID { j.open[dslID(job)] = true; return dslID(job) }, Returns("last"))
		})
		variant("two unbound keys fails", func() {
			Init(func() { j.open, j.after = nil, map[dslID]dslID{"x": "y", "y": "x"} })
		})
		variant("a pick without an id fails",
			func() { Action("create", func(job dslID) dslID { return job }, Returns("last")) })
		variant("one id for two names fails", func() {
			Action("create", func(job string) dslID {
				ids.Bind(job, "same")
				j.open["same"] = true
				return "same"
			}, Returns("last"))
		})
		variant("two ids for one name fails", func() {
			create(func(job string, id dslID) {
				ids.Bind(job, id)
				ids.Bind(job, "second")
			})
		})
	})

	plain := func(name string, bind bool, read func(ids *IDs[int, string]) int) {
		dslModel(name, `init {} {"n":1}`, func() {
			ids := GeneratedIDs[int, string]()
			Init(func() {
				if bind {
					ids.Bind(1, "one")
				}
			})
			State("n", func() int { return read(ids) })
		})
	}
	plain("plain ids", true, func(ids *IDs[int, string]) int { return ids.Spec(ids.Real(1)) })
	plain("Real of an unbound name fails", false, func(ids *IDs[int, string]) int { return len(ids.Real(1)) })
	plain("Spec of an unbound id fails", false, func(ids *IDs[int, string]) int { return ids.Spec("one") })
})
