package qcginkgo_test

import (
	"encoding/json"
	"encoding/xml"
	"os"
	"path/filepath"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	"github.com/onsi/ginkgo/v2/reporters"
	. "github.com/onsi/gomega"
)

// junit runs the project, and returns the report's size and its cases for entries.
func (p *project) junit(args ...string) (o outcome, size int, cases map[string]reporters.JUnitTestCase) {
	GinkgoHelper()
	dir := GinkgoT().TempDir()
	o = p.ginkgo(append(args, "--output-dir", dir, "--junit-report", "junit.xml")...)
	text, err := os.ReadFile(filepath.Join(dir, "junit.xml"))
	Expect(err).NotTo(HaveOccurred())
	var report reporters.JUnitTestSuites
	Expect(xml.Unmarshal(text, &report)).To(Succeed())
	cases = map[string]reporters.JUnitTestCase{}
	for _, c := range report.TestSuites[0].TestCases {
		if strings.HasPrefix(c.Name, "[It]") {
			Expect(cases).NotTo(HaveKey(c.Name))
			cases[c.Name] = c
		}
	}
	return o, len(text), cases
}

var _ = describe("reports", needsQuint, func() {
	const seventh = "[It] wallet generated trace7 [money, quint, generated, simulated]"

	DescribeTable("have a small JUnit case for each trace, named after it and its labels", func(mode string) {
		o, size, cases := newPurseProject("purse").junit(mode)
		Expect(o.code).To(BeZero())
		Expect(cases).To(HaveKey("[It] wallet committed wallet.itf.json [money, quint, committed]"))
		for _, text := range walletTraces(50) {
			Expect(cases).To(
				HaveKeyWithValue("[It] "+text+" [money, quint, generated, simulated]", HaveField("Status", "passed")))
		}
		AddReportEntry("bytes a case", size/len(cases), ReportEntryVisibilityFailureOrVerbose)
		Expect(size / len(cases)).To(BeNumerically("<", 4000))
	}, serialAndParallel)

	DescribeTable("have the plain failure and its origin in JUnit", func(mode string) {
		_, _,
			cases := newPurseProject("purse").with("PURSE_BUG=pay").junit(mode, "--no-color=false", "--focus", "trace7")
		c := cases[seventh]
		Expect(c.Failure.Message).To(
			And(HavePrefix("wallet diverged from wallet.qnt"), Not(ContainSubstring("\uFFFD"))))
		Expect(reproduceLine(c.Failure.Message)).To(ContainSubstring("--focus 'wallet generated trace7$'"))
		properties := map[string]any{}
		for _, property := range c.Properties.Properties {
			var value any
			Expect(json.Unmarshal([]byte(property.Value), &value)).To(Succeed())
			properties[property.Name] = value
		}
		Expect(properties).To(And(
			HaveKeyWithValue("seed", "1"), HaveKeyWithValue("quint", MatchRegexp(`^\d+\.\d+\.\d+$`)),
			HaveKeyWithValue("backend", "typescript"),
			HaveKeyWithValue("saved", "testdata/failures/wallet-seed1-trace7.itf.json")))
	}, serialAndParallel)

	It("have the same in JSON, from any process", func() {
		spec := newPurseProject("purse").with("PURSE_BUG=pay").ginkgo("--procs=2", "--focus",
			"trace7").spec("wallet generated trace7")
		Expect(spec.Labels()).To(ConsistOf("money", "quint", "generated", "simulated"))
		Expect(reproduceLine(spec.Failure.Message)).To(HavePrefix("QUINT_SEED=1 QUINT_BACKEND=typescript "))
		Expect(reportEntries(spec, "seed")).To(ConsistOf("1"))
		Expect(reportEntries(spec, "quint")).To(ConsistOf(MatchRegexp(`^\d+\.\d+\.\d+$`)))
		Expect(reportEntries(spec, "backend")).To(ConsistOf("typescript"))
		Expect(reportEntries(spec, "saved")).To(ConsistOf("testdata/failures/wallet-seed1-trace7.itf.json"))
	})
})
