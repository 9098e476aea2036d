package itf

import (
	"iter"
	"slices"
	"strconv"
	"strings"
)

// Path addresses a part of a value, as in `nodes["n1"].log[2].view`.
type Path []Segment

// Segment is one step of a [Path]. With a Name it selects a variable, a field,
// a tuple's component (_1, _2, ...) or the payload under a tag. With a Key it
// selects from a map or a list. The zero Segment is [*], every element.
type Segment struct {
	Name string
	Key  Value
}

// IsEvery reports whether the segment is [*].
func (s Segment) IsEvery() bool { return s.Name == "" && s.Key.n == nil }

// Selects reports whether s covers the child that [Value.Children] yields at at.
func (s Segment) Selects(at Segment) bool {
	switch {
	case s.IsEvery():
		return at.Name == ""
	case s.Name != "":
		return s.Name == at.Name
	case at.Name != "":
		i, ok := s.Key.Int64()
		return s.Key.Str() == at.Name || ok && component(int(i)) == at.Name
	}
	return s.Key.Equal(at.Key)
}

func component(i int) string { return "_" + strconv.Itoa(i+1) }

// String returns the path as [ParsePath] reads it.
func (p Path) String() string {
	var b strings.Builder
	for i, s := range p {
		switch {
		case s.IsEvery():
			b.WriteString("[*]")
		case s.Name == "":
			b.WriteString("[" + s.Key.String() + "]")
		case !isName(s.Name):
			b.WriteString("[" + strconv.Quote(s.Name) + "]")
		case i > 0:
			b.WriteString("." + s.Name)
		default:
			b.WriteString(s.Name)
		}
	}
	return b.String()
}

// With returns a new path that goes on from p.
func (p Path) With(more ...Segment) Path { return slices.Concat(p, more) }

// Child returns the part of v that a segment selects. It is Absent if there is
// none, and for [*].
func (v Value) Child(s Segment) Value {
	switch kind := v.Kind(); {
	case kind == Record && s.Name != "":
		return v.Field(s.Name)
	case kind == Map:
		return v.Get(s.Key)
	case kind == List:
		if i, ok := s.Key.Int64(); ok && i < int64(v.Len()) {
			return v.At(int(max(i, -1)))
		}
	case !s.IsEvery():
		for at, child := range v.Children() {
			if s.Selects(at) {
				return child
			}
		}
	}
	return Value{}
}

// Children yields the direct parts of v with their addresses. A set's elements
// have none of their own, and come with [*].
func (v Value) Children() iter.Seq2[Segment, Value] {
	return func(yield func(Segment, Value) bool) {
		if v.Kind() == Variant {
			yield(named(v.n.str), v.Payload())
		}
		for i := range v.Len() {
			if !yield(v.address(i), v.At(i)) {
				return
			}
		}
	}
}

func named(name string) Segment {
	if name == "" {
		return Segment{Key: NewStr("")}
	}
	return Segment{Name: name}
}

func (v Value) address(i int) Segment {
	switch v.n.kind {
	case List:
		return Segment{Key: NewInt(int64(i))}
	case Tuple:
		return Segment{Name: component(i)}
	case Map:
		return Segment{Key: v.n.items[2*i]}
	case Record:
		return named(v.n.items[2*i].n.str)
	}
	return Segment{}
}

// Transform returns v with each of its [Value.Children] replaced by f's result,
// or left out if that is Absent. Set elements that become equal stay apart.
func (v Value) Transform(f func(at Segment, child Value) Value) Value {
	if v.Kind() == Variant {
		return NewVariant(v.n.str, f(named(v.n.str), v.Payload()))
	}
	if v.Len() == 0 {
		return v
	}
	b := builder{stack: make([]Value, 0, len(v.n.items))}
	for i := range v.Len() {
		child := f(v.address(i), v.At(i))
		if child.n == nil {
			continue
		}
		if v.n.kind.stride() == 2 {
			b.stack = append(b.stack, v.n.items[2*i])
		}
		b.stack = append(b.stack, child)
	}
	return b.pop(v.n.kind, 0, v)
}
