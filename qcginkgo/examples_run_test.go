package qcginkgo_test

import (
	"os"
	"path/filepath"

	. "github.com/onsi/ginkgo/v2"
	"github.com/onsi/ginkgo/v2/types"
	. "github.com/onsi/gomega"
)

// A process has one Ginkgo suite, so go test cannot run the Examples itself. They are a fixture instead.
var examples = []func(){
	ExampleDescribeModel, ExampleDescribeModel_nested, ExampleReturns, ExampleState,
	ExampleActionFrom, ExampleSettle, ExampleGeneratedIDs, ExampleScan,
}

var _ = fixture("examples", func() {
	for _, example := range examples {
		example()
	}
})

var _ = describe("the Examples", needsQuint, func() {
	It("pass against their specs", func() {
		p := newProject("examples").with("QUINT_SEED=1", "QUINT_TRACES=2")
		Expect(os.RemoveAll(filepath.Join(p.dir, "testdata"))).To(Succeed())
		Expect(os.CopyFS(filepath.Join(p.dir, "testdata"), os.DirFS("testdata/examples"))).To(Succeed())
		o := p.ginkgo()
		Expect(o.code).To(BeZero())
		models := map[string]bool{}
		for _, spec := range o.report.SpecReports.WithLeafNodeType(types.NodeTypeIt).WithState(types.SpecStatePassed) {
			models[spec.ContainerHierarchyTexts[0]] = true
		}
		Expect(models).To(HaveLen(len(examples)))
	})
})
