package core

import (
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
func Diff(spec, app itf.Value) []Difference {
	var r reporter
	cmp.Equal(part{value: spec, other: app}, part{value: app, other: spec}, cmp.Reporter(&r), diffOptions)
	if r.found == nil && !spec.Equal(app) { // the hashes of two set elements collide
		return []Difference{{Spec: spec, App: app}}
	}
	slices.SortStableFunc(r.found, func(a, b Difference) int {
		if c := slices.CompareFunc(a.Path, b.Path, compareSegments); c != 0 {
			return c
		}
		if c := itf.Compare(a.App, b.App); c != 0 {
			return c
		}
		return itf.Compare(a.Spec, b.Spec)
	})
	return r.found
}

func compareSegments(a, b itf.Segment) int {
	if a.Name == b.Name {
		return itf.Compare(a.Key, b.Key)
	}
	return slices.Compare([]string{a.Name}, []string{b.Name})
}

// part is a value and its address in its parent.
type part struct {
	at    itf.Segment
	value itf.Value
	other itf.Value // what the other side has there
	nth   int       // which of a set's equal elements, or a map's equal keys, it is
}

// diffOptions has go-cmp walk two values of one shape as maps of their parts.
// Lists go by position: go-cmp's alignment of slices varies from run to run.
var diffOptions = cmp.Options{
	cmp.FilterValues(splittable, cmp.Transformer("parts", parts)),
	cmp.FilterValues(func(a, b part) bool { return !splittable(a, b) }, cmp.Comparer(func(a, b part) bool { return a.value.Equal(b.value) })),
}

func splittable(a, b part) bool {
	x, y := a.value, b.value
	return x.Kind() == y.Kind() && x.Tag() == y.Tag() && (x.Len()+y.Len() > 0 || x.Kind() == itf.Variant) && !x.Equal(y)
}

type partKey struct {
	Name string
	Nth  int
}

// parts leaves out what both sides share, which in a large state is nearly all.
func parts(p part) map[partKey]part {
	surplus := map[uint64]int{}
	identity := func(at itf.Segment, child itf.Value) uint64 {
		if at.IsEvery() {
			return child.Hash()
		}
		return at.Key.Hash()
	}
	for at, child := range p.value.Children() {
		surplus[identity(at, child)]++
	}
	for at, child := range p.other.Children() {
		surplus[identity(at, child)]--
	}
	all, seen := map[partKey]part{}, map[string]int{}
	for at, child := range p.value.Children() {
		other := p.other.Child(at)
		if surplus[identity(at, child)] == 0 && (at.IsEvery() || child.Equal(other)) {
			continue
		}
		name := at.Name
		if at.IsEvery() {
			name = child.String()
		} else if name == "" {
			name = at.Key.String()
		}
		all[partKey{name, seen[name]}] = part{at, child, other, seen[name]}
		seen[name]++
	}
	return all
}

// reporter collects the differences that go-cmp finds.
type reporter struct {
	steps cmp.Path
	found []Difference
}

func (r *reporter) PushStep(step cmp.PathStep) { r.steps = append(r.steps, step) }

func (r *reporter) PopStep() { r.steps = r.steps[:len(r.steps)-1] }

func (r *reporter) Report(result cmp.Result) {
	if result.Equal() {
		return
	}
	var d Difference
	for i, step := range r.steps {
		if _, isPart := step.(cmp.MapIndex); !isPart && i > 0 {
			continue
		}
		var spec, app part
		x, y := step.Values()
		if y.IsValid() {
			app = y.Interface().(part)
		}
		at := app.at
		if x.IsValid() {
			spec = x.Interface().(part)
			at = spec.at
		}
		d.Spec, d.App, d.Repeated, d.Element = spec.value, app.value, !x.IsValid() && app.nth > 0, i > 0 && at.IsEvery()
		if !at.IsEvery() {
			d.Path = append(d.Path, at)
		}
	}
	r.found = append(r.found, d)
}
