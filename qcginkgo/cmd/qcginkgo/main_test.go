package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/rogpeppe/go-internal/testscript"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/quintexec"
)

// TestMain puts the command on PATH, as a copy of the test binary.
func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"qcginkgo": main}) }

func TestCommand(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "Command")
}

var root, _ = filepath.Abs("../../..")

// realQuint returns the Quint that the library would use.
func realQuint(ctx SpecContext) string {
	quint, err := new(quintexec.Runner).Find(ctx, ".", true)
	Expect(err).NotTo(HaveOccurred())
	return quint.Path
}

// thorough has the slow and broad tests run too.
var thorough = os.Getenv("THOROUGH") != ""

func skipUnlessThorough() {
	GinkgoHelper()
	if !thorough {
		Skip("it is slow; set THOROUGH=1 to run it")
	}
}

var _ = Describe("the script", func() {
	Context("without Quint", Label("committed"), func() {
		declareScripts("testdata/scripts", func(SpecContext) string { return "no-such-quint" })
	})
	Context("with Quint", Label("generated"), func() {
		declareScripts("testdata/scripts/quint", realQuint)
	})
	Context("with many calls of Quint", Label("generated"), func() {
		BeforeEach(skipUnlessThorough)
		declareScripts("testdata/scripts/thorough", realQuint)
	})
})

// declareScripts declares a spec for each script in a folder.
func declareScripts(dir string, findQuint func(SpecContext) string) {
	files, _ := filepath.Glob(dir + "/*.txtar")
	for _, file := range files {
		It(strings.TrimSuffix(filepath.Base(file), ".txtar"), func(ctx SpecContext) {
			quint := findQuint(ctx)
			testscript.RunT(scriptT{GinkgoT()}, testscript.Params{
				Files: []string{file}, UpdateScripts: os.Getenv("UPDATE_GOLDEN") != "", RequireExplicitExec: true,
				Cmds: map[string]func(*testscript.TestScript, bool, []string){"files": listFiles},
				Setup: func(env *testscript.Env) error {
					env.Vars = append(env.Vars, "ROOT="+root, "QUINT_BIN="+quint, "QUINT_BACKEND=typescript",
						"QUINT_CACHE="+filepath.Join(env.WorkDir, "cache"), "GORACE=atexit_sleep_ms=0")
					return nil
				},
			})
		})
	}
}

// listFiles is the script command "files GLOB N [VARIABLE]". It checks how many
// files match, and names the first.
func listFiles(ts *testscript.TestScript, _ bool, args []string) {
	files, err := filepath.Glob(ts.MkAbs(args[0]))
	ts.Check(err)
	got := count(len(files), "file")
	if !strings.HasPrefix(got, args[1]+" ") {
		ts.Fatalf("%s matches %s: %v", args[0], got, files)
	}
	for _, variable := range args[2:] {
		ts.Setenv(variable, files[0])
	}
}

// scriptT runs a script inside a spec.
type scriptT struct{ FullGinkgoTInterface }

func (scriptT) Parallel()                            {}
func (scriptT) Verbose() bool                        { return false }
func (t scriptT) Run(_ string, f func(testscript.T)) { f(t) }
