package quintexec

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strconv"
)

// sourcePlace is where a node of the spec starts. Line and Col count from 0.
type sourcePlace struct {
	file      string
	Line, Col int
	// end is its last character.
	end struct{ Line, Col int }
}

// places returns the place of each node of the spec, by its id.
func (s *session) places(ctx context.Context) (map[int]sourcePlace, error) {
	var sourceMap struct {
		SourceIndex map[string]string
		// Map has [index of the source, start, end] for each id.
		Map map[int][]json.RawMessage
	}
	err := s.env.inScratch(func(dir string) error {
		file := filepath.Join(dir, "map.json")
		args := slices.Clip(s.command("parse")[:2]).with("--source-map", file)
		if _, err := s.call(ctx, s.dir, dir, nil, args, ""); err != nil {
			return err
		}
		data, _ := os.ReadFile(file)
		_ = json.Unmarshal(data, &sourceMap) // without the map, errors have no place
		return nil
	})
	places := map[int]sourcePlace{}
	for id, entry := range sourceMap.Map {
		var source int
		var at sourcePlace
		if len(entry) < 2 {
			continue
		}
		unread := errors.Join(json.Unmarshal(entry[0], &source), json.Unmarshal(entry[1], &at))
		if unread != nil {
			continue
		}
		at.file = sourceMap.SourceIndex[strconv.Itoa(source)]
		_ = json.Unmarshal(entry[len(entry)-1], &at.end) // without an end, a quote is cut short
		places[id] = at
	}
	return places, err
}
