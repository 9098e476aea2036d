package itf

import "math/bits"

// Sets and maps up to this size are searched without a table.
const scanLimit = 12

// table finds the elements of a Set, or the keys of a Map, by their hashes. It
// holds positions counted from 1.
type table struct {
	slots []int32 // open-addressed: the first element with each hash
	next  []int32 // by position: the next element with the same hash
}

func newTable(items []Value, stride int) *table {
	count := len(items) / stride
	size := 2 << bits.Len(uint(count))
	cells := make([]int32, size+count)
	t := &table{slots: cells[:size], next: cells[size:]}
	for i := count - 1; i >= 0; i-- {
		slot := t.slot(items, stride, items[i*stride].Hash())
		t.next[i], *slot = *slot, int32(i+1)
	}
	return t
}

// slot returns the slot of a hash, which is empty if no element has it.
func (t *table) slot(items []Value, stride int, hash uint64) *int32 {
	last := uint64(len(t.slots) - 1)
	for at := hash & last; ; at = (at + 1) & last {
		if i := int(t.slots[at]); i == 0 || items[(i-1)*stride].Hash() == hash {
			return &t.slots[at]
		}
	}
}

// withHash returns the position of the first element of a Set, or key of a Map,
// that has a hash, or -1.
func (n *node) withHash(hash uint64) int {
	if n.table == nil {
		return n.scan(hash, 0)
	}
	return int(*n.table.slot(n.items, n.kind.stride(), hash)) - 1
}

func (n *node) scan(hash uint64, from int) int {
	for i, stride := from, n.kind.stride(); i*stride < len(n.items); i++ {
		if n.items[i*stride].Hash() == hash {
			return i
		}
	}
	return -1
}

// find returns the position of the first element or key that equals v, or -1.
// If taken is not nil it runs parallel to n.items, and positions that hold a
// value there are passed over.
func (n *node) find(v Value, taken []Value) int {
	i, stride := n.withHash(v.Hash()), n.kind.stride()
	for i >= 0 && (taken != nil && taken[i*stride].n != nil || !n.items[i*stride].Equal(v)) {
		if n.table == nil {
			i = n.scan(v.Hash(), i+1)
		} else {
			i = int(n.table.next[i]) - 1
		}
	}
	return i
}
