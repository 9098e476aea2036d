package tuning

import (
	"maps"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/core"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/examples/bench"
)

const (
	largestRefused  = "the largest deposit is refused"
	cannotEmpty     = "a hold of all that is available is refused"
	fullCaptureLost = "a capture in full is not saved"
	refundNotSaved  = "a partial refund is not saved"
	cancelsAnyDay   = "cancelling yesterday's hold lowers today's spending"
	staysOpen       = "a payment refunded in parts stays open"
	inheritsRefunds = "a reused id inherits the refunds of its last payment"

	ignoresHolds    = "a withdrawal can take money that is held"
	holdHasNoLimit  = "a hold can pass the daily limit"
	refusalIsSpent  = "a withdrawal that lacks funds counts as spent"
	capturesTwice   = "a payment can be captured twice"
	cancelsCaptured = "a captured payment can be cancelled"
	overRefunds     = "refunds can add up to more than was captured"
)

// A hold takes a deposit, a capture takes a hold, and a refund takes a capture. Only restart reads what was saved.
// Each witness is that chain up to the call with the bug, and what its comment adds.
var ledgerModel = bench.Model{
	Name:    "ledger",
	Spec:    bench.Beside("testdata/ledger.qnt"),
	Driver:  ledgerDriver,
	Machine: ledgerMachine,
	Bugs: []bench.Bug{
		bench.Planted(largestRefused, `deposit("ann", 1000000)`),
		bench.Planted(cannotEmpty, `deposit("ann", 9)`, `hold("p", "ann", 9)`),
		bench.Planted(fullCaptureLost, held(`capture("p", 5)`, `restart`)...),
		bench.Planted(refundNotSaved, held(`capture("p", 4)`, `refund("p", 1)`, `restart`)...),
		// Spending never goes below zero, so there must be some on the new day.
		bench.Planted(cancelsAnyDay, held(`midnight`, `withdraw("ann", 1)`, `cancel("p")`)...),
		// There are two parts at least.
		bench.Planted(staysOpen, held(`capture("p", 4)`, `refund("p", 1)`, `refund("p", 3)`)...),
		// Only a refund in full frees an id that has refunds, and it pays for the new hold.
		bench.Planted(inheritsRefunds, held(`capture("p", 4)`, `refund("p", 4)`, `hold("p", "ann", 5)`)...),
	},
	Refusing: []string{"withdraw", "hold", "cancel", "capture", "refund"},
	GuardBugs: []bench.Bug{
		bench.Planted(ignoresHolds, held(`withdraw("ann", 5)`)...),
		bench.Planted(holdHasNoLimit, `deposit("ann", 800000)`, `hold("p", "ann", 750001)`),
		bench.Planted(refusalIsSpent, `withdraw("ann", 1)`),
		bench.Planted(capturesTwice, held(`capture("p", 4)`, `capture("p", 1)`)...),
		bench.Planted(cancelsCaptured, held(`capture("p", 4)`, `cancel("p")`)...),
		// A first refund makes what is left differ from what was captured.
		bench.Planted(overRefunds, held(`capture("p", 4)`, `refund("p", 3)`, `refund("p", 2)`)...),
	},
}

// held returns the calls that hold 5 of 9 cents as the payment "p", followed by more.
func held(more ...string) []string {
	return append([]string{`deposit("ann", 9)`, `hold("p", "ann", 5)`}, more...)
}

func ledgerDriver(bug string) *core.Driver {
	l := &ledger{bug: bug}
	return &core.Driver{
		Init: bench.Do("init", l.create),
		Actions: []core.Handler{
			bench.Do("deposit", l.deposit, "account", "amount"),
			bench.Do("withdraw", l.withdraw, "account", "amount"),
			bench.Do("hold", l.hold, "id", "account", "amount"),
			bench.Do("cancel", l.cancel, "id"),
			bench.Do("capture", l.capture, "id", "amount"),
			bench.Do("refund", l.refund, "id", "amount"),
			bench.Do("midnight", l.midnight),
			bench.Do("restart", l.restart),
		},
		Readers: []core.Reader{
			bench.Read("accounts", func() map[string]account { return l.accounts }),
			bench.Read("payments", l.statement),
			bench.Read("today", func() int { return l.today }),
		},
	}
}

const largestAmount, dailyLimit = 1_000_000, 750_000

type account struct{ available, spent int }

type payment struct {
	account     string
	amount, day int
	captured    bool
}

// books are all that a ledger saves.
type books struct {
	accounts map[string]account
	payments map[string]payment
	refunded map[string]int
	today    int
}

func (b books) clone() books {
	return books{maps.Clone(b.accounts), maps.Clone(b.payments), maps.Clone(b.refunded), b.today}
}

// ledger keeps card accounts in memory, and saves them after each change.
type ledger struct {
	bug string
	books
	saved books
}

func (l *ledger) create() {
	l.books = books{map[string]account{"ann": {}, "bob": {}}, map[string]payment{}, map[string]int{}, 0}
	l.save()
}

func (l *ledger) save()    { l.saved = l.clone() }
func (l *ledger) restart() { l.books = l.saved.clone() }

func (l *ledger) book(name string, credit, spending int) {
	a := l.accounts[name]
	l.accounts[name] = account{a.available + credit, max(0, a.spent+spending)}
}

// statement returns the open payments, each less its refunds.
func (l *ledger) statement() map[string]payment {
	open := map[string]payment{}
	for id, p := range l.payments {
		p.amount -= l.refunded[id]
		open[id] = p
	}
	return open
}

func (l *ledger) deposit(name string, amount int) error {
	if amount > largestAmount || amount == largestAmount && l.bug == largestRefused {
		return ErrRefused
	}
	l.book(name, amount, 0)
	l.save()
	return nil
}

func (l *ledger) withdraw(name string, amount int) error {
	a := l.accounts[name]
	if amount <= 0 || a.spent+amount > dailyLimit {
		return ErrRefused
	}
	for _, p := range l.payments {
		if l.bug == ignoresHolds && p.account == name && !p.captured {
			a.available += p.amount
		}
	}
	if amount > a.available {
		if l.bug == refusalIsSpent {
			l.book(name, 0, amount)
		}
		return ErrRefused
	}
	l.book(name, -amount, amount)
	l.save()
	return nil
}

func (l *ledger) hold(id, name string, amount int) error {
	a := l.accounts[name]
	_, taken := l.payments[id]
	lacksFunds := amount > a.available || amount == a.available && l.bug == cannotEmpty
	overLimit := a.spent+amount > dailyLimit && l.bug != holdHasNoLimit
	if taken || amount <= 0 || lacksFunds || overLimit {
		return ErrRefused
	}
	l.book(name, -amount, amount)
	l.payments[id] = payment{account: name, amount: amount, day: l.today}
	l.save()
	return nil
}

func (l *ledger) cancel(id string) error {
	p, ok := l.payments[id]
	if !ok || p.captured && l.bug != cancelsCaptured {
		return ErrRefused
	}
	l.book(p.account, p.amount, 0)
	if p.day == l.today || l.bug == cancelsAnyDay {
		l.book(p.account, 0, -p.amount)
	}
	delete(l.payments, id)
	l.save()
	return nil
}

func (l *ledger) capture(id string, amount int) error {
	p, ok := l.payments[id]
	done := p.captured && l.bug != capturesTwice
	if !ok || done || amount <= 0 || amount > p.amount {
		return ErrRefused
	}
	rest := p.amount - amount
	p.amount, p.captured = amount, true
	l.payments[id] = p
	if rest == 0 && l.bug == fullCaptureLost {
		return nil
	}
	l.book(p.account, rest, 0)
	l.save()
	return nil
}

func (l *ledger) refund(id string, amount int) error {
	p := l.payments[id]
	most := p.amount - l.refunded[id]
	if l.bug == overRefunds {
		most = p.amount
	}
	if !p.captured || amount <= 0 || amount > most {
		return ErrRefused
	}
	l.book(p.account, amount, 0)
	l.refunded[id] += amount
	whole := l.refunded[id] == p.amount
	if l.bug == staysOpen {
		whole = amount == p.amount
	}
	if whole {
		delete(l.payments, id)
	}
	if whole && l.bug != inheritsRefunds {
		delete(l.refunded, id)
	}
	if whole || l.bug != refundNotSaved {
		l.save()
	}
	return nil
}

func (l *ledger) midnight() {
	l.today++
	for name, a := range l.accounts {
		l.accounts[name] = account{available: a.available}
	}
	l.save()
}
