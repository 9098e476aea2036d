package check

import (
	"os"
	"path/filepath"
	"sync"

	"github.com/gofrs/flock"
)

// claims settles which entry of a run does a thing that is to be done once, such
// as explaining a cause. The processes of a parallel run meet in a folder.
type claims struct {
	dir string // "" in a serial run

	lock sync.Mutex
	held map[string]string // the entries of this process that have claimed something, by its key
}

func newClaims(shared string) *claims {
	c := &claims{held: map[string]string{}}
	if shared != "" {
		c.dir = filepath.Join(os.TempDir(), "qcginkgo-run-"+digest([]byte(shared)))
	}
	return c
}

// claim returns the first to have asked for a key, which may be this asker.
func (c *claims) claim(key, asker string) string {
	c.lock.Lock()
	defer c.lock.Unlock()
	if first, isHeld := c.held[key]; isHeld {
		return first
	}
	if c.dir != "" {
		first, err := c.claimInFolder(key, asker) // after an error it is done once in each process
		if err == nil && first != asker {
			return first
		}
	}
	c.held[key] = asker
	return asker
}

// resign gives up all that an asker has claimed.
func (c *claims) resign(asker string) {
	c.lock.Lock()
	defer c.lock.Unlock()
	for key, first := range c.held {
		if first != asker {
			continue
		}
		delete(c.held, key)
		if c.dir != "" {
			_ = os.Remove(c.file(key))
		}
	}
}

func (c *claims) file(key string) string { return filepath.Join(c.dir, digest([]byte(key))) }

func (c *claims) claimInFolder(key, asker string) (string, error) {
	if err := os.MkdirAll(c.dir, 0o700); err != nil {
		return "", err
	}
	lock := flock.New(filepath.Join(c.dir, "lock"))
	if err := lock.Lock(); err != nil {
		return "", err
	}
	defer func() { _ = lock.Unlock() }()
	file := c.file(key)
	first, err := os.ReadFile(file)
	if err == nil {
		return string(first), nil
	}
	return asker, os.WriteFile(file, []byte(asker), 0o600)
}

// release removes the folder, once all the processes are done.
func (c *claims) release() {
	if c.dir != "" {
		_ = os.RemoveAll(c.dir)
	}
}
