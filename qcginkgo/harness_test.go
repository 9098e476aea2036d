package qcginkgo_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	"github.com/onsi/ginkgo/v2/types"
	. "github.com/onsi/gomega"
)

// This test binary is also each of its own fixtures. With FIXTURE set, it runs
// the suite of that name and none of the tests.
var fixtureName = os.Getenv("FIXTURE")

// fixture declares a suite as a user would write it.
func fixture(name string, declare func()) bool { //nolint:unparam // for var _ =
	if name == fixtureName {
		declare()
	}
	return true
}

// describe declares tests, which run fixtures.
func describe(text string, args ...any) bool {
	return fixtureName != "" || Describe(text, Offset(1), args)
}

// needsQuint marks the tests that --label-filter=committed must leave out.
var needsQuint = Label("generated")

// thorough marks the slow tests, which run only with THOROUGH=1.
var thorough = Label("thorough")

var _ = fixtureName != "" || BeforeEach(func() {
	if os.Getenv("THOROUGH") == "" && slices.Contains(CurrentSpecReport().Labels(), thorough[0]) {
		Skip("THOROUGH=1 runs this")
	}
})

func TestQcginkgo(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "qcginkgo")
}

var ginkgoBinary = sync.OnceValue(func() string {
	path, err := exec.Command("go", "tool", "-n", "ginkgo").Output()
	Expect(err).NotTo(HaveOccurred())
	return strings.TrimSpace(string(path))
})

// project is a user's package: a folder with a fixture, a copy of the shared
// testdata, and a trace cache of its own.
type project struct {
	dir string
	env []string
}

func newProject(fixture string) *project {
	GinkgoHelper()
	dir := GinkgoT().TempDir()
	Expect(os.CopyFS(filepath.Join(dir, "testdata"), os.DirFS("../testdata"))).To(Succeed())
	self, err := os.Executable()
	Expect(err).NotTo(HaveOccurred())
	Expect(os.Symlink(self, filepath.Join(dir, "fixture.test"))).To(Succeed())
	p := &project{dir: dir}
	for _, setting := range os.Environ() {
		shapesTheRun := strings.HasPrefix(setting, "QUINT_") || strings.HasPrefix(setting, "GINKGO_")
		if !shapesTheRun || strings.HasPrefix(setting, "QUINT_BIN=") {
			p.env = append(p.env, setting)
		}
	}
	return p.with("FIXTURE="+fixture, "QUINT_BACKEND=typescript", "QUINT_CACHE="+GinkgoT().TempDir(),
		"QUINT_SHRINK=off", "GORACE=atexit_sleep_ms=0")
}

// with returns the project under more environment variables.
func (p *project) with(env ...string) *project {
	return &project{p.dir, append(append([]string{}, p.env...), env...)}
}

// write puts a file in the project.
func (p *project) write(name, text string) {
	GinkgoHelper()
	Expect(os.MkdirAll(filepath.Dir(filepath.Join(p.dir, name)), 0o777)).To(Succeed())
	Expect(os.WriteFile(filepath.Join(p.dir, name), []byte(text), 0o666)).To(Succeed())
}

// command returns the real ginkgo, set to run the project's fixture.
func (p *project) command(args ...string) *exec.Cmd {
	args = append([]string{"--no-color", "--timeout", (3 * time.Minute).String()}, args...)
	cmd := exec.Command(ginkgoBinary(), append(args, "./fixture.test")...)
	cmd.Dir, cmd.Env = p.dir, p.env
	return cmd
}

// outcome is what a run of ginkgo left.
type outcome struct {
	code   int
	output string
	report types.Report
}

func (p *project) ginkgo(args ...string) outcome {
	GinkgoHelper()
	reports := GinkgoT().TempDir()
	cmd := p.command(append([]string{"--output-dir", reports, "--json-report", "report.json"}, args...)...)
	output, _ := cmd.CombinedOutput()
	GinkgoWriter.Printf("ginkgo %q\n%s", args, output)
	Expect(cmd.ProcessState).NotTo(BeNil())
	o := outcome{code: cmd.ProcessState.ExitCode(), output: string(output)}
	var suites []types.Report
	text, _ := os.ReadFile(filepath.Join(reports, "report.json")) // a suite that is refused writes none
	if json.Unmarshal(text, &suites) == nil && len(suites) == 1 {
		o.report = suites[0]
	}
	return o
}

// entries returns the full texts of the entries that ended in one of the states.
func (o outcome) entries(states types.SpecState) (texts []string) {
	for _, spec := range o.report.SpecReports.WithLeafNodeType(types.NodeTypeIt).WithState(states) {
		texts = append(texts, spec.FullText())
	}
	return texts
}

// spec returns the report of the entry with that full text.
func (o outcome) spec(text string) types.SpecReport {
	GinkgoHelper()
	for _, spec := range o.report.SpecReports {
		if spec.FullText() == text {
			return spec
		}
	}
	Fail("there is no entry " + text)
	return types.SpecReport{}
}

var (
	goLine     = regexp.MustCompile(`\.go:\d+`)
	launcher   = regexp.MustCompile(`(QUINT_BIN=\S+ )?(go tool ginkgo|\S*ginkgo) --focus`)
	quintLabel = regexp.MustCompile(`\(\d+\.\d+\.\d+, `)
)

// expectGolden compares text with testdata/golden/name.txt, but for what varies
// between machines. UPDATE_GOLDEN=1 rewrites the file.
func expectGolden(name, text string) {
	GinkgoHelper()
	text = goLine.ReplaceAllString(text, ".go:N")
	text = launcher.ReplaceAllString(text, "ginkgo --focus")
	text = strings.ReplaceAll(text, "' ./fixture.test", "' .")
	text = quintLabel.ReplaceAllString(text, "(VERSION, ") + "\n"
	file := filepath.Join("testdata", "golden", name+".txt")
	if os.Getenv("UPDATE_GOLDEN") != "" {
		Expect(os.MkdirAll(filepath.Dir(file), 0o777)).To(Succeed())
		Expect(os.WriteFile(file, []byte(text), 0o666)).To(Succeed())
	}
	want, err := os.ReadFile(file)
	Expect(err).NotTo(HaveOccurred())
	Expect(text).To(Equal(string(want)))
}
