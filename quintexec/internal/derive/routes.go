package derive

import (
	"fmt"
	"slices"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
)

// maxRoutes bounds the routes of a tree that are listed. Steering by place needs no list.
const maxRoutes = 20_000

// enumerate imagines every route through an action.
func enumerate(root action) (routes []*walker, err error) {
	type digit struct{ branch, branches int }
	var counter []digit // the decisions of the route, which count up as an odometer does
	for len(routes) < maxRoutes {
		next := 0
		routes = append(routes, imagine(root, func(_, branches int) int {
			if next == len(counter) {
				counter = append(counter, digit{0, branches})
			}
			next++
			return counter[next-1].branch
		}))
		for len(counter) > 0 && counter[len(counter)-1].branch+1 == counter[len(counter)-1].branches {
			counter = counter[:len(counter)-1]
		}
		if len(counter) == 0 {
			return routes, nil
		}
		counter[len(counter)-1].branch++
	}
	return nil, fmt.Errorf("%w: a step has more than %d routes", ErrUnsupported, maxRoutes)
}

// branchPins returns the branches of a route, with or without the sides of conditionals.
func (w *walker) branchPins(sides bool) (pins []itf.Choice) {
	for _, d := range w.route {
		if d.pick == nil && (sides || !d.isSide) {
			pins = append(pins, d.Choice)
		}
	}
	return pins
}

// routesTo returns the pins of each route that makes a call with some arguments,
// and uses those of the chosen values that are not Absent.
func (t *tree) routesTo(name string, args []itf.Named, chosen ...itf.Named) (all [][]itf.Choice, err error) {
	isAbsent := func(n itf.Named) bool { return n.Value.Kind() == itf.Absent }
	args = slices.Concat(args, slices.DeleteFunc(slices.Clone(chosen), isAbsent))
	routes, err := t.routes()
	for _, w := range routes {
		path := findCall(w.legs[0].top, name)
		isAmiss := func(n itf.Named) bool { return w.uses(n.Name, path) == isAbsent(n) }
		if path == nil || slices.ContainsFunc(chosen, isAmiss) {
			continue
		}
		pins := w.branchPins(true)
		complete := !slices.ContainsFunc(args, func(arg itf.Named) bool {
			place := w.placeOf(arg.Name, path)
			pins = append(pins, itf.Choice{Place: place, Value: arg.Value})
			return place == 0
		})
		if complete {
			all = append(all, pins)
		}
	}
	return all, err
}

// uses reports whether the route reads a pick of a name, or the call at the end of a path has such an argument.
func (w *walker) uses(name string, path []*frame) bool {
	for _, arg := range path[len(path)-1].args {
		if arg.name == name {
			return true
		}
	}
	return slices.ContainsFunc(w.used, func(k *pick) bool { return k.name == name })
}

// findCall returns the frames from f down to the first call of a name, or nil.
func findCall(f *frame, name string) []*frame {
	if f.isCall() && itf.NameFits(name, f.name) {
		return []*frame{f}
	}
	for _, inner := range f.calls {
		path := findCall(inner, name)
		if path != nil {
			return append([]*frame{f}, path...)
		}
	}
	return nil
}

// placeOf returns where a name gets its value for the call at the end of a path,
// as a handler's parameter would: a pick that is used, an argument, or any pick.
func (w *walker) placeOf(name string, path []*frame) int {
	called := path[len(path)-1]
	var picks []*pick // the innermost last
	for _, f := range path[:len(path)-1] {
		picks = append(picks, f.picks...)
	}
	picks = append(picks, called.allPicks()...)
	for _, k := range slices.Backward(picks) {
		if k.name == name && slices.Contains(w.used, k) {
			return k.place
		}
	}
	for _, arg := range called.args {
		if arg.name == name && arg.alias != nil {
			return arg.alias.place
		}
		if arg.name == name {
			return arg.place
		}
	}
	for _, d := range w.route {
		if d.Pick == name {
			return d.Place
		}
	}
	return 0
}

func (f *frame) allPicks() []*pick {
	picks := f.picks
	for _, inner := range f.calls {
		picks = slices.Concat(picks, inner.allPicks())
	}
	return picks
}
