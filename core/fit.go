package core

// This file finds the paths that lead nowhere, as a misspelt one does.

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
)

// checkFits fails if a path is wrong for one of the steps and finds nothing in
// any, as one with a misspelt field does.
func (p *plan) checkFits(steps []Step) error {
	for _, c := range p.claims {
		err := c.checkFits(steps)
		switch {
		case err == nil:
		case c.role == read:
			return &StepError{Reader: c.reader.At, Err: err}
		case c.role == ignored:
			return fmt.Errorf("IgnoreState: %w", err)
		default:
			return fmt.Errorf("Returns of %s: %w", c.action, err)
		}
	}
	return nil
}

// fitted tells, by Reader.Path, whether a reader's path has found something in
// any state that was compared. A path is not listed if it was never tried, or
// if its [*] met only empty collections.
func (p *plan) fitted() map[string]bool {
	fits := map[string]bool{}
	for _, c := range p.reads {
		if c.tried {
			fits[c.reader.Path] = c.fitted
		}
	}
	return fits
}

// noteFit records whether a reader's path finds something in a state.
func (c *claim) noteFit(state itf.State) {
	if c.fitted || c.meetsEmptyCollection(state) {
		return
	}
	c.tried = true
	c.fitted, _ = c.finds(state)
}

// checkFits fails if the path is wrong for some state and finds nothing in any.
func (c *claim) checkFits(steps []Step) (wrong error) {
	for i := range steps {
		found, err := c.finds(steps[i].After)
		if found {
			return nil
		}
		wrong = cmp.Or(wrong, err)
	}
	return wrong
}

// finds reports whether the path leads to something in a state.
func (c *claim) finds(state itf.State) (bool, error) {
	part, err := c.project(c.variable.in(state), 0)
	if err != nil {
		return false, err
	}
	if slices.ContainsFunc(c.path, itf.Segment.IsEvery) {
		return part.Len() > 0, nil
	}
	return part.Kind() != itf.Absent, nil
}

// meetsEmptyCollection reports whether the path's first [*] has no element to select.
func (c *claim) meetsEmptyCollection(state itf.State) bool {
	v := c.variable.in(state)
	for _, segment := range c.path {
		if segment.IsEvery() {
			return v.Kind() != itf.Absent && v.Len() == 0
		}
		v = v.Child(segment)
	}
	return false
}

// absentTag returns the first tag of a path that no value in its place has, with
// the tags that those values do have. It returns "" if there is no such tag.
func absentTag(root itf.Value, path itf.Path) (tag string, others []string) {
	values := []itf.Value{root}
	for _, segment := range path {
		var children []itf.Value
		tags := map[string]bool{}
		for _, v := range values {
			if v.Kind() == itf.Variant {
				tags[v.Tag()] = true
			}
			children = appendSelected(children, v, segment)
		}
		if len(children) == 0 && len(tags) > 0 {
			return segment.Name, slices.Sorted(maps.Keys(tags))
		}
		values = children
	}
	return "", nil
}

func appendSelected(children []itf.Value, v itf.Value, segment itf.Segment) []itf.Value {
	if segment.TakesAsRecord(v) {
		v = v.AsRecord()
	}
	for at, child := range v.Children() {
		if segment.Selects(at) {
			children = append(children, child)
		}
	}
	return children
}

// tagHint ends an error about the variable, if one of its claims has a tag that
// looks like a slip for one in the state.
func (v *variable) tagHint(state itf.State) string {
	for _, c := range v.claims {
		tag, others := absentTag(v.in(state), c.path)
		// The tag may well be right, and absent for now, so Get is no slip for Put.
		others = slices.DeleteFunc(others, func(other string) bool {
			return levenshtein.ComputeDistance(strings.ToLower(tag), strings.ToLower(other)) > max(len(tag)/3, 1)
		})
		near := DidYouMean(tag, others)
		if near != "" {
			return fmt.Sprintf("; nothing here has the tag %s of %s%s", tag, c.fullPath(), near)
		}
	}
	return ""
}
