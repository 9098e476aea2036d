package wallet_test

import (
	. "github.com/onsi/gomega"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/examples/internal/twin"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/examples/wallet"
	. "github.com/quintconnectginkgo/quint-connect-ginkgo/qcginkgo"
)

// pay is a buggy twin of Wallet.Pay.
type pay func(w *wallet.Wallet, owner, payee string, amount int) error

func losesPayment(w *wallet.Wallet, owner, payee string, amount int) error {
	if err := w.Pay(owner, payee, amount); err != nil {
		return err
	}
	return w.TopUp(payee, -amount)
}

func refusesUncounted(w *wallet.Wallet, owner, payee string, amount int) error {
	if w.Funds()[owner] < amount {
		return wallet.ErrFunds
	}
	return w.Pay(owner, payee, amount)
}

func overdraws(w *wallet.Wallet, owner, payee string, amount int) error {
	if w.Funds()[owner] == 0 {
		return w.Pay(owner, payee, amount)
	}
	if err := w.TopUp(owner, -amount); err != nil {
		return err
	}
	return w.TopUp(payee, amount)
}

var _ = twin.Describe([]twin.Planted[pay]{
	{Name: "a payment never arrives", Twin: losesPayment, At: "pay", Shows: `funds\["\w+"\] +spec \d+ +app \d+`},
	{Name: "a refusal is not counted", Twin: refusesUncounted, At: "decline", Shows: `refused +spec 1 +app 0`},
	{Name: "any funds cover any payment", Twin: overdraws, At: "decline", Shows: `.*Expected an error, got nil`},
}, func(pay pay) {
	var w *wallet.Wallet

	Init(func() { w = wallet.New("ada", "ben", "cy") })
	Action("topUp", func(owner string, amount int) error { return w.TopUp(owner, amount) })
	Action("pay", func(owner, payee string, amount int) error { return pay(w, owner, payee, amount) })
	Action("decline", func(owner string, amount int) {
		Expect(pay(w, owner, "ben", amount)).To(MatchError(wallet.ErrFunds))
	})
	States(func() *wallet.Wallet { return w })

	GeneratedTraces(50, MaxSteps(20))
}, Spec("testdata/wallet.qnt"))
