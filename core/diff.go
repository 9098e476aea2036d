package core

import (
	order "cmp"
	"iter"
	"maps"
	"slices"

	"github.com/google/go-cmp/cmp"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
)

// Difference is one place where the application's value is not the spec's.
type Difference struct {
	Path itf.Path
	// Spec and App are the two values. One is Absent if only the other has the part.
	Spec, App itf.Value
	// Was is the spec's value before the step, if it had one.
	Was itf.Value
	// Element is set if Path is a set's, and Spec or App an element of only that
	// side. Repeated is set too if App is one that the application has twice.
	Element, Repeated bool
	// Complaint is what a [Comparer] said. App is Absent then.
	Complaint string
	// Reader is the At of the reader, or "" for a handler's result.
	Reader string
}

// Diff returns the smallest parts in which two values differ, sorted by path.
// Elements inserted in a list, or missing from it, do not shift those after them.
func Diff(spec, app itf.Value) []Difference {
	var r reporter
	cmp.Equal(part{value: spec, other: app}, part{value: app, other: spec}, cmp.Reporter(&r), diffOptions)
	slices.SortStableFunc(r.found, func(a, b Difference) int {
		byPath := slices.CompareFunc(a.Path, b.Path, compareSegments)
		return order.Or(byPath, itf.Compare(a.App, b.App), itf.Compare(a.Spec, b.Spec))
	})
	return r.found
}

func compareSegments(a, b itf.Segment) int {
	return order.Or(order.Compare(a.Name, b.Name), itf.Compare(a.Key, b.Key))
}

// part is a value on one side of a comparison, and what the other side has there.
type part struct {
	path              itf.Path
	value, other      itf.Value
	element, repeated bool
}

// diffOptions has go-cmp walk two values of one shape as maps of their parts.
var diffOptions = cmp.Options{
	cmp.FilterValues(splittable, cmp.Transformer("parts", unsharedParts)),
	cmp.FilterValues(
		func(a, b part) bool { return !splittable(a, b) },
		cmp.Comparer(func(a, b part) bool { return a.value.Equal(b.value) })),
}

func splittable(a, b part) bool {
	x, y := a.value, b.value
	sameShape := x.Kind() == y.Kind() && x.Tag() == y.Tag()
	hasParts := x.Len()+y.Len() > 0 || x.Kind() == itf.Variant
	return sameShape && hasParts && !a.element && !x.Equal(y)
}

// place pairs a child with its counterpart on the other side.
type place struct {
	Name string
	Hash uint64 // of its key or index, or of itself in a set
	Nth  int    // among a set's equal elements, or a map's equal keys
}

// unsharedParts leaves out what both sides share, which in a large state is nearly all.
func unsharedParts(p part) map[place]part {
	theirs := maps.Collect(children(p.other, p.value))
	parts := map[place]part{}
	for place, c := range children(p.value, p.other) {
		other := theirs[place].value
		if c.value.Equal(other) {
			continue
		}
		path := p.path
		if !c.at.IsEvery() {
			path = path.With(c.at)
		}
		parts[place] = part{path, c.value, other, c.at.IsEvery(), place.Nth > 0}
	}
	return parts
}

type child struct {
	at    itf.Segment
	value itf.Value
}

// children yields those of v with their places, less the end that it shares with
// another list. (go-cmp can align slices itself, but differently from run to run.)
func children(v, other itf.Value) iter.Seq2[place, child] {
	return func(yield func(place, child) bool) {
		seen, left := map[place]int{}, max(v.Len(), 1)-sharedEnd(v, other)
		for at, value := range v.Children() {
			first := place{Name: at.Name, Hash: at.Key.Hash()}
			if at.IsEvery() {
				first.Hash = value.Hash()
			}
			if left == 0 || !yield(place{first.Name, first.Hash, seen[first]}, child{at, value}) {
				return
			}
			seen[first]++
			left--
		}
	}
}

// sharedEnd returns how many last elements two lists share, after their first difference.
func sharedEnd(a, b itf.Value) (count int) {
	if a.Kind() != itf.List {
		return 0
	}
	shorter, start := min(a.Len(), b.Len()), 0
	for start < shorter && a.At(start).Equal(b.At(start)) {
		start++
	}
	for start+count < shorter && a.At(a.Len()-1-count).Equal(b.At(b.Len()-1-count)) {
		count++
	}
	return count
}

// reporter collects the differences that go-cmp finds.
type reporter struct {
	last  cmp.PathStep
	found []Difference
}

func (r *reporter) PushStep(step cmp.PathStep) { r.last = step }

func (r *reporter) PopStep() {}

func (r *reporter) Report(result cmp.Result) {
	if result.Equal() {
		return
	}
	x, y := r.last.Values()
	if x.IsValid() {
		spec := x.Interface().(part)
		r.found = append(r.found, Difference{Path: spec.path, Spec: spec.value, App: spec.other, Element: spec.element})
		return
	}
	app := y.Interface().(part)
	r.found = append(r.found, Difference{Path: app.path, App: app.value, Element: app.element, Repeated: app.repeated})
}
