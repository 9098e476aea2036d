package cache

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// Trim removes what crashes left behind, and the least recently used entries
// beyond the limits. Entries used since the given time stay. It is best-effort.
func (c Cache) Trim(maxBytes int64, maxEntries int, since time.Time) {
	var size int64
	for i, info := range c.newestFirst("traces") {
		scratch := strings.HasSuffix(info.Name(), scratchMark)
		inUse := !scratch && info.ModTime().After(since)
		e := c.load(info.Name())
		if e != nil {
			size += e.Size
		}
		withinLimits := e != nil && size <= maxBytes && i < maxEntries
		if !inUse && !withinLimits {
			_ = c.removeIdle(info.Name())
		}
	}
	notes := c.newestFirst("notes")
	for _, info := range notes[min(len(notes), maxNotes):] {
		_ = os.Remove(c.path("notes", info.Name()))
	}
}

func (c Cache) newestFirst(folder string) (infos []fs.FileInfo) {
	entries, _ := os.ReadDir(c.path(folder))
	for _, entry := range entries {
		info, err := entry.Info()
		if err == nil {
			infos = append(infos, info)
		}
	}
	slices.SortFunc(infos, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	return infos
}

// Size returns the number of bytes in the cache.
func (c Cache) Size() (size int64, err error) {
	err = filepath.WalkDir(string(c), func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			var info fs.FileInfo
			info, err = entry.Info()
			if err == nil {
				size += info.Size()
			}
		}
		if errors.Is(err, fs.ErrNotExist) {
			return nil
		}
		return err
	})
	return size, err
}

// Clean removes every note, and every entry that no process is making.
func (c Cache) Clean() error {
	err := os.RemoveAll(c.path("notes"))
	for _, info := range c.newestFirst("traces") {
		err = errors.Join(err, c.removeIdle(info.Name()))
	}
	return err
}

// removeIdle removes a folder of traces, unless a process holds the lock of its key.
func (c Cache) removeIdle(name string) error {
	unlock, err := c.tryLock(keyLock(name))
	if unlock != nil {
		defer unlock()
	} else if !errors.Is(err, fs.ErrNotExist) { // without the folder of locks, none is held
		return err
	}
	return os.RemoveAll(c.path("traces", name))
}
