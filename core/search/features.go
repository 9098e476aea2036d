package search

import (
	"slices"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
)

// A feature is something that can happen in a trace, in terms that leave out
// which key or number it happened to. The search counts features, goes on from
// the rare ones, and keeps the traces that have the most.
//
// The basis is a step's effect: its action with the shape of its [change].
type feature struct {
	id   id
	sort featureSort
}

type featureSort uint8

const (
	anEffect     featureSort = iota
	anObserved               // a declared observation holds
	aSize                    // an action brings a collection to a size
	aCoincidence             // a pick, or a number that changed, equals or borders on another number
	aPair                    // an effect follows another within a few steps
	aSequel                  // an action follows soon after one that brought a collection to a size
	aThread                  // effects follow each other on the same key
	anOrder                  // several actions come in a row
)

// worths is how much one feature of each sort counts.
type worths [anOrder + 1]float64

// shares is how much all the features of a sort count together.
var shares = worths{
	anEffect: 3, anObserved: 1, aSize: 2, aCoincidence: 1.5, aPair: 2, aSequel: 1, aThread: 5, anOrder: 2.5,
}

// worthsOf spreads each sort's share over its features: the more there are, the less each says.
func worthsOf(features []*rarity) (w worths) {
	const few = 20
	for _, f := range features {
		w[f.sort]++
	}
	for sort, count := range w {
		w[sort] = shares[sort] / (count + few)
	}
	return w
}

const (
	pairReach    = 3 // how many steps apart the two of a pair may be
	threadLength = 5
	orderLength  = 4
)

// sighting is a feature, and the first step of a trace that has it.
type sighting struct {
	feature
	step int
}

// landmark is a value that a wide pick takes again and again, such as an end of its range.
type landmark struct {
	place int
	value uint64
}

// observer lists the features of one trace.
type observer struct {
	landmarks map[landmark]bool
	seen      map[id]bool
	sightings []sighting

	at      int
	history []event
}

// event is a step as features see it.
type event struct {
	action, effect id
	// keys are what the step was about: its picks, and the keys that it changed.
	keys []id
	// marks are its coincidences.
	marks []id
	sizes []id
	quiet bool // it changed nothing
}

func featuresOf(steps []step, landmarks map[landmark]bool) []sighting {
	o := &observer{landmarks: landmarks, seen: map[id]bool{}}
	for i, s := range steps {
		o.at = i
		o.observe(s)
	}
	return o.sightings
}

func (o *observer) add(sort featureSort, parts ...id) {
	f := feature{id(sort).and(parts...), sort}
	if !o.seen[f.id] {
		o.seen[f.id] = true
		o.sightings = append(o.sightings, sighting{f, o.at})
	}
}

func (o *observer) observe(s step) {
	c := s.change()
	e := event{action: s.action, effect: s.action.and(c.shape()), keys: s.keys(c), sizes: c.sizes}
	e.quiet = s.changesNothing()
	e.marks = o.coincidences(s, c.numbers)

	o.add(anEffect, e.effect)
	for _, size := range c.sizes {
		o.add(aSize, e.action, size)
	}
	for _, mark := range e.marks {
		o.add(aCoincidence, e.effect, mark)
	}
	o.addPairs(e)
	o.addThreads(e)
	o.addOrders(e)
	o.history = append(o.history, e)
}

// coincidences returns an id for each number of the state that a pick, or a number
// that changed, is within 1 of, and for each pick that is a landmark.
func (o *observer) coincidences(s step, changed []number) (marks []id) {
	var picked []number
	near := func(state itf.Value, own []number) {
		if own == nil {
			return
		}
		eachNumber(0, state, func(other number) {
			for _, n := range own {
				distance, reach := n.value-other.value, int64(1)
				if len(picked) == 1 && picked[0] == n && o.isWide(n) {
					reach = 2
				}
				if distance >= -reach && distance <= reach && n != other {
					marks = append(marks, n.path.and(other.path, id(distance)))
				}
			}
		})
	}
	for _, pick := range s.picks() {
		eachNumber(id(pick.Place), pick.Value, func(n number) { picked = append(picked, n) })
		if o.landmarks[landmark{pick.Place, pick.Value.Hash()}] {
			marks = append(marks, id(pick.Place).and(id(pick.Value.Hash())))
		}
	}
	near(s.before, picked)
	slices.Sort(marks)
	marks = slices.Compact(marks)
	if len(marks) > 1 && len(picked) == 1 {
		marks = append(marks, id(0).and(marks...)) // a pick that fills a gap, for one
	}
	near(s.after, changed)
	slices.Sort(marks)
	return slices.Compact(marks)
}

// isWide reports whether a picked number comes from a wide range.
func (o *observer) isWide(picked number) bool {
	return o.landmarks[landmark{place: int(picked.path)}]
}

func (e event) sharesKey(other event) bool {
	return slices.ContainsFunc(e.keys, func(key id) bool { return slices.Contains(other.keys, key) })
}

// addPairs looks back over steps that change nothing.
func (o *observer) addPairs(e event) {
	reach := 0
	for _, earlier := range slices.Backward(o.history) {
		o.add(aPair, earlier.effect, e.effect, flag(e.sharesKey(earlier)), flag(reach == 0))
		for _, size := range earlier.sizes {
			o.add(aSequel, earlier.action, size, e.action, flag(e.sharesKey(earlier)))
		}
		if !earlier.quiet {
			reach++
		}
		if reach == pairReach {
			return
		}
	}
}

// addThreads follows each of a step's keys back through the steps that concern it:
// those that have it, and those that have no key and so may concern any.
func (o *observer) addThreads(e event) {
	keys := e.keys
	if keys == nil && o.history != nil {
		keys = o.history[len(o.history)-1].keys
	}
	for _, key := range keys {
		thread := []event{e}
		for _, earlier := range slices.Backward(o.history) {
			if len(thread) == threadLength {
				break
			}
			concerned := earlier.keys == nil || slices.Contains(earlier.keys, key)
			if concerned && earlier.effect != thread[len(thread)-1].effect {
				thread = append(thread, earlier)
			}
		}
		effects, actions := e.effect, e.action
		for i, earlier := range thread[1:] {
			effects, actions = effects.and(earlier.effect), actions.and(earlier.action)
			if i < 2 {
				o.add(aThread, effects)
			} else {
				o.add(anOrder, actions)
			}
		}
	}
}

func (o *observer) addOrders(e event) {
	order := e.action
	for i := 1; i < orderLength && i <= len(o.history); i++ {
		order = order.and(o.history[len(o.history)-i].action)
		o.add(anOrder, order)
	}
}
