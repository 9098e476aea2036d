package recorded

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf/steer"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/quintexec"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/quintexec/ir"
)

func TestRecorded(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "recorded")
}

// court judges logs by one spec, and counts the calls of Quint.
type court struct {
	steer.Follower
	ways           *ir.Ways
	calls, largest int
}

func newCourt(ctx context.Context, g Gomega, spec string) *court {
	steering := quintexec.Steering{File: spec, Backend: "typescript"}
	st, err := new(quintexec.Runner).Steer(ctx, steering)
	g.Expect(err).NotTo(HaveOccurred())
	resumable, ways, err := st.Resumable()
	g.Expect(err).NotTo(HaveOccurred())
	return &court{Follower: resumable, ways: ways}
}

func (c *court) Follow(ctx context.Context, seed uint64, scripts []steer.Script) ([]steer.Outcome, error) {
	outcomes, err := c.Follower.Follow(ctx, seed, scripts)
	size := 0
	for _, o := range outcomes {
		size += o.Size
	}
	c.calls, c.largest = c.calls+1, max(c.largest, size)
	return outcomes, err
}

func (c *court) judge(ctx context.Context, g Gomega, files ...txtar.File) map[string]Verdict {
	logs := map[string]Log{}
	for _, file := range files {
		logs[file.Name] = func() ([]byte, error) { return file.Data, nil }
	}
	verdicts, err := Judge(ctx, c, c.ways, logs)
	g.Expect(err).NotTo(HaveOccurred())
	return verdicts
}

func sampleLogs() []txtar.File {
	archive, err := txtar.ParseFile("testdata/logs.txtar")
	if err != nil {
		panic(err)
	}
	return archive.Files
}

func (v Verdict) kind() string {
	switch {
	case v.Failure == nil:
		return "pass"
	case v.Failure.Diverged:
		return "diverged"
	}
	return "unjudged"
}

// tickets returns a log of tickets.qnt in which each is closed after so many more are issued.
func tickets(lines, held int) []byte {
	var log bytes.Buffer
	id := func(n int) int { return 1e12 + 7919*n }
	issued, closed := 0, 0
	for range lines {
		if issued-closed > held {
			fmt.Fprintf(&log, `{"action":"close","args":{"id":%d}}`+"\n", id(closed))
			closed++
		} else {
			fmt.Fprintf(&log, `{"action":"issue","args":{"id":%d},"state":{"total":%d}}`+"\n", id(issued), issued+1)
			issued++
		}
	}
	return log.Bytes()
}

var _ = Describe("Judge", Label("generated"), func() {
	It("gives each sample its verdict, in a few calls", func(ctx SpecContext) {
		c := newCourt(ctx, Default, "testdata/depot.qnt")
		verdicts := c.judge(ctx, Default, sampleLogs()...)
		var text strings.Builder
		for _, log := range sampleLogs() {
			v := verdicts[log.Name]
			Expect(log.Name).To(HavePrefix(v.kind()), "%+v", v.Failure)
			fmt.Fprintf(&text, "-- %s --\n%d steps passed, %d with a state\n", log.Name, v.Steps, v.States)
			if v.Failure != nil {
				fmt.Fprintf(&text, "line %d: %s\n%s\n", v.Failure.Line, v.Failure.Cause, v.Failure.Text)
			}
		}
		const golden = "testdata/verdicts.txt"
		if os.Getenv("UPDATE_GOLDEN") != "" {
			Expect(os.WriteFile(golden, []byte(text.String()), 0o666)).To(Succeed())
		}
		Expect(os.ReadFile(golden)).To(BeEquivalentTo(text.String()))
		// The second call follows scripts that parted at a then, and the third finds the hints.
		Expect(c.calls).To(Equal(3))
	})

	It("carries a long log's state from one call to the next", func(ctx SpecContext) {
		const lines = firstStates + 100
		log := tickets(lines, 100)
		lastOfFirstCall := bytes.Split(log, []byte("\n"))[firstStates-2]
		Expect(string(lastOfFirstCall)).To(ContainSubstring("issue"))
		reissued := append(log, lastOfFirstCall...)
		c := newCourt(ctx, Default, "testdata/tickets.qnt")
		verdicts := c.judge(ctx, Default,
			txtar.File{Name: "long", Data: reissued}, txtar.File{Name: "short", Data: tickets(30, 3)})
		Expect(verdicts["long"].Failure).To(HaveField("Line", lines+1))
		Expect(verdicts["long"].Failure).To(HaveField("Cause", "the spec does not allow issue"))
		Expect(verdicts["short"]).To(Equal(Verdict{Steps: 30, States: 17}))
		Expect(c.calls).To(Equal(3))
	})
})

// BenchmarkJudge has a new value on every second line. Its last case holds ever more of them.
func BenchmarkJudge(b *testing.B) {
	sizes := []struct{ lines, held int }{{5000, 10}, {10_000, 10}, {20_000, 10}, {40_000, 10}, {1000, 1000}}
	for _, size := range sizes {
		b.Run(fmt.Sprintf("%d lines, %d held", size.lines, size.held), func(b *testing.B) {
			g := NewWithT(b)
			c := newCourt(b.Context(), g, "testdata/tickets.qnt")
			log := txtar.File{Name: "log", Data: tickets(size.lines, size.held)}
			for b.Loop() {
				g.Expect(c.judge(b.Context(), g, log)["log"].Steps).To(Equal(size.lines))
			}
			b.ReportMetric(float64(c.calls)/float64(b.N), "calls/op")
			b.ReportMetric(float64(c.largest)/(1<<20), "MiB/largest-trace")
		})
	}
}
