package qcginkgo_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

var _ = describe("the loop from a failure to a regression test", needsQuint, func() {
	It("leaves git clean until the trace is moved", func() {
		buggy := newPurseProject("purse").withGinkgoInPath().with("PURSE_BUG=pay", "GIT_CONFIG_GLOBAL="+os.DevNull)
		buggy.write(".gitignore", "purse.log\n")
		Expect(buggy.shell("git init -q && git add . && git -c user.name=t -c user.email=t@example.com commit -qm start").code).To(BeZero())
		status := func() string { return buggy.shell("git status --porcelain").output }

		By("a generated trace fails")
		message := buggy.ginkgo("--procs=2", "--focus=trace7").spec("wallet generated trace7").Failure.Message
		Expect(status()).To(BeEmpty())

		By("the printed line reproduces it")
		pasted := buggy.with("QUINT_SEED=", "QUINT_BACKEND=").shell(reproduceLine(message))
		Expect(pasted.code).To(Equal(1))
		Expect(unwrapped(pasted.output)).To(And(ContainSubstring("Ran 1 of"), ContainSubstring(unwrapped(message))))
		Expect(status()).To(BeEmpty())

		By("the file is moved")
		saved := regexp.MustCompile(`saved +(\S+)`).FindStringSubmatch(message)[1]
		Expect(buggy.shell("mv " + saved + " testdata/traces/").code).To(BeZero())
		Expect(status()).To(Equal("?? testdata/traces/wallet-seed1-trace7.itf.json\n"))

		By("it fails there in the same way, with no Quint")
		const moved = "wallet committed wallet-seed1-trace7.itf.json"
		empty := GinkgoT().TempDir()
		bare := buggy.with("PATH="+empty, "HOME="+empty, "XDG_CACHE_HOME="+empty, "QUINT_CACHE=", "QUINT_BIN=")
		committed := bare.ginkgo("--label-filter=committed", "--focus=seed1").spec(moved).Failure.Message
		Expect(strings.Split(committed, "\n\n")[1:3]).To(Equal(strings.Split(message, "\n\n")[1:3]))

		By("it passes once the bug is fixed")
		fixed := bare.with("PURSE_BUG=").ginkgo("--label-filter=committed")
		Expect(fixed.code).To(BeZero())
		Expect(fixed.entries(anyEnd)).To(ContainElement(moved))
		Expect(status()).To(Equal("?? testdata/traces/wallet-seed1-trace7.itf.json\n"))
	})
})

const counterSuite = `package counter

import (
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	. "github.com/quintconnectginkgo/quint-connect-ginkgo/qcginkgo"
)

var _ = DescribeModel("counter", Spec("counter.qnt"), FailuresDir(""), func() {
	var n int
	Init(func() { n = 0 })
	Action("add", func() { n++ })
	State("n", func() int { return n })
	GeneratedTraces(2, Seed(1))
})

func TestCounter(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "Counter")
}
`

var _ = describe("a module of the user's", needsQuint, func() {
	It("is tested again when a spec or an import changes, and is reproduced from its root", thorough, func() {
		p := newProject("").with("GOWORK=off", "GOFLAGS=-mod=mod", "GOPROXY=off")
		root, err := filepath.Abs("..")
		Expect(err).NotTo(HaveOccurred())
		const library = "github.com/quintconnectginkgo/quint-connect-ginkgo"
		ours := &project{dir: root}
		p.write("go.sum", strings.Join(ours.logged("go.sum"), "\n")+"\n")
		p.write("go.mod", fmt.Sprintf("module user\n%s\nrequire %s v0.0.0\nreplace %[2]s => %q\n",
			strings.Join(ours.logged("go.mod")[1:], "\n"), library, root))
		p.write("counter/counter_test.go", counterSuite)

		// go test keeps no result that depends on a file of the last seconds.
		past := time.Now().Add(-time.Hour)
		edit := func(name, text string, modified time.Time) {
			p.write("counter/"+name, text)
			for _, file := range []string{name, "counter_test.go", ".", "..", "../go.mod"} {
				Expect(os.Chtimes(filepath.Join(p.dir, "counter", file), past, past)).To(Succeed())
			}
			Expect(os.Chtimes(filepath.Join(p.dir, "counter", name), modified, modified)).To(Succeed())
		}
		const (
			spec   = `module counter { import size.* from "./size"  var n: int  action init = n' = 0  action add = n' = n + SIZE  action step = any { add } }`
			size   = "module size { pure val SIZE = 1 }"
			goTest = "go test -vet=off ./..."
		)
		edit("counter.qnt", spec, past)
		edit("size.qnt", size, past)
		Expect(p.shell(goTest).code).To(BeZero())
		Expect(p.shell(goTest).output).To(ContainSubstring("(cached)"))

		By("changing the spec alone")
		edit("counter.qnt", strings.Replace(spec, "+ SIZE", "+ 3", 1), past.Add(time.Minute))
		Expect(p.shell(goTest).output).To(ContainSubstring("n   spec 3   app 1"))

		By("changing an import that lies outside the module")
		outside := &project{dir: GinkgoT().TempDir()}
		outside.write("size.qnt", size)
		edit("counter.qnt", strings.Replace(spec, "./size", "../../"+filepath.Base(outside.dir)+"/size", 1), past)
		Expect(p.shell(goTest).code).To(BeZero())
		Expect(p.shell(goTest).output).To(ContainSubstring("(cached)"))
		outside.write("size.qnt", strings.Replace(size, "1", "4", 1))
		Expect(p.shell(goTest).output).To(ContainSubstring("n   spec 4   app 1"))

		By("changing the import alone")
		edit("counter.qnt", spec, past)
		edit("size.qnt", strings.Replace(size, "1", "2", 1), past.Add(time.Minute))
		o := p.shell(goTest)
		Expect(o.output).To(ContainSubstring("n   spec 2   app 1"))

		By("pasting the lines of go test and of ginkgo")
		for launcher, output := range map[string]string{" go test ": o.output, " go tool ginkgo ": p.shell("go tool ginkgo --vet=off ./...").output} {
			Expect(reproduceLine(output)).To(And(ContainSubstring(launcher), ContainSubstring(" ./counter")))
			Expect(p.shell(reproduceLine(output)).output).To(
				And(ContainSubstring("Ran 1 of 2"), ContainSubstring("n   spec 2   app 1")))
		}
	})
})
