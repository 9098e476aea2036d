package core

// This file keeps a zero value from hiding a difference.
//
// Where the spec lacks the key, index or tag of a path, its reader returns a zero
// value. So if the reader of o.Some.n returns 0, the application may have None, or
// Some({ n: 0 }). That agrees with either, and is an error unless something else
// tells which it is: a wider claim, or another reader's result.

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
)

// answer is what a reader's result says of whether its part exists.
type answer uint8

const (
	someValue answer = iota // it does
	zeroValue               // it may: the result is zero or empty
	noValue                 // it does not: the result is a nil pointer or interface
)

func answerOf(result any) answer {
	rv, ok := result.(reflect.Value)
	if !ok {
		rv = reflect.ValueOf(result)
	}
	if rv.Kind() == reflect.Interface && rv.Type().NumMethod() == 0 {
		rv = rv.Elem()
	}
	switch rv.Kind() {
	case reflect.Invalid:
		return noValue
	case reflect.Pointer, reflect.Interface:
		if rv.IsNil() {
			return noValue
		}
	case reflect.Slice, reflect.Map:
		if rv.Len() == 0 {
			return zeroValue
		}
	}
	if rv.IsZero() {
		return zeroValue
	}
	return someValue
}

// zeroUse records what a reader's zero has stood for at one key, in this trace.
type zeroUse struct{ absent, present bool }

// checkZeros fails if a reader has agreed by a zero that could hide a difference.
func (p *plan) checkZeros(step *Step) error {
	for _, c := range p.reads {
		if c.answer == someValue {
			continue
		}
		if err := c.checkZero(step.After); err != nil {
			return &StepError{Step: step.Index, Reader: c.reader.At, Err: err}
		}
	}
	return nil
}

// checkZero follows the path up to its first [*], past which the elements of the
// reader's own collection tell what exists.
func (c *claim) checkZero(state itf.State) error {
	v := c.variable.in(state)
	for depth, segment := range c.path {
		if segment.IsEvery() || v.Kind() == itf.Absent {
			break
		}
		if mayLack(v, segment) && !segment.IsAnyTag() && c.leavesOpen(v, depth) {
			return fmt.Errorf("%w: the reader of %s returned a zero value, which does not tell whether the "+
				"application has %s; return a pointer that is nil if it has not, or read %s whole",
				ErrMissingState, c.fullPath(), c.prefix(depth+1), c.prefix(depth))
		}
		v = v.Child(segment)
	}
	return nil
}

// leavesOpen reports whether nothing tells if the application has the tag or key
// that the path takes in v.
func (c *claim) leavesOpen(v itf.Value, depth int) bool {
	present := v.Child(c.path[depth]).Kind() != itf.Absent
	switch {
	case c.hasWiderClaim(v, depth), present && c.hasWitness(depth, someValue):
		return false
	case v.Kind() == itf.Variant && present:
		return true
	case v.Kind() == itf.Variant: // any other tag needs a claim of its own
		return v.Tag() == "None" && !c.hasWitness(depth, noValue)
	}
	// Most maps keep their keys, so a zero is doubted only once it has meant both.
	if c.zeros == nil {
		c.zeros = map[int]zeroUse{}
	}
	use := c.zeros[depth]
	use.present = use.present || present
	use.absent = use.absent || !present
	c.zeros[depth] = use
	return use.present && use.absent
}

// hasWiderClaim reports whether another claim answers for which keys, or which
// tag, v has at a depth of the path.
func (c *claim) hasWiderClaim(v itf.Value, depth int) bool {
	if c.variable.supplier != nil {
		return true
	}
	whole, entry := c.path[:depth], c.path[:depth+1]
	if v.Kind() == itf.Variant {
		entry = whole.With(itf.Segment{Name: v.Tag()})
	}
	return slices.ContainsFunc(c.variable.claims, func(other *claim) bool {
		switch {
		case other == c || other.role == returned:
			return false
		case other.role == ignored:
			return other.covers(entry)
		}
		hasEveryKey := len(other.path) > depth && other.path[depth].IsEvery()
		return other.covers(whole) || hasEveryKey && other.passes(whole)
	})
}

// hasWitness reports whether a reader that takes the same tag or key at a depth
// gave an answer.
func (c *claim) hasWitness(depth int, given answer) bool {
	return slices.ContainsFunc(c.variable.claims, func(other *claim) bool {
		return other.role == read && other.answer == given && other.passes(c.path[:depth+1])
	})
}

// passes reports whether the claim's path starts with the very segments of another.
func (c *claim) passes(path itf.Path) bool {
	same := func(a, b itf.Segment) bool { return a.Name == b.Name && a.Key.Equal(b.Key) }
	return len(c.path) >= len(path) && slices.EqualFunc(c.path[:len(path)], path, same)
}
