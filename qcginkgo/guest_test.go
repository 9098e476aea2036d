//go:build unix

package qcginkgo_test

import (
	"os"
	"reflect"
	"runtime"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	"github.com/onsi/ginkgo/v2/formatter"
	"github.com/onsi/ginkgo/v2/types"
	. "github.com/onsi/gomega"

	. "github.com/quintconnectginkgo/quint-connect-ginkgo/qcginkgo"
)

var _ = fixture("guest", func() {
	Describe("", Ordered, ContinueOnFailure, func() {
		BeforeEach(func() {
			for _, name := range []string{"HOME", "PATH", "TMPDIR", "XDG_CACHE_HOME"} {
				GinkgoT().Setenv(name, "/nowhere")
			}
		})
		It("meets no goroutine of the library", func() {
			stacks := make([]byte, 1<<20)
			stacks = stacks[:runtime.Stack(stacks, true)]
			Expect(string(stacks)).NotTo(MatchRegexp(`/quintexec[./]|/internal/check\.`))
		})
		DescribeModel("wallet", purseSpec, func() { purseDriver(); GeneratedTraces(2) })
		It("finds Gomega and the console as they were", func() {
			handler := Default.(*WithT).Fail
			Expect(reflect.ValueOf(handler).Pointer()).To(Equal(reflect.ValueOf(Fail).Pointer()))
			Expect(formatter.ColorableStdOut).To(BeIdenticalTo(os.Stdout))
		})
	})
})

var _ = describe("the library, as a guest in a suite", needsQuint, func() {
	It("disturbs no other spec, is not disturbed, and keeps no error of its head start", func() {
		const failsOnce = `mkdir "$PROJECT/failed" 2>/dev/null && exit 1; ` + passOn
		p := newProject("guest").withQuintScript(failsOnce)
		o := p.ginkgo()
		Expect(o.entries(types.SpecStatePassed)).To(HaveLen(4))
		Expect(strings.Join(p.quintRuns(), "\n")).To(MatchRegexp(`^run .*\nrun `))
	})
})
