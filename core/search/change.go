package search

import (
	"slices"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
)

// The ways in which a part of the state can change.
const (
	rose id = iota + 1
	fell
	replaced
	grew
	shrank
	filled  // from zero, or from empty
	emptied // to zero, or to empty
	element // stands in a path for any key or index
)

// change is what a step did to the state, less the keys and the numbers: that
// some node's log grew, and its role went from Follower to Leader.
type change struct {
	shapes []id
	// keys are those of the map entries, and the scalar elements of sets, that changed.
	keys []id
	// sizes are the new sizes of the collections that grew or shrank, and where in a list that began.
	sizes []id
	// grown are the collections that grew, with their new sizes.
	grown []number
	// numbers are the integers that changed.
	numbers []number
}

// number is an integer of the state, at a path without keys.
type number struct {
	path  id
	value int64
}

// shape returns an id that changes of the same sort share.
func (c *change) shape() id {
	slices.Sort(c.shapes)
	c.shapes = slices.Compact(c.shapes)
	return id(0).and(c.shapes...)
}

func (c *change) note(path id, how ...id) { c.shapes = append(c.shapes, path.and(how...)) }

// compare adds the differences between two values at a path.
func (c *change) compare(path id, before, after itf.Value) {
	if before.Hash() == after.Hash() {
		return
	}
	switch after.Kind() {
	case itf.Int:
		c.compareInts(path, before, after)
	case itf.Bool:
		c.note(path, id(after.Hash()))
	case itf.Str:
		c.note(path, extremes(len(before.Str()), len(after.Str())))
	case itf.Variant:
		if before.Tag() == after.Tag() {
			c.compare(path.and(named(after.Tag())), before.Payload(), after.Payload())
		} else {
			c.note(path, named(before.Tag()), named(after.Tag()))
		}
	case itf.Record, itf.Tuple:
		for i := range after.Len() {
			c.compare(path.and(id(i)+element+1), before.At(i), after.At(i))
		}
	default:
		c.compareCollections(path, before, after)
	}
}

// extremes tells whether an amount came from zero or went to zero.
func extremes[N int | int64](before, after N) id {
	switch {
	case before == 0:
		return filled
	case after == 0:
		return emptied
	}
	return replaced
}

func (c *change) compareInts(path id, before, after itf.Value) {
	direction := rose
	if itf.Compare(before, after) > 0 {
		direction = fell
	}
	was, _ := before.Int64()
	now, fits := after.Int64()
	c.note(path, direction, extremes(was, now))
	if fits {
		c.numbers = append(c.numbers, number{path, now})
	}
}

func (c *change) compareCollections(path id, before, after itf.Value) {
	if before.Len() != after.Len() {
		direction := grew
		if after.Len() < before.Len() {
			direction = shrank
		}
		if direction == grew {
			c.grown = append(c.grown, number{path, int64(after.Len())})
		}
		byMany := max(before.Len()-after.Len(), after.Len()-before.Len()) > 1
		c.note(path, direction, extremes(before.Len(), after.Len()), flag(byMany))
		c.sizes = append(c.sizes, path.and(direction, magnitude(after.Len())))
	}
	switch after.Kind() {
	case itf.Map:
		c.compareMaps(path, before, after)
	case itf.Set:
		c.compareElements(path, grew, before, after)
		c.compareElements(path, shrank, after, before)
	case itf.List:
		c.compareLists(path, before, after)
	}
}

func (c *change) compareMaps(path id, before, after itf.Value) {
	for at, now := range after.Children() {
		was := before.Get(at.Key)
		switch {
		case was.Kind() == itf.Absent:
			c.note(path, element, grew, named(now.Tag()))
		case was.Hash() == now.Hash():
			continue
		default:
			c.compare(path.and(element), was, now)
		}
		c.keys = append(c.keys, id(at.Key.Hash()))
	}
	for at := range before.Children() {
		if after.Get(at.Key).Kind() == itf.Absent {
			c.note(path, element, shrank)
			c.keys = append(c.keys, id(at.Key.Hash()))
		}
	}
}

// compareElements notes the elements that only the second of two sets has.
func (c *change) compareElements(path, how id, first, second itf.Value) {
	known := make(map[uint64]bool, first.Len())
	for i := range first.Len() {
		known[first.At(i).Hash()] = true
	}
	for i := range second.Len() {
		v := second.At(i)
		if known[v.Hash()] {
			continue
		}
		c.note(path, element, how, sort(v))
		if v.Kind() == itf.Int || v.Kind() == itf.Str {
			c.keys = append(c.keys, id(v.Hash()))
		}
	}
}

// compareLists notes whether the elements that stay are where they were.
func (c *change) compareLists(path id, before, after itf.Value) {
	var moved []int
	for i := range min(before.Len(), after.Len()) {
		if before.At(i).Hash() != after.At(i).Hash() {
			moved = append(moved, i)
		}
	}
	if moved != nil {
		c.sizes = append(c.sizes, path.and(magnitude(before.Len()), magnitude(after.Len()), magnitude(moved[0])))
	}
	if len(moved) == 1 && before.Len() == after.Len() {
		c.compare(path.and(element), before.At(moved[0]), after.At(moved[0]))
	} else if moved != nil {
		c.note(path, element, replaced)
	}
}

// sort returns an id for a value's tag, or for a record's tags and Booleans.
func sort(v itf.Value) id {
	kind := named(v.Tag())
	for _, field := range v.Fields() {
		kind = kind.and(named(field.Tag()), flag(field.Bool()))
	}
	return kind
}

// magnitude tells small amounts apart exactly, and larger ones by quarters.
func magnitude(n int) id {
	steps := 0
	for ; n > 16; n = n * 4 / 5 {
		steps++
	}
	return id(n + steps)
}

// eachNumber calls f for the integers in a value, with the paths that compare gives them.
func eachNumber(path id, v itf.Value, f func(number)) {
	switch v.Kind() {
	case itf.Int:
		if n, fits := v.Int64(); fits {
			f(number{path, n})
		}
	case itf.Variant:
		eachNumber(path.and(named(v.Tag())), v.Payload(), f)
	case itf.Record, itf.Tuple:
		for i := range v.Len() {
			eachNumber(path.and(id(i)+element+1), v.At(i), f)
		}
	case itf.List, itf.Set, itf.Map:
		for at, child := range v.Children() {
			if v.Kind() == itf.Map {
				eachNumber(path.and(replaced), at.Key, f)
			}
			eachNumber(path.and(element), child, f)
		}
	}
}
