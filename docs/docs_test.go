// Package docs tests that the manual's code and links are real.
package docs

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func forEachPage(t *testing.T, check func(t *testing.T, path, text string)) {
	pages := 0
	err := filepath.WalkDir("..", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".md" {
			return err
		}
		pages++
		text, err := os.ReadFile(path)
		t.Run(path, func(t *testing.T) { check(t, path, string(text)) })
		return err
	})
	if err != nil || pages == 0 {
		t.Fatalf("%d pages were read: %v", pages, err)
	}
}

// lines returns text's lines that are not blank, without regard to their spacing.
func lines(text string) (all []string) {
	for line := range strings.Lines(text) {
		if words := strings.Fields(line); len(words) > 0 {
			all = append(all, strings.Join(words, " "))
		}
	}
	return all
}

var block = regexp.MustCompile("(?s)(?:<!-- from: (\\S+) -->\n+ *)?```(\\w*)\n(.*?)```")

// A block quotes runs of consecutive lines, in order, with "// ..." between them.
func TestCodeIsQuotedFromTheRepository(t *testing.T) {
	forEachPage(t, func(t *testing.T, _, text string) {
		for _, match := range block.FindAllStringSubmatch(text, -1) {
			file, language, code := match[1], match[2], match[3]
			if file == "" {
				if language == "go" {
					t.Errorf("this block has no <!-- from: file --> before it:\n%s", code)
				}
				continue
			}
			source, err := os.ReadFile(filepath.Join("..", file))
			if err != nil {
				t.Fatal(err)
			}
			rest := lines(string(source))
			for _, part := range regexp.MustCompile(`(?m)^\s*// \.\.\.$`).Split(code, -1) {
				run := lines(part)
				for len(rest) >= len(run) && !slices.Equal(rest[:len(run)], run) {
					rest = rest[1:]
				}
				if len(rest) < len(run) {
					t.Errorf("%s does not have these lines:\n%s", file, part)
					break
				}
				rest = rest[len(run):]
			}
		}
	})
}

var (
	link    = regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]+))?\)`)
	code    = regexp.MustCompile("(?s)```.*?```|`[^`\n]*`")
	heading = regexp.MustCompile(`(?m)^#+ (.*)$`)
	sign    = regexp.MustCompile(`[^\w-]`)
)

// anchors returns the names by which links refer to a page's headings.
func anchors(page string) (names []string) {
	for _, match := range heading.FindAllStringSubmatch(page, -1) {
		name := strings.ReplaceAll(strings.ToLower(match[1]), " ", "-")
		names = append(names, sign.ReplaceAllString(name, ""))
	}
	return names
}

func TestLinksLeadSomewhere(t *testing.T) {
	forEachPage(t, func(t *testing.T, path, text string) {
		for _, match := range link.FindAllStringSubmatch(code.ReplaceAllString(text, ""), -1) {
			target := path
			if match[1] != "" {
				target = filepath.Join(filepath.Dir(path), match[1])
			}
			if _, err := os.Stat(target); err != nil {
				t.Error(err)
			}
			page, _ := os.ReadFile(target) // a folder has no headings
			if match[2] != "" && !slices.Contains(anchors(string(page)), match[2]) {
				t.Errorf("%s has no heading #%s", target, match[2])
			}
		}
	})
}
