package raft_test

import (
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
