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
		key, scratch := strings.CutSuffix(info.Name(), scratchMark)
		if e := c.load(info.Name()); e != nil {
			if size += e.Size; size <= maxBytes && i < maxEntries || info.ModTime().After(since) {
				continue
			}
		}
		if unlock, _ := c.tryLock(keyLock(key)); unlock != nil {
			if scratch || !info.ModTime().After(since) {
				_ = os.RemoveAll(c.path("traces", info.Name()))
			}
			unlock()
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
		if info, err := entry.Info(); err == nil {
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
			if info, err = entry.Info(); err == nil {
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
		unlock, failed := c.tryLock(keyLock(info.Name()))
		if unlock != nil || errors.Is(failed, fs.ErrNotExist) {
			failed = os.RemoveAll(c.path("traces", info.Name()))
		}
		if err = errors.Join(err, failed); unlock != nil {
			unlock()
		}
	}
	return err
}
