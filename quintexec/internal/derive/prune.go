package derive

import (
	_ "embed"
	"regexp"
	"slices"
)

//go:embed runtime.qnt
var runtimeText string

// runtime has the definitions of runtime.qnt: each line at the margin, with the indented ones after it.
var runtime = regexp.MustCompile(`(?m)^\w.*(?:\n .*)*`).FindAllString(runtimeText, -1)

var (
	definedName = regexp.MustCompile(`^(?:pure )?(?:val|def|action) (\w+)`)
	identifier  = regexp.MustCompile(`[a-zA-Z]\w*`)
)

// pruned drops the definitions that a text does not lead to, as Quint spends some
// 20 ms on each. A word in a user's string can only keep one too many.
func pruned(definitions []string, root string) []string {
	byName, kept := map[string]string{}, map[string]bool{}
	for _, text := range definitions {
		match := definedName.FindStringSubmatch(text)
		if match != nil {
			byName[match[1]] = text
		}
	}
	for pending := []string{root}; len(pending) > 0; pending = pending[1:] {
		for _, name := range identifier.FindAllString(pending[0], -1) {
			if byName[name] != "" && !kept[name] {
				kept[name], pending = true, append(pending, byName[name])
			}
		}
	}
	return slices.DeleteFunc(definitions, func(text string) bool {
		match := definedName.FindStringSubmatch(text)
		return match != nil && !kept[match[1]]
	})
}
