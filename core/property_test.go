package core_test

import (
	"flag"
	"fmt"
	"math/big"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/core"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
)

// sort is a Quint type: a Go type that stands for it, and its values.
type sort struct {
	goType reflect.Type
	values *rapid.Generator[itf.Value]
}

func bare(tag string) itf.Value { return itf.NewVariant(tag, itf.Value{}) }

var scalarSorts = []sort{
	{reflect.TypeFor[bool](), rapid.Map(rapid.Bool(), itf.NewBool)},
	{reflect.TypeFor[*big.Int](), rapid.Custom(func(t *rapid.T) itf.Value {
		n := big.NewInt(rapid.Int64Range(-20, 20).Draw(t, "n"))
		return itf.NewBigInt(n.Lsh(n, rapid.SampledFrom([]uint{0, 70}).Draw(t, "shift")))
	})},
	{reflect.TypeFor[string](), rapid.Map(rapid.SampledFrom([]string{"", "a", "ä\"", "\\n", "Up"}), itf.NewStr)},
	{reflect.TypeFor[string](), rapid.Map(rapid.SampledFrom([]string{"Up", "Down"}), bare)},
}

// several makes collections, some large enough to get a hash table.
func several[T any](items *rapid.Generator[T], collect func(...T) itf.Value) *rapid.Generator[itf.Value] {
	return rapid.Custom(func(t *rapid.T) itf.Value {
		count := rapid.SampledFrom([]int{0, 1, 2, 3, 14}).Draw(t, "count")
		return collect(rapid.SliceOfN(items, count, count).Draw(t, "items")...)
	})
}

func both[T any](a, b *rapid.Generator[itf.Value], join func(a, b itf.Value) T) *rapid.Generator[T] {
	return rapid.Custom(func(t *rapid.T) T { return join(a.Draw(t, "a"), b.Draw(t, "b")) })
}

func drawSort(t *rapid.T, depth int) sort {
	if depth == 0 {
		return rapid.SampledFrom(scalarSorts).Draw(t, "scalar")
	}
	a, b := drawSort(t, depth-1), drawSort(t, rapid.IntRange(0, depth-1).Draw(t, "depth"))
	pair := reflect.StructOf([]reflect.StructField{{Name: "FirstOne", Type: a.goType}, {Name: "B", Type: b.goType}})
	tuple := func(a, b itf.Value) itf.Value { return itf.NewTuple(a, b) }
	record := func(a, b itf.Value) itf.Value { return itf.NewRecord(map[string]itf.Value{"first_one": a, "b": b}) }
	some := func(v itf.Value) itf.Value { return itf.NewVariant("Some", v) }
	digit := rapid.Map(rapid.Int64Range(0, 9), itf.NewInt)
	entries := both(
		both(digit, digit, tuple), a.values, func(k, v itf.Value) [2]itf.Value { return [2]itf.Value{k, v} },
	)
	return rapid.SampledFrom([]sort{
		{reflect.SliceOf(a.goType), several(a.values, itf.NewList)},
		{reflect.SliceOf(a.goType), several(a.values, itf.NewSet)},
		{pair, both(a.values, b.values, tuple)},
		{pair, both(a.values, b.values, record)},
		{reflect.PointerTo(a.goType), rapid.OneOf(rapid.Just(bare("None")), rapid.Map(a.values, some))},
		{reflect.MapOf(reflect.TypeFor[[2]int](), a.goType), several(entries, itf.NewMap)},
	}).Draw(t, "sort")
}

// toJSON writes a value as ITF, with sets, maps and records in any order.
func toJSON(t *rapid.T, v itf.Value) string {
	var parts []string
	for at, child := range v.Children() {
		text := toJSON(t, child)
		if v.Kind() == itf.Map {
			text = "[" + toJSON(t, at.Key) + "," + text + "]"
		} else if v.Kind() == itf.Record {
			text = strconv.Quote(at.Name) + ":" + text
		}
		parts = append(parts, text)
	}
	if v.Kind() != itf.List && v.Kind() != itf.Tuple && len(parts) > 1 {
		parts = rapid.Permutation(parts).Draw(t, "order")
	}
	form, composite := map[itf.Kind]string{
		itf.List: "[%s]", itf.Tuple: `{"#tup":[%s]}`, itf.Set: `{"#set":[%s]}`, itf.Map: `{"#map":[%s]}`,
		itf.Record: "{%s}", itf.Variant: `{"tag":"` + v.Tag() + `","value":%s}`,
	}[v.Kind()]
	if !composite {
		return v.String()
	}
	return fmt.Sprintf(form, strings.Join(parts, ","))
}

// differences compares a state's x with the Go value that stands for app.
func (s sort) differences(g Gomega, state itf.State, app itf.Value) []core.Difference {
	target := reflect.New(s.goType)
	g.Expect(itf.Unmarshal(app, target.Interface())).To(Succeed())
	found, err := core.CompareState(state, m{"x": target.Elem().Interface()})
	g.Expect(err).NotTo(HaveOccurred())
	return found
}

// forAllValues checks a property on values of sorts of each depth. They are the
// same on every run, unless -rapid.seed is given.
func forAllValues(t *testing.T, check func(t *rapid.T, g Gomega, s sort, v itf.Value)) {
	seed := flag.Lookup("rapid.seed").Value
	if seed.String() == "0" {
		NewWithT(t).Expect(seed.Set("1")).To(Succeed())
	}
	for depth := range 4 {
		t.Run(fmt.Sprint("depth ", depth), rapid.MakeCheck(func(t *rapid.T) {
			s := drawSort(t, depth)
			check(t, NewWithT(t), s, s.values.Draw(t, "value"))
		}))
	}
}

func TestAValueEqualsItself(t *testing.T) {
	forAllValues(t, func(t *rapid.T, g Gomega, s sort, v itf.Value) {
		g.Expect(literal(v.String())).To(Satisfy(v.Equal))
		other := s.values.Draw(t, "other")
		text := fmt.Appendf(
			nil, `{"states":[{"x":%s},{"x":%s},{"x":%s}]}`, toJSON(t, v), toJSON(t, other), toJSON(t, v),
		)
		parsed, err := itf.Parse(text)
		g.Expect(err).NotTo(HaveOccurred())
		for i, want := range []itf.Value{v, other, v} {
			got := parsed.States[i].Vars.Field("x")
			g.Expect(got).To(Satisfy(want.Equal))
			g.Expect(got.String()).To(Equal(want.String()))
			g.Expect(s.differences(g, parsed.States[i], want)).To(BeEmpty())
		}
		agrees := len(s.differences(g, parsed.States[0], other)) == 0
		g.Expect(agrees).To(Equal(v.String() == other.String()))
	})
}

// change alters one leaf or removes one element, and returns the path that a
// difference must have: the leaf's, or that of the outermost set around it.
func change(t *rapid.T, v itf.Value) (itf.Value, itf.Path) {
	switch {
	case v.Kind() == itf.Bool:
		return itf.NewBool(!v.Bool()), nil
	case v.Kind() == itf.Int:
		return itf.NewBigInt(new(big.Int).Add(v.BigInt(), big.NewInt(100))), nil
	case v.Kind() == itf.Str:
		return itf.NewStr(v.Str() + "!"), nil
	case v.Tag() == "Up" || v.Tag() == "Down":
		return bare("Sideways"), nil
	case v.Tag() == "None" || v.Kind() != itf.Variant && v.Len() == 0:
		t.Skip("there is nothing to change")
	}
	var path itf.Path
	chosen, i := rapid.IntRange(0, max(v.Len()-1, 0)).Draw(t, "child"), -1
	changed := v.Transform(func(at itf.Segment, child itf.Value) itf.Value {
		i++
		if i != chosen {
			return child
		}
		// Of equal neighbours in a list, the last is the one reported missing.
		removable := v.Kind() == itf.Set || v.Kind() == itf.Map || v.Kind() == itf.List && !child.Equal(v.At(i+1))
		if removable && rapid.Bool().Draw(t, "remove") {
			child = itf.Value{}
		} else {
			child, path = change(t, child)
		}
		path = slices.Insert(path, 0, at)
		if at.IsEvery() {
			path = nil
		}
		return child
	})
	return changed, path
}

func TestASingleChangeIsFoundAtItsPath(t *testing.T) {
	forAllValues(t, func(t *rapid.T, g Gomega, s sort, v itf.Value) {
		changed, path := change(t, v)
		state := itf.State{Vars: itf.NewRecord(map[string]itf.Value{"x": v})}
		want := itf.Path{{Name: "x"}}.With(path...).String()
		pathOf := func(d core.Difference) string { return d.Path.String() }
		g.Expect(s.differences(g, state, changed)).To(HaveEach(WithTransform(pathOf, Equal(want))))
	})
}
