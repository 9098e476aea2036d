package itf

// This file compares a Go collection with a set, or with the keys of a map.
//
// In a list, an element's position gives its guide. In a set nothing does, and
// yet a Go value needs a guide to become a spec value that can be looked up. Any
// element with the shape of its counterpart serves, so one of each is tried.
//
// Say the spec has Set(Noop, Put({ key: "a" }), Put({ key: "b" })), and Go has
// []op{put{"b"}, put{"c"}}. The guides are Noop and Put({ key: "a" }).
//
//   - By Noop, put{"b"} gives nothing of use. By Put({ key: "a" }) it gives
//     Put({ key: "b" }), which the set has, so it takes that element's slot.
//   - put{"c"} gives Put({ key: "c" }), which the set lacks. It is surplus.
//
// The result is the filled slots and the surplus: Set(Put({ key: "b" }),
// Put({ key: "c" })). If all slots are filled and there is no surplus, it is the
// spec's own set, and nothing has been built.

import (
	"cmp"
	"hash/maphash"
	"reflect"
	"slices"
	"unsafe"
)

// unordered encodes a set or a map. The stack holds a slot for each of like's
// items, filled as its counterpart is found, and then the surplus.
func (e *encoder) unordered(rv reflect.Value, t *goType, like Value) (Value, error) {
	kind, base, slots := like.n.kind, len(e.stack), len(like.n.items)
	e.stack = append(e.stack, make([]Value, slots)...)
	search := search{like: like, base: base}
	var failed error
	for key, value := range contents(rv, t, kind == Set, like.Len(), &failed) {
		// Go's maps have no order, so the least error is the one to report.
		err := e.place(&search, key, value, t)
		if err != nil && (failed == nil || err.Error() < failed.Error()) {
			failed = err
		}
	}
	if failed != nil {
		return Value{}, failed
	}
	if slices.Equal(e.stack[base:], like.n.items) {
		e.stack = e.stack[:base]
		return like, nil
	}
	filled := slices.DeleteFunc(e.stack[base:], func(v Value) bool { return v.n == nil })
	e.stack = e.stack[:base+len(filled)]
	return e.pop(kind, base, like), nil
}

// place puts one element or entry in its slot, or among the surplus.
func (e *encoder) place(s *search, key, value reflect.Value, t *goType) error {
	height := len(e.stack)
	i, k, err := e.locate(s, key, t.keyType())
	switch {
	case err != nil:
		err = inElement(err, s.like)
	case s.like.n.kind == Set && i >= 0:
		e.stack[s.base+i] = k
	case s.like.n.kind == Set:
		e.stack = append(e.stack, k)
	case i >= 0:
		var v Value
		v, err = e.encode(value, t.elem, s.like.n.items[2*i+1])
		if err != nil {
			err = Under(err, Segment{Key: k})
		}
		e.stack[s.base+2*i], e.stack[s.base+2*i+1] = k, v
	default:
		v := e.extra(value, t.elem, s.like.At(0))
		e.stack = append(e.stack, k, v)
	}
	if err != nil {
		e.stack = e.stack[:height]
	}
	return err
}

// inElement places an error in an element of a set, or in a key of a map. No path
// leads into a key, so no part of one can be masked.
func inElement(err error, collection Value) error {
	e := Under(err, Segment{}).(*ValueError) //nolint:errorlint // Under makes one
	e.Maskable = e.Maskable && collection.Kind() == Set
	return e
}

// search finds Go values among the elements of a set or the keys of a map.
type search struct {
	like   Value
	base   int   // where its slots start on the stack
	served int   // the position of the guide that served last
	guides []int // listed when first needed
}

// guides returns the position of the first element or key of each shape.
func (n *node) guides() (positions []int) {
	seen, stride := map[uint32]bool{}, n.kind.stride()
	for i := range len(n.items) / stride {
		shape := n.items[i*stride].n.shape
		if !seen[shape] {
			seen[shape], positions = true, append(positions, i)
		}
	}
	return positions
}

var fingerprintSeed = maphash.MakeSeed()

// fingerprint hashes the bits of an addressable value.
func fingerprint(rv reflect.Value, t *goType) uint64 {
	return maphash.Bytes(fingerprintSeed, unsafe.Slice((*byte)(unsafe.Pointer(rv.UnsafeAddr())), t.size))
}

// locate returns the position and value of rv's counterpart, or -1 and rv's own value.
func (e *encoder) locate(s *search, rv reflect.Value, t *goType) (int, Value, error) {
	n, stride := s.like.n, s.like.n.kind.stride()
	if len(n.items) == 0 {
		return -1, e.guess(rv, t, 0), nil
	}
	// Most elements were there a step ago, bit for bit. Their counterpart then is
	// only tried as a guide, so a stale or colliding memory does no harm.
	memory, guide := new(uint32), s.served
	if rv.CanAddr() {
		memory = &e.recent[fingerprint(rv, t)%uint64(len(e.recent))]
		remembered := n.withHash(*memory)
		if remembered >= 0 {
			guide = remembered
		}
	}
	i, _, _ := e.probe(s, rv, t, guide)
	if i < 0 && s.guides == nil {
		s.guides = n.guides()
	}
	fitting := -1
	var failed error
	for k := 0; i < 0 && k < len(s.guides); k++ {
		var fits bool
		var err error
		i, fits, err = e.probe(s, rv, t, s.guides[k])
		if fits && fitting < 0 {
			fitting = s.guides[k]
		}
		s.served, failed = s.guides[k], cmp.Or(failed, err)
	}
	switch {
	case i >= 0:
		*memory = uint32(n.items[i*stride].n.hash)
		return i, n.items[i*stride], nil
	case fitting < 0 && failed != nil:
		return -1, Value{}, failed
	}
	return -1, e.extra(rv, t, n.items[max(fitting, 0)*stride]), nil
}

// probe encodes rv by one guide and returns where its counterpart is, or -1. The
// guide fits if it covered all of rv.
func (e *encoder) probe(s *search, rv reflect.Value, t *goType, guide int) (i int, fits bool, err error) {
	n, at := s.like.n, guide*s.like.n.kind.stride()
	start, probing := e.mark(), e.probing
	e.probing = true
	v, err := e.encode(rv, t, n.items[at])
	fits = err == nil && e.guesses == start.guesses
	switch {
	case err != nil:
		i = -1
	case v == n.items[at] && e.stack[s.base+at].n == nil:
		i = guide
	default:
		i = n.find(v, e.stack[s.base:])
	}
	e.probing = probing
	e.rewind(start)
	return i, fits, err
}
