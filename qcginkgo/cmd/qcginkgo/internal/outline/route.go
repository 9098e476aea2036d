package outline

import (
	"maps"
	"slices"
)

// route is what Quint has recorded on some of the ways through an action.
// Routes share their slices and maps, so none is changed in place.
type route struct {
	label string
	// origin is the branch that last erased the label, while there is none.
	origin    string
	picks     map[string]madePick
	used      []*node // the nondet definitions that were read
	constants []string
}

type madePick struct {
	typ            *Type
	used, optional bool
}

// withPick records a pick, in place of any other of its name.
func (r route) withPick(def *node, typ *Type) route {
	picks := map[string]madePick{}
	maps.Copy(picks, r.picks)
	picks[def.Name] = madePick{typ: typ, used: slices.ContainsFunc(r.used, func(d *node) bool { return d.Name == def.Name })}
	r.picks = picks
	return r
}

// join merges the routes that have the same label.
func join(routes []route) (joined []route) {
	for _, r := range routes {
		if i := slices.IndexFunc(joined, func(o route) bool { return o.label == r.label && o.origin == r.origin }); i >= 0 {
			joined[i] = joined[i].or(r)
		} else {
			joined = append(joined, r)
		}
	}
	return joined
}

func (r route) or(other route) route {
	picks := map[string]madePick{}
	for _, side := range []route{r, other} {
		for name := range side.picks {
			a, inA := r.picks[name]
			b, inB := other.picks[name]
			picks[name] = madePick{merge(a.typ, b.typ), a.used || b.used, a.optional || b.optional || inA != inB}
		}
	}
	r.picks, r.used, r.constants = picks, union(r.used, other.used), union(r.constants, other.constants)
	return r
}

func union[T comparable](a, b []T) []T {
	for _, x := range b {
		if !slices.Contains(a, x) {
			a = append(slices.Clip(a), x)
		}
	}
	return a
}

func each(routes []route, f func(route) route) []route {
	changed := make([]route, len(routes))
	for i, r := range routes {
		changed[i] = f(r)
	}
	return join(changed)
}
