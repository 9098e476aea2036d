package raft_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/examples/internal/twin"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/examples/raft"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/examples/raft/rafttest"
)

var _ = twin.Describe([]twin.Planted[func(raft.Disk) raft.Disk]{
	{
		Name: "the commit index is not saved", Twin: rafttest.LosesCommit,
		At: "restart", Shows: `nodes.*commit `, Fewest: 5,
	},
	{
		Name: "the log is never truncated", Twin: rafttest.NeverTruncates,
		At: "replicate", Shows: `\S`, Fewest: 7,
	},
	{
		Name: "a late vote is not saved", Twin: rafttest.LosesVote,
		At: "restart", Shows: `nodes.*vote `, Fewest: 9,
	},
}, drive, options)

var _ = Describe("voteTest", Label("generated"), func() {
	It("catches the late vote", func(ctx SpecContext) {
		failure := twin.Failure(ctx, "twin scripted", "a late vote is not saved")
		Expect(failure).To(MatchRegexp(`(?s)nodes\[1\]\.vote +spec 3 +app 0.*> 9  restart\(n: 1\)`))
	})
})
