package rafttest

import (
	etcd "go.etcd.io/raft/v3"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/examples/raft"
)

// Sound returns the disk as it is.
func Sound(d raft.Disk) raft.Disk { return d }

// LosesCommit returns a disk that saves only what must be synced, which a new commit index alone need not be.
func LosesCommit(d raft.Disk) raft.Disk { return losesCommit{d} }

type losesCommit struct{ raft.Disk }

func (d losesCommit) Save(ready etcd.Ready) error {
	if !ready.MustSync {
		return nil
	}
	return d.Disk.Save(ready)
}

// LosesVote returns a disk that takes a hard state with the same term and commit index to be the same.
func LosesVote(d raft.Disk) raft.Disk { return losesVote{d} }

type losesVote struct{ raft.Disk }

func (d losesVote) Save(ready etcd.Ready) error {
	saved, _, err := d.InitialState()
	if err != nil {
		return err
	}
	if saved.GetTerm() == ready.GetTerm() && saved.GetCommit() == ready.GetCommit() {
		ready.HardState = nil
	}
	return d.Disk.Save(ready)
}

// NeverTruncates returns a disk that skips the entries whose indexes it has, where it should overwrite them.
func NeverTruncates(d raft.Disk) raft.Disk { return neverTruncates{d} }

type neverTruncates struct{ raft.Disk }

func (d neverTruncates) Save(ready etcd.Ready) error {
	last, err := d.LastIndex()
	if err != nil {
		return err
	}
	for len(ready.Entries) > 0 && ready.Entries[0].GetIndex() <= last {
		ready.Entries = ready.Entries[1:]
	}
	return d.Disk.Save(ready)
}
