package itf_test

import (
	"errors"
	"iter"
	"maps"
	"math"
	"math/big"
	"net/netip"
	"reflect"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
)

type (
	op  interface{ isOp() }
	put struct {
		Key   string
		value int
	}
	Delete string
	Noop   struct{}
	Wrap   struct{ Inner op }
	Move   struct{ From, To int }
	Boxed  struct{ N int }
	Append struct{ X point }
	role   int
	colour string
	point  struct{ x, y int }
	tagged struct {
		Tag   string
		Value any
	}
	base    struct{ ID int }
	account struct {
		*base
		OwnerName string
		Sum       *big.Int `quint:"balance"`
		Balance   float64  `quint:"-"`
		Spare     chan int
	}
	note struct {
		Tag   string
		Value int
		Spare bool
	}
	celsius struct{ degrees int64 }
)

func (colour) isOp() {}
func (Append) isOp() {}
func (put) isOp()    {}
func (Delete) isOp() {}
func (Noop) isOp()   {}
func (Wrap) isOp()   {}
func (Move) isOp()   {}
func (*Boxed) isOp() {}

func (r role) String() string { return []string{"Primary", "Backup"}[r] }

func (c celsius) MarshalITF() (itf.Value, error) { return itf.NewInt(c.degrees), nil }

func (c *celsius) UnmarshalITF(v itf.Value) error {
	c.degrees, _ = v.Int64()
	return nil
}

var variants = []any{put{}, Delete(""), Noop{}, Wrap{}, Move{}, &Boxed{}, role(0), role(1), colour("Red"), Append{}}

// Each row must decode to its Go value, agree with it, and not agree with the other.
func TestTable(t *testing.T) {
	wide, _ := new(big.Int).SetString("1"+strings.Repeat("0", 30), 10)
	for _, row := range []struct {
		spec        string
		same, other any
	}{
		{`-3`, int8(-3), int8(3)},
		{`18446744073709551615`, uint64(math.MaxUint64), int64(-1)},
		{wide.String(), wide, big.NewInt(1)},
		{`5`, *big.NewInt(5), uint8(6)},
		{`true`, true, false},
		{`"a"`, colour("a"), "b"},
		{`"10.0.0.1"`, netip.MustParseAddr("10.0.0.1"), netip.MustParseAddr("10.0.0.2")},
		{`"ab"`, []byte("ab"), []byte("a")},
		{`[97]`, []byte("a"), []byte("b")},
		{`[1, 2]`, []int{1, 2}, []int{2, 1}},
		{`[1, 2]`, [2]int{1, 2}, []int{1, 2, 3}},
		{`[]`, []int{}, []int{0}},
		{`(1, 2)`, point{1, 2}, point{2, 1}},
		{`()`, struct{}{}, []int{1}},
		{`Set(10, 2)`, []int{2, 10}, []int{2, 10, 2}},
		{`Set(10, 2)`, map[int]struct{}{2: {}, 10: {}}, []int{2, 2}},
		{`Set(1)`, map[int]bool{1: true}, map[int]bool{1: false}},
		{`Set(Set(1), Set())`, [][]int{{}, {1}}, [][]int{{1}, {2}}},
		{`Map("a" -> 1)`, map[string]int{"a": 1}, map[string]int{"a": 1, "b": 0}},
		{`Map("a" -> 0)`, map[string]int{"a": 0}, map[string]int(nil)},
		{`Map((1, 2) -> true)`, map[point]bool{{1, 2}: true}, map[[2]int]bool{{1, 2}: false}},
		{`Map({ x: 1, y: 2 } -> Primary)`, map[point]role{{1, 2}: 0}, map[point]role{{1, 2}: 1}},
		{`{ x: 1, y: 2 }`, point{1, 2}, point{1, 3}},
		{`{ x: 1, y: 2 }`, map[string]int{"x": 1, "y": 2}, map[string]int{"x": 1, "y": 2, "z": 0}},
		{
			`{ id: 1, owner_name: "a", balance: 2 }`, account{base: &base{1}, OwnerName: "a", Sum: big.NewInt(2)},
			account{base: &base{2}, OwnerName: "a", Sum: big.NewInt(2)},
		},
		{`Red`, colour("Red"), colour("red")},
		{`Backup`, role(1), role(0)},
		{`[Put({ key: "k", value: 1 })]`, []op{put{"k", 1}}, []op{put{"k", 2}}},
		{`[Delete("k")]`, []op{Delete("k")}, []op{Noop{}}},
		{`[Noop]`, []op{Noop{}}, []op{Delete("Noop")}},
		{`[Wrap(Delete("k"))]`, []op{Wrap{Delete("k")}}, []op{Wrap{Delete("j")}}},
		{`[Move((1, 2))]`, []op{Move{1, 2}}, []op{Move{2, 1}}},
		{`[Boxed(1)]`, []op{&Boxed{1}}, []op{&Boxed{2}}},
		{
			`Set(Noop, Delete("k"), Move((1, 2)))`, []op{Delete("k"), Move{1, 2}, Noop{}},
			[]op{Noop{}, Delete("k"), Move{1, 3}},
		},
		{`[Some(Noop), None]`, []op{Noop{}, nil}, []op{nil, Noop{}}},
		{`[Append({ x: 1, y: 2 })]`, []op{Append{point{1, 2}}}, []op{Append{point{1, 3}}}},
		{`Some(0)`, new(0), (*int)(nil)},
		{`None`, (*int)(nil), new(0)},
		{`Some(None)`, new((*int)(nil)), (**int)(nil)},
		{`Some(Primary)`, new(role(0)), new(role(1))},
		{`Busy(2)`, tagged{"Busy", itf.NewInt(2)}, tagged{"Busy", 3}},
		{`Idle`, tagged{Tag: "Idle"}, tagged{"Busy", 3}},
		{`red(1)`, map[string]itf.Value{"tag": itf.NewStr("red"), "value": itf.NewInt(1)},
			map[string]any{"tag": "red", "value": 2}},
		{`red(1)`, note{Tag: "red", Value: 1}, note{Tag: "blue", Value: 1}},
		{`21`, celsius{21}, celsius{22}},
	} {
		t.Run(row.spec, func(t *testing.T) {
			g, spec := NewWithT(t), literal(row.spec)
			target := reflect.New(reflect.TypeOf(row.same))
			g.Expect(itf.Unmarshal(spec, target.Interface(), variants...)).To(Succeed())
			g.Expect(target.Elem().Interface()).To(Equal(row.same))
			g.Expect(itf.Marshal(row.same, spec)).To(Satisfy(spec.Equal))
			g.Expect(itf.Marshal(row.other, spec)).NotTo(Satisfy(spec.Equal))
		})
	}
}

func TestIterators(t *testing.T) {
	g := NewWithT(t)
	set, m := literal(`Set(2, 1)`), literal(`Map("a" -> 1)`)
	var seq iter.Seq[int]
	var seq2 iter.Seq2[string, int]
	g.Expect(errors.Join(itf.Unmarshal(set, &seq), itf.Unmarshal(m, &seq2))).To(Succeed())
	g.Expect(slices.Collect(seq)).To(Equal([]int{1, 2}))
	g.Expect(maps.Collect(seq2)).To(Equal(map[string]int{"a": 1}))
	g.Expect(itf.Marshal(seq, set)).To(Satisfy(set.Equal))
	g.Expect(itf.Marshal(seq2, m)).To(Satisfy(m.Equal))
	endless := func(yield func(int) bool) {
		for i := 1; yield(i); i++ {
		}
	}
	g.Expect(itf.Marshal(endless, set)).NotTo(Satisfy(set.Equal))
}

func TestAnIteratorMayReuseItsBuffer(t *testing.T) {
	set := literal(`Set([1], [2])`)
	seq := func(yield func([]int) bool) {
		for buffer := []int{1}; buffer[0] <= 2 && yield(buffer); buffer[0]++ {
		}
	}
	NewWithT(t).Expect(itf.Marshal(seq, set)).To(Satisfy(set.Equal))
}

func TestStringsInASumTypeAreTagsIfListed(t *testing.T) {
	g, spec, codec := NewWithT(t), literal(`[Red]`), itf.Codec{Variants: variants}
	var ops []op
	g.Expect(codec.Unmarshal(spec, &ops)).To(Succeed())
	g.Expect(ops).To(Equal([]op{colour("Red")}))
	g.Expect(codec.Marshal(ops, spec)).To(Satisfy(spec.Equal))
	g.Expect(codec.Marshal([]op{Delete("Red")}, spec)).NotTo(Satisfy(spec.Equal))
}

// Watched has a field that the spec knows nothing of.
type Watched struct {
	ID    int
	Spare iter.Seq[int]
}

func (Watched) isOp() {}

func TestSearchingASetLeavesExtraFieldsAlone(t *testing.T) {
	set := literal(`Set(Noop, Watched({ id: 1 }))`)
	ops := []op{Watched{1, func(func(int) bool) { t.Error("the extra field was read") }}, Noop{}}
	NewWithT(t).Expect(itf.Marshal(ops, set)).To(Satisfy(set.Equal))
}

func TestSurplusElementsDoNotHideTheOthers(t *testing.T) {
	set, ops := literal(`Set(Noop, Boxed(1), Move((1, 2)))`), map[op]bool{
		Noop{}: true, &Boxed{1}: true, Move{1, 2}: true,
	}
	for i := range 5 {
		ops[Move{9, i}] = true
	}
	for range 50 {
		NewWithT(t).Expect(itf.Marshal(ops, set)).To(
			HaveField("String()", HavePrefix("Set(Boxed(1), Move((1, 2)), Move((9, 0)),")),
		)
	}
}

func TestNilAndEmptyAreEqual(t *testing.T) {
	nils := map[string]any{`[]`: []int(nil), `Set()`: map[int]bool(nil), `Map()`: map[int]int(nil), `None`: nil}
	for spec, x := range nils {
		NewWithT(t).Expect(itf.Marshal(x, literal(spec))).To(Satisfy(literal(spec).Equal))
	}
}

type (
	link struct {
		N    int
		Next *link
	}
	panicky int
)

func (panicky) String() string { panic("boom") }

func oneThenPanic(yield func(int) bool) {
	yield(1)
	panic("boom")
}

func TestSurplusIteratorThatPanicsIsShown(t *testing.T) {
	v, err := itf.Marshal([]iter.Seq[int]{oneThenPanic}, literal(`[]`))
	if want := "[<Go: the iterator iter.Seq[int] panicked: boom>]"; err != nil || v.String() != want {
		t.Errorf("got %v and %v, want %s", v, err, want)
	}
}

func TestMarshalErrors(t *testing.T) {
	var self any
	self = &self
	trace, _ := itf.Parse(traceOf(`[{"#unserializable":"Int"}]`))
	for _, row := range []struct {
		spec itf.Value
		x    any
		want string
	}{
		{
			literal(`{ x: 1, z: 2 }`), point{},
			"z: itf_test.point has no field for it; name one in FieldNames, or tag one `quint:\"z\"`",
		},
		{literal(`{ a: 1 }`), map[string]int{}, "a: the Go map[string]int has no such key; add it"},
		{
			literal(`{ ab: 1 }`), struct{ AB, Ab int }{},
			"ab: both AB and Ab of struct { AB int; Ab int } fit it; tag one `quint:\"ab\"`",
		},
		{
			literal(`Map("a" -> [1])`), map[string][]float64{"a": {math.NaN()}},
			`["a"][0]: the spec has the int 1, which Go's float64 cannot stand for; use an integer type or big.Int`,
		},
		{
			literal(`[1]`), []chan int{nil},
			"[0]: the spec has the int 1, which Go's chan int cannot stand for; use an integer type or big.Int",
		},
		{
			literal(`Set(1)`), []func(){nil},
			"[*]: the spec has the int 1, which Go's func() cannot stand for; use an integer type or big.Int",
		},
		{
			literal(`[{ n: 1 }]`), []*link{nil},
			"[0]: the spec has a record with n, and the Go value is a nil *itf_test.link",
		},
		{literal(`{ id: 1 }`), account{}, "id: the way to its Go field leads through a nil *itf_test.base"},
		{literal(`[1]`), []any{self}, "[0]: the Go value is a cycle of pointers"},
		{literal(`[A]`), []panicky{0}, "[0]: a method of itf_test.panicky panicked: boom"},
		{literal(`[Set(1)]`), []iter.Seq[int]{oneThenPanic}, "[0]: the iterator iter.Seq[int] panicked: boom"},
		{literal(`Some(1)`), 1, "the spec has the variant Some(1), which Go's int cannot stand for; use a pointer"},
		{
			literal(`(1, 2, 3)`), point{},
			"the spec has the tuple (1, 2, 3), which Go's itf_test.point cannot stand for; " +
				"use a slice, an array or a struct with as many fields",
		},
		{trace.States[0].Vars.Field("x"), []int{1}, "[0]: the trace holds <Int>, which its writer could not spell out"},
	} {
		_, err := itf.Marshal(row.x, row.spec)
		if e := (*itf.ValueError)(nil); !errors.As(err, &e) || err.Error() != row.want {
			t.Errorf("%T against %v gives\n%v, want\n%s", row.x, row.spec, err, row.want)
		}
	}
}

func TestCyclesEnd(t *testing.T) {
	g := NewWithT(t)
	ring := &link{N: 1}
	ring.Next = ring
	spec := literal(`{ n: 1, next: Some({ n: 1, next: None }) }`)
	g.Expect(itf.Marshal(*ring, spec)).NotTo(Satisfy(spec.Equal))

	bush := make([]any, 50)
	for i := range bush {
		bush[i] = bush
	}
	g.Expect(itf.Marshal(bush, literal(`[]`))).To(HaveField("Len()", 50))
}

func TestUnmarshalErrors(t *testing.T) {
	for _, row := range []struct {
		spec   string
		target any
		want   string
	}{
		{`{ x: [300] }`, new(map[string][]int8), `["x"][0]: 300 does not fit in int8; use a wider type or *big.Int`},
		{`-1`, new(uint), "-1 does not fit in uint; use a wider type or *big.Int"},
		{`9223372036854775808`, new(int64), "9223372036854775808 does not fit in int64; use a wider type or *big.Int"},
		{`[1]`, new([2]int), "the spec has 1 elements, and Go's [2]int holds 2; use a slice"},
		{
			`[Noop]`, new([]op),
			"[0]: no type that implements itf_test.op is known for the tag Noop; list one in Variants",
		},
		{`Backup`, new(role), "no constant of itf_test.role is known for the tag Backup; list it in Variants"},
		{
			`Busy(1)`, new(string),
			"the spec has the variant Busy(1), which Go's string cannot stand for; " +
				"use a string, a fmt.Stringer, a type named as the tag or a {Tag, Value} struct",
		},
		{
			`{ id: 1, _id: 2 }`, new(base),
			"id: it would share the field ID of itf_test.base with another; tag a field for each",
		},
		{`1`, 1, "cannot decode into int; pass a pointer to a variable"},
	} {
		if err := itf.Unmarshal(literal(row.spec), row.target); err == nil || err.Error() != row.want {
			t.Errorf("%s into %T gives\n%v, want\n%s", row.spec, row.target, err, row.want)
		}
	}
}

func TestLargeSetsOfMixedShapes(t *testing.T) {
	g := NewWithT(t)
	var elements []itf.Value
	var ops, others []op
	for i := range 20_000 {
		n := itf.NewInt(int64(i))
		elements = append(elements, itf.NewVariant("Move", itf.NewTuple(n, n)), itf.NewVariant("Boxed", n))
		ops, others = append(ops, Move{i, i}, &Boxed{i}), append(others, Move{i, -1})
	}
	set := itf.NewSet(elements...)
	slices.Reverse(ops)
	g.Expect(itf.Marshal(ops, set)).To(Satisfy(set.Equal))
	g.Expect(itf.Marshal(others, set)).NotTo(Satisfy(set.Equal))
	g.Expect(set.Brief(30)).To(Equal("Set(Boxed(0), Boxed(1), Boxed(2), ... 39997 more)"))
}
