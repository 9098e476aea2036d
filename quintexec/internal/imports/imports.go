// Package imports finds the files that a Quint spec is made of.
package imports

import (
	"bytes"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// File is one file of a spec.
type File struct {
	Path string
	// Text is nil if the file cannot be read, which Quint will report.
	Text []byte
}

// Read returns the file at an absolute path and all that it imports, directly
// or not. The error is for that first file.
func Read(path string) ([]File, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	files, seen := []File{{path, text}}, map[string]bool{path: true}
	for i := 0; i < len(files); i++ {
		for _, name := range files[i].imports() {
			path := filepath.Join(filepath.Dir(files[i].Path), name+".qnt")
			if seen[path] {
				continue
			}
			seen[path] = true
			text, err := os.ReadFile(path)
			if err != nil {
				text = nil
			}
			files = append(files, File{path, text})
		}
	}
	return files, nil
}

// scanned is a text, and what it imports.
type scanned struct {
	text  []byte
	paths []string
}

// lastScans has a scanned for each path. Every entry of a suite reads its spec, and scanning is the slow part.
var lastScans sync.Map

func (f File) imports() []string {
	stored, _ := lastScans.Load(f.Path)
	last, _ := stored.(scanned)
	if !bytes.Equal(last.text, f.Text) {
		last = scanned{f.Text, Scan(f.Text)}
		lastScans.Store(f.Path, last)
	}
	return last.paths
}

// tokens matches comments, a #! line, strings, words and any other character.
var tokens = regexp.MustCompile(`(?s)(?://|#!)[^\n]*|/\*.*?\*/|"[^"]*"|\w+|\S`)

// Scan returns the path of each `from "path"` outside comments and strings.
// It may return more than Quint would import, never less.
func Scan(text []byte) []string {
	paths := scan(text)
	// A lone CR ends a line in an imported file, but not in the main one.
	if bytes.ContainsRune(text, '\r') {
		for _, path := range scan([]byte(lineEnds.Replace(string(text)))) {
			if !slices.Contains(paths, path) {
				paths = append(paths, path)
			}
		}
	}
	return paths
}

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

func scan(text []byte) (paths []string) {
	afterFrom := false
	for _, token := range tokens.FindAll(text, -1) {
		comment := len(token) > 1 && token[0] == '/'
		quoted := len(token) > 1 && token[0] == '"'
		if comment {
			continue
		}
		if quoted && afterFrom {
			paths = append(paths, string(token[1:len(token)-1]))
		}
		afterFrom = string(token) == "from"
	}
	return paths
}
