package quintexec

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/onsi/gomega"
)

func TestAResultIsReadWithoutItsTrace(t *testing.T) {
	g := gomega.NewWithT(t)
	read := func(text string) ([]byte, error) {
		file := filepath.Join(t.TempDir(), "result.json")
		g.Expect(os.WriteFile(file, []byte(text), 0o600)).To(gomega.Succeed())
		return readResult(file)
	}
	const whole = `{"status":"ok","trace":[{"id":1}],"table":{"trace":12345678901234567890,"half":"\ud83d"}}`
	result, err := read(whole)
	g.Expect(err).NotTo(gomega.HaveOccurred())
	g.Expect(string(result)).To(gomega.Equal(`{"status":"ok","table":{"trace":12345678901234567890,"half":"\ud83d"}}`))

	for cut := range len(whole) {
		_, err := read(whole[:cut])
		g.Expect(err).To(gomega.HaveOccurred(), "cut after %d bytes", cut)
	}
}
