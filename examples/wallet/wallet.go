// Package wallet keeps the funds of a few owners.
package wallet

import (
	"errors"
	"maps"
)

// The ways in which an operation is refused.
var (
	ErrOwner = errors.New("no such owner")
	ErrFunds = errors.New("not enough funds")
)

// Wallet holds an account for each owner.
type Wallet struct {
	funds map[string]int
}

// New returns a wallet of empty accounts.
func New(owners ...string) *Wallet {
	w := &Wallet{funds: map[string]int{}}
	for _, owner := range owners {
		w.funds[owner] = 0
	}
	return w
}

// TopUp adds to an owner's funds.
func (w *Wallet) TopUp(owner string, amount int) error {
	if _, ok := w.funds[owner]; !ok {
		return ErrOwner
	}
	w.funds[owner] += amount
	return nil
}

// Pay moves funds from owner to payee.
func (w *Wallet) Pay(owner, payee string, amount int) error {
	if w.funds[owner] < amount {
		return ErrFunds
	}
	if err := w.TopUp(payee, amount); err != nil {
		return err
	}
	w.funds[owner] -= amount
	return nil
}

// Funds returns what each owner has.
func (w *Wallet) Funds() map[string]int { return maps.Clone(w.funds) }
