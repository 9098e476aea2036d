package qcginkgo_test

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	"github.com/onsi/ginkgo/v2/types"
	. "github.com/onsi/gomega"

	. "github.com/quintconnectginkgo/quint-connect-ginkgo/qcginkgo"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/quintexec"
)

// purse implements testdata/wallet.qnt, for the tests of how suites run and fail.
type purse struct {
	funds   map[string]int
	refused int
}

var purseSpec = Spec("testdata/wallet.qnt")

// purseDriver declares a purse. PURSE_BUG names the actions that are wrong in it.
func purseDriver() {
	var p purse
	wrong := func(action string) int { return strings.Count(os.Getenv("PURSE_BUG"), action) }

	Init(func() { p = purse{funds: map[string]int{"ada": 0, "ben": 0, "cy": 0}} })
	Action("topUp", func(owner string, amount int) { p.funds[owner] += amount + wrong("topUp") })
	Action("pay", func(owner, payee string, amount int) {
		p.funds[owner] -= amount
		p.funds[payee] += amount * (1 - wrong("pay"))
	})
	Action("decline", func(owner string, amount int) { p.refused += 1 + wrong("decline") })
	State("funds", func() map[string]int { return p.funds })
	State("refused", func() int { return p.refused })
}

// purseTraces is the batch that most fixtures share, so that Quint makes it once.
func purseTraces(args ...any) { GeneratedTraces(50, Offset(1), MaxSteps(20), args) }

var _ = fixture("purse", func() {
	DescribeModel("wallet", purseSpec, Label("money"), func() {
		purseDriver()
		Action("audit", func() {})
		BeforeEach(func() { purseLog(CurrentSpecReport().FullText()) })
		purseTraces()
		CommittedTraces("testdata/traces/wallet*.itf.json")
	})
})

// counterSpec returns a spec that sets n to next, while that stays under 10.
func counterSpec(next string) string {
	return "module counter { var n: int  action init = n' = 0  action add = all { " + next + " < 10, n' = " + next + " }  action step = any { add } }"
}

func counterDriver() {
	var n int
	Init(func() { n = 0 })
	Action("add", func() { n++ })
	State("n", func() int { return n })
}

// purseLog adds a line to what [project.logged] returns.
func purseLog(line string) {
	f, err := os.OpenFile("purse.log", os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o666)
	Expect(err).NotTo(HaveOccurred())
	Expect(fmt.Fprintln(f, line)).Error().NotTo(HaveOccurred())
	Expect(f.Close()).To(Succeed())
}

// logged returns the lines of a file in the project, if it exists.
func (p *project) logged(name string) []string {
	text, _ := os.ReadFile(filepath.Join(p.dir, name))
	return strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' })
}

// purseCache is shared by all the processes of this run.
func purseCache() string {
	return filepath.Join(os.TempDir(), fmt.Sprintf("qcginkgo-tests-%d-%d", os.Getppid(), GinkgoRandomSeed()))
}

var _ = fixtureName != "" || ReportAfterSuite("remove the shared cache", func(Report) {
	Expect(os.RemoveAll(purseCache())).To(Succeed())
})

// newPurseProject has a fixed seed and the shared cache.
func newPurseProject(fixture string) *project {
	return newProject(fixture).with("QUINT_SEED=1", "QUINT_CACHE="+purseCache())
}

// withQuintScript returns the project with a shell script for Quint. It runs in
// the project's folder, and $REAL is the real one. Its calls go to quint.log.
func (p *project) withQuintScript(script string) *project {
	GinkgoHelper()
	q, err := new(quintexec.Runner).Find(context.Background(), ".", true)
	Expect(err).NotTo(HaveOccurred())
	file := filepath.Join(p.dir, "quint.sh")
	Expect(os.WriteFile(file, fmt.Appendf(nil, `#!/bin/sh
echo "$*" >> "$PROJECT/quint.log"
[ "$1" = --version ] && exec echo %s
%s
`, q.Version, script), 0o777)).To(Succeed())
	return p.with("QUINT_BIN="+file, "PROJECT="+p.dir, "REAL="+q.Path)
}

var reproduceRow = regexp.MustCompile(`(?m)^\s*reproduce +(.*)$`)

// reproduceLine returns the command in a failure's text.
func reproduceLine(text string) string {
	GinkgoHelper()
	Expect(text).To(MatchRegexp(reproduceRow.String()))
	return reproduceRow.FindStringSubmatch(text)[1]
}

// withGinkgoInPath lets a shell in the project find ginkgo.
func (p *project) withGinkgoInPath() *project {
	bin := GinkgoT().TempDir()
	Expect(os.Symlink(ginkgoBinary(), filepath.Join(bin, "ginkgo"))).To(Succeed())
	return p.with("PATH=" + bin + string(os.PathListSeparator) + os.Getenv("PATH"))
}

// shell runs a line as if it were pasted in the project's folder.
func (p *project) shell(line string) outcome {
	cmd := exec.Command("sh", "-c", line)
	cmd.Dir, cmd.Env = p.dir, p.with("GINKGO_NO_COLOR=1").env
	output, _ := cmd.CombinedOutput()
	GinkgoWriter.Printf("$ %s\n%s", line, output)
	return outcome{code: cmd.ProcessState.ExitCode(), output: string(output)}
}

// reportEntries returns the texts that a spec reported under a name.
func reportEntries(spec types.SpecReport, name string) (texts []string) {
	for _, entry := range spec.ReportEntries {
		if entry.Name == name {
			texts = append(texts, entry.StringRepresentation())
		}
	}
	return texts
}

// summaryOf returns what the end of the suite said under a name.
func (o outcome) summaryOf(name string) string {
	var texts []string
	for _, spec := range o.report.SpecReports.WithLeafNodeType(types.NodeTypeReportAfterSuite) {
		texts = append(texts, reportEntries(spec, name)...)
	}
	return strings.Join(texts, "\n")
}

// walletTraces returns the full texts of the wallet's first n generated entries.
func walletTraces(n int) (texts []string) {
	for i := range n {
		texts = append(texts, fmt.Sprint("wallet generated trace", i))
	}
	return texts
}

// anyEnd is every state of an entry that ran.
var anyEnd = types.SpecStatePassed | types.SpecStateFailureStates

// unwrapped undoes Ginkgo's indenting and wrapping of a text.
func unwrapped(text string) string { return strings.Join(strings.Fields(text), " ") }
