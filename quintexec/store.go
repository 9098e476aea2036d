package quintexec

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/quintexec/internal/cache"
)

const (
	folderName = "quint-connect-ginkgo"

	maxCacheBytes   = 1 << 30
	maxCacheEntries = 1000
)

// Cache is the store of generated traces. It may be deleted at any time.
type Cache struct{ store cache.Cache }

// OpenCache returns the cache under QUINT_CACHE, or else under the user's cache
// directory. It has a folder of its own there, and touches nothing beside it.
func OpenCache() (Cache, error) {
	root := os.Getenv("QUINT_CACHE")
	var err error
	if root == "" {
		root, err = userFolder()
	} else {
		root, err = filepath.Abs(root)
	}
	if err != nil {
		return Cache{}, fmt.Errorf("%w: %w; set QUINT_CACHE to a folder", ErrCache, err)
	}
	return Cache{cache.Cache(filepath.Join(root, "qcginkgo-cache"))}, nil
}

func userFolder() (string, error) {
	root, err := os.UserCacheDir()
	return filepath.Join(root, folderName), err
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
