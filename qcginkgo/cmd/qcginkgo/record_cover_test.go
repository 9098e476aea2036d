package main

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

var _ = Describe("a covered recording", Label("committed"), func() {
	It("has the essential traces of each hundred, and the first with an action that they lack", func() {
		trace := func(index int, actions ...string) surveyed { return surveyed{index: index, actions: actions} }
		traces := []surveyed{
			trace(0, "a"), trace(1, "a"), trace(2, "b"), trace(3, "a", "rare"), trace(4, "rare"),
			trace(100, "a"), trace(101, "b"), trace(102, "a"),
		}
		Expect(covering(traces, 2)).To(ConsistOf(traces[0], traces[1], traces[3], traces[5], traces[6]))
	})
})
