package wallet_test

import (
	"errors"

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

func overdrawsByOne(w *wallet.Wallet, owner, payee string, amount int) error {
	if w.Funds()[owner]+1 < amount {
		return wallet.ErrFunds
	}
	return errors.Join(w.TopUp(owner, -amount), w.TopUp(payee, amount))
}

func creditsFirst(w *wallet.Wallet, owner, payee string, amount int) error {
	if w.Funds()[owner] < amount {
		return errors.Join(w.TopUp(payee, amount), wallet.ErrFunds)
	}
	return w.Pay(owner, payee, amount)
}

var _ = twin.Describe([]twin.Planted[pay]{
	{
		Name: "a payment never arrives", Twin: losesPayment,
		At: "pay", Shows: `funds\["\w+"\] +spec \d+ +app \d+`, Fewest: 2, Quick: true,
	},
	{
		Name: "an account can be overdrawn by one", Twin: overdrawsByOne,
		At: "forbidden: pay", Shows: `.* accepted it`, Quick: true,
	},
	{
		Name: "a refused payment arrives", Twin: creditsFirst,
		At: "forbidden: pay", Shows: `.* changed its state`,
	},
}, func(pay pay) {
	var w *wallet.Wallet

	Init(func() { w = wallet.New("ada", "ben", "cy") })
	Action("topUp", func(owner string, amount int) error { return w.TopUp(owner, amount) })
	Action("pay", func(owner, payee string, amount int) error { return pay(w, owner, payee, amount) },
		Refuses(MatchError(wallet.ErrFunds)))
	States(func() *wallet.Wallet { return w })

	ExploredTraces(100)
}, Spec("testdata/wallet.qnt"))
