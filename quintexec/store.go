package quintexec

import (
	"fmt"
	"path/filepath"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/quintexec/internal/cache"
)

const (
	maxCacheBytes   = 1 << 30
	maxCacheEntries = 1000
)

// Cache is the store of generated traces. It may be deleted at any time.
type Cache struct{ store cache.Cache }

// Cache returns the cache under QUINT_CACHE, or else under the user's cache
// directory. It has a folder of its own there, and touches nothing beside it.
func (r *Runner) Cache() (Cache, error) {
	env, err := r.environment()
	if err != nil {
		return Cache{}, err
	}
	store, err := env.store()
	return Cache{store}, err
}

func (e environment) store() (cache.Cache, error) {
	root := e.get("QUINT_CACHE")
	if root == "" {
		var err error
		root, err = e.userFolder()
		if err != nil {
			return "", fmt.Errorf("%w: %w; set QUINT_CACHE to a folder", ErrCache, err)
		}
	}
	return cache.Cache(filepath.Join(e.abs(root), "qcginkgo-cache")), nil
}

// Dir returns the cache's folder, which may not exist yet.
func (c Cache) Dir() string { return string(c.store) }

// Size returns the number of bytes that the cache holds.
func (c Cache) Size() (int64, error) { return c.store.Size() }

// Clean removes the traces and the notes. An installed Quint stays.
func (c Cache) Clean() error { return c.store.Clean() }

// Note returns the text that [Cache.SetNote] last kept under a name, or "".
func (c Cache) Note(name string) string {
	text, _ := c.store.Note(name)
	return text
}

// SetNote keeps a short text between runs; "" removes it.
func (c Cache) SetNote(name, text string) error { return c.store.SetNote(name, text) }
