package wallet_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/examples/internal/twin"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/examples/wallet"
	. "github.com/quintconnectginkgo/quint-connect-ginkgo/qcginkgo"
)

// leaky is the buggy twin: a payment leaves its owner and never arrives.
type leaky struct{ *wallet.Wallet }

func (w leaky) Pay(owner, payee string, amount int) error {
	if err := w.Wallet.Pay(owner, payee, amount); err != nil {
		return err
	}
	return w.TopUp(payee, -amount)
}

var _ = twin.Bug != "" && DescribeModel("leaky", Spec("testdata/wallet.qnt"), FailuresDir(""), func() {
	var w leaky

	Init(func() { w = leaky{wallet.New("ada", "ben", "cy")} })
	Action("topUp", func(owner string, amount int) error { return w.TopUp(owner, amount) })
	Action("pay", func(owner, payee string, amount int) error { return w.Pay(owner, payee, amount) })
	Action("decline", func(owner string, amount int) { _ = w.Pay(owner, "ben", amount) })
	States(func() *wallet.Wallet { return w.Wallet })

	GeneratedTraces(50, MaxSteps(20))
})

var _ = It("catches a payment that never arrives, at the payee's funds", Label("generated"), func(ctx SpecContext) {
	Expect(twin.Failure(ctx, "leaky", "lost payment")).To(Or(
		MatchRegexp(`(?s)funds\["ada"\] +spec .*> +\d+  pay\([^\n]*payee: "ada"`),
		MatchRegexp(`(?s)funds\["ben"\] +spec .*> +\d+  pay\([^\n]*payee: "ben"`),
		MatchRegexp(`(?s)funds\["cy"\] +spec .*> +\d+  pay\([^\n]*payee: "cy"`),
	))
})
