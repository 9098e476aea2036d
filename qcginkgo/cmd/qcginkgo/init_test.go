package main

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"golang.org/x/sync/errgroup"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/quintexec"
)

const modulePath = "github.com/quintconnectginkgo/quint-connect-ginkgo"

// initFlags has the flags for the specs that need some.
var initFlags = map[string][]string{"ledger.qnt": {"--main", "big", "--init", "start", "--step", "move"}}

// steeredSpecs leaves out the specs that are faulty on purpose, the benchmark's, and those with an echo.
var steeredSpecs = regexp.MustCompile(`^examples/\w+/testdata/|/(replicas|routes|` +
	`label-guard|late-variable|pick-shadowed|run-assert-step|step-with-then)\.qnt$`)

// goldenSpecs matches the specs whose suites are pinned.
var goldenSpecs = regexp.MustCompile(`^qcginkgo/cmd/qcginkgo/testdata/specs/|^examples/wallet/testdata/`)

var severalModules = regexp.MustCompile(`choose one with --main: (\w+)`)

var _ = Describe("init, on the specs in the repository,", Ordered, ContinueOnFailure, Label("generated"), func() {
	var module string
	var env []string
	run := func(dir string, argv ...string) (string, error) {
		cmd := exec.Command(argv[0], argv[1:]...)
		cmd.Dir, cmd.Env = filepath.Join(module, dir), env
		output, err := cmd.CombinedOutput()
		if err != nil {
			err = fmt.Errorf("%v in %s: %w\n%s", argv, dir, err, output)
		}
		return string(output), err
	}
	model := func(spec string) string {
		return filepath.Join(module, "qcginkgo/cmd/qcginkgo/testdata/specs", spec, "model_test.go")
	}

	BeforeAll(func(ctx SpecContext) {
		module = GinkgoT().TempDir()
		env = append(os.Environ(), "QUINT_BIN="+realQuint(ctx), "QUINT_CACHE="+GinkgoT().TempDir(), "GOWORK=off",
			"QUINT_BACKEND=typescript", "QUINT_SEED=", "QUINT_TRACES=", "QUINT_MAX_STEPS=", "QUINT_MAX_SAMPLES=",
			"GORACE=atexit_sleep_ms=0")
		requirements := strings.Replace(read(filepath.Join(root, "go.mod")), modulePath, "example.com/app", 1)
		requirements += fmt.Sprintf("\nrequire %s v0.0.0\nreplace %[1]s => %q\n", modulePath, root)
		write(filepath.Join(module, "go.mod"), requirements)
		write(filepath.Join(module, "go.sum"), read(filepath.Join(root, "go.sum")))

		var group errgroup.Group
		group.SetLimit(2)
		for _, spec := range specs() {
			dir := strings.TrimSuffix(spec, ".qnt")
			Expect(os.MkdirAll(filepath.Join(module, dir), 0o777)).To(Succeed())
			group.Go(func() error {
				argv := []string{"qcginkgo", "init", filepath.Join(root, spec), "-o", "model_test.go"}
				argv = append(argv, initFlags[filepath.Base(spec)]...)
				output, err := run(dir, argv...)
				first := severalModules.FindStringSubmatch(output)
				if first != nil {
					_, err = run(dir, append(argv, "--main", first[1])...)
				}
				if strings.Contains(output, "no module has the actions") { // a library
					return nil
				}
				return err
			})
		}
		Expect(group.Wait()).To(Succeed())
	})

	It("gives code that passes go vet", func() {
		skipUnlessThorough()
		var packages []string // by name, since ./... skips testdata
		for _, spec := range specs() {
			dir := strings.TrimSuffix(spec, ".qnt")
			_, err := os.Stat(filepath.Join(module, dir, "model_test.go"))
			if err == nil {
				packages = append(packages, "./"+dir)
			}
		}
		Expect(packages).To(ContainElements("./testdata/replicas", "./examples/wallet/testdata/wallet"))
		Expect(run(".", append([]string{"go", "vet"}, packages...)...)).To(BeEmpty())
	})

	It("gives each step a handler with all its arguments", func(ctx SpecContext) {
		skipUnlessThorough()
		runner := &quintexec.Runner{Env: env}
		checked := slices.DeleteFunc(specs(), func(spec string) bool { return !steeredSpecs.MatchString(spec) })
		Expect(checked).To(ContainElements("testdata/cases/label-guard.qnt", "examples/raft/testdata/raft.qnt"))
		faults := make([][]string, len(checked))
		var group errgroup.Group
		group.SetLimit(2)
		for i, spec := range checked {
			suite := read(filepath.Join(module, strings.TrimSuffix(spec, ".qnt"), "model_test.go"))
			if strings.Contains(suite, "ActionPath(") { // its steps are no calls
				continue
			}
			group.Go(func() (err error) {
				faults[i], err = unserved(ctx, runner, filepath.Join(root, spec), suite)
				return err
			})
		}
		Expect(group.Wait()).To(Succeed())
		for i, spec := range checked {
			if filepath.Base(spec) == "routes.qnt" { // as init warns
				Expect(faults[i]).To(ConsistOf("skip does not get its argument n"))
			} else {
				Expect(faults[i]).To(BeEmpty(), spec)
			}
		}
	})

	DescribeTable("writes", func(spec string) {
		file := model(spec)
		if spec == "wallet" { // the manual's
			file = filepath.Join(module, "examples/wallet/testdata/wallet/model_test.go")
		}
		got := regexp.MustCompile(`\.\./[^"\n]*/testdata/`).ReplaceAllString(read(file), "testdata/")
		golden := "testdata/specs/" + spec + ".golden"
		if os.Getenv("UPDATE_GOLDEN") != "" {
			write(golden, got)
		}
		Expect(got).To(Equal(read(golden)))
	}, Entry(nil, "awkward"), Entry(nil, "ledger"), Entry(nil, "relay"), Entry(nil, "routes"),
		Entry(nil, "unbound"), Entry(nil, "wallet"))

	It("gives a suite that fails until it is filled in, and types that fit Quint's traces", func() {
		skipUnlessThorough()
		// One test binary runs awkward as it was written, and the echoes.
		imports := ""
		for _, spec := range []string{"awkward", "ledger", "relay", "routes"} {
			write(filepath.Join(filepath.Dir(model(spec)), "echo", "echo.go"), echo(read(model(spec))))
			imports += fmt.Sprintf("import _ \"example.com/app/qcginkgo/cmd/qcginkgo/testdata/specs/%s/echo\"\n", spec)
		}
		dir := filepath.Dir(model("awkward"))
		write(filepath.Join(dir, "echo_test.go"), "package awkward_test\n"+imports)
		output, _ := run(strings.TrimPrefix(dir, module),
			"go", "test", "-vet=off", ".", "-ginkgo.no-color", "-ginkgo.seed=1")
		Expect(output).To(ContainSubstring("TODO: start the application afresh"))
		Expect(output).To(ContainSubstring("81 Passed | 100 Failed"))
		Expect(output).NotTo(ContainSubstring("[FAIL] echo"))
	})
})

var opensModule = regexp.MustCompile(`(?m)^module `) // which a fragment does not

// specs lists the repository's different specs, relative to its root.
// Unless the run is thorough, it has only those with a golden suite.
func specs() (files []string) {
	seen := map[string]bool{}
	Expect(fs.WalkDir(os.DirFS(root), ".", func(path string, d fs.DirEntry, err error) error {
		if err == nil && d.IsDir() && (d.Name() == "node_modules" || d.Name() == ".git") {
			return fs.SkipDir
		}
		isWanted := thorough || goldenSpecs.MatchString(path)
		if isWanted && strings.HasSuffix(path, ".qnt") {
			text := read(filepath.Join(root, path))
			if !seen[text] && opensModule.MatchString(text) {
				seen[text], files = true, append(files, path)
			}
		}
		return nil // another suite's temporary file may be gone
	})).To(Succeed())
	return files
}

// echo fills in a suite with an application that is the spec itself: each pick
// is decoded into its parameter, and each variable into its reader's type.
func echo(source string) string {
	variants := ""
	match := regexp.MustCompile(`Variants\((.*?)\)`).FindStringSubmatch(source)
	if match != nil {
		variants = match[1]
	}
	for _, edit := range [][2]string{
		{`^package \w+`, "package echo"},
		{`DescribeModel\("`, `DescribeModel("echo `},
		{`errors.New\(.*`, "errors.Join()"},
		{`State\((".*"), func\(\) (.*) {\n.*`,
			"State($1, func() (x $2, err error) {\nerr = now.After.Decode($1, &x, " + variants + ")\nreturn"},
		{`Decode\("extensions", &x`, `Decode("extensions.round", &x.Round`}, // its other field is the action
		{`(\w+Traces)\(100\)`, "AfterStep(func(s Step) { now = s })\n$1(20)"},
	} {
		source = regexp.MustCompile(edit[0]).ReplaceAllString(source, edit[1])
	}
	return source + "\nvar now Step\n"
}

func read(file string) string {
	GinkgoHelper()
	data, err := os.ReadFile(file)
	Expect(err).NotTo(HaveOccurred())
	return string(data)
}

func write(file, text string) {
	GinkgoHelper()
	Expect(os.MkdirAll(filepath.Dir(file), 0o777)).To(Succeed())
	Expect(os.WriteFile(file, []byte(text), 0o666)).To(Succeed())
}
