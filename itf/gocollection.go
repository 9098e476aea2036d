package itf

import (
	"cmp"
	"fmt"
	"iter"
	"reflect"
)

// maxSurplus is how many elements past the spec's are drawn from an iterator,
// which may be endless.
const maxSurplus = 10_000

// contents yields a collection's keys and values or, as a set, its elements as
// keys. They are valid until the next is yielded. An iterator's panic ends them,
// and is stored in failed.
func contents(
	rv reflect.Value, t *goType, asSet bool, expected int, failed *error,
) iter.Seq2[reflect.Value, reflect.Value] {
	return func(yield func(key, value reflect.Value) bool) {
		switch {
		case t.isSequence():
			for i := range rv.Len() {
				if !yield(rv.Index(i), reflect.Value{}) {
					return
				}
			}
		case rv.IsNil():
		case t.kind == reflect.Map:
			yieldEntries(rv, t, asSet, yield)
		default:
			*failed = cmp.Or(yieldResults(rv, t, expected+maxSurplus, yield), *failed)
		}
	}
}

// yieldEntries yields a map's entries. As a set, a map of bools has only its true ones.
func yieldEntries(rv reflect.Value, t *goType, asSet bool, yield func(key, value reflect.Value) bool) {
	key, value := reflect.New(t.key.Type).Elem(), reflect.New(t.elem.Type).Elem()
	onlyTrue := asSet && t.elem.kind == reflect.Bool
	var it reflect.MapIter // MapRange would put it on the heap
	it.Reset(rv)
	for it.Next() {
		key.SetIterKey(&it)
		if !asSet || onlyTrue {
			value.SetIterValue(&it)
		}
		if onlyTrue && !value.Bool() {
			continue
		}
		if !yield(key, value) {
			return
		}
	}
}

// yieldResults yields no more than limit results of an iterator. They are pulled,
// so that yield's own panics are not taken for the iterator's.
func yieldResults(rv reflect.Value, t *goType, limit int, yield func(key, value reflect.Value) bool) error {
	var panicked error
	next, stop := iter.Pull2(results(rv, t, &panicked))
	for range limit {
		key, value, ok := next()
		if !ok || !yield(key, value) {
			break
		}
	}
	stop()
	return panicked
}

// results yields what an iter.Seq2 does, or each value of an iter.Seq twice.
func results(rv reflect.Value, t *goType, panicked *error) iter.Seq2[reflect.Value, reflect.Value] {
	return func(yield func(key, value reflect.Value) bool) {
		defer func() {
			r := recover()
			if r != nil {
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
