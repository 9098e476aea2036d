package quintexec_test

import (
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf/steer"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/quintexec"
)

// probe reads a call such as `pair a=1 b=2`.
func probe(text string) steer.Probe {
	words := strings.Fields(text)
	p := steer.Probe{Call: words[0]}
	for _, word := range words[1:] {
		name, value, _ := strings.Cut(word, "=")
		p.Args = append(p.Args, itf.Named{Name: name, Value: must(itf.ParsePath("x[" + value + "]"))[1].Key})
	}
	return p
}

var _ = Describe("probes", func() {
	const allowed, unknown = "allowed", "unknown"

	It("are forbidden only if that is certain, and then name the guard", func(ctx SpecContext) {
		useRealQuint()
		atFirst := [][2]string{
			{`close id=1`, allowed},
			{`close id=9`, "guards.qnt:27: live.oneOf()"},
			{`take amount=5`, allowed},
			{`take amount=6`, "guards.qnt:11: amount <= n"},
			{`take amount=7`, "guards.qnt:11: amount != 7"},
			{`take amount=10`, unknown}, // outside a constant set
			{`take amount="six"`, unknown},
			{`take count=6`, unknown},
			{`buy ware="tea"`, allowed},
			{`buy ware="jam"`, "guards.qnt:12: prices.keys().contains(ware)"}, // before get would fail
			{`pair a=5`, allowed},                                             // with one b of five
			{`pair a=4`, "guards.qnt:13: a + b > n + 4"},
			{`pair a=5 b=4`, "guards.qnt:13: a + b > n + 4"},
			{`either k=2`, "guards.qnt:31: n > 9"},
			{`either k=3`, allowed}, // by its second route
			{`either k=4`, unknown},
			{`add sum=11`, allowed},
			{`add sum=12`, "guards.qnt:33: x != 2"},
			{`draw part=5`, allowed},
			{`draw part=6`, "guards.qnt:34: 1.to(n).oneOf()"},
			{`draw part=0`, unknown}, // below the constant end
			{`accept m=4`, allowed},
			{`accept m=5`, "guards.qnt:35: if (m < n) accept(m) else reject(m)"},
			{`reject m=5`, allowed},
			{`apply x=4`, allowed},
			{`apply x=5`, "guards.qnt:24: test(x)"},
			{`vast`, unknown},
			{`vast x=4`, "guards.qnt:17: x == n"},
			{`crowded`, unknown},
			{`crowded x=1`, "guards.qnt:40: x + y < 0"},
			{`lucky`, unknown},
			{`reap`, allowed},
			{`twice`, unknown},
			{`late`, unknown},
			{`nothing`, unknown},
		}
		afterClosing := [][2]string{
			{`close id=2`, "guards.qnt:27: live.oneOf()"},
			{`reap`, "guards.qnt:22: live.filter(id => id > 1).oneOf()"},
		}
		closing := probe(`close id=2`)
		script := steer.Script{{}, {Moves: []steer.Move{{Call: closing.Call, Args: closing.Args}}}}
		for i, rows := range [][][2]string{atFirst, afterClosing} {
			for _, row := range rows {
				script[i].Probes = append(script[i].Probes, probe(row[0]))
			}
		}
		guards := spec("guards.qnt")
		st := must(runner.Steer(ctx, quintexec.Steering{Spec: guards}))
		outcome := must(st.Follow(ctx, 1, []steer.Script{script}))[0]

		quotes := must(runner.Quotes(ctx, guards))
		for i, rows := range [][][2]string{atFirst, afterClosing} {
			for j, row := range rows {
				got, verdict := unknown, outcome.Taken[i].Verdicts[j]
				if verdict.Allowed {
					got = allowed
				} else if verdict.Guard != 0 {
					got = quotes[verdict.Guard].At + ": " + quotes[verdict.Guard].Text
				}
				Expect(got).To(Equal(row[1]), row[0])
			}
		}
	})
})
