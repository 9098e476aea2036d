package cache

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	. "github.com/onsi/gomega"
)

func keys(c Cache) (names []string) {
	for _, info := range c.newestFirst("traces") {
		names = append(names, info.Name())
	}
	return names
}

func TestTrimKeepsTheMostRecentlyUsed(t *testing.T) {
	now := time.Now()
	for name, test := range map[string]struct {
		bytes   int64
		entries int
		since   time.Time
		want    []string
	}{
		"within the limits": {40, 4, now, []string{"d", "a", "b", "c"}},
		"by size":           {39, 4, now, []string{"d", "a", "b"}},
		"by number":         {40, 2, now, []string{"d", "a"}},
		"in use":            {0, 0, now.Add(-90 * time.Minute), []string{"d", "a"}},
	} {
		t.Run(name, func(t *testing.T) {
			g, c := NewWithT(t), Cache(t.TempDir())
			for i, key := range []string{"a", "b", "c", "d"} {
				e, err := c.Get(t.Context(), key, nil, func(_ string, e *Entry) error {
					e.Add("file", make([]byte, 10))
					return nil
				})
				g.Expect(err).NotTo(HaveOccurred())
				g.Expect(os.Chtimes(e.dir, time.Time{}, now.Add(-time.Duration(i+1)*time.Hour))).To(Succeed())
			}
			g.Expect(c.Lookup("d")).NotTo(BeNil())
			c.Trim(test.bytes, test.entries, test.since)
			g.Expect(keys(c)).To(Equal(test.want))
		})
	}
}

func TestTrimAndCleanSpareAnEntryThatIsBeingMade(t *testing.T) {
	g, c := NewWithT(t), Cache(t.TempDir())
	e, err := c.Get(t.Context(), "abcdef", nil, func(dir string, e *Entry) error {
		c.Trim(0, 0, time.Now().Add(time.Hour))
		g.Expect(c.Clean()).To(Succeed())
		e.Add("file", []byte("x"))
		return os.WriteFile(filepath.Join(dir, "file"), []byte("x"), 0o666)
	})
	g.Expect(err).NotTo(HaveOccurred())
	_, whole := e.Read("file")
	g.Expect(whole).To(BeTrue())
}
