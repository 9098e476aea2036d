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
// a tuple's component (_1, _2, ...) or the payload under a tag; the name "*" is
// whichever tag. With a Key it selects from a map, or from a list, where -1 is
// the last element. The zero Segment is [*], every element.
type Segment struct {
	Name string
	Key  Value

	// Set by [Value.Children]:
	parent  Kind
	fromEnd int // the negative index of a list's element
}

const anyTag = "*"

// IsEvery reports whether the segment is [*].
func (s Segment) IsEvery() bool { return s.Name == "" && s.Key.n == nil }

// IsAnyTag reports whether the segment is .*.
func (s Segment) IsAnyTag() bool { return s.Name == anyTag }

// Selects reports whether s covers at, which is the address that [Value.Children]
// gives a child, or the segment of another path.
func (s Segment) Selects(at Segment) bool {
	index, isIndex := s.Key.Int64()
	switch {
	case s.IsEvery():
		return at.Name == ""
	case s.IsAnyTag():
		return at.parent == Variant || at.parent == Absent && at.Name != ""
	case s.Name != "":
		return s.Name == at.Name
	case at.Name != "":
		return s.Key.Str() == at.Name || isIndex && component(int(index)) == at.Name
	case at.parent == List && index < 0:
		return index == int64(at.fromEnd)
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
		case s.IsAnyTag() && i > 0:
			b.WriteString(".*")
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
	if s.TakesAsRecord(v) {
		v = v.AsRecord()
	}
	kind := v.Kind()
	switch {
	case kind == Record && s.Name != "" && !s.IsAnyTag():
		return v.Field(s.Name)
	case kind == Map:
		return v.Get(s.Key)
	case kind == List:
		return v.element(s.Key)
	case !s.IsEvery():
		for at, child := range v.Children() {
			if s.Selects(at) {
				return child
			}
		}
	}
	return Value{}
}

// element returns the element of a List at an index, which may count from its end.
func (v Value) element(index Value) Value {
	i, ok := index.Int64()
	length := int64(v.Len())
	if i < 0 {
		i += length
	}
	if !ok || i < 0 || i >= length {
		return Value{}
	}
	return v.At(int(i))
}

// TakesAsRecord reports whether s is .tag or .value, and v a variant with another
// tag. Then v is meant as a record; see [Value.AsRecord].
func (s Segment) TakesAsRecord(v Value) bool {
	return v.Kind() == Variant && (s.Name == "tag" || s.Name == "value") && s.Name != v.n.str
}

// Children yields the direct parts of v with their addresses. A set's elements
// have none of their own, and come with [*].
func (v Value) Children() iter.Seq2[Segment, Value] {
	return func(yield func(Segment, Value) bool) {
		if v.Kind() == Variant {
			yield(v.address(0), v.Payload())
		}
		for i := range v.Len() {
			if !yield(v.address(i), v.At(i)) {
				return
			}
		}
	}
}

// named returns the segment for a field or a tag, whatever its name.
func named(name string) Segment {
	if name == "" || name == anyTag {
		return Segment{Key: NewStr(name)}
	}
	return Segment{Name: name}
}

// address returns the segment for child i.
func (v Value) address(i int) (at Segment) {
	switch v.n.kind {
	case List:
		at = Segment{Key: NewInt(int64(i)), fromEnd: i - v.Len()}
	case Tuple:
		at.Name = component(i)
	case Map:
		at.Key = v.n.items[2*i]
	case Record:
		at = named(v.n.items[2*i].n.str)
	case Variant:
		at = named(v.n.str)
	}
	at.parent = v.n.kind
	return at
}

// Transform returns v with each of its [Value.Children] replaced by f's result,
// or left out if that is Absent. Set elements that become equal stay apart.
func (v Value) Transform(f func(at Segment, child Value) Value) Value {
	if v.Kind() == Variant {
		return NewVariant(v.n.str, f(v.address(0), v.Payload()))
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
