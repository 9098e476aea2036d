package heldout

import (
	"cmp"
	"slices"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/core"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/examples/bench"
)

const (
	topIsEmpty     = "a book whose best price is the highest is taken to be empty"
	tiesByID       = "a restart orders offers of one price by id"
	ceilingCreeps  = "a restart raises the ceiling by one"
	haltNotSaved   = "a halt is not saved"
	tombstoneStays = "a restart drops an offer whose id was once cancelled"
	growsByFirst   = "an offer keeps its place if it grows back after a fill"
	sweepNotSaved  = "a bid that takes three offers whole saves only two of them"
)

// A trade takes an offer and a bid, and a halt also a limit. Only restart reads what was saved.
var second = bench.Model{
	Name:   "second",
	Spec:   bench.Beside("testdata/second.qnt"),
	Driver: secondDriver,
	Bugs: []bench.Bug{
		bench.Planted(topIsEmpty, `offer("p", 1000000, 1)`, `bid(1000000, 1)`),
		// A tie takes two offers.
		bench.Planted(tiesByID, `offer("q", 5, 1)`, `offer("p", 5, 1)`, `restart`),
		// The ceiling is not read, so it shows only as a halt that is missed.
		bench.Planted(ceilingCreeps, `limit(5)`, `restart`, `offer("p", 6, 1)`, `bid(9, 1)`),
		bench.Planted(haltNotSaved, `limit(5)`, `offer("p", 8, 1)`, `bid(9, 1)`, `restart`),
		// The id is offered on each side of the cancel.
		bench.Planted(tombstoneStays, `offer("p", 5, 1)`, `cancel("p")`, `offer("p", 7, 1)`, `restart`),
		// A place matters only in a tie, and the fill comes before the resize.
		bench.Planted(growsByFirst, `offer("p", 5, 3)`, `offer("q", 5, 1)`, `bid(9, 2)`, `resize("p", 2)`),
		// Three offers, the bid and the restart.
		bench.Planted(sweepNotSaved,
			`offer("p", 5, 1)`, `offer("q", 6, 1)`, `offer("r", 7, 1)`, `bid(9, 3)`, `restart`),
	},
}

func secondDriver(bug string) *core.Driver {
	m := new(market)
	start := func() {
		*m = market{bug: bug, saved: map[string]offer{}, cancelled: map[string]bool{}}
		m.limit(highestPrice)
	}
	return &core.Driver{
		Init: bench.Do("init", start),
		Actions: []core.Handler{
			bench.Do("offer", m.offer, "id", "price", "lots"),
			bench.Do("cancel", m.cancel, "id"),
			bench.Do("resize", m.resize, "id", "lots"),
			bench.Do("bid", m.bid, "price", "lots"),
			bench.Do("limit", m.limit, "price"),
			bench.Do("restart", m.restart),
		},
		Readers: []core.Reader{
			bench.Read("book", func() []offer { return m.book }),
			bench.Read("halted", func() bool { return m.halted }),
			bench.Read("traded", func() int { return m.traded }),
		},
		Ignore: []string{"ceiling"},
	}
}

const highestPrice = 1_000_000

type offer struct {
	id          string
	price, lots int
	asked       int // lots, before any fill
	arrival     int
}

// market keeps its book sorted in memory, and saves each offer under its id.
type market struct {
	bug     string
	book    []offer
	haltsAt int // the lowest price above the ceiling
	halted  bool

	// These survive a restart.
	saved            map[string]offer
	cancelled        map[string]bool
	savedHalt        bool
	traded, arrivals int
}

func (m *market) sort() {
	slices.SortFunc(m.book, func(a, b offer) int { return cmp.Or(a.price-b.price, a.arrival-b.arrival) })
}

func (m *market) find(id string) int {
	return slices.IndexFunc(m.book, func(o offer) bool { return o.id == id })
}

func (m *market) offer(id string, price, lots int) {
	m.arrivals++
	m.saved[id] = offer{id: id, price: price, lots: lots, asked: lots, arrival: m.arrivals}
	if m.bug != tombstoneStays {
		delete(m.cancelled, id)
	}
	m.book = append(m.book, m.saved[id])
	m.sort()
}

func (m *market) cancel(id string) {
	i := m.find(id)
	m.book = slices.Delete(m.book, i, i+1)
	m.cancelled[id] = true
}

func (m *market) resize(id string, lots int) {
	o := &m.book[m.find(id)]
	before := o.lots
	if m.bug == growsByFirst {
		before = o.asked
	}
	if lots > before {
		m.arrivals++
		o.arrival = m.arrivals
	}
	o.lots, o.asked = lots, lots
	m.saved[id] = *o
	m.sort()
}

func (m *market) bid(price, lots int) {
	if m.bug == topIsEmpty && len(m.book) > 0 && m.book[0].price == highestPrice {
		return
	}
	var finished []string
	for lots > 0 && len(m.book) > 0 && m.book[0].price <= price {
		o := &m.book[0]
		taken := min(lots, o.lots)
		lots -= taken
		o.lots -= taken
		m.traded += taken
		m.halted = o.price >= m.haltsAt
		if o.lots > 0 {
			m.saved[o.id] = *o
			continue
		}
		finished = append(finished, o.id)
		m.book = m.book[1:]
	}
	if m.bug == sweepNotSaved {
		const batch = 2
		finished = finished[:min(batch, len(finished))]
	}
	for _, id := range finished {
		delete(m.saved, id)
	}
	m.savedHalt = m.halted && m.bug != haltNotSaved
}

func (m *market) limit(price int) { m.haltsAt, m.halted, m.savedHalt = price+1, false, false }

func (m *market) restart() {
	m.book, m.halted = nil, m.savedHalt
	if m.bug == ceilingCreeps {
		m.haltsAt++
	}
	for id, o := range m.saved {
		if !m.cancelled[id] {
			m.book = append(m.book, o)
		}
	}
	m.sort()
	if m.bug == tiesByID {
		slices.SortFunc(m.book, func(a, b offer) int { return cmp.Or(a.price-b.price, cmp.Compare(a.id, b.id)) })
	}
}
