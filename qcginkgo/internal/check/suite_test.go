package check

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/qcginkgo/internal/model"
)

// quietHost is a framework that keeps only the last record.
type quietHost struct {
	framework
	record string
}

func (*quietHost) CanContain() bool                    { return true }
func (*quietHost) Quietly(_ context.Context, f func()) { f() }
func (*quietHost) Show(string, model.Location, string) {}
func (*quietHost) Notice(string)                       {}
func (*quietHost) Progress(string)                     {}

func (*quietHost) Contain(ctx context.Context, f func(context.Context)) Release {
	f(ctx)
	return func(bool) *Raised { return nil }
}

func (h *quietHost) Attach(name, value string) {
	if name == RecordName {
		h.record = value
	}
}

// prepared is a source of numbered traces that are at hand.
type prepared struct {
	numbered
	traces []*itf.Trace
}

func (prepared) Kind() Kind                         { return Kind{Text: "generated", Seeded: true, Numbered: true} }
func (prepared) Prepare(context.Context, overrides) {}

func (p prepared) Load(_ context.Context, i int, _ overrides) (*Trace, error) {
	return &Trace{ITF: p.traces[i], Data: p.traces[i].Encode()}, nil
}

// counter is a suite that can be run again and again, with one failures folder. Its spec does not
// exist, so an entry that is to shrink its failure says "shrunk no", and starts no Quint.
type counter struct {
	*WithT
	t   *testing.T
	dir string

	n         int
	add, read any
	picks     []string
	traces    []*itf.Trace
	committed string // a glob
	shared    string
	retries   bool
	focus     string // the name of the only entry to run
	// stopping is called as each entry begins, with what interrupts it.
	stopping func(context.CancelFunc)
}

func newCounter(t *testing.T, traces ...*itf.Trace) *counter {
	t.Setenv("QUINT_CACHE", t.TempDir())
	t.Setenv("QUINT_SEED", "1")
	t.Setenv("QUINT_SHRINK", "off")
	c := &counter{WithT: NewWithT(t), t: t, dir: t.TempDir(), traces: traces, picks: []string{"by"}}
	c.add, c.read = func(by int) { c.n += min(by, 100) }, func() int { return c.n }
	c.stopping = func(context.CancelFunc) {}
	return c
}

func (c *counter) mend() { c.add = func(by int) { c.n += by } }

func (c *counter) closure(fn any) model.Function {
	f, err := model.Closure(model.Call{}, fn)
	c.Expect(err).NotTo(HaveOccurred())
	return f
}

func (c *counter) declare(host Host) (*Suite, *Model) {
	scope, call, none := new(model.Scope), model.Call{}, model.Settings{}
	c.Expect(scope.Hook(call, model.Init, c.closure(func() { c.n = 0 }), none)).To(Succeed())
	c.Expect(scope.Action(call, "add", c.closure(c.add), model.Settings{Picks: c.picks})).To(Succeed())
	if c.read != nil {
		c.Expect(scope.State(call, "n", c.closure(c.read), none)).To(Succeed())
	}
	suite := NewSuite(host, Config{Shared: c.shared})
	m := suite.AddModel("counter", model.Location{}, none)
	table := &Table{Scope: scope, Containers: []string{"counter"}, Settings: model.Settings{FailuresDir: c.dir}}
	open := func(t *Table) (Source, error) { return prepared{numbered{t, len(c.traces)}, c.traces}, nil }
	c.Expect(m.AddTable(table, open)).To(Succeed())
	if c.committed != "" {
		open = func(t *Table) (Source, error) { return Committed(t, c.committed) }
		c.Expect(m.AddTable(&Table{Scope: scope}, open)).To(Succeed())
	}
	return suite, m
}

// run returns how each entry ended, by its name. As under Ginkgo, the saved ones come first.
func (c *counter) run() map[string]*Raised {
	host := new(quietHost)
	suite, m := c.declare(host)
	ends, ran := map[string]*Raised{}, map[string]Ran{}
	entries := m.Tables[0].Entries
	for i := range entries {
		e := entries[(i+len(c.traces))%len(entries)]
		if c.focus != "" && e.Name != c.focus {
			continue
		}
		host.record = ""
		ctx, stop := context.WithCancel(c.t.Context())
		c.stopping(stop)
		attempt := e.Attempt()
		end := attempt.Run(ctx)
		if end != nil && c.retries {
			end = e.Attempt().Run(ctx)
		}
		interrupted := ctx.Err() != nil
		if interrupted {
			attempt.AfterFailure(c.t.Context(), Interrupted, "")
		}
		stop()
		ends[e.Name] = end
		ran[e.FullText] = Ran{
			Passed: end == nil && !interrupted, Skipped: end != nil && end.Ending == Skipped,
			Interrupted: interrupted, Record: host.record,
		}
	}
	suite.Finish(Ended{Ran: ran, Selected: func(*Table, *Entry) bool { return true }})
	return ends
}

func (c *counter) file(name string) string { return filepath.Join(c.dir, name) }

// saved returns the path of the one file whose name ends so.
func (c *counter) saved(end string) string {
	files, err := filepath.Glob(c.file("*" + end))
	c.Expect(files, err).To(HaveLen(1))
	return files[0]
}

const savedDifference = "saved: n differs after add"

func TestAnEditedFileIsNotOverwritten(t *testing.T) {
	c := newCounter(t, adding(300), adding(1, 300))
	c.run()
	edited := []string{c.saved("trace1.itf.json"), c.saved("trace0.html")}
	for _, file := range edited {
		c.Expect(os.WriteFile(file, []byte("my notes"), 0o666)).To(Succeed())
	}
	c.traces[0] = adding(1)
	c.run()
	c.Expect(itf.ReadFile(c.saved("trace1-2.itf.json"))).To(HaveField("States", HaveLen(3)))
	c.traces[0] = adding(300)
	c.Expect(os.Remove(c.saved("trace0.itf.json"))).To(Succeed())
	c.run()
	c.Expect(c.saved("trace0-2.html")).To(BeARegularFile())
	for _, file := range edited {
		c.Expect(os.ReadFile(file)).To(BeEquivalentTo("my notes"))
	}
}

func TestAKnownFailureIsNotOverwrittenByALongerOne(t *testing.T) {
	c := newCounter(t, adding(300))
	c.run()
	c.traces[0] = adding(1, 2, 300)
	c.run()
	c.Expect(c.run()[savedDifference].Message).To(ContainSubstring("at step 1 of 1"))
}

func TestASavedTraceThatIsCommittedIsNotTidiedAway(t *testing.T) {
	c := newCounter(t, adding(300), adding(1, 300))
	c.run()
	file := c.saved("trace1.itf.json")
	c.mend()
	c.committed = c.file("*.itf.json")
	c.run()
	c.Expect(file).To(BeARegularFile())
	c.committed = ""
	c.run()
	c.Expect(file).To(BeARegularFile(), "it has become the user's")
}

func TestAMendedSetUpLeavesNothingBehind(t *testing.T) {
	c := newCounter(t, adding(1))
	read := c.read
	c.read = nil
	c.run()
	c.read = read
	c.Expect(c.run()).To(HaveKeyWithValue("saved: missing state: nothing reads n", BeNil()))
	c.Expect(os.ReadDir(c.dir)).To(ConsistOf(HaveField("Name()", ".gitignore")))
}

func TestASavedTraceThatLacksAnArgumentIsPassedOver(t *testing.T) {
	c := newCounter(t, adding(300))
	c.run()
	c.picks = []string{"amount"}
	ends := c.run()
	c.Expect(ends[savedDifference]).To(HaveField("Ending", Skipped))
	c.Expect(ends["trace0"]).To(HaveField("Ending", Failed))
	c.Expect(c.run()["saved: bad pick: amount is no pick"]).To(HaveField("Ending", Failed))
}

func TestAKnownFailureThatIsLongDoesNotPreventShrinking(t *testing.T) {
	c := newCounter(t, adding(1, 300))
	c.run()
	t.Setenv("QUINT_SHRINK", "")
	c.Expect(c.run()["trace0"].Message).To(ContainSubstring("  shrunk "))
}

func TestShrinkingGoesOnFromAKnownFailure(t *testing.T) {
	c := newCounter(t, adding(300))
	c.run()
	t.Setenv("QUINT_SHRINK", "")
	c.traces[0], c.focus = adding(1, 2, 300), "trace0"
	c.Expect(c.run()["trace0"].Message).To(MatchRegexp(`(?s)at step 1 of 1.*shrunk +from step 3 of trace0, until `))

	list := c.saved(".saved")
	text, err := os.ReadFile(list)
	c.Expect(err).NotTo(HaveOccurred())
	marked := strings.Replace(string(text), `"step"`, `"shrunk": true, "step"`, 1)
	c.Expect(os.WriteFile(list, []byte(marked), 0o666)).To(Succeed())
	c.Expect(c.run()["trace0"].Message).To(MatchRegexp(`(?s)at step 1 of 1.*shrunk +from step 3 of trace0\n`))
}

func TestAReadersErrorIsShrunk(t *testing.T) {
	c := newCounter(t, adding(1, 2))
	t.Setenv("QUINT_SHRINK", "")
	c.read = func() (int, error) { return c.n, map[int]error{3: errors.New("corrupt")}[c.n] }
	c.Expect(c.run()["trace0"].Message).To(ContainSubstring("  shrunk "))
}

func TestOnlySoManyCausesAreShrunk(t *testing.T) {
	c := newCounter(t)
	t.Setenv("QUINT_SHRINK", "")
	for by := range int64(maxCauses + 1) {
		c.traces = append(c.traces, adding(by))
	}
	c.add = func(by int) error { return errors.New("n" + strings.Repeat("o", by)) }
	ends := c.run()
	c.Expect(ends[fmt.Sprint("trace", maxCauses-1)].Message).NotTo(ContainSubstring("other causes were"))
	c.Expect(ends[fmt.Sprint("trace", maxCauses)].Message).To(ContainSubstring("other causes were"))
}

func TestAFailureThatIsInterruptedInShrinkingIsKnown(t *testing.T) {
	c := newCounter(t, adding(300))
	t.Setenv("QUINT_SHRINK", "")
	var interrupt context.CancelFunc
	c.stopping = func(stop context.CancelFunc) { interrupt = stop }
	calls := 0
	c.add = func(int) {
		calls++
		if calls == 2 {
			interrupt()
		}
	}
	c.run()
	c.Expect(c.run()).To(HaveKey(savedDifference))
}

func TestARetryThatPassesLeavesItsCauseToAnother(t *testing.T) {
	for _, shared := range []string{"", t.TempDir()} {
		c := newCounter(t, adding(7), adding(1, 300))
		c.retries, c.shared = true, shared
		lost := 1
		c.add = func(by int) {
			c.n += min(by, 100) - lost
			lost = 0
		}
		ends := c.run()
		c.Expect(ends["trace0"]).To(BeNil())
		c.Expect(ends["trace1"].Message).To(ContainSubstring("> 2  add(by: 300)"))

		file := c.saved("trace0.itf.json")
		c.run()
		c.Expect(file).NotTo(BeAnExistingFile(), "it is listed as ours")
	}
}

func TestRequireActionsNeedsASourceThatCallsHandlers(t *testing.T) {
	g := NewWithT(t)
	m := NewSuite(new(quietHost), Config{}).AddModel("logs", model.Location{}, model.Settings{})
	table := &Table{Scope: new(model.Scope)}
	table.Settings.Spec.File = "logs.qnt"
	g.Expect(m.AddTable(table, func(t *Table) (Source, error) { return Recorded(t, "*.jsonl") })).To(Succeed())
	m.Require(model.Call{}, table.Scope, nil)
	g.Expect(m.CheckRequirements()).To(MatchError(ContainSubstring("RecordedRuns calls none")))
}
