package itf

import (
	"cmp"
	"math/bits"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"
)

// Hash returns a number that equal values share, in every process.
func (v Value) Hash() uint64 {
	if v.n == nil {
		return 0
	}
	return v.n.hash
}

func mix(a, b uint64) uint64 {
	hi, lo := bits.Mul64(a^0x9e3779b97f4a7c15, b^0xd1b54a32d192ed03)
	return hi ^ lo
}

// seal computes what a node derives from its content.
func (n *node) seal() {
	h := mix(uint64(n.kind), uint64(n.num))
	if n.str != "" {
		h = mix(h, xxhash.Sum64String(n.str))
	}
	head := uint32(h)
	switch n.kind {
	case Set, Map:
		stride := n.kind.stride()
		for i := 0; i < len(n.items); i += stride {
			h += mix(n.items[i].Hash(), bits.RotateLeft64(n.items[i+stride-1].Hash(), 23))
		}
		if len(n.items) > scanLimit*stride {
			n.table = newTable(n.items, stride)
		}
	default:
		for _, item := range n.items {
			h = mix(h, item.Hash())
		}
	}
	n.hash, n.shape = h, n.outline(head, uint32(h))
}

// outline returns a node's shape: its kinds, tags and field names without its
// scalars and lengths. A collection of mixed shapes has one of its own, unique.
// head is the hash of its kind and tag.
func (n *node) outline(head, unique uint32) uint32 {
	shape, items, stride := uint32(n.kind), n.items, n.kind.stride()
	switch n.kind {
	case List, Set, Map:
		for i := stride; i < len(items); i++ {
			if items[i].shape() != items[i-stride].shape() {
				return unique
			}
		}
		items = items[:min(stride, len(items))]
	case Variant:
		shape = head
	}
	for i, item := range items {
		part := item.shape()
		if n.kind == Record && i%2 == 0 {
			part = uint32(item.n.hash)
		}
		shape = bits.RotateLeft32((shape^part)*0x9e3779b1, 15) + 1
	}
	return shape
}

func (v Value) shape() uint32 {
	if v.n == nil {
		return 0
	}
	return v.n.shape
}

// Equal reports whether two values are the same in Quint. The order of sets and
// maps does not count, but an element that [Marshal] met twice does.
func (v Value) Equal(w Value) bool {
	a, b := v.n, w.n
	if a == b {
		return true
	}
	if a == nil || b == nil || a.hash != b.hash {
		return false
	}
	sameHead := a.kind == b.kind && a.num == b.num && a.str == b.str
	if !sameHead || len(a.items) != len(b.items) {
		return false
	}
	if slices.EqualFunc(a.items, b.items, Value.Equal) {
		return true
	}
	if a.kind != Set && a.kind != Map {
		return false
	}
	stride, taken := a.kind.stride(), make([]Value, len(b.items))
	for i := range v.Len() {
		j := b.find(a.items[i*stride], taken)
		if j < 0 || !v.At(i).Equal(w.At(j)) {
			return false
		}
		taken[j*stride] = a.items[i*stride]
	}
	return true
}

// distinct returns a Set or Map without the elements or keys that repeat.
func (v Value) distinct() Value {
	stride := v.n.kind.stride()
	var kept []Value
	for i := range v.Len() {
		at := i * stride
		first := v.n.find(v.n.items[at], nil) == i
		switch {
		case !first && kept == nil:
			kept = slices.Clone(v.n.items[:at])
		case first && kept != nil:
			kept = append(kept, v.n.items[at:at+stride]...)
		}
	}
	if kept == nil {
		return v
	}
	return new(builder).compose(v.n.kind, "", kept)
}

// Compare orders all values: integers by size, strings and tags as text, the
// others by their parts. It is the order that sets and maps are printed in.
func Compare(v, w Value) int {
	if v.n == w.n || v.Kind() != w.Kind() {
		return cmp.Compare(v.Kind(), w.Kind())
	}
	if v.n.kind == Int && (v.n.str != "" || w.n.str != "") {
		return v.BigInt().Cmp(w.BigInt())
	}
	order := cmp.Or(cmp.Compare(v.n.num, w.n.num), strings.Compare(v.n.str, w.n.str))
	if order != 0 || v.Equal(w) {
		return order
	}
	return slices.CompareFunc(v.sorted(), w.sorted(), Compare)
}

// sorted returns v's items, those of a Set or Map in the order of [Compare].
func (v Value) sorted() []Value {
	if v.n.kind != Set && v.n.kind != Map {
		return v.n.items
	}
	items := slices.Clone(v.n.items)
	sortElements(items, v.n.kind.stride(), Compare)
	return items
}
