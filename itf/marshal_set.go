package itf

import (
	"cmp"
	"fmt"
	"hash/maphash"
	"iter"
	"reflect"
	"slices"
	"unsafe"
)

func (g *goType) holdsSet() bool {
	switch g.kind {
	case reflect.Slice, reflect.Array:
		return true
	case reflect.Map:
		return g.elem.kind == reflect.Bool || g.elem.kind == reflect.Struct && g.elem.NumField() == 0
	}
	return g.yields == 1
}

func (g *goType) holdsMap() bool { return g.kind == reflect.Map || g.yields == 2 }

// maxSurplus is how many elements past the spec's are drawn from an iterator,
// which may be endless.
const maxSurplus = 10_000

// contents yields a collection's keys and values or, as a set, its elements as
// keys. They are valid until the next is yielded. An iterator's panic ends them,
// and is stored in failed.
func contents(rv reflect.Value, t *goType, asSet bool, expected int, failed *error) iter.Seq2[reflect.Value, reflect.Value] {
	return func(yield func(key, value reflect.Value) bool) {
		switch {
		case t.kind == reflect.Slice || t.kind == reflect.Array:
			for i := 0; i < rv.Len() && yield(rv.Index(i), reflect.Value{}); i++ {
			}
		case rv.IsNil():
		case t.kind == reflect.Map:
			key, value := reflect.New(t.key.Type).Elem(), reflect.New(t.elem.Type).Elem()
			var state reflect.MapIter // MapRange would put it on the heap
			it := &state
			for it.Reset(rv); it.Next(); {
				key.SetIterKey(it)
				if t.elem.kind != reflect.Struct || !asSet {
					value.SetIterValue(it)
				}
				if (!asSet || t.elem.kind != reflect.Bool || value.Bool()) && !yield(key, value) {
					return
				}
			}
		default:
			var panicked error
			next, stop := iter.Pull2(results(rv, t, &panicked))
			for range expected + maxSurplus {
				if key, value, ok := next(); !ok || !yield(key, value) {
					break
				}
			}
			stop()
			*failed = cmp.Or(panicked, *failed)
		}
	}
}

// results yields what an iter.Seq2 does, or each value of an iter.Seq twice.
func results(rv reflect.Value, t *goType, panicked *error) iter.Seq2[reflect.Value, reflect.Value] {
	return func(yield func(key, value reflect.Value) bool) {
		defer func() {
			if r := recover(); r != nil {
				*panicked = fmt.Errorf("the iterator %s panicked: %v", t.Type, r)
			}
		}()
		more := true
		rv.Call([]reflect.Value{reflect.MakeFunc(t.In(0), func(args []reflect.Value) []reflect.Value {
			more = more && yield(args[0], args[len(args)-1])
			return []reflect.Value{reflect.ValueOf(more)}
		})})
	}
}

// keyType is the type of what contents yields first.
func (g *goType) keyType() *goType {
	if g.key != nil {
		return g.key
	}
	return g.elem
}

// unordered encodes a set or a map. The stack holds a slot for each of like's
// items, filled as its counterpart is found, and then the surplus.
func (e *encoder) unordered(rv reflect.Value, t *goType, like Value) (Value, error) {
	kind, base, slots := like.n.kind, len(e.stack), len(like.n.items)
	e.stack = append(e.stack, make([]Value, slots)...)
	search := search{like: like, base: base}
	var failed error
	for key, value := range contents(rv, t, kind == Set, like.Len(), &failed) {
		// Go's maps have no order, so the least error is the one to report.
		if err := e.place(&search, key, value, t); err != nil && (failed == nil || err.Error() < failed.Error()) {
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
	e.stack = e.stack[:base+len(slices.DeleteFunc(e.stack[base:], func(v Value) bool { return v.n == nil }))]
	return e.pop(kind, base, like), nil
}

// place puts one element or entry in its slot, or among the surplus.
func (e *encoder) place(s *search, key, value reflect.Value, t *goType) error {
	height := len(e.stack)
	i, k, err := e.locate(s, key, t.keyType())
	switch {
	case err != nil:
		err = Under(err, Segment{})
	case s.like.n.kind == Set && i >= 0:
		e.stack[s.base+i] = k
	case s.like.n.kind == Set:
		e.stack = append(e.stack, k)
	case i >= 0:
		var v Value
		if v, err = e.encode(value, t.elem, s.like.n.items[2*i+1]); err != nil {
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

// search finds Go values among the elements of a set or the keys of a map.
//
// A Go value needs a guide before it can be looked up. Any element with the
// shape of its counterpart serves, so the search tries one of each shape.
type search struct {
	like   Value
	base   int
	served int   // the position of the guide that served last
	guides []int // listed when first needed
}

// guides returns the position of the first element or key of each shape.
func (n *node) guides() (positions []int) {
	seen, stride := map[uint32]bool{}, n.kind.stride()
	for i := range len(n.items) / stride {
		if shape := n.items[i*stride].n.shape; !seen[shape] {
			seen[shape], positions = true, append(positions, i)
		}
	}
	return positions
}

var fingerprintSeed = maphash.MakeSeed()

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
		memory = &e.recent[maphash.Bytes(fingerprintSeed, unsafe.Slice((*byte)(unsafe.Pointer(rv.UnsafeAddr())), t.size))%uint64(len(e.recent))]
		if remembered := n.withHash(*memory); remembered >= 0 {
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
		if i, fits, err = e.probe(s, rv, t, s.guides[k]); fits && fitting < 0 {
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
	switch fits = err == nil && e.guesses == start.guesses; {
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
