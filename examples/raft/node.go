// Package raft is what the owner of an etcd RawNode writes: the loop that saves
// what the node asks it to, before the node's messages are sent.
package raft

import (
	"io"
	"log"

	etcd "go.etcd.io/raft/v3"
	pb "go.etcd.io/raft/v3/raftpb"
)

// Disk is what survives a node's restart.
type Disk interface {
	etcd.Storage
	// Save stores the hard state and the entries of a Ready.
	Save(ready etcd.Ready) error
}

type memoryDisk struct {
	*etcd.MemoryStorage
	voters []uint64
}

// NewDisk returns an empty disk, held in memory, for a member of a fixed cluster.
func NewDisk(voters ...uint64) Disk { return memoryDisk{etcd.NewMemoryStorage(), voters} }

func (d memoryDisk) InitialState() (*pb.HardState, *pb.ConfState, error) {
	state, _, err := d.MemoryStorage.InitialState()
	return state, &pb.ConfState{Voters: d.voters}, err
}

func (d memoryDisk) Save(ready etcd.Ready) error {
	if err := d.Append(ready.Entries); err != nil {
		return err
	}
	if etcd.IsEmptyHardState(ready.HardState) {
		return nil
	}
	return d.SetHardState(ready.HardState)
}

// Node is a running member of a cluster.
type Node struct {
	*etcd.RawNode
	disk Disk
}

// Start starts a node from what its disk holds.
func Start(id uint64, disk Disk) (*Node, error) {
	raw, err := etcd.NewRawNode(&etcd.Config{
		ID:              id,
		Storage:         disk,
		ElectionTick:    10,
		HeartbeatTick:   1,
		MaxSizePerMsg:   1,
		MaxInflightMsgs: 8,
		Logger:          &etcd.DefaultLogger{Logger: log.New(io.Discard, "", 0)},
	})
	if err != nil {
		return nil, err
	}
	return &Node{raw, disk}, nil
}

// Flush saves all that the node has ready, and returns the messages that may now be sent.
func (n *Node) Flush() ([]*pb.Message, error) {
	var messages []*pb.Message
	for n.HasReady() {
		ready := n.Ready()
		if err := n.disk.Save(ready); err != nil {
			return nil, err
		}
		messages = append(messages, ready.Messages...)
		n.Advance(ready)
	}
	return messages, nil
}

// Log returns the entries on the node's disk.
func (n *Node) Log() ([]*pb.Entry, error) {
	last, err := n.disk.LastIndex()
	if err != nil || last == 0 {
		return nil, err
	}
	const anySize = 1 << 30
	return n.disk.Entries(1, last+1, anySize)
}
