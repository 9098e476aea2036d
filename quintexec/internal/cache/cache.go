// Package cache keeps folders of files under keys. It is safe across processes
// and crashes, notices damage, and stays within a size.
package cache

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/cespare/xxhash/v2"
)

// ErrCache marks a cache that cannot be written.
var ErrCache = errors.New("the trace cache is unusable")

// Cache is the folder of a cache, which need not exist yet.
type Cache string

// Entry is the checked content of one key.
type Entry struct {
	Key string
	// Sums has the checksum of each file.
	Sums map[string]uint64
	Size int64
	// Facts holds whatever else the maker of the entry wants to keep.
	Facts map[string]string `json:",omitempty"`
	// Made is set if this call made the entry.
	Made bool `json:"-"`

	dir string
}

// Add records a file that stands in the entry's folder with the given content.
func (e *Entry) Add(name string, content []byte) {
	e.Sums[name] = xxhash.Sum64(content)
	e.Size += int64(len(content))
}

// Read returns a file of the entry, or false if it is gone or damaged.
func (e *Entry) Read(name string) ([]byte, bool) {
	content, err := os.ReadFile(filepath.Join(e.dir, name))
	sum, listed := e.Sums[name]
	return content, err == nil && listed && sum == xxhash.Sum64(content)
}

const (
	manifestName = "manifest" // its checksum on a line, then the Entry as JSON
	scratchMark  = ".tmp"
)

func (c Cache) path(parts ...string) string {
	return filepath.Join(append([]string{string(c)}, parts...)...)
}

// Fault marks err as the cache's, and returns nil for nil.
func (c Cache) Fault(err error) error {
	if err == nil {
		return nil
	}
	const advice = "make room in %s, or set QUINT_CACHE to a folder that can be written"
	return fmt.Errorf("%w: %w; "+advice, ErrCache, err, c)
}

// Lookup returns the entry of a key, or nil.
func (c Cache) Lookup(key string) *Entry {
	e := c.load(key)
	if e != nil {
		_ = os.Chtimes(e.dir, time.Time{}, time.Now()) // a read-only cache still serves
	}
	return e
}

func (c Cache) load(key string) *Entry {
	e := &Entry{dir: c.path("traces", key)}
	text, err := os.ReadFile(filepath.Join(e.dir, manifestName))
	sum, manifest, _ := bytes.Cut(text, []byte("\n"))
	if err != nil || string(sum) != Key(string(manifest)) {
		return nil
	}
	err = json.Unmarshal(manifest, e)
	if err != nil || e.Key != key {
		return nil
	}
	return e
}

// Get returns the entry of a key, which is hexadecimal. If there is none, or
// usable rejects it, fill makes one in an empty folder; one process at a time
// does that. A nil usable accepts any entry.
func (c Cache) Get(
	ctx context.Context, key string, usable func(*Entry) bool, fill func(dir string, e *Entry) error,
) (*Entry, error) {
	if e, ok := c.usable(key, usable); ok {
		return e, nil
	}
	unlock, err := c.Lock(ctx, keyLock(key))
	if err != nil {
		return nil, err
	}
	defer unlock()
	if e, ok := c.usable(key, usable); ok {
		return e, nil
	}
	e := &Entry{Key: key, Sums: map[string]uint64{}, Facts: map[string]string{}, Made: true, dir: c.path("traces", key)}
	scratch := e.dir + scratchMark
	defer os.RemoveAll(scratch) //nolint:errcheck // Trim removes what stays
	if err := errors.Join(os.RemoveAll(scratch), os.MkdirAll(scratch, 0o777)); err != nil {
		return nil, c.Fault(err)
	}
	if err := fill(scratch, e); err != nil {
		return nil, err
	}
	if err := e.commit(scratch); err != nil {
		return nil, c.Fault(err)
	}
	return e, nil
}

func (c Cache) usable(key string, accept func(*Entry) bool) (*Entry, bool) {
	e := c.Lookup(key)
	return e, e != nil && (accept == nil || accept(e))
}

// commit adds the manifest to the scratch folder, and makes that the entry's.
func (e *Entry) commit(scratch string) error {
	manifest, err := json.Marshal(e)
	if err != nil {
		return err
	}
	text := Key(string(manifest)) + "\n" + string(manifest)
	if err := os.WriteFile(filepath.Join(scratch, manifestName), []byte(text), 0o666); err != nil {
		return err
	}
	if err := os.RemoveAll(e.dir); err != nil {
		return err
	}
	return os.Rename(scratch, e.dir)
}
