package search

import (
	"math/big"
	"slices"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
)

// edit returns the draft with f applied to each pick that is used.
func (d draft) edit(f func(step int, pick itf.Choice) itf.Value) draft {
	d = slices.Clone(d)
	for i := range d {
		d[i].route = slices.Clone(d[i].route)
		for j, c := range d[i].route {
			if isUsedPick(c) {
				d[i].route[j].Value = f(i, c)
			}
		}
	}
	return d
}

// replacing returns the draft with one value in place of another, in all its picks.
func (d draft) replacing(old, simpler itf.Value) draft {
	return d.edit(func(_ int, c itf.Choice) itf.Value {
		if c.Value.Equal(old) && old.Kind() == simpler.Kind() {
			return simpler
		}
		return c.Value
	})
}

// simplifications returns drafts with the same steps and simpler picks. Those that
// change the most come first.
func (d draft) simplifications() (sketches []sketch) {
	values := d.values()
	for _, low := range []int64{0, 1, 2} {
		sketches = append(sketches, func() draft { return d.ranked(low) }, func() draft { return d.capped(low) })
	}
	ladders := make([][]itf.Value, len(values))
	rungs := 0
	for i, v := range values {
		ladders[i] = simpler(v)
		rungs = max(rungs, len(ladders[i]))
	}
	for rung := range rungs {
		for i, v := range values {
			if rung < len(ladders[i]) {
				sketches = append(sketches, func() draft { return d.shifted(v, ladders[i][rung]) })
			}
		}
	}
	for i, l := range d {
		for _, pick := range l.from.picks() {
			for _, v := range d.substitutes(pick) {
				sketches = append(sketches,
					func() draft { return d.with(i, pick.Place, v) },
					func() draft { return d.replacing(pick.Value, v) })
			}
		}
	}
	return sketches
}

// with returns the draft with another value for one pick of one step.
func (d draft) with(step, place int, v itf.Value) draft {
	return d.edit(func(i int, c itf.Choice) itf.Value {
		if i == step && c.Place == place {
			return v
		}
		return c.Value
	})
}

// substitutes returns a few values that could stand for a pick: the simplest, and
// what other steps pick in its place.
func (d draft) substitutes(pick itf.Choice) []itf.Value {
	const most = 4
	values := simpler(pick.Value)
	values = values[:min(len(values), 2)]
	for _, l := range d {
		for _, c := range l.from.route {
			if len(values) == most {
				return values
			}
			isPeer := isUsedPick(c) && c.Place == pick.Place
			if isPeer && !c.Value.Equal(pick.Value) && !slices.ContainsFunc(values, c.Value.Equal) {
				values = append(values, c.Value)
			}
		}
	}
	return values
}

// ranked numbers the integers of each pick from low up, in their order.
func (d draft) ranked(low int64) draft {
	taken := map[int][]itf.Value{}
	for _, l := range d {
		for _, c := range l.from.picks() {
			if !slices.ContainsFunc(taken[c.Place], c.Value.Equal) {
				taken[c.Place] = append(taken[c.Place], c.Value)
				slices.SortFunc(taken[c.Place], itf.Compare)
			}
		}
	}
	return d.edit(func(_ int, c itf.Choice) itf.Value {
		rank := itf.NewInt(low + int64(slices.IndexFunc(taken[c.Place], c.Value.Equal)))
		if c.Value.Kind() == itf.Int && size(rank) < size(c.Value) {
			return rank
		}
		return c.Value
	})
}

// capped puts one integer in place of all that have several digits.
func (d draft) capped(low int64) draft {
	return d.edit(func(_ int, c itf.Choice) itf.Value {
		if c.Value.Kind() == itf.Int && c.Value.BigInt().CmpAbs(big.NewInt(10)) >= 0 {
			return itf.NewInt(low)
		}
		return c.Value
	})
}

// shifted is like replacing, but large integers next to the old one move with it.
func (d draft) shifted(old, simpler itf.Value) draft {
	const near, large = 2, 16
	if old.Kind() != itf.Int || old.BigInt().CmpAbs(big.NewInt(large)) < 0 {
		return d.replacing(old, simpler)
	}
	return d.edit(func(_ int, c itf.Choice) itf.Value {
		if c.Value.Kind() != itf.Int {
			return c.Value
		}
		offset := new(big.Int).Sub(c.Value.BigInt(), old.BigInt())
		if offset.CmpAbs(big.NewInt(near)) > 0 {
			return c.Value
		}
		return itf.NewBigInt(offset.Add(offset, simpler.BigInt()))
	})
}

// simpler returns smaller versions of a value, the smallest first.
func simpler(v itf.Value) (values []itf.Value) {
	add := func(other itf.Value) {
		if size(other) < size(v) && !slices.ContainsFunc(values, other.Equal) {
			values = append(values, other)
		}
	}
	switch v.Kind() {
	case itf.Int:
		for _, n := range []int64{1, 0, 2, 3, 5, 10, 50, 100, 1000, 10_000, 100_000} {
			add(itf.NewInt(n * int64(v.BigInt().Sign())))
		}
		add(itf.NewBigInt(new(big.Int).Quo(v.BigInt(), big.NewInt(2))))
	case itf.Set:
		add(itf.NewSet())
		for i := range v.Len() {
			add(itf.NewSet(v.At(i)))
			add(v.Transform(func(_ itf.Segment, other itf.Value) itf.Value {
				if other.Equal(v.At(i)) {
					return itf.Value{}
				}
				return other
			}))
		}
	}
	return values
}
