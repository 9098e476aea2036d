package itf

import (
	"iter"
	"reflect"
	"slices"
	"unsafe"

	"github.com/cespare/xxhash/v2"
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
// keys. They are valid until the next is yielded.
func contents(rv reflect.Value, t *goType, asSet bool, expected int) iter.Seq2[reflect.Value, reflect.Value] {
	return func(yield func(key, value reflect.Value) bool) {
		switch {
		case t.kind == reflect.Slice || t.kind == reflect.Array:
			for i := 0; i < rv.Len() && yield(rv.Index(i), reflect.Value{}); i++ {
			}
		case rv.IsNil():
		case t.kind == reflect.Map:
			key, value := reflect.New(t.key.Type).Elem(), reflect.New(t.elem.Type).Elem()
			for it := rv.MapRange(); it.Next(); {
				key.SetIterKey(it)
				if t.elem.kind != reflect.Struct || !asSet {
					value.SetIterValue(it)
				}
				if (!asSet || t.elem.kind != reflect.Bool || value.Bool()) && !yield(key, value) {
					return
				}
			}
		default:
			for _, pair := range drain(rv, t, expected+maxSurplus) {
				if !yield(pair[0], pair[1]) {
					return
				}
			}
		}
	}
}

// drain returns at most limit results of an iterator.
func drain(rv reflect.Value, t *goType, limit int) (pairs [][2]reflect.Value) {
	rv.Call([]reflect.Value{reflect.MakeFunc(t.In(0), func(args []reflect.Value) []reflect.Value {
		pairs = append(pairs, [2]reflect.Value{args[0], args[len(args)-1]})
		return []reflect.Value{reflect.ValueOf(len(pairs) < limit)}
	})})
	return pairs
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
	for key, value := range contents(rv, t, kind == Set, like.Len()) {
		// Go's maps have no order, so the least error is the one to report.
		if err := e.place(&search, key, value, t); err != nil && (failed == nil || err.Error() < failed.Error()) {
			failed = err
		}
	}
	if failed != nil {
		return Value{}, failed
	}
	if !slices.Equal(e.stack[base:], like.n.items) {
		e.stack = e.stack[:base+len(slices.DeleteFunc(e.stack[base:], func(v Value) bool { return v.n == nil }))]
	}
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
		v, err = e.encode(value, t.elem, s.like.At(i))
		err = Under(err, Segment{Key: k})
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
// A Go value needs a guide before it can be looked up, and its counterpart is
// the only sure one. But any element of the same shape serves, so the search
// remembers a few that did, and tries the others only when those fail.
type search struct {
	like   Value
	base   int
	served [6]int // positions, the latest first
	count  int
	misses int
}

// locate returns the position and value of rv's counterpart, or -1 and rv's own value.
func (e *encoder) locate(s *search, rv reflect.Value, t *goType) (int, Value, error) {
	n, stride := s.like.n, s.like.n.kind.stride()
	if len(n.items) == 0 {
		return -1, e.guess(rv, t, 0), nil
	}
	// Most elements were there a step ago, bit for bit. Their counterpart then is
	// only tried as a guide, so a stale or colliding memory does no harm.
	memory := new(uint64)
	if n.table != nil && rv.CanAddr() {
		memory = &e.recent[xxhash.Sum64(unsafe.Slice((*byte)(rv.Addr().UnsafePointer()), t.Size()))%uint64(len(e.recent))]
	}
	encodable := false
	try := func(guide int) int {
		start := e.mark()
		v, err := e.encode(rv, t, n.items[guide*stride])
		i := -1
		if encodable = encodable || err == nil; v == n.items[guide*stride] && e.stack[s.base+guide*stride].n == nil {
			i = guide
		} else if err == nil {
			i = n.find(v, e.stack[s.base:])
		}
		if e.rewind(start); i >= 0 {
			*memory = n.items[i*stride].n.hash
		}
		return i
	}
	if guide := n.withHash(*memory); guide >= 0 {
		if i := try(guide); i >= 0 {
			return i, n.items[i*stride], nil
		}
	}
	for _, guide := range s.served[:max(s.count, 1)] {
		if i := try(guide); i >= 0 {
			return i, n.items[i*stride], nil
		}
	}
	// After a few misses the sets differ for sure, and a full search for each
	// further element would take quadratic time.
	for guide := 0; guide < s.like.Len() && s.misses < 3; guide++ {
		if e.stack[s.base+guide*stride].n != nil {
			continue
		}
		if i := try(guide); i >= 0 {
			copy(s.served[1:], s.served[:])
			s.served[0], s.count = i, min(max(s.count, 1)+1, len(s.served))
			return i, n.items[i*stride], nil
		}
	}
	s.misses++
	if encodable {
		return -1, e.extra(rv, t, n.items[0]), nil
	}
	v, err := e.encode(rv, t, n.items[0])
	return -1, v, err
}
