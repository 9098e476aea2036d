package tuning

import (
	"maps"
	"slices"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/core"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/examples/bench"
)

const (
	growsWrapped     = "the ring grows without being unwrapped"
	lastSlotUnused   = "the last free slot is refused"
	headUnderflows   = "putting a message back does not wrap round the ring"
	ackIsCumulative  = "an ack is saved for all earlier messages too"
	countsNotSaved   = "a restart forgets how often a message was delivered"
	deadNotSaved     = "a dead message stays in the saved queue"
	purgeTakesFlight = "a purge deletes the saved messages that are in flight"
	deadKeepsSlot    = "a dead message keeps its slot"

	ignoresInFlight = "messages in flight do not count towards the capacity"
	refusalTakesID  = "a refused message uses up a number"
	acksUndelivered = "a message can be acknowledged before it is delivered"
	nacksTwice      = "a message that was put back can be put back again"
)

// Each message takes a publish, and each ack or nack a deliver. Only restart reads what was saved.
var brokerModel = bench.Model{
	Name:   "broker",
	Spec:   bench.Beside("testdata/broker.qnt"),
	Driver: brokerDriver,
	Bugs: []bench.Bug{
		// Five messages are ready at once, after a deliver has moved the head. The
		// delivered one is replaced by a sixth, or is put back.
		bench.Planted(growsWrapped, publishing(4, `deliver`, `publish`, `publish`)...),
		// The queue has six slots.
		bench.Planted(lastSlotUnused, publishing(6)...),
		// With a message in flight, the head is at 0 only after a purge or four delivers.
		bench.Planted(headUnderflows, publishing(1, `deliver`, `purge`, `nack(1)`)...),
		// The second message is delivered only after the first.
		bench.Planted(ackIsCumulative, publishing(2, `deliver`, `deliver`, `ack(2)`, `restart`)...),
		// The count shows at the nack after three deliveries, each of which is ended by a nack or a restart.
		bench.Planted(countsNotSaved,
			publishing(1, `deliver`, `restart`, `deliver`, `nack(1)`, `deliver`, `nack(1)`)...),
		// A message dies after seven steps.
		bench.Planted(deadNotSaved, killing(`restart`)...),
		bench.Planted(purgeTakesFlight, publishing(1, `deliver`, `purge`, `restart`)...),
		// A message dies after seven steps, and the queue has six slots.
		bench.Planted(deadKeepsSlot, killing(publishing(6)...)...),
	},
	Refusing: []string{"publish", "deliver", "ack", "nack"},
	GuardBugs: []bench.Bug{
		// Only a full queue refuses a message.
		bench.Planted(ignoresInFlight, publishing(6, `deliver`, `publish`)...),
		bench.Planted(refusalTakesID, publishing(7)...),
		bench.Planted(acksUndelivered, publishing(1, `ack(1)`)...),
		// A nack or a restart puts it back.
		bench.Planted(nacksTwice, publishing(1, `deliver`, `nack(1)`, `nack(1)`)...),
	},
}

// publishing returns the calls that publish n messages, followed by more.
func publishing(n int, more ...string) []string {
	return append(slices.Repeat([]string{`publish`}, n), more...)
}

// killing returns the calls that make a first message dead, followed by more.
func killing(more ...string) []string {
	return slices.Concat(publishing(1), slices.Repeat([]string{`deliver`, `nack(1)`}, maxDeliveries), more)
}

func brokerDriver(bug string) *core.Driver {
	b := new(broker)
	start := func() {
		*b = broker{bug: bug, saved: map[int]int{}}
		b.restart()
	}
	return &core.Driver{
		Init: bench.Do("init", start),
		Actions: []core.Handler{
			bench.Do("publish", b.publish),
			bench.Do("deliver", b.deliver),
			bench.Do("ack", b.ack, "id"),
			bench.Do("nack", b.nack, "id"),
			bench.Do("purge", b.purge),
			bench.Do("restart", b.restart),
		},
		Readers: []core.Reader{
			bench.Read("published", func() int { return b.published }),
			bench.Read("ready", b.ready),
			bench.Read("inFlight", func() map[int]bool { return b.inFlight }),
			bench.Read("dead", func() []int { return b.dead }),
		},
		Ignore: []string{"deliveries"},
	}
}

const brokerCapacity, maxDeliveries, firstRing = 6, 3, 4

// broker keeps the messages that are ready in a ring, which grows when it is full.
type broker struct {
	bug string

	// These survive a restart.
	published int
	dead      []int
	saved     map[int]int // the deliveries of each message

	ring         []int
	head, length int
	used         int // slots, of brokerCapacity
	inFlight     map[int]bool
	deliveries   map[int]int
}

func (b *broker) restart() {
	b.ring, b.head, b.length = make([]int, firstRing), 0, 0
	b.used = len(b.saved)
	b.inFlight = map[int]bool{}
	b.deliveries = maps.Clone(b.saved)
	for _, id := range slices.Sorted(maps.Keys(b.saved)) {
		b.pushBack(id)
	}
}

func (b *broker) ready() []int {
	return slices.Concat(b.ring[b.head:], b.ring[:b.head])[:b.length]
}

func (b *broker) makeRoom() {
	if b.length < len(b.ring) {
		return
	}
	if b.bug != growsWrapped {
		b.ring = b.ready()
	}
	b.ring = append(b.ring, make([]int, b.length)...)
	b.head = 0
}

func (b *broker) pushBack(id int) {
	b.makeRoom()
	b.ring[(b.head+b.length)%len(b.ring)] = id
	b.length++
}

func (b *broker) pushFront(id int) {
	b.makeRoom()
	if b.bug != headUnderflows {
		b.head += len(b.ring)
	}
	b.head = (b.head - 1) % len(b.ring)
	b.ring[b.head] = id
	b.length++
}

func (b *broker) forget(id int) {
	delete(b.deliveries, id)
	delete(b.saved, id)
	b.used--
}

func (b *broker) publish() error {
	full := b.used >= brokerCapacity
	switch b.bug {
	case lastSlotUnused:
		full = b.used+1 >= brokerCapacity
	case ignoresInFlight:
		full = b.length >= brokerCapacity
	}
	if !full || b.bug == refusalTakesID {
		b.published++
	}
	if full {
		return ErrRefused
	}
	b.used++
	b.deliveries[b.published] = 0
	b.saved[b.published] = 0
	b.pushBack(b.published)
	return nil
}

func (b *broker) deliver() error {
	if b.length == 0 {
		return ErrRefused
	}
	id := b.ring[b.head]
	b.head = (b.head + 1) % len(b.ring)
	b.length--
	b.inFlight[id] = true
	b.deliveries[id]++
	if b.bug != countsNotSaved {
		b.saved[id]++
	}
	return nil
}

func (b *broker) ack(id int) error {
	allowed := b.inFlight[id]
	if b.bug == acksUndelivered {
		_, allowed = b.deliveries[id]
	}
	if !allowed {
		return ErrRefused
	}
	delete(b.inFlight, id)
	b.forget(id)
	if b.bug == ackIsCumulative {
		maps.DeleteFunc(b.saved, func(other, _ int) bool { return other < id })
	}
	return nil
}

func (b *broker) nack(id int) error {
	allowed := b.inFlight[id]
	if b.bug == nacksTwice {
		allowed = b.deliveries[id] > 0
	}
	if !allowed {
		return ErrRefused
	}
	delete(b.inFlight, id)
	if b.deliveries[id] < maxDeliveries {
		b.pushFront(id)
		return nil
	}
	b.dead = append(b.dead, id)
	b.forget(id)
	switch b.bug {
	case deadNotSaved:
		b.saved[id] = maxDeliveries
	case deadKeepsSlot:
		b.used++
	}
	return nil
}

func (b *broker) purge() {
	for _, id := range b.ready() {
		b.forget(id)
	}
	b.head, b.length = 0, 0
	if b.bug == purgeTakesFlight {
		clear(b.saved)
	}
}
