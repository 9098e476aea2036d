package tuning

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/core"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/examples/bench"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/examples/raft"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/examples/raft/rafttest"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
)

const (
	losesCommit    = "the commit index is not saved"
	neverTruncates = "the log is never truncated"
	losesVote      = "a late vote is not saved"
)

var raftModel = bench.Model{
	Name:   "raft",
	Spec:   bench.Beside("../../raft/testdata/raft.qnt"),
	Driver: raftDriver,
	Bugs: []bench.Bug{
		// An election takes three steps. Only replicate commits, and only restart reads the disk.
		bench.Planted(losesCommit, slices.Concat(elect(1, 2, 1), []string{`replicate(1, 2)`, `restart(1)`})...),
		// Entries conflict only after two elections, and only replicate overwrites one.
		bench.Planted(neverTruncates, slices.Concat(elect(1, 2, 1), elect(2, 3, 2), []string{`replicate(2, 1)`})...),
		// A node hears of a term and votes in it later only if it refuses one candidate for its log, and accepts
		// another. So two logs have an entry (four steps), two nodes time out and ask (four), and one restarts.
		bench.Planted(losesVote, slices.Concat(elect(1, 2, 1), []string{
			`replicate(1, 3)`, `timeout(2)`, `timeout(3)`,
			`onRequest({ src: 2, dst: 1, term: 2, lastIndex: 0, lastTerm: 0 })`,
			`onRequest({ src: 3, dst: 1, term: 2, lastIndex: 1, lastTerm: 1 })`,
			`restart(1)`,
		})...),
	},
}

// elect returns the calls by which a node with an empty log wins a term.
func elect(candidate, voter, term int) []string {
	return []string{
		fmt.Sprintf(`timeout(%d)`, candidate),
		fmt.Sprintf(`onRequest({ src: %d, dst: %d, term: %d, lastIndex: 0, lastTerm: 0 })`, candidate, voter, term),
		fmt.Sprintf(`onResponse({ src: %d, dst: %d, term: %d, ok: true })`, voter, candidate, term),
	}
}

func raftDriver(bug string) *core.Driver {
	disks := map[string]func(raft.Disk) raft.Disk{
		"":             rafttest.Sound,
		losesCommit:    rafttest.LosesCommit,
		neverTruncates: rafttest.NeverTruncates,
		losesVote:      rafttest.LosesVote,
	}
	c := new(rafttest.Cluster)
	var codec itf.Codec
	if err := codec.NameFields(reflect.TypeFor[raft.Node](), rafttest.NodeFields); err != nil {
		panic(err)
	}
	return &core.Driver{
		Codec:     codec,
		Init:      bench.Do("init", func() error { return c.Start(disks[bug]) }),
		AfterStep: bench.Do("flush", c.Flush),
		Actions: []core.Handler{
			bench.Do("timeout", c.Timeout, "n"),
			bench.Do("onRequest", c.DeliverRequest, "request"),
			bench.Do("onResponse", c.DeliverResponse, "response"),
			bench.Do("propose", c.Propose, "n", "data"),
			bench.Do("replicate", c.Replicate, "n", "peer"),
			bench.Do("restart", c.Restart, "n"),
		},
		Readers: []core.Reader{
			bench.Read("nodes", c.Nodes),
			bench.Read("requests", c.Requests),
			bench.Read("responses", c.Responses),
		},
		Ignore: []string{"nodes[*].refused"},
	}
}
