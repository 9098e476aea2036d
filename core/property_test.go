package core_test

import (
	"fmt"
	"math/big"
	"math/rand/v2"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/core"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
)

// sort is a random Quint type: a Go type that stands for it, and a maker of its values.
type sort struct {
	goType reflect.Type
	make   func() itf.Value
}

func randomSort(r *rand.Rand, depth int) sort {
	several := func(s sort) (items []itf.Value) {
		for range []int{0, 1, 2, 3, 14}[r.IntN(5)] {
			items = append(items, s.make())
		}
		return items
	}
	choice := r.IntN(4)
	if depth > 0 && r.IntN(5) > 0 {
		choice = 4 + r.IntN(6)
	}
	switch choice {
	case 0:
		return sort{reflect.TypeFor[bool](), func() itf.Value { return itf.NewBool(r.IntN(2) == 0) }}
	case 1:
		return sort{reflect.TypeFor[*big.Int](), func() itf.Value {
			return itf.NewBigInt(new(big.Int).Lsh(big.NewInt(r.Int64N(40)-20), uint(r.IntN(2)*70)))
		}}
	case 2:
		return sort{reflect.TypeFor[string](), func() itf.Value { return itf.NewStr([]string{"", "a", "ä\"", "\\n", "Up"}[r.IntN(5)]) }}
	case 3:
		return sort{reflect.TypeFor[string](), func() itf.Value { return itf.NewVariant([]string{"Up", "Down"}[r.IntN(2)], itf.Value{}) }}
	}
	a, b := randomSort(r, depth-1), randomSort(r, depth-1)
	pair := reflect.StructOf([]reflect.StructField{{Name: "FirstOne", Type: a.goType}, {Name: "B", Type: b.goType}})
	switch choice {
	case 4:
		return sort{reflect.SliceOf(a.goType), func() itf.Value { return itf.NewList(several(a)...) }}
	case 5:
		return sort{reflect.SliceOf(a.goType), func() itf.Value { return itf.NewSet(several(a)...) }}
	case 6:
		return sort{pair, func() itf.Value { return itf.NewTuple(a.make(), b.make()) }}
	case 7:
		return sort{pair, func() itf.Value { return itf.NewRecord(map[string]itf.Value{"first_one": a.make(), "b": b.make()}) }}
	case 8:
		return sort{reflect.PointerTo(a.goType), func() itf.Value {
			return []itf.Value{itf.NewVariant("None", itf.Value{}), itf.NewVariant("Some", a.make())}[r.IntN(2)]
		}}
	}
	return sort{reflect.MapOf(reflect.TypeFor[[2]int](), a.goType), func() itf.Value {
		var pairs [][2]itf.Value
		for _, v := range several(a) {
			pairs = append(pairs, [2]itf.Value{itf.NewTuple(itf.NewInt(r.Int64N(9)), itf.NewInt(r.Int64N(9))), v})
		}
		return itf.NewMap(pairs...)
	}}
}

// toJSON writes a value as ITF, with sets, maps and records in a random order.
func toJSON(r *rand.Rand, v itf.Value) string {
	var parts []string
	for at, child := range v.Children() {
		text := toJSON(r, child)
		if v.Kind() == itf.Map {
			text = "[" + toJSON(r, at.Key) + "," + text + "]"
		} else if v.Kind() == itf.Record {
			text = strconv.Quote(at.Name) + ":" + text
		}
		parts = append(parts, text)
	}
	if v.Kind() != itf.List && v.Kind() != itf.Tuple {
		r.Shuffle(len(parts), reflect.Swapper(parts))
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

func asGo(g Gomega, s sort, v itf.Value) any {
	target := reflect.New(s.goType)
	g.Expect(itf.Unmarshal(v, target.Interface())).To(Succeed())
	return target.Elem().Interface()
}

func forEachSeed(t *testing.T, check func(g Gomega, r *rand.Rand, s sort, v itf.Value)) {
	for seed := range uint64(1500) {
		r := rand.New(rand.NewPCG(seed, 0))
		s := randomSort(r, 3)
		v := s.make()
		check(NewGomega(func(message string, _ ...int) { t.Fatalf("seed %d, %s:\n%s", seed, v.Brief(400), message) }), r, s, v)
	}
}

func TestAValueEqualsItself(t *testing.T) {
	forEachSeed(t, func(g Gomega, r *rand.Rand, s sort, v itf.Value) {
		g.Expect(literal(v.String())).To(Satisfy(v.Equal))
		other := s.make()
		parsed, err := itf.Parse(fmt.Appendf(nil, `{"states":[{"x":%s},{"x":%s},{"x":%s}]}`, toJSON(r, v), toJSON(r, other), toJSON(r, v)))
		g.Expect(err).NotTo(HaveOccurred())
		for i, want := range []itf.Value{v, other, v} {
			got := parsed.States[i].Vars.Field("x")
			g.Expect(got).To(Satisfy(want.Equal))
			g.Expect(got.String()).To(Equal(want.String()))
			g.Expect(core.CompareState(parsed.States[i], m{"x": asGo(g, s, want)})).To(BeEmpty())
		}
		differences, err := core.CompareState(parsed.States[0], m{"x": asGo(g, s, other)})
		g.Expect(err).NotTo(HaveOccurred())
		agrees := len(differences) == 0
		g.Expect(agrees).To(Equal(v.String() == other.String()), "against %v", other)
	})
}

// change alters one leaf or removes one element, and returns the path that a
// difference must have: the leaf's, or that of the outermost set around it.
func change(r *rand.Rand, v itf.Value) (itf.Value, itf.Path) {
	switch {
	case v.Kind() == itf.Bool:
		return itf.NewBool(!v.Bool()), nil
	case v.Kind() == itf.Int:
		return itf.NewBigInt(new(big.Int).Add(v.BigInt(), big.NewInt(100))), nil
	case v.Kind() == itf.Str:
		return itf.NewStr(v.Str() + "!"), nil
	case v.Tag() == "Up" || v.Tag() == "Down":
		return itf.NewVariant("Sideways", itf.Value{}), nil
	case v.Tag() == "None":
		return v, nil
	}
	var path itf.Path
	chosen, i := r.IntN(max(v.Len(), 1)), -1
	changed := v.Transform(func(at itf.Segment, child itf.Value) itf.Value {
		if i++; i != chosen {
			return child
		}
		removable := v.Kind() == itf.Set || v.Kind() == itf.Map || v.Kind() == itf.List && i == v.Len()-1
		if removable && r.IntN(3) == 0 {
			child = itf.Value{}
		} else {
			child, path = change(r, child)
		}
		if path = slices.Insert(path, 0, at); at.IsEvery() {
			path = nil
		}
		return child
	})
	return changed, path
}

func TestASingleChangeIsFoundAtItsPath(t *testing.T) {
	changes := 0
	forEachSeed(t, func(g Gomega, r *rand.Rand, s sort, v itf.Value) {
		changed, path := change(r, v)
		if changed.Equal(v) {
			return
		}
		changes++
		differences, err := core.CompareState(itf.State{Vars: itf.NewRecord(map[string]itf.Value{"x": v})}, m{"x": asGo(g, s, changed)})
		g.Expect(err).NotTo(HaveOccurred())
		pathOf := func(d core.Difference) string { return d.Path.String() }
		g.Expect(differences).To(HaveEach(WithTransform(pathOf, Equal(itf.Path{{Name: "x"}}.With(path...).String()))))
	})
	NewWithT(t).Expect(changes).To(BeNumerically(">", 1000))
}
