package search

import (
	"math/rand/v2"
	"slices"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf/steer"
)

// draft is an edited trace, from init on. Quint passes over the steps that it no longer allows.
type draft []line

// line is one step of a draft.
type line struct {
	// from is the step that it is a copy of, or nil for one that is left to chance.
	from  *step
	route []itf.Choice
	// loose lets its picks change if they are no longer allowed.
	loose bool
}

func newDraft(steps []step) (d draft) {
	for i := range steps {
		d = append(d, line{from: &steps[i], route: steps[i].route})
	}
	return d
}

var atEdges = &steer.Bias{Edges: true}

func (d draft) script() (script steer.Script) {
	for _, l := range d {
		moves := []steer.Move{{Route: l.route, Near: true}}
		if l.from == nil {
			moves = []steer.Move{{Bias: atEdges}}
		} else if l.loose {
			moves = append(moves, steer.Move{Route: slices.DeleteFunc(slices.Clone(l.route), isUsedPick)})
		}
		script = append(script, steer.Step{Moves: moves, Optional: true})
	}
	return script
}

// without returns the draft less some of the steps between init and the last.
func (d draft) without(drop func(i int) bool) (rest draft) {
	for i, l := range d {
		if i == 0 || i == len(d)-1 || !drop(i) {
			rest = append(rest, l)
		}
	}
	return rest
}

// sketch builds a draft on demand, since a round can try only a few of those that a long trace has.
type sketch func() draft

// sketchesOf returns sketches of drafts that are written already.
func sketchesOf(drafts []draft) (sketches []sketch) {
	for _, d := range drafts {
		sketches = append(sketches, func() draft { return d })
	}
	return sketches
}

// cuts returns the drafts that lack a run of steps, the long runs first.
func (d draft) cuts() (sketches []sketch) {
	inner := len(d) - 2
	for length := inner; length > 0; length /= 2 {
		stride := max(1, length/2)
		for first := 1; first+length <= inner+1; first += stride {
			inRun := func(i int) bool { return i >= first && i < first+length }
			sketches = append(sketches, func() draft { return d.without(inRun) })
		}
	}
	return sketches
}

// pairCuts returns the drafts that lack two steps, as one may undo the other.
func (d draft) pairCuts(luck *rand.Rand) (drafts []draft) {
	const longest = 30
	for a := 1; a < len(d)-1 && len(d) <= longest; a++ {
		for b := a + 1; b < len(d)-1; b++ {
			drafts = append(drafts, d.without(func(i int) bool { return i == a || i == b }))
		}
	}
	luck.Shuffle(len(drafts), func(i, j int) { drafts[i], drafts[j] = drafts[j], drafts[i] })
	return drafts
}

// thinnings returns the drafts that lack all steps of some sort: those that change
// nothing, those of one action, and those that have or lack one pick.
func (d draft) thinnings() (sketches []sketch) {
	add := func(drop func(i int) bool) { sketches = append(sketches, func() draft { return d.without(drop) }) }
	add(func(i int) bool { return d[i].from.changesNothing() })
	var actions []id
	for _, l := range d[1:] {
		if !slices.Contains(actions, l.from.action) {
			actions = append(actions, l.from.action)
			add(func(i int) bool { return d[i].from.action == l.from.action })
		}
	}
	for _, v := range d.values() {
		isIt := func(c itf.Choice) bool { return isUsedPick(c) && c.Value.Equal(v) }
		has := func(i int) bool { return slices.ContainsFunc(d[i].from.route, isIt) }
		lacks := func(i int) bool { return !has(i) && slices.ContainsFunc(d[i].from.route, isUsedPick) }
		for _, drop := range []func(int) bool{has, lacks} {
			dropped := d.countInner(drop)
			if dropped > 1 && dropped < len(d)-2 { // or else it is one of the cuts
				add(drop)
			}
		}
	}
	return sketches
}

// countInner counts some of the steps between init and the last.
func (d draft) countInner(counts func(i int) bool) (n int) {
	for i := 1; i < len(d)-1; i++ {
		if counts(i) {
			n++
		}
	}
	return n
}

// values returns the different values of the picks, the latest first.
func (d draft) values() (values []itf.Value) {
	for _, l := range slices.Backward(d) {
		for _, c := range l.route {
			if isUsedPick(c) && !slices.ContainsFunc(values, c.Value.Equal) {
				values = append(values, c.Value)
			}
		}
	}
	return values
}

// mutation returns a random shorter draft. It may reach the failure by another way
// than the trace did, which no cut alone can.
func (d draft) mutation(luck *rand.Rand) draft {
	inner := len(d) - 2
	dropped := luck.Perm(inner)[:1+luck.IntN(min(inner, oneOf(luck, 2, 3, inner)))]
	m := d.without(func(i int) bool { return slices.Contains(dropped, i-1) })
	for range luck.IntN(3) {
		i, j := 1+luck.IntN(len(m)-1), 1+luck.IntN(len(m)-1)
		switch luck.IntN(6) {
		case 0: // move a step
			moved := m[i]
			m = slices.Insert(slices.Delete(m, i, i+1), j, moved)
		case 1, 2: // add a free one
			if len(m) < len(d)-1 {
				m = slices.Insert(m, i, line{})
			}
		case 3: // free one
			m[i] = line{}
		case 4: // free some of its picks
			m[i].route = slices.DeleteFunc(slices.Clone(m[i].route), func(c itf.Choice) bool {
				return c.Pick != "" && luck.IntN(2) == 0
			})
		case 5: // let one value stand for another
			values := d.values()
			if values != nil {
				m = m.replacing(oneOf(luck, values...), oneOf(luck, values...))
			}
		}
	}
	loose := luck.IntN(2) == 0
	for i := range m {
		m[i].loose = loose
	}
	return m
}

// combine returns drafts that each make the edits of several that succeeded.
func combine(successes []draft, luck *rand.Rand) (drafts []draft) {
	if len(successes) < 2 {
		return nil
	}
	for range 4 * len(successes) {
		d := successes[0]
		share := luck.Float64()
		for _, i := range luck.Perm(len(successes)) {
			if luck.Float64() < share*share+1/float64(len(successes)) {
				d = d.merge(successes[i])
			}
		}
		drafts = append(drafts, d)
	}
	return drafts
}

// merge returns d less the steps that other dropped, and with the smaller of their picks.
func (d draft) merge(other draft) (merged draft) {
	for _, l := range d {
		twin := slices.IndexFunc(other, func(o line) bool { return o.from == l.from })
		switch {
		case l.from == nil:
		case twin < 0:
			continue
		case len(other[twin].route) == len(l.route):
			l.route = slices.Clone(l.route)
			for i, c := range other[twin].route {
				if c.Place == l.route[i].Place && size(c.Value) < size(l.route[i].Value) {
					l.route[i] = c
				}
			}
		}
		merged = append(merged, l)
	}
	return merged
}
