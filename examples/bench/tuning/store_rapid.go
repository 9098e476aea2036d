package tuning

import (
	"errors"
	"fmt"
	"maps"
	"reflect"

	"pgregory.net/rapid"
)

// require skips an action whose guard is false, and rapid then tries another.
func require(t *rapid.T, guard bool) {
	if !guard {
		t.Skip("disabled")
	}
}

// agree returns an error unless the application has what the model has.
func agree[T any](what string, got, want T) error {
	if reflect.DeepEqual(got, want) {
		return nil
	}
	return fmt.Errorf("%s is %v, and should be %v", what, got, want)
}

// storeMachine is store.qnt for rapid: the same actions, ranges and observations.
func storeMachine(t *rapid.T, bug string) map[string]func(*rapid.T) error {
	s := &store{bug: bug}
	if err := s.create(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := s.destroy(); err != nil {
			t.Error(err)
		}
	})
	keys := rapid.SampledFrom([]string{"a", "b", "c", "d"})
	committed, draft := map[string]byte{}, map[string]byte{}
	var savepoints []map[string]byte
	var revision uint64
	var open bool
	finish := func() { draft, savepoints, open = maps.Clone(committed), nil, false }

	return map[string]func(*rapid.T) error{
		"begin": func(t *rapid.T) error {
			require(t, !open)
			open = true
			s.begin()
			return nil
		},
		"write": func(t *rapid.T) error {
			require(t, open)
			key := keys.Draw(t, "key")
			draft[key] = rapid.ByteRange(0, 99).Draw(t, "value")
			s.write(key, draft[key])
			return nil
		},
		"erase": func(t *rapid.T) error {
			require(t, open)
			key := keys.Draw(t, "key")
			delete(draft, key)
			s.erase(key)
			return nil
		},
		"read": func(t *rapid.T) error {
			key := keys.Draw(t, "key")
			want, stored := draft[key]
			got, found, err := s.read(key)
			return errors.Join(err, agree("found", found, stored), agree("the value", got, want))
		},
		"savepoint": func(t *rapid.T) error {
			require(t, open)
			savepoints = append(savepoints, maps.Clone(draft))
			s.savepoint()
			return nil
		},
		"undo": func(t *rapid.T) error {
			require(t, len(savepoints) > 0)
			last := len(savepoints) - 1
			draft, savepoints = savepoints[last], savepoints[:last]
			s.undo()
			return nil
		},
		"commit": func(t *rapid.T) error {
			require(t, open)
			if !maps.Equal(draft, committed) {
				revision++
			}
			committed = draft
			finish()
			return s.commit()
		},
		"abort": func(t *rapid.T) error {
			require(t, open)
			finish()
			s.abort()
			return nil
		},
		"restart": func(*rapid.T) error {
			finish()
			return s.restart()
		},
		"": func(*rapid.T) error {
			data, err := s.dump()
			return errors.Join(err, agree("committed", data, committed), agree("revision", s.revision, revision),
				agree("open", s.draft != nil, open))
		},
	}
}
