package wallet_test

import (
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/examples/wallet"
	. "github.com/quintconnectginkgo/quint-connect-ginkgo/qcginkgo"
)

var _ = DescribeModel("wallet", Spec("testdata/wallet.qnt"), Label("money"), func() {
	var w *wallet.Wallet

	Init(func() { w = wallet.New("ada", "ben", "cy") })
	Action("topUp", func(owner string, amount int) error { return w.TopUp(owner, amount) })
	Action("pay", func(owner, payee string, amount int) error { return w.Pay(owner, payee, amount) },
		Refuses(MatchError(wallet.ErrFunds)))
	State("funds", func() map[string]int { return w.Funds() })

	ExploredTraces(100)
	CommittedTraces("testdata/traces/*.itf.json")
	RequireActions()
})

func TestWallet(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "Wallet")
}
