package itf

import "math/bits"

// Sets and maps up to this size are searched without a table.
const scanLimit = 12

// table finds the elements of a Set, or the keys of a Map, by their hashes. It
// holds positions counted from 1.
type table struct {
	slots []slot  // open-addressed
	next  []int32 // by position: the next element in the same slot
}

// slot holds the first of the elements whose hashes end in the same 32 bits.
type slot struct {
	hash  uint32
	first int32
}

func newTable(items []Value, stride int) *table {
	count := len(items) / stride
	t := &table{slots: make([]slot, 1<<bits.Len(uint(count+count/2))), next: make([]int32, count)}
	for i := count - 1; i >= 0; i-- {
		hash := uint32(items[i*stride].Hash())
		s := t.slot(hash)
		t.next[i], *s = s.first, slot{hash, int32(i + 1)}
	}
	return t
}

// slot returns the slot of a hash, which is empty if no element has it.
func (t *table) slot(hash uint32) *slot {
	last := uint32(len(t.slots) - 1)
	for at := hash & last; ; at = (at + 1) & last {
		s := &t.slots[at]
		if s.first == 0 || s.hash == hash {
			return s
		}
	}
}

// withHash returns the position of the first element of a Set, or key of a Map,
// whose hash ends in these bits, or -1.
func (n *node) withHash(hash uint32) int {
	if n.table == nil {
		return n.scan(hash, 0)
	}
	return int(n.table.slot(hash).first) - 1
}

func (n *node) scan(hash uint32, from int) int {
	for i, stride := from, n.kind.stride(); i*stride < len(n.items); i++ {
		if uint32(n.items[i*stride].Hash()) == hash {
			return i
		}
	}
	return -1
}

// find returns the position of the first element or key that equals v, or -1.
// If taken is not nil it runs parallel to n.items, and positions that hold a
// value there are passed over.
func (n *node) find(v Value, taken []Value) int {
	hash := uint32(v.Hash())
	i, stride := n.withHash(hash), n.kind.stride()
	for i >= 0 {
		free := taken == nil || taken[i*stride].n == nil
		if free && n.items[i*stride].Equal(v) {
			break
		}
		if n.table == nil {
			i = n.scan(hash, i+1)
		} else {
			i = int(n.table.next[i]) - 1
		}
	}
	return i
}
