// Package twin runs an example's suite against a buggy twin of its application,
// in a process of its own, so that a test can assert how it fails.
package twin

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"

	"github.com/onsi/ginkgo/v2"
	"github.com/onsi/ginkgo/v2/types"
	"github.com/onsi/gomega"
)

// Bug names the bug to plant. It is empty unless [Failure] started this process.
var Bug = os.Getenv("PLANTED_BUG")

// Failure runs this test binary again with [Bug] set, on the generated traces of
// the named model, and returns its first failure, which is not shrunk. The process
// has this run's seed and cache, so it finds the traces of the example's own model.
func Failure(ctx ginkgo.SpecContext, model, bug string) string {
	ginkgo.GinkgoHelper()
	return firstFailure(ctx, model, "PLANTED_BUG="+bug, "QUINT_SHRINK=off")
}

// firstFailure runs a model with more variables in its environment.
func firstFailure(ctx ginkgo.SpecContext, model string, env ...string) string {
	ginkgo.GinkgoHelper()
	self, err := os.Executable()
	gomega.Expect(err).NotTo(gomega.HaveOccurred())
	report := filepath.Join(ginkgo.GinkgoT().TempDir(), "report.json")
	cmd := exec.CommandContext(ctx, self, "-test.run=^Test",
		"-ginkgo.fail-fast", "-ginkgo.no-color", "-ginkgo.json-report="+report,
		"-ginkgo.seed="+strconv.FormatInt(ginkgo.GinkgoRandomSeed(), 10), "-ginkgo.focus= "+model+" ",
		"-ginkgo.label-filter=explored || simulated || recorded || scripted")
	cmd.Env = append(os.Environ(), env...)
	output, err := cmd.CombinedOutput()
	gomega.Expect(err).To(gomega.HaveOccurred(), "the bug was not caught:\n%s", output)

	var suites []types.Report
	text, err := os.ReadFile(report)
	gomega.Expect(err).NotTo(gomega.HaveOccurred(), "%s", output)
	gomega.Expect(json.Unmarshal(text, &suites)).To(gomega.Succeed())
	failed := suites[0].SpecReports.WithState(types.SpecStateFailed)
	gomega.Expect(failed).NotTo(gomega.BeEmpty(), "%s", output)
	return failed[0].Failure.Message
}
