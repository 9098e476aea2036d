package bench

import (
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	. "github.com/quintconnectginkgo/quint-connect-ginkgo/qcginkgo"
)

const (
	walletSpec   = "../../../testdata/wallet.qnt"
	replicasSpec = "../../../testdata/replicas.qnt"
)

var (
	runs = []string{
		"oneWriteTest", "oneDeliveryTest", "fullRoundTest", "eraseTest",
		"crashTest", "catchUpTest", "twoDownTest", "overwriteTest",
	}

	// fullSize is set for a benchmark's process; tests make do with a few traces.
	fullSize = os.Getenv("BENCH_FULL_SIZE") != ""
	traces   = map[bool]int{true: 100, false: 5}[fullSize]
	// planted names the variable whose bug is switched on.
	planted = os.Getenv("BENCH_BUG")
)

// bugs spoil the cluster after an event.
var bugs = map[string]func(*cluster, event){
	"nodes": func(c *cluster, e event) {
		if e, ok := e.(write); ok {
			log := c.nodes["n1"].log
			log[len(log)-1].op = put{e.key, e.value + 1}
		}
	},
	"network": func(c *cluster, e event) {
		for p := range c.network {
			if e == (crash{p.dest}) {
				delete(c.network, p)
			}
		}
	},
	"acked": func(c *cluster, e event) {
		if e, ok := e.(deliver); ok {
			c.acked[ack{e.node, 0}] = false
		}
	},
	"taken": func(c *cluster, e event) {
		if e, ok := e.(erase); ok {
			c.taken = erase{e.key + "?"}
		}
	},
}

// driveCluster declares the driver, with the actions' names as spell gives them.
func driveCluster(spell func(string) string) {
	var c *cluster
	apply := func(e event) {
		c.apply(e)
		if planted != "" {
			bugs[planted](c, e)
		}
	}
	Init(func() { c = newCluster() })
	Action(spell("Write"), func(key string, value int) { apply(write{key, value}) })
	Action(spell("Erase"), func(key string) { apply(erase{key}) })
	Action(spell("Deliver"), func(node string) { apply(deliver{node}) })
	Action(spell("Crash"), func(node string) { apply(crash{node}) })
	Action(spell("Recover"), func(node string) { apply(Recover{node}) })
	States(func() *cluster { return c })
}

// randomOrExplored declares random traces of so many steps, or explored ones for BenchmarkExplore.
func randomOrExplored(steps int) {
	if os.Getenv("BENCH_EXPLORE") == "" {
		GeneratedTraces(traces, MaxSteps(steps))
	} else {
		ExploredTraces(traces)
	}
}

var _ = DescribeModel("small", Spec(walletSpec), Label("small"), func() {
	var w *wallet
	Init(func() { w = newWallet() })
	Action("topUp", func(owner string, amount int) { w.funds[owner] += amount })
	Action("pay", func(owner, payee string, amount int) { w.pay(owner, payee, amount) })
	Action("decline", func(owner string, amount int) { w.pay(owner, owner, amount) })
	State("funds", func() map[string]int { return w.funds })
	State("refused", func() int { return w.refused })
	randomOrExplored(20)
})

var _ = DescribeModel("large", Spec(replicasSpec), Label("large"), FailuresDir(os.Getenv("BENCH_FAILURES")), func() {
	driveCluster(strings.ToLower)
	randomOrExplored(50)
})

var _ = DescribeModel("runs", Spec(replicasSpec), ActionPath("taken"), func() {
	driveCluster(strings.Clone)
	for _, run := range runs {
		ScriptedRun(run)
	}
})

type wallet struct {
	funds   map[string]int
	refused int
}

func newWallet() *wallet { return &wallet{funds: map[string]int{"ada": 0, "ben": 0, "cy": 0}} }

func (w *wallet) pay(owner, payee string, amount int) {
	if w.funds[owner] < amount {
		w.refused++
		return
	}
	w.funds[owner] -= amount
	w.funds[payee] += amount
}

// suite returns a command that runs this suite in a process of its own.
func suite(env []string, args ...string) *exec.Cmd {
	cmd := exec.Command(os.Args[0], append([]string{"-test.run=TestWorkloads", "-ginkgo.no-color"}, args...)...)
	cmd.Env = append(os.Environ(), env...)
	return cmd
}

var _ = fullSize || DescribeTable("a bug in the cluster is found at its path", Label("generated"),
	func(variable, difference string) {
		env := []string{"BENCH_BUG=" + variable, "QUINT_SEED=1", "QUINT_SHRINK=off"}
		output, err := suite(env, "-ginkgo.label-filter=large", "-ginkgo.fail-fast").CombinedOutput()
		Expect(err).To(HaveOccurred())
		Expect(string(output)).To(MatchRegexp(`(?s)large diverged from replicas.qnt[^\n]*\n\s+` + difference))
	},
	Entry("in nodes", "nodes", `nodes\["n1"\]\.log\[\d+\]\.op\.Put\.value   spec \d+   app \d+\n.*> +\d+  write\(`),
	Entry("in network", "network", `network\s+spec  has \{ dest: "n\d", entry: .*app   lacks it.*> +\d+  crash\(`),
	Entry("in acked", "acked", `acked\[\("n\d", 0\)\]   spec true   app false\n.*> +\d+  deliver\(`),
	Entry("in taken", "taken", `taken\.Erase\.key   spec "\w"   app "\w\?".*> +\d+  erase\(`),
)

var peakMemory = regexp.MustCompile(`VmHWM:\s+(\d+) kB`)

func TestWorkloads(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "Workloads")
	if status, err := os.ReadFile("/proc/self/status"); err == nil && fullSize {
		_, _ = os.Stdout.Write(peakMemory.Find(status))
	}
}
