package plain_test

import (
	"fmt"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/matchers"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/quintexec"
)

func TestGeneratedTraces(t *testing.T) {
	for i, trace := range generate(t, "step", 20) {
		t.Run(fmt.Sprintf("seed%d-trace%d", seed, i), func(t *testing.T) {
			NewWithT(t).Expect(driver(healthy)).To(matchers.ConformTo(trace))
		})
	}
}

var quint quintexec.Runner

// generate returns n traces of one of the spec's step actions.
func generate(t *testing.T, step string, n int) []*itf.Trace {
	t.Helper()
	g := NewWithT(t)
	spec := quintexec.Spec{File: "testdata/sessions.qnt", Step: step}
	batch, err := quint.Simulate(t.Context(), quintexec.Simulation{Spec: spec, Seed: seed, Traces: n, MaxSteps: 30})
	g.Expect(err).NotTo(HaveOccurred())
	traces := make([]*itf.Trace, batch.Len())
	for i := range traces {
		data, err := batch.Read(t.Context(), i)
		g.Expect(err).NotTo(HaveOccurred())
		traces[i], err = itf.Parse(data)
		g.Expect(err).NotTo(HaveOccurred())
	}
	return traces
}
