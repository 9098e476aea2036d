package bucket

import (
	"bytes"
	"go/build"
	"os"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

func TestBucket(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "Bucket")
}

var _ = Describe("an annotated application", func() {
	It("imports nothing of the library", func() {
		pkg, err := build.ImportDir(".", 0)
		Expect(err).NotTo(HaveOccurred())
		Expect(pkg.Imports).To(ConsistOf("errors", "math", "time", "golang.org/x/time/rate"))
	})

	It("has a suite of under 15 lines", func() {
		suite, err := os.ReadFile("bucket_test.go")
		Expect(err).NotTo(HaveOccurred())
		Expect(bytes.Count(suite, []byte("\n"))).To(BeNumerically("<", 15))
	})
})
