// Package imports finds the files that a Quint spec is made of.
package imports

import (
	"os"
	"path/filepath"
	"regexp"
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
		for _, name := range Scan(files[i].Text) {
			if path := filepath.Join(filepath.Dir(files[i].Path), name+".qnt"); !seen[path] {
				seen[path] = true
				text, _ := os.ReadFile(path)
				files = append(files, File{path, text})
			}
		}
	}
	return files, nil
}

// tokens matches comments, strings and words.
var tokens = regexp.MustCompile(`(?s)//[^\n]*|/\*.*?\*/|"[^"]*"|\w+`)

// Scan returns the path of each `from "path"` outside comments and strings.
// It may return more than Quint would import, never less.
func Scan(text []byte) (paths []string) {
	afterFrom := false
	for _, token := range tokens.FindAll(text, -1) {
		if token[0] == '/' {
			continue
		}
		if afterFrom && token[0] == '"' {
			paths = append(paths, string(token[1:len(token)-1]))
		}
		afterFrom = string(token) == "from"
	}
	return paths
}
