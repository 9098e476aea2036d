// Package rafttest has a cluster of three nodes on a network that a test controls, and disks with bugs.
package rafttest

import (
	"errors"
	"iter"
	"maps"

	pb "go.etcd.io/raft/v3/raftpb"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/examples/raft"
)

// Request tells one request for a vote from another.
type Request struct{ Src, Dst, Term, LastIndex, LastTerm uint64 }

// Response tells one answer from another.
type Response struct {
	Src, Dst, Term uint64
	OK             bool
}

// NodeFields says what in a [raft.Node] stands for each field of the spec's.
var NodeFields = map[string]string{
	"term":   "BasicStatus().GetTerm()",
	"vote":   "BasicStatus().GetVote()",
	"commit": "BasicStatus().GetCommit()",
	"role":   "BasicStatus().RaftState",
	"log":    "Log()",
}

// Cluster is the nodes 1, 2 and 3, and the messages about votes that are under way between them.
type Cluster struct {
	disks     map[uint64]raft.Disk
	nodes     map[uint64]*raft.Node
	requests  map[Request]*pb.Message
	responses map[Response]*pb.Message
}

// Start starts the cluster afresh. Each new disk goes through wrap.
func (c *Cluster) Start(wrap func(raft.Disk) raft.Disk) error {
	c.disks = map[uint64]raft.Disk{}
	c.nodes = map[uint64]*raft.Node{}
	c.requests = map[Request]*pb.Message{}
	c.responses = map[Response]*pb.Message{}
	ids := []uint64{1, 2, 3}
	for _, id := range ids {
		c.disks[id] = wrap(raft.NewDisk(ids...))
		if err := c.Restart(id); err != nil {
			return err
		}
	}
	return nil
}

// Restart starts a node again from its disk.
func (c *Cluster) Restart(id uint64) (err error) {
	c.nodes[id], err = raft.Start(id, c.disks[id])
	return err
}

// Timeout has a node stand for election. The node picks its own timeout, so it is ticked until that fires.
func (c *Cluster) Timeout(id uint64) error {
	const longestTimeout = 20
	node := c.nodes[id]
	term := node.BasicStatus().GetTerm()
	for range longestTimeout {
		node.Tick()
		if node.BasicStatus().GetTerm() != term {
			return nil
		}
	}
	return errors.New("the node called no election")
}

// DeliverRequest hands a request to its node.
func (c *Cluster) DeliverRequest(r Request) error {
	defer delete(c.requests, r)
	return c.nodes[r.Dst].Step(c.requests[r])
}

// DeliverResponse hands a response to its node.
func (c *Cluster) DeliverResponse(r Response) error {
	defer delete(c.responses, r)
	return c.nodes[r.Dst].Step(c.responses[r])
}

// Propose asks a leader to append an entry.
func (c *Cluster) Propose(leader uint64, data string) error {
	return c.nodes[leader].Propose([]byte(data))
}

// Replicate has a leader send a heartbeat, and then talk with one peer until both are silent.
func (c *Cluster) Replicate(leader, peer uint64) error {
	const mostMessages = 500
	c.nodes[leader].Tick()
	queue, err := c.flush(leader)
	for i := 0; err == nil && i < len(queue); i++ {
		if i == mostMessages {
			return errors.New("the leader and its peer never fall silent")
		}
		to := queue[i].GetTo()
		if to != leader && to != peer {
			continue
		}
		if err := c.nodes[to].Step(queue[i]); err != nil {
			return err
		}
		var answers []*pb.Message
		answers, err = c.flush(to)
		queue = append(queue, answers...)
	}
	return err
}

// Flush has every node save and send. The network keeps the messages about votes, and loses the rest.
func (c *Cluster) Flush() error {
	for id := range c.nodes {
		if _, err := c.flush(id); err != nil {
			return err
		}
	}
	return nil
}

// flush keeps one node's messages about votes, and returns its others.
func (c *Cluster) flush(id uint64) (others []*pb.Message, err error) {
	messages, err := c.nodes[id].Flush()
	for _, m := range messages {
		switch m.GetType() {
		case pb.MsgVote:
			c.requests[Request{m.GetFrom(), m.GetTo(), m.GetTerm(), m.GetIndex(), m.GetLogTerm()}] = m
		case pb.MsgVoteResp:
			c.responses[Response{m.GetFrom(), m.GetTo(), m.GetTerm(), !m.GetReject()}] = m
		default:
			others = append(others, m)
		}
	}
	return others, err
}

// Requests returns the requests that are under way.
func (c *Cluster) Requests() iter.Seq[Request] { return maps.Keys(c.requests) }

// Responses returns the responses that are under way.
func (c *Cluster) Responses() iter.Seq[Response] { return maps.Keys(c.responses) }

// Nodes returns the running nodes, by their ids.
func (c *Cluster) Nodes() map[uint64]*raft.Node { return c.nodes }
