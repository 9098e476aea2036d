package bench

import (
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/quintexec"
)

// bare returns the Quint commands that other tools issue for a workload.
func bare(b *testing.B, workload string, seed int) (commands []*exec.Cmd) {
	var r quintexec.Runner
	q, err := r.Find(b.Context(), ".", true)
	check(b, err)
	backend, _, err := r.Backend(b.Context(), q, "")
	check(b, err)
	add := func(args ...string) {
		args = append(args, "--backend", backend, "--seed", strconv.Itoa(seed), "--verbosity", "0")
		args = append(args, "--out-itf", filepath.Join(b.TempDir(), "t_{seq}.itf.json"))
		commands = append(commands, exec.Command(q.Path, args...))
	}
	if workload == "small" || workload == "suite" {
		add("run", walletSpec, "--mbt", "--n-traces", "100", "--max-samples", "100", "--max-steps", "20")
	}
	if workload == "large" || workload == "suite" {
		add("run", replicasSpec, "--mbt", "--n-traces", "100", "--max-samples", "100", "--max-steps", "50")
	}
	for i := 0; i < len(runs) && workload == "suite"; i++ {
		add("test", replicasSpec, "--match", "^"+runs[i]+"$")
	}
	return commands
}

func check(b *testing.B, err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}

// timed runs commands one after another, which must exit with code.
func timed(b *testing.B, code int, commands ...*exec.Cmd) (seconds float64, output []byte) {
	b.Helper()
	start := time.Now()
	for _, cmd := range commands {
		output, _ = cmd.CombinedOutput()
		if cmd.ProcessState.ExitCode() != code {
			b.Fatalf("%v: %v\n%s", cmd, cmd.ProcessState, output)
		}
	}
	return time.Since(start).Seconds(), output
}

// samples holds a measurement of each iteration, by its unit.
type samples map[string][]float64

func (s samples) add(unit string, value float64) { s[unit] = append(s[unit], value) }

func (s samples) reportMedians(b *testing.B) {
	b.ReportMetric(0, "ns/op")
	for unit, values := range s {
		slices.Sort(values)
		b.ReportMetric(values[len(values)/2], unit)
	}
}

func megabytes(output []byte) float64 {
	var kilobytes float64
	if match := peakMemory.FindSubmatch(output); match != nil {
		kilobytes, _ = strconv.ParseFloat(string(match[1]), 64)
	}
	return kilobytes / 1000
}

func freshEnvironment(b *testing.B) []string {
	return []string{"BENCH_FULL_SIZE=1", "QUINT_CACHE=" + b.TempDir(), "BENCH_FAILURES=" + b.TempDir()}
}

// BenchmarkWorkload times the whole test binary beside the bare commands: with
// an empty cache, then again and, for large, with a bug and focused on one trace.
func BenchmarkWorkload(b *testing.B) {
	for _, w := range [][2]string{{"small", "small"}, {"large", "large"}, {"suite", "quint"}} {
		b.Run(w[0], func(b *testing.B) {
			s, filter := samples{}, "-ginkgo.label-filter="+w[1]
			for seed := 1; b.Loop(); seed++ {
				commands := bare(b, w[0], seed)
				baseline, _ := timed(b, 0, commands...)
				s.add("bare-s", baseline)
				env, args := freshEnvironment(b), []string{filter, "-ginkgo.seed=" + strconv.Itoa(seed)}
				measure := func(name string, code int, cmd *exec.Cmd) {
					seconds, output := timed(b, code, cmd)
					s.add(name+"-s", seconds)
					s.add(name+"/bare", seconds/baseline)
					if name == "cold" {
						s.add("peak-MB", megabytes(output))
					}
				}
				measure("cold", 0, suite(env, args...))
				env = append(env, "QUINT_BIN="+commands[0].Path, "PATH=") // so that Node cannot start
				measure("cached", 0, suite(env, args...))
				if w[0] == "large" {
					env = append(env, "BENCH_BUG=nodes", "QUINT_SHRINK=off")
					measure("failing", 1, suite(env, args...))
					measure("focus", 1, suite(env, filter, "-ginkgo.focus=trace7"))
				}
			}
			s.reportMedians(b)
		})
	}
}

// BenchmarkScale runs workloads of other sizes.
func BenchmarkScale(b *testing.B) {
	for _, z := range []size{
		{"large", "1000", "50"}, {"small", "100", "200"}, {"small", "2000", "500"}, {"large", "2", "500"},
	} {
		b.Run(z.String(), func(b *testing.B) { z.measure(b) })
	}
}

// BenchmarkExplore runs workloads with explored traces.
func BenchmarkExplore(b *testing.B) {
	for _, z := range []size{
		{"small", "100", "40"}, {"small", "400", "40"}, {"large", "100", "40"}, {"large", "200", "40"},
	} {
		b.Run(z.String(), func(b *testing.B) { z.measure(b, "BENCH_EXPLORE=1") })
	}
}

// size is a workload, with a number of traces and of steps.
type size struct{ workload, traces, steps string }

func (z size) String() string { return z.workload + "-" + z.traces + "x" + z.steps }

// measure times the suite with an empty cache, and then again.
func (z size) measure(b *testing.B, extra ...string) {
	s := samples{}
	for b.Loop() {
		scale := []string{"QUINT_SEED=1", "QUINT_TRACES=" + z.traces, "QUINT_MAX_STEPS=" + z.steps}
		env := slices.Concat(freshEnvironment(b), scale, extra)
		if z.traces == "100" { // some of the others are beyond a single Node
			cmd := bare(b, z.workload, 1)[0]
			cmd.Args[slices.Index(cmd.Args, "--max-steps")+1] = z.steps
			seconds, _ := timed(b, 0, cmd)
			s.add("bare-s", seconds)
		}
		for _, name := range []string{"cold", "cached"} {
			seconds, output := timed(b, 0, suite(env, "-ginkgo.label-filter="+z.workload))
			s.add(name+"-s", seconds)
			s.add(name+"-peak-MB", megabytes(output))
		}
	}
	s.reportMedians(b)
}
