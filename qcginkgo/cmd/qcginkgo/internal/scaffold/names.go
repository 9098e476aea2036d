package scaffold

import (
	"go/token"
	"regexp"
	"strings"
)

var (
	separators = regexp.MustCompile(`[^A-Za-z0-9]+`)
	capitals   = regexp.MustCompile(`^([A-Z]+)[A-Z][a-z]|^([A-Z]+)`)
)

// exported returns a name in Go's style, with a capital. Unless it starts with
// no letter, it differs from the spec's only in case and underscores.
func exported(name string) (goName string) {
	for _, word := range separators.Split(name, -1) {
		if word == strings.ToUpper(word) {
			word = strings.ToLower(word)
		}
		if word != "" {
			goName += strings.ToUpper(word[:1]) + word[1:]
		}
	}
	if !token.IsExported(goName) {
		return "X" + goName
	}
	return goName
}

// unexported is like exported without the capital, so that no dot-import has the name.
func unexported(name string) string {
	name = exported(name)
	match := capitals.FindStringSubmatch(name)
	n := len(match[1] + match[2])
	return strings.ToLower(name[:n]) + name[n:]
}

// scope is the identifiers that are taken.
type scope map[string]bool

// declare takes a name, with underscores until it is free: the library ignores those.
func (s scope) declare(name string) string {
	for s[name] || token.IsKeyword(name) {
		name += "_"
	}
	s[name] = true
	return name
}
