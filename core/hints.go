package core

// This file has the advice that ends an error.

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
)

// DidYouMean returns " (did you mean x?)" for the candidate that name is most
// likely a slip for, or "" if none is close.
func DidYouMean(name string, candidates []string) string {
	best, least := "", len(name)/3+2
	for _, c := range candidates {
		distance := levenshtein.ComputeDistance(strings.ToLower(lastSegment(name)), strings.ToLower(lastSegment(c)))
		if distance < least && distance < len(name) {
			best, least = c, distance
		}
	}
	if best == "" {
		return ""
	}
	return fmt.Sprintf(" (did you mean %q?)", best)
}

// pathHint advises on a path that starts at no variable.
func (v View) pathHint(state itf.State, path itf.Path) string {
	first := path[0].Name
	_, err := state.Resolve(first)
	if !errors.Is(err, ErrPath) {
		return ""
	}
	lifted, _ := itf.ParsePath(v.StatePath)
	if len(lifted) > 0 && lifted[0].Name == first {
		return fmt.Sprintf("; paths are read after StatePath(%q) is applied, so leave that part out", v.StatePath)
	}
	var names []string
	for full, value := range state.Vars.Fields() {
		short := state.ShortName(full)
		names = append(names, short)
		if value.Field(first).Kind() != itf.Absent {
			return fmt.Sprintf("; %s is a field of %s, so add StatePath(%q)", first, short, short)
		}
	}
	return DidYouMean(first, names)
}

// choreoHint advises on a state that has the shape of a Choreo spec's.
func choreoHint(state itf.State) string {
	for full, v := range state.Vars.Fields() {
		lacks := func(field string) bool { return v.Field(field).Kind() == itf.Absent }
		if !slices.ContainsFunc([]string{"system", "messages", "extensions"}, lacks) {
			return fmt.Sprintf("; this looks like a Choreo spec, which needs StatePath(%q), "+
				"and ActionPath or ActionFrom", state.ShortName(full))
		}
	}
	return ""
}
