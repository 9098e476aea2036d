package tuning

import (
	"errors"
	"slices"

	"pgregory.net/rapid"
)

// ledgerMachine is ledger.qnt for rapid. As rapid's users do, it draws only arguments that the
// guards allow, so that the bounds of an amount, which rapid favours, are numbers of the state.
func ledgerMachine(_ *rapid.T, bug string) map[string]func(*rapid.T) error {
	l := &ledger{bug: bug}
	l.create()
	accounts := map[string]account{"ann": {}, "bob": {}}
	payments := map[string]payment{}
	var today int

	book := func(name string, credit, spending int) {
		accounts[name] = account{accounts[name].available + credit, accounts[name].spent + spending}
	}
	spendable := func(name string) int { return min(accounts[name].available, dailyLimit-accounts[name].spent) }
	drawAmount := func(t *rapid.T, most int) int { return rapid.IntRange(1, most).Draw(t, "amount") }
	drawFrom := func(t *rapid.T, names []string, fits func(string) bool) string {
		fitting := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !fits(name) })
		require(t, len(fitting) > 0)
		return rapid.SampledFrom(fitting).Draw(t, "name")
	}
	names, ids := []string{"ann", "bob"}, []string{"p", "q", "r"}
	canSpend := func(name string) bool { return spendable(name) > 0 }
	isFree := func(id string) bool { return payments[id] == payment{} }
	isCaptured := func(id string) bool { return payments[id].captured }
	isHeld := func(id string) bool { return !isFree(id) && !isCaptured(id) }

	return map[string]func(*rapid.T) error{
		"deposit": func(t *rapid.T) error {
			name := rapid.SampledFrom(names).Draw(t, "name")
			amount := drawAmount(t, largestAmount)
			book(name, amount, 0)
			return l.deposit(name, amount)
		},
		"withdraw": func(t *rapid.T) error {
			name := drawFrom(t, names, canSpend)
			amount := drawAmount(t, spendable(name))
			book(name, -amount, amount)
			return l.withdraw(name, amount)
		},
		"hold": func(t *rapid.T) error {
			require(t, slices.ContainsFunc(ids, isFree)) // before any draw, or the skip costs rapid a step
			name := drawFrom(t, names, canSpend)
			id := drawFrom(t, ids, isFree)
			amount := drawAmount(t, spendable(name))
			book(name, -amount, amount)
			payments[id] = payment{account: name, amount: amount, day: today}
			return l.hold(id, name, amount)
		},
		"cancel": func(t *rapid.T) error {
			id := drawFrom(t, ids, isHeld)
			p := payments[id]
			book(p.account, p.amount, 0)
			if p.day == today {
				book(p.account, 0, -p.amount)
			}
			delete(payments, id)
			return l.cancel(id)
		},
		"capture": func(t *rapid.T) error {
			id := drawFrom(t, ids, isHeld)
			p := payments[id]
			amount := drawAmount(t, p.amount)
			book(p.account, p.amount-amount, 0)
			p.amount, p.captured = amount, true
			payments[id] = p
			return l.capture(id, amount)
		},
		"refund": func(t *rapid.T) error {
			id := drawFrom(t, ids, isCaptured)
			p := payments[id]
			amount := drawAmount(t, p.amount)
			book(p.account, amount, 0)
			p.amount -= amount
			payments[id] = p
			if p.amount == 0 {
				delete(payments, id)
			}
			return l.refund(id, amount)
		},
		"midnight": func(*rapid.T) error {
			today++
			for _, name := range names {
				book(name, 0, -accounts[name].spent)
			}
			l.midnight()
			return nil
		},
		"restart": func(*rapid.T) error {
			l.restart()
			return nil
		},
		"": func(*rapid.T) error {
			return errors.Join(agree("accounts", l.accounts, accounts), agree("payments", l.statement(), payments),
				agree("today", l.today, today))
		},
	}
}
