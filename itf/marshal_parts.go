package itf

import (
	"fmt"
	"reflect"
)

// structFields encodes the given fields as the parts of a record or tuple.
func (e *encoder) structFields(rv reflect.Value, t *goType, fields []*goField, like Value) (Value, error) {
	rv = t.open(rv)
	base, items, stride := len(e.stack), like.n.items, like.n.kind.stride()
	for i, f := range fields {
		at := (i+1)*stride - 1
		v := items[at]
		var err error
		switch {
		case v == mask:
		case f == nil:
			_, err = t.field(items[2*i].n.str)
			err = maskable(err)
		case !f.hidden && f.typ.predeclared && isPlainly(rv.Field(f.index[0]), v.n):
			continue
		default:
			v, err = e.field(rv, f, v)
		}
		if err != nil {
			return Value{}, Under(err, like.address(i))
		}
		if v != items[at] {
			if len(e.stack) == base {
				e.stack = append(e.stack, items...)
			}
			e.stack[base+at] = v
		}
	}
	if len(e.stack) == base {
		return like, nil
	}
	return e.pop(like.n.kind, base, like), nil
}

// isPlainly is a shortcut for the commonest fields: it reports whether rv is a
// string or an int that agrees with like.
func isPlainly(rv reflect.Value, like *node) bool {
	if rv.Kind() == reflect.String {
		return like.kind == Str && like.str == rv.String()
	}
	return rv.Kind() == reflect.Int && like.kind == Int && like.str == "" && like.num == rv.Int()
}

func (e *encoder) field(rv reflect.Value, f *goField, like Value) (Value, error) {
	field, err := f.read(rv)
	if err != nil {
		return Value{}, err
	}
	return e.encode(field, f.typ, like)
}

// mapRecord encodes a string-keyed map as a record.
func (e *encoder) mapRecord(rv reflect.Value, t *goType, like Value) (Value, error) {
	base, found := len(e.stack), 0
	for i := range like.Len() {
		name, v := like.n.items[2*i], like.At(i)
		var err error
		entry := rv.MapIndex(reflect.ValueOf(name.n.str).Convert(t.key.Type))
		if entry.IsValid() {
			found++
			v, err = e.encode(entry, t.elem, v)
		} else if v != mask {
			err = maskable(fmt.Errorf("the Go %s has no such key; add it", t.Type))
		}
		if err != nil {
			return Value{}, Under(err, like.address(i))
		}
		e.stack = append(e.stack, name, v)
	}
	if found < rv.Len() {
		for key, entry := range rv.Seq2() {
			if like.n.field(key.String()) < 0 {
				v := e.guess(entry, t.elem, 0)
				e.stack = append(e.stack, e.scalar(Str, 0, key.String()), v)
			}
		}
		sortFields(e.stack[base:])
	}
	return e.pop(Record, base, like), nil
}

// sequence encodes a slice or an array, each element guided by the one at its position.
func (e *encoder) sequence(rv reflect.Value, t *goType, like Value) (Value, error) {
	base, guides := len(e.stack), like.n.items
	for i := range min(rv.Len(), len(guides)) {
		v, err := e.encode(rv.Index(i), t.elem, guides[i])
		if err != nil {
			return Value{}, Under(err, like.address(i))
		}
		e.stack = append(e.stack, v)
	}
	for i := len(guides); i < rv.Len(); i++ {
		v := e.extra(rv.Index(i), t.elem, like.At(len(guides)-1))
		e.stack = append(e.stack, v)
	}
	if rv.Len() != len(guides) && !e.probing {
		e.alignEnds(rv, t, guides, base)
	}
	return e.pop(like.n.kind, base, like), nil
}

// alignEnds encodes again the elements, stacked from base on, that follow an
// insertion or a gap. Their positions gave them the wrong guides, so they might
// not look like their counterparts.
func (e *encoder) alignEnds(rv reflect.Value, t *goType, guides []Value, base int) {
	agreed := 0
	for agreed < min(rv.Len(), len(guides)) && e.stack[base+agreed].Equal(guides[agreed]) {
		agreed++
	}
	for i, j := rv.Len()-1, len(guides)-1; min(i, j) >= agreed; i, j = i-1, j-1 {
		v := e.extra(rv.Index(i), t.elem, guides[j])
		if !v.Equal(guides[j]) {
			return
		}
		e.stack[base+i] = guides[j]
	}
}

// extra encodes a part that the spec lacks, guided by a sibling if that works.
func (e *encoder) extra(rv reflect.Value, t *goType, sibling Value) Value {
	start := e.mark()
	v, err := e.encode(rv, t, sibling)
	if err == nil {
		return v
	}
	e.rewind(start)
	return e.guess(rv, t, 0)
}
