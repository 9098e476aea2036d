package itf

import "strings"

// NameFits reports whether name is the qualified name, or the end of it after
// a "::". Both "n" and "V1::n" fit "main::V1::n".
func NameFits(name, qualified string) bool {
	prefix, ok := strings.CutSuffix(qualified, name)
	return ok && (prefix == "" || strings.HasSuffix(prefix, "::"))
}

// SameName reports whether two names are equal but for case and underscores,
// which is how Go names are matched to a spec's.
func SameName(a, b string) bool {
	return strings.EqualFold(strings.ReplaceAll(a, "_", ""), strings.ReplaceAll(b, "_", ""))
}
