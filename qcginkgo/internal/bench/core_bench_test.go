package bench

import (
	"context"
	"encoding/json"
	"reflect"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/core"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/quintexec"
)

var workloads = map[string]quintexec.Simulation{
	"small": {Spec: quintexec.Spec{File: walletSpec}, Seed: 1, Traces: 100, MaxSteps: 20},
	"large": {Spec: quintexec.Spec{File: replicasSpec}, Seed: 1, Traces: 100, MaxSteps: 50},
}

// load returns a workload's files, and the same decoded.
func load(b *testing.B, name string) (files [][]byte, decoded []*itf.Trace) {
	batch, err := new(quintexec.Runner).Simulate(b.Context(), workloads[name])
	check(b, err)
	for i := range batch.Len() {
		data, err := batch.Read(b.Context(), i)
		check(b, err)
		trace, err := itf.Parse(data)
		check(b, err)
		files, decoded = append(files, data), append(decoded, trace)
	}
	return files, decoded
}

func BenchmarkParse(b *testing.B) {
	for _, name := range []string{"small", "large"} {
		files, _ := load(b, name)
		run := func(parser string, parse func([]byte) error) {
			b.Run(name+"/"+parser, func(b *testing.B) {
				for b.Loop() {
					var size int
					for _, data := range files {
						check(b, parse(data))
						size += len(data)
					}
					b.SetBytes(int64(size))
				}
			})
		}
		run("itf", func(data []byte) error { _, err := itf.Parse(data); return err })
		run("json", func(data []byte) error { return json.Unmarshal(data, new(any)) })
	}
}

func handler(name string, do func(core.Step)) core.Handler {
	return core.Handler{Name: name, Do: func(_ context.Context, s core.Step) (any, error) { do(s); return nil, nil }}
}

func text(s core.Step, pick string) string {
	v, _ := s.Picks.Get(pick)
	return v.Str()
}

func number(s core.Step, pick string) int {
	v, _ := s.Picks.Get(pick)
	n, _ := v.Int64()
	return int(n)
}

func walletDriver() *core.Driver {
	var w *wallet
	return &core.Driver{
		Init: handler("", func(core.Step) { w = newWallet() }),
		Actions: []core.Handler{
			handler("topUp", func(s core.Step) { w.funds[text(s, "owner")] += number(s, "amount") }),
			handler("pay", func(s core.Step) { w.pay(text(s, "owner"), text(s, "payee"), number(s, "amount")) }),
			handler("decline", func(s core.Step) { w.pay(text(s, "owner"), text(s, "owner"), number(s, "amount")) }),
		},
		Readers: []core.Reader{
			{Path: "funds", Read: func(context.Context) (any, error) { return w.funds, nil }},
			{Path: "refused", Read: func(context.Context) (any, error) { return w.refused, nil }},
		},
	}
}

func clusterDriver() *core.Driver {
	var c *cluster
	return &core.Driver{
		Init: handler("", func(core.Step) { c = newCluster() }),
		Actions: []core.Handler{
			handler("write", func(s core.Step) { c.apply(write{text(s, "key"), number(s, "value")}) }),
			handler("erase", func(s core.Step) { c.apply(erase{text(s, "key")}) }),
			handler("deliver", func(s core.Step) { c.apply(deliver{text(s, "node")}) }),
			handler("crash", func(s core.Step) { c.apply(crash{text(s, "node")}) }),
			handler("recover", func(s core.Step) { c.apply(Recover{text(s, "node")}) }),
		},
		Readers: []core.Reader{{Read: func(context.Context) (any, error) { return c, nil }}},
	}
}

// BenchmarkReplay times whole replays: the set-up, the handlers and the comparison.
func BenchmarkReplay(b *testing.B) {
	replay := func(name string, d *core.Driver) {
		_, decoded := load(b, name)
		b.Run(name+"/core", func(b *testing.B) {
			steps := 0
			for b.Loop() {
				for _, trace := range decoded {
					result, err := core.Replay(b.Context(), d, trace)
					steps += result.Agreed
					if err != nil || result.Divergence != nil {
						b.Fatal(err, result.Divergence)
					}
				}
			}
			b.ReportMetric(float64(steps)/b.Elapsed().Seconds(), "steps/s")
		})
	}
	replay("small", walletDriver())
	replay("large", clusterDriver())

	// go-cmp is only asked to compare, given each state twice as a Go value.
	b.Run("large/cmp.Equal", func(b *testing.B) {
		_, decoded := load(b, "large")
		var pairs [][2]cluster
		for _, trace := range decoded {
			for _, state := range trace.States {
				var pair [2]cluster
				for i := range pair {
					check(b, itf.Unmarshal(state.Vars, &pair[i], primary, backup, down, put{}, Delete(""),
						start{}, write{}, erase{}, deliver{}, crash{}, Recover{}))
				}
				pairs = append(pairs, pair)
			}
		}
		unexported := cmp.Exporter(func(reflect.Type) bool { return true })
		for b.Loop() {
			for i := range pairs {
				if !cmp.Equal(&pairs[i][0], &pairs[i][1], unexported) {
					b.Fatal("a state differs from itself")
				}
			}
		}
		b.ReportMetric(float64(b.N*len(pairs))/b.Elapsed().Seconds(), "steps/s")
	})
}
