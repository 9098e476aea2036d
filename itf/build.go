package itf

import (
	"maps"
	"math/big"
	"slices"
	"strings"
)

var (
	unit = new(builder).compose(Tuple, "", nil)
	mask = new(builder).scalar(Masked, 0, "")
	no   = new(builder).scalar(Bool, 0, "")
	yes  = new(builder).scalar(Bool, 1, "")
)

// Mask returns the value that stands for a part left out of a comparison.
// [Marshal] does not look at the Go value in its place, [Unmarshal] leaves its
// target as it is, and it prints as _.
func Mask() Value { return mask }

// NewBool returns a Bool.
func NewBool(b bool) Value {
	if b {
		return yes
	}
	return no
}

// NewInt returns an Int.
func NewInt(n int64) Value { return new(builder).scalar(Int, n, "") }

// NewBigInt returns an Int of any size.
func NewBigInt(n *big.Int) Value { return new(builder).bigInt(n) }

// NewStr returns a Str.
func NewStr(s string) Value { return new(builder).scalar(Str, 0, s) }

// NewList returns a List.
func NewList(elements ...Value) Value { return new(builder).compose(List, "", elements) }

// NewTuple returns a Tuple; with no elements, unit.
func NewTuple(elements ...Value) Value { return new(builder).compose(Tuple, "", elements) }

// NewSet returns the Set of the distinct elements.
func NewSet(elements ...Value) Value { return new(builder).compose(Set, "", elements).distinct() }

// NewMap returns a Map of key-value pairs. Of two equal keys, the first stays.
func NewMap(pairs ...[2]Value) Value {
	items := make([]Value, 0, 2*len(pairs))
	for _, p := range pairs {
		items = append(items, p[:]...)
	}
	return new(builder).compose(Map, "", items).distinct()
}

// NewRecord returns a Record.
func NewRecord(fields map[string]Value) Value {
	items := make([]Value, 0, 2*len(fields))
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		items = append(items, NewStr(name), fields[name])
	}
	return new(builder).compose(Record, "", items)
}

// NewVariant returns a Variant. An Absent payload stands for unit.
func NewVariant(tag string, payload Value) Value {
	if payload.n == nil {
		payload = unit
	}
	return new(builder).variant(tag, payload)
}

// builder makes values, allocating for many at a time.
type builder struct {
	nodes slab[node]
	items slab[Value]
	stack []Value // the items of the values under construction
}

// slab hands out parts of chunks that grow as they fill.
type slab[T any] struct {
	chunk  []T
	used   int
	chunks int32
}

func (s *slab[T]) take(n int) []T {
	if s.used+n > len(s.chunk) {
		s.chunk, s.used = make([]T, max(n, min(len(s.chunk)+len(s.chunk)/4+1, 256))), 0
		s.chunks++
	}
	s.used += n
	return s.chunk[s.used-n : s.used : s.used]
}

// position is a moment in a slab's life.
type position struct{ used, chunks int32 }

func (s *slab[T]) position() position { return position{int32(s.used), s.chunks} }

// rewind takes back what was handed out since p.
func (s *slab[T]) rewind(p position) {
	s.used = int(p.used)
	if s.chunks != p.chunks {
		s.used = 0
	}
}

func (b *builder) scalar(kind Kind, num int64, str string) Value {
	n := &b.nodes.take(1)[0]
	*n = node{kind: kind, num: num, str: str}
	n.seal()
	return Value{n}
}

func (b *builder) bigInt(n *big.Int) Value {
	if n.IsInt64() {
		return b.scalar(Int, n.Int64(), "")
	}
	return b.scalar(Int, 0, n.String())
}

func (b *builder) variant(tag string, payload Value) Value {
	return b.compose(Variant, tag, []Value{payload})
}

// compose makes a value from a copy of items.
func (b *builder) compose(kind Kind, tag string, items []Value) Value {
	n := &b.nodes.take(1)[0]
	*n = node{kind: kind, str: tag, items: b.items.take(len(items))}
	copy(n.items, items)
	n.seal()
	return Value{n}
}

// pop makes a value of the items stacked from base on. It returns like if that
// holds the very same items.
func (b *builder) pop(kind Kind, base int, like Value) Value {
	items := b.stack[base:]
	b.stack = b.stack[:base]
	if like.Kind() == kind && slices.Equal(items, like.n.items) {
		return like
	}
	return b.compose(kind, "", items)
}

// sortFields sorts a record's items by name, and returns a name that repeats.
func sortFields(items []Value) (repeated Value) {
	sortElements(items, 2, func(a, b Value) int { return strings.Compare(a.n.str, b.n.str) })
	for i := 2; i < len(items); i += 2 {
		if items[i].n.str == items[i-2].n.str {
			return items[i]
		}
	}
	return Value{}
}

// sortElements sorts groups of stride items by the first of each.
func sortElements(items []Value, stride int, compare func(a, b Value) int) {
	sorted := true
	for i := stride; i < len(items) && sorted; i += stride {
		sorted = compare(items[i-stride], items[i]) <= 0
	}
	if sorted {
		return
	}
	groups := slices.Collect(slices.Chunk(slices.Clone(items), stride))
	slices.SortStableFunc(groups, func(a, b []Value) int { return compare(a[0], b[0]) })
	for i, group := range groups {
		copy(items[i*stride:], group)
	}
}
