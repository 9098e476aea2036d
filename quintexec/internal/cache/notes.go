package cache

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"os"
	"time"

	"github.com/google/renameio/v2/maybe"
)

const maxNotes = 5000

// Key returns a key that only the same parts give.
func Key(parts ...string) string {
	h := sha256.New()
	for _, part := range parts {
		_, _ = fmt.Fprintf(h, "%d:%s", len(part), part)
	}
	return hex.EncodeToString(h.Sum(nil)[:16])
}

// Note returns the text that was last kept under a name, and its age. The text
// is "" if there is none.
func (c Cache) Note(name string) (string, time.Duration) {
	path := c.path("notes", Key(name))
	text, _ := os.ReadFile(path)
	info, err := os.Stat(path)
	if err != nil {
		return "", 0
	}
	return string(text), time.Since(info.ModTime())
}

// SetNote keeps a short text under a name; "" removes it.
func (c Cache) SetNote(name, text string) error {
	path := c.path("notes", Key(name))
	if text == "" {
		return c.Fault(os.RemoveAll(path))
	}
	if err := os.MkdirAll(c.path("notes"), 0o777); err != nil {
		return c.Fault(err)
	}
	return c.Fault(maybe.WriteFile(path, []byte(text), 0o600))
}
