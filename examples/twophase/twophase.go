// Package twophase is a two-phase commit. Each node is a goroutine that takes
// one thing at a time from its inbox, and speaks to the others by broadcast.
package twophase

import "slices"

// Role is a node's part in the protocol.
type Role string

// One coordinator decides, on the votes of the participants.
const (
	Coordinator Role = "Coordinator"
	Participant Role = "Participant"
)

// Stage is how far a node has got.
type Stage string

// A participant that has voted is Prepared, and may no longer decide alone.
const (
	Working   Stage = "Working"
	Prepared  Stage = "Prepared"
	Committed Stage = "Committed"
	Aborted   Stage = "Aborted"
)

// Message is what nodes send each other. It may arrive late, twice or never.
type Message interface{ message() }

type (
	// ParticipantPrepared is the vote of the participant that it names.
	ParticipantPrepared string
	// CoordinatorCommit is the decision to commit.
	CoordinatorCommit struct{}
	// CoordinatorAbort is the decision to abort.
	CoordinatorAbort struct{}
)

func (ParticipantPrepared) message() {}
func (CoordinatorCommit) message()   {}
func (CoordinatorAbort) message()    {}

// Config describes a node.
type Config struct {
	ID   string
	Role Role
	// Participants is how many votes a commit takes.
	Participants int
	// Broadcast sends a message to every node. It is called on the node's goroutine.
	Broadcast func(Message)
}

// Status is a snapshot of a node.
type Status struct {
	ProcessID string
	Role      Role
	Stage     Stage
	// Votes names the participants that a coordinator has counted.
	Votes []string
}

// Node is a running coordinator or participant. Vote, Timeout and Deliver only
// queue their work, which is done in order.
type Node struct {
	config Config
	inbox  chan func()
	done   chan struct{}

	// These belong to the node's goroutine.
	stage Stage
	votes []string
}

// Start starts a node's goroutine, which runs until [Node.Stop].
func Start(config Config) *Node {
	n := &Node{config: config, inbox: make(chan func(), 64), done: make(chan struct{}), stage: Working}
	go func() {
		defer close(n.done)
		for work := range n.inbox {
			work()
		}
	}()
	return n
}

// Stop lets the node finish its inbox, and ends it. It must be the last call.
func (n *Node) Stop() {
	close(n.inbox)
	<-n.done
}

// Vote tells a participant that its work is ready to be committed.
func (n *Node) Vote() {
	n.inbox <- func() {
		if n.config.Role == Participant && n.stage == Working {
			n.stage = Prepared
			n.config.Broadcast(ParticipantPrepared(n.config.ID))
		}
	}
}

// Timeout tells a node that it has waited long enough. It aborts, unless it has
// voted or decided.
func (n *Node) Timeout() {
	n.inbox <- func() {
		if n.stage != Working {
			return
		}
		n.stage = Aborted
		if n.config.Role == Coordinator {
			n.config.Broadcast(CoordinatorAbort{})
		}
	}
}

// Deliver hands the node a message from the network.
func (n *Node) Deliver(m Message) {
	n.inbox <- func() {
		switch m := m.(type) {
		case ParticipantPrepared:
			n.count(string(m))
		case CoordinatorCommit:
			n.stage = Committed
		case CoordinatorAbort:
			n.stage = Aborted
		}
	}
}

func (n *Node) count(voter string) {
	if n.config.Role != Coordinator || n.stage != Working || slices.Contains(n.votes, voter) {
		return
	}
	n.votes = append(n.votes, voter)
	if len(n.votes) == n.config.Participants {
		n.stage = Committed
		n.config.Broadcast(CoordinatorCommit{})
	}
}

// Status answers once the node has done all that was queued before.
func (n *Node) Status() Status {
	reply := make(chan Status)
	n.inbox <- func() { reply <- Status{n.config.ID, n.config.Role, n.stage, slices.Clone(n.votes)} }
	return <-reply
}
