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

var _ = Describe("the script", func() {
	for _, needsQuint := range []bool{false, true} {
		dir, labels := "testdata/scripts", Label("committed")
		if needsQuint {
			dir, labels = "testdata/scripts/quint", Label("generated")
		}
		files, _ := filepath.Glob(dir + "/*.txtar")
		for _, file := range files {
			It(strings.TrimSuffix(filepath.Base(file), ".txtar"), labels, func(ctx SpecContext) {
				quint := "no-such-quint"
				if needsQuint {
					quint = realQuint(ctx)
				}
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
})

// listFiles is the script command "files GLOB N [VARIABLE]". It checks how many
// files match, and names the first.
func listFiles(ts *testscript.TestScript, _ bool, args []string) {
	files, err := filepath.Glob(ts.MkAbs(args[0]))
	ts.Check(err)
	if got := count(len(files), "file"); !strings.HasPrefix(got, args[1]+" ") {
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
