package check

import (
	"fmt"
	"os"
	"path/filepath"
	"sync"

	"github.com/cespare/xxhash/v2"
	"github.com/gofrs/flock"
)

// claims settles which entry of a run does a thing that is to be done once, such
// as explaining a cause. The processes of a parallel run meet in a folder.
type claims struct {
	dir   string // "" in a serial run
	known sync.Map
}

func newClaims(shared string) *claims {
	if shared == "" {
		return &claims{}
	}
	return &claims{dir: filepath.Join(os.TempDir(), fmt.Sprintf("qcginkgo-run-%x", xxhash.Sum64String(shared)))}
}

// claim returns the first to have asked for a key, which may be this asker.
func (c *claims) claim(key, asker string) string {
	first, seen := c.known.LoadOrStore(key, asker)
	if seen || c.dir == "" {
		return first.(string)
	}
	winner, err := c.claimInFolder(key, asker)
	if err != nil {
		return asker // it is then done once in each process
	}
	c.known.Store(key, winner)
	return winner
}

func (c *claims) claimInFolder(key, asker string) (string, error) {
	if err := os.MkdirAll(c.dir, 0o700); err != nil {
		return "", err
	}
	lock := flock.New(filepath.Join(c.dir, "lock"))
	if err := lock.Lock(); err != nil {
		return "", err
	}
	defer func() { _ = lock.Unlock() }()
	file := filepath.Join(c.dir, fmt.Sprintf("%x", xxhash.Sum64String(key)))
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
