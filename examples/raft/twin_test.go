package raft_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/examples/internal/twin"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/examples/raft"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/examples/raft/rafttest"
)

type planted = twin.Planted[func(raft.Disk) raft.Disk]

// bugs returns the planted bugs. Random traces catch only the first on any
// seed, so the others are there only when PLANTED_BUG asks for one.
func bugs() []planted {
	all := []planted{
		{Name: "the commit index is not saved", Twin: rafttest.LosesCommit, At: "restart", Shows: `nodes.*commit `},
		{Name: "the log is never truncated", Twin: rafttest.NeverTruncates, At: "replicate", Shows: `\S`},
		{Name: "a late vote is not saved", Twin: rafttest.LosesVote, At: "restart", Shows: `nodes.*vote `},
	}
	if twin.Bug == "" {
		return all[:1]
	}
	return all
}

var _ = twin.Describe(bugs(), drive, options)

var _ = Describe("voteTest", Label("generated"), func() {
	It("catches the late vote", func(ctx SpecContext) {
		failure := twin.Failure(ctx, "twin scripted", "a late vote is not saved")
		Expect(failure).To(MatchRegexp(`(?s)nodes\[1\]\.vote +spec 3 +app 0.*> 9  restart\(n: 1\)`))
	})
})
