package plain_test

import (
	"flag"
	"log"
	"testing"

	"github.com/onsi/ginkgo/v2"
)

// This file only lets the ginkgo command run these tests among the other
// examples. A project that uses go test needs none of it but a seed.

var seed uint64

// TestMain takes Ginkgo's seed, and leaves out what needs Quint if the label
// filter would. Of parallel processes, only the first runs the tests.
func TestMain(m *testing.M) {
	flag.Parse()
	seed = uint64(ginkgo.GinkgoRandomSeed())
	if ginkgo.GinkgoParallelProcess() > 1 {
		set("test.run", "TestReportToGinkgo")
	} else if !ginkgo.Label("generated").MatchesLabelFilter(ginkgo.GinkgoLabelFilter()) {
		set("test.skip", "TestGenerated|Example_generated")
	}
	m.Run()
}

func set(name, value string) {
	if err := flag.Set(name, value); err != nil {
		log.Fatal(err)
	}
}

// TestReportToGinkgo runs no specs; ginkgo -p waits for each process to do so.
func TestReportToGinkgo(t *testing.T) { ginkgo.RunSpecs(t, "Plain") }
