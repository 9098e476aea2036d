package itf

import (
	"fmt"
	"reflect"
	"slices"
	"unicode"
	"unicode/utf8"
)

// tagText returns the tag that a constant of a table, a string or a fmt.Stringer
// stands for. A string that is a Stringer may spell the hoped-for tag either way.
func tagText(rv reflect.Value, t *goType, hoped string) (string, error) {
	switch {
	case t.constants != nil:
		tag, _ := t.tagOf(rv)
		return tag, nil
	case t.kind == reflect.String && (!t.stringer || rv.String() == hoped):
		return rv.String(), nil
	}
	return callString(rv)
}

func callString(rv reflect.Value) (text string, err error) {
	err = guard(rv.Type(), func() error {
		text = method[fmt.Stringer](rv).String()
		return nil
	})
	return text, err
}

// tagOf returns the tag of an enum's constant, or a description of one that its
// table lacks.
func (g *goType) tagOf(rv reflect.Value) (tag string, listed bool) {
	for _, c := range g.constants {
		if c.value.Equal(rv) {
			return c.tag, true
		}
	}
	return fmt.Sprintf("%s(%v), which has no tag", g.Type, rv), false
}

// constantFor returns the one constant of an enum that stands for a tag.
func (g *goType) constantFor(tag string) (reflect.Value, error) {
	var found []reflect.Value
	var tags []string
	for _, c := range g.constants {
		tags = append(tags, c.tag)
		if c.tag == tag {
			found = append(found, c.value)
		}
	}
	switch len(found) {
	case 1:
		return found[0], nil
	case 0:
		slices.Sort(tags)
		return reflect.Value{}, fmt.Errorf("no constant of %s stands for %s; "+
			"add one to its table of tags, which has %s", g.Type, quoteName(tag), listNames(slices.Compact(tags)))
	}
	return reflect.Value{}, fmt.Errorf("%d constants of %s stand for %s; take it as a string, and choose one",
		len(found), g.Type, quoteName(tag))
}

// borrowsString reports whether a struct's String only repeats that of a field
// that it embeds. Such a text names the field, and says nothing of the struct.
func (g *goType) borrowsString(rv reflect.Value) bool {
	if g.stringers == nil {
		return false
	}
	rv = addressable(rv)
	own, _ := callString(rv) // both are empty if the field is nil, and panics
	return slices.ContainsFunc(g.stringers, func(i int) bool {
		embedded, _ := callString(exposed(rv.Field(i)))
		return embedded == own
	})
}

// lists reports whether a string is among the codec's constants.
func (c *Codec) lists(rv reflect.Value) bool {
	return slices.ContainsFunc(c.Variants, func(x any) bool {
		return rv.Len() > 0 && reflect.TypeOf(x) == rv.Type() && reflect.ValueOf(x).Equal(rv)
	})
}

// withCase returns s with the case of its first letter changed.
func withCase(to int, s string) string {
	r, size := utf8.DecodeRuneInString(s)
	changed := unicode.To(to, r)
	if changed == r {
		return s
	}
	return string(changed) + s[size:]
}
