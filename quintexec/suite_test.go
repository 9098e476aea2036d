package quintexec_test

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/quintexec"
)

// TestMain lets this binary play the programs in standin_test.go.
func TestMain(m *testing.M) {
	if role := os.Getenv("STAND_IN"); role != "" {
		os.Exit(play(role))
	}
	os.Exit(m.Run())
}

func TestQuintexec(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "quintexec")
}

var (
	testdata = must(filepath.Abs("testdata"))
	// The state of the current test, which runs in a folder of its own.
	runner  *quintexec.Runner
	notices func() []string
	home    string
)

var _ = BeforeEach(func() {
	home = must(filepath.EvalSymlinks(GinkgoT().TempDir()))
	GinkgoT().Chdir(home)
	Expect(os.Mkdir("tmp", 0o777)).To(Succeed())
	setenv("QUINT_BACKEND=typescript", "QUINT_CACHE="+home+"/cache", "QUINT_HOME="+home+"/quint-home",
		"TMPDIR="+home+"/tmp", "GORACE=atexit_sleep_ms=0", quintexec.RetryVariable)
	var mu sync.Mutex
	var told []string
	runner = &quintexec.Runner{Notice: func(text string) { mu.Lock(); defer mu.Unlock(); told = append(told, text) }}
	notices = func() []string { mu.Lock(); defer mu.Unlock(); return told }
})

var _ = AfterEach(func() {
	Expect(append(glob("tmp/qcginkgo-*"), glob("cache/*/traces/*.tmp")...)).To(BeEmpty(), "a scratch folder is left")
})

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// setenv sets each NAME=value, and unsets each NAME, for one test.
func setenv(settings ...string) {
	for _, setting := range settings {
		name, value, set := strings.Cut(setting, "=")
		GinkgoT().Setenv(name, value)
		if !set {
			Expect(os.Unsetenv(name)).To(Succeed())
		}
	}
}

func glob(pattern string) []string { return must(filepath.Glob(pattern)) }

// write makes a file, which may be a program, and returns its name.
func write(name, text string) string {
	if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
		panic(err)
	}
	return must(name, os.WriteFile(name, []byte(text), 0o777))
}

// spec copies a file of testdata to the test's folder.
func spec(name string) quintexec.Spec {
	return quintexec.Spec{File: write("specs/"+name, string(must(os.ReadFile(filepath.Join(testdata, name)))))}
}

// contents returns all the traces of a batch, which must have been made.
func contents(batch *quintexec.Batch, err error) (all []string) {
	GinkgoHelper()
	Expect(err).NotTo(HaveOccurred())
	for i := range batch.Len() {
		data, err := batch.Read(GinkgoT().Context(), i)
		Expect(err).NotTo(HaveOccurred())
		all = append(all, string(data))
	}
	return all
}

func states(trace string) []itf.State { return must(itf.Parse([]byte(trace))).States }

var commandLine = regexp.MustCompile(`(?m)^  command: .*\n`)

// expectError checks an error's kind, and its text against testdata/golden/name.txt,
// which UPDATE_GOLDEN=1 rewrites. Another Quint than the pinned one may be called otherwise.
func expectError(err, kind error, name string) {
	GinkgoHelper()
	Expect(err).To(MatchError(kind))
	text := strings.ReplaceAll(err.Error(), home, "HOME") + "\n"
	file := filepath.Join(testdata, "golden", name+".txt")
	if os.Getenv("UPDATE_GOLDEN") != "" {
		Expect(os.MkdirAll(filepath.Dir(file), 0o777)).To(Succeed())
		Expect(os.WriteFile(file, []byte(text), 0o666)).To(Succeed())
	}
	want := string(must(os.ReadFile(file)))
	if otherQuint {
		text, want = commandLine.ReplaceAllString(text, ""), commandLine.ReplaceAllString(want, "")
	}
	Expect(text).To(Equal(want))
}

// With QUINT_BACKEND=rust, the tests of the real Quint run on its real evaluator.
var (
	onRust     = os.Getenv("QUINT_BACKEND") == "rust"
	quintHome  = cmp.Or(os.Getenv("QUINT_HOME"), filepath.Join(os.Getenv("HOME"), ".quint"))
	otherQuint = os.Getenv("QUINT_BIN") != "" || onRust
)

func useRealQuint() {
	if onRust {
		setenv("QUINT_BACKEND=rust", "QUINT_HOME="+quintHome)
	}
}
