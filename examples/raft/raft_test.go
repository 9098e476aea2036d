package raft_test

import (
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/examples/internal/slow"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/examples/raft"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/examples/raft/rafttest"
	. "github.com/quintconnectginkgo/quint-connect-ginkgo/qcginkgo"
)

// drive declares the driver and its traces. Each new disk goes through wrap.
func drive(wrap func(raft.Disk) raft.Disk) {
	var c rafttest.Cluster

	Init(func() error { return c.Start(wrap) })
	Action("timeout", func(n uint64) error { return c.Timeout(n) })
	Action("onRequest", func(request rafttest.Request) error { return c.DeliverRequest(request) })
	Action("onResponse", func(response rafttest.Response) error { return c.DeliverResponse(response) })
	Action("propose", func(n uint64, data string) error { return c.Propose(n, data) })
	Action("replicate", func(n, peer uint64) error { return c.Replicate(n, peer) })
	Action("restart", func(n uint64) error { return c.Restart(n) })
	AfterStep(c.Flush)

	State("nodes", c.Nodes)
	State("requests", c.Requests)
	State("responses", c.Responses)
	IgnoreState("nodes[*].refused") // a node does not tell; it shows in when a candidate gives up

	ExploredTraces(100, Invariants("oneLeaderPerTerm"))
	ScriptedRun("voteTest")
	RequireActions()
}

var options = []Option{Spec("testdata/raft.qnt"), FieldNames[raft.Node](rafttest.NodeFields)}

var _ = DescribeModel("raft", options, func() { drive(rafttest.Sound) })

func TestRaft(t *testing.T) {
	RegisterFailHandler(Fail)
	suite, _ := GinkgoConfiguration()
	if !slow.Thorough() { // exploring this spec is slow
		suite.SkipStrings = append(suite.SkipStrings, "raft explored")
	}
	RunSpecs(t, "Raft", suite)
}
