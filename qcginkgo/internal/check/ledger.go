package check

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
)

// ledger lists what the runs of one table have left in the failures folder. It is
// how a later run finds the known failures, and tells our files from the user's.
type ledger struct {
	// Known has the shortest saved failure of each cause.
	Known []knownFailure `json:"known"`
	// Written has the digest of each file that we wrote, by its name.
	Written map[string]string `json:"written"`
}

// knownFailure is a saved trace that every run replays.
type knownFailure struct {
	Cause string `json:"cause"`
	File  string `json:"file"`
	Step  int    `json:"step"`
	// Version is that of the spec that it is a trace of.
	Version string `json:"version"`
	// Shrunk is set if shrinking found no shorter trace.
	Shrunk bool `json:"shrunk,omitempty"`
	// Mistake is set if the cause is in the set-up, so that a pass is no luck.
	Mistake bool `json:"mistake,omitempty"`
	// Passes is set if it did not fail with its cause when it last ran.
	Passes bool `json:"passes,omitempty"`
}

// ledgerName ends otherwise than in .json, so that no glob for traces matches it.
func (t *Table) ledgerName() string { return t.Entries[0].fileName("") + ".saved" }

// readLedger returns an empty ledger if there is none, and an error for a file that is not one.
func (t *Table) readLedger() (ledger, error) {
	var l ledger
	file := t.inFailures(t.ledgerName())
	if _, err := os.Lstat(file); err != nil {
		return l, nil
	}
	text, err := os.ReadFile(file)
	if err == nil {
		err = json.Unmarshal(text, &l)
	}
	if err != nil || l.Written == nil {
		return ledger{}, fmt.Errorf("%s is not a list of saved failures, so none is replayed; delete it", file)
	}
	l.Known = slices.DeleteFunc(l.Known, func(k knownFailure) bool {
		_, err := os.Stat(t.inFailures(k.File))
		return errors.Is(err, fs.ErrNotExist)
	})
	return l, nil
}

// updateLedger notes what this run saved, and removes what earlier runs saved and
// is of no more use.
func (t *Table) updateLedger(all records, written pages) {
	ran := all.of(t)
	if t.Settings.FailuresDir == "" || len(ran) == 0 {
		return
	}
	old, err := t.readLedger()
	if err != nil {
		t.suite.host.Notice(err.Error())
		return
	}
	next := ledger{Written: map[string]string{}}
	if t.Kind.Seeded {
		next.Known = t.stillKnown(old.Known, all)
	}
	for _, r := range ran {
		for _, file := range r.Saves {
			next.add(file)
		}
		next.add(written[r.entry].file)
	}
	// A filtered run, as of a reproduce line, leaves the traces that the user may be looking at.
	tidy := all.complete(t)
	for name, sum := range old.Written {
		known := slices.ContainsFunc(next.Known, func(k knownFailure) bool { return k.File == name })
		switch {
		case next.Written[name] != "":
		case known || !tidy:
			next.Written[name] = sum
		default:
			t.removeFailure(name, sum)
		}
	}
	if err := t.writeLedger(old, next); err != nil {
		t.suite.host.Notice("the saved failures will not be replayed: " + err.Error())
	}
}

func (l ledger) add(file savedFile) {
	if file.Path != "" {
		l.Written[filepath.Base(file.Path)] = file.Digest
	}
}

func (t *Table) writeLedger(old, next ledger) error {
	if maps.Equal(old.Written, next.Written) && slices.Equal(old.Known, next.Known) {
		return nil
	}
	if len(next.Written) == 0 {
		return os.Remove(t.inFailures(t.ledgerName()))
	}
	text, _ := json.MarshalIndent(next, "", "  ") // it has only strings and numbers
	_, err := writeWhole(t.Settings.FailuresDir, t.ledgerName(), append(text, '\n'))
	return err
}

// stillKnown returns the failures to replay from now on. One that passes stays, since that
// may be luck, unless it was a mistake in the set-up. A new failure takes the place of one
// with its cause, unless the old one still fails and has no more steps.
func (t *Table) stillKnown(old []knownFailure, all records) (kept []knownFailure) {
	for _, f := range old {
		r, ran := all[t.suite.entries[t.fullText(t.knownName(f))]]
		if ran {
			f.Passes = r.Failure == nil || r.Failure.Cause != f.Cause
		}
		isMended := f.Mistake && ran && r.Failure == nil && !r.skipped
		if !isMended {
			kept = append(kept, f)
		}
	}
	fresh := slices.DeleteFunc(all.of(t), func(r record) bool { return r.Failure == nil || r.Failure.Saved.Path == "" })
	for _, g := range groupByCause(fresh) {
		shortest := g[0].Failure
		f := knownFailure{
			Cause: shortest.Cause, File: filepath.Base(shortest.Saved.Path),
			Step: shortest.Step, Version: shortest.Version, Shrunk: shortest.Shrunk, Mistake: shortest.Mistake,
		}
		// The file may have been that of another cause, and has been written anew.
		kept = slices.DeleteFunc(kept, func(k knownFailure) bool { return k.File == f.File })
		i := slices.IndexFunc(kept, func(k knownFailure) bool { return k.Cause == f.Cause })
		switch {
		case i < 0:
			kept = append(kept, f)
		case kept[i].Passes || kept[i].Version != f.Version || f.Step < kept[i].Step:
			kept[i] = f
		case f.Step == kept[i].Step && f.Shrunk && !kept[i].Shrunk:
			kept[i] = f
		}
	}
	return kept
}
