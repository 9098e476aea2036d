package qcginkgo_test

import (
	"errors"
	"math/rand/v2"
	"os"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	. "github.com/quintconnectginkgo/quint-connect-ginkgo/qcginkgo"
)

var _ = fixture("choice shapes", func() {
	DescribeModel("cluster", Spec("testdata/cluster.qnt"), func() {
		var leader int
		var down map[int]bool
		luck := rand.New(rand.NewPCG(1, 1))
		anyNode := func() int { return 1 + luck.IntN(3) }

		Init(func() int {
			leader, down = anyNode(), map[int]bool{}
			return leader
		}, Chooses("first"))
		Action("elect", func() int {
			for leader = anyNode(); down[leader]; {
				leader = anyNode()
			}
			return leader
		}, Chooses("winner"))
		Action("crash", func(node int) error {
			if node == leader || down[node] {
				return errors.New("not a follower")
			}
			down[node] = true
			return nil
		}, Refuses())
		Action("heal", func() (int, bool) {
			node := anyNode()
			wasDown := down[node]
			delete(down, node)
			return node, wasDown
		}, Chooses("healed"))
		Action("restart", func() (int, int) {
			leader = anyNode()
			spare := 1 + leader%3
			down = map[int]bool{spare: true}
			return leader, spare
		}, Chooses("chief", "spare"))
		State("leader", func() int { return leader })
		State("down", func() map[int]bool { return down })
		ExploredTraces(5, MaxSteps(12))
	})
})

var _ = describe("Chooses", needsQuint, func() {
	It("follows choices in init, by an argument, between branches and in pairs, with true refusals", thorough, func() {
		p := newProject("choice shapes")
		spec, err := os.ReadFile("testdata/choices/cluster.qnt")
		Expect(err).NotTo(HaveOccurred())
		p.write("testdata/cluster.qnt", string(spec))
		o := p.ginkgo()
		Expect(o.code).To(BeZero())
		Expect(o.output).To(MatchRegexp(`refused +crash \d+`))
	})
})

var _ = dslRefusals("choices", true,
	func() { Action("a", func() int { return 0 }, Chooses()) },
	func() { Action("a", func() (int, int) { return 0, 0 }, Chooses("job", "job")) },
	func() { Action("a", func() {}, Chooses("job")) },
	func() { Action("a", func(job int) int { return job }, Chooses("job")) },
	func() { State("a", func() int { return 0 }, Chooses("job")) },
)
