package check

import (
	"os"
	"path/filepath"
	"sync"

	"github.com/gofrs/flock"
)

// duties settles which entry of a run does a thing that is to be done once, such
// as explaining a cause. The processes of a parallel run meet in a folder.
type duties struct {
	dir string // "" in a serial run

	lock sync.Mutex
	held map[string]string // the entries of this process that have taken a duty, by its key
}

func newDuties(shared string) *duties {
	d := &duties{held: map[string]string{}}
	if shared != "" {
		d.dir = filepath.Join(os.TempDir(), "qcginkgo-run-"+digest([]byte(shared)))
	}
	return d
}

// take returns the first to have asked for a key, which may be this asker.
func (d *duties) take(key, asker string) string {
	d.lock.Lock()
	defer d.lock.Unlock()
	if first, isHeld := d.held[key]; isHeld {
		return first
	}
	if d.dir != "" {
		first, err := d.takeInFolder(key, asker) // after an error it is done once in each process
		if err == nil && first != asker {
			return first
		}
	}
	d.held[key] = asker
	return asker
}

// resign gives up all that an asker has taken.
func (d *duties) resign(asker string) {
	d.lock.Lock()
	defer d.lock.Unlock()
	for key, first := range d.held {
		if first != asker {
			continue
		}
		delete(d.held, key)
		if d.dir != "" {
			_ = os.Remove(d.file(key))
		}
	}
}

func (d *duties) file(key string) string { return filepath.Join(d.dir, digest([]byte(key))) }

func (d *duties) takeInFolder(key, asker string) (string, error) {
	if err := os.MkdirAll(d.dir, 0o700); err != nil {
		return "", err
	}
	lock := flock.New(filepath.Join(d.dir, "lock"))
	if err := lock.Lock(); err != nil {
		return "", err
	}
	defer func() { _ = lock.Unlock() }()
	file := d.file(key)
	first, err := os.ReadFile(file)
	if err == nil {
		return string(first), nil
	}
	return asker, os.WriteFile(file, []byte(asker), 0o600)
}

// release removes the folder, once all the processes are done.
func (d *duties) release() {
	if d.dir != "" {
		_ = os.RemoveAll(d.dir)
	}
}
