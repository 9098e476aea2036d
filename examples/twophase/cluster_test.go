package twophase_test

import (
	"slices"
	"sync"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/examples/twophase"
	. "github.com/quintconnectginkgo/quint-connect-ginkgo/qcginkgo"
)

// node is a *twophase.Node, or a buggy twin of one.
type node interface {
	Vote()
	Timeout()
	Deliver(twophase.Message)
	Status() twophase.Status
	Stop()
}

func healthy(config twophase.Config) node { return twophase.Start(config) }

var participants = []string{"p1", "p2", "p3"}

// cluster is four nodes on a network that only keeps what is sent. The trace
// says when a message arrives.
type cluster struct {
	nodes map[string]node

	mu   sync.Mutex
	sent []twophase.Message
}

// declareCluster declares how a cluster is started, stopped and read.
func declareCluster(start func(twophase.Config) node) *cluster {
	c := &cluster{}
	Init(func() {
		c.nodes, c.sent = map[string]node{}, nil
		config := twophase.Config{
			ID: "c", Role: twophase.Coordinator, Participants: len(participants), Broadcast: c.broadcast,
		}
		c.nodes["c"] = start(config)
		for _, id := range participants {
			config.ID, config.Role = id, twophase.Participant
			c.nodes[id] = start(config)
		}
	})
	Halt(func() {
		for _, n := range c.nodes {
			n.Stop()
		}
	})
	AfterStep(func() { c.statuses() }) // a node that has answered has sent all it will
	State("system", c.statuses)
	State("messages", c.mailboxes)
	IgnoreState("events") // the protocol has none
	return c
}

func (c *cluster) broadcast(m twophase.Message) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.sent = append(c.sent, m)
}

func (c *cluster) statuses() map[string]twophase.Status {
	all := map[string]twophase.Status{}
	for id, n := range c.nodes {
		all[id] = n.Status()
	}
	return all
}

func (c *cluster) mailboxes() map[string][]twophase.Message {
	c.mu.Lock()
	defer c.mu.Unlock()
	all := map[string][]twophase.Message{}
	for id := range c.nodes {
		all[id] = slices.Clone(c.sent)
	}
	return all
}
