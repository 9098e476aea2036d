package quintexec

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/quintexec/internal/derive"
)

// ErrUnsteerable is the kind of [Error] for a spec that Quint can run only as it is written.
var ErrUnsteerable = errors.New("cannot steer")

func (s *session) unsteerable(reason error) *Error {
	return errorf(ErrUnsteerable, "%s: %s", s.File, strings.TrimPrefix(reason.Error(), derive.ErrUnsupported.Error()+": "))
}

// derivedFailure explains a failed run of a derived spec in terms of the user's.
func (s *session) derivedFailure(ctx context.Context, o *outcome, module *derive.Module) error {
	switch {
	case o.raw != nil && o.exit.Code == 0:
		e := errorf(ErrUnsteerable, "Quint cannot write a state of %s; keep Int and Nat out of its variables and arguments", s.File)
		e.Output = o.exit.Output
		return e
	case o.raw != nil && o.Status != "error" && len(o.Errors) > 0:
		return errorf(ErrUnsteerable, "Quint rejects the spec that was derived from %s: %s", s.File, excerpt(o.Errors[0].Explanation))
	}
	places, err := s.places(ctx)
	if err != nil {
		return err
	}
	for i, c := range o.Errors {
		o.Errors[i].Locs = nil
		if len(c.Locs) == 0 {
			continue
		}
		at, found := places[module.Origin(c.Locs[0].Start.Line, c.Locs[0].Start.Col)]
		if found {
			c.Locs[0].Source, c.Locs[0].Start.Line, c.Locs[0].Start.Col = at.file, at.Line, at.Col
			o.Errors[i].Locs = c.Locs[:1]
		}
	}
	err = s.failure(o)
	var e *Error
	if errors.As(err, &e) {
		e.Command = "" // its file is gone
	}
	return err
}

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
		if len(entry) > 1 && json.Unmarshal(entry[0], &source) == nil && json.Unmarshal(entry[1], &at) == nil {
			at.file = sourceMap.SourceIndex[strconv.Itoa(source)]
			_ = json.Unmarshal(entry[len(entry)-1], &at.end) // without an end, a quote is cut short
			places[id] = at
		}
	}
	return places, err
}
