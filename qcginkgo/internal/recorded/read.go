package recorded

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/tidwall/gjson"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/core/report"
)

// Limits on a log, in bytes.
const (
	MaxFileSize = 256 << 20
	maxStepSize = 4 << 20
)

// record is a line that names an action. Its values are still JSON.
type record struct {
	action      string
	args, state []member
}

// member is a key of a JSON object, with its value.
type member struct {
	name  string
	value gjson.Result
}

// reader yields the records of a log.
type reader struct {
	rest []byte
	// line is the number of the last that was read, from 1.
	line int
}

func newReader(data []byte) (*reader, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	return &reader{rest: text}, err
}

// next returns the next record, or nil at the end.
func (r *reader) next() (*record, error) {
	for len(r.rest) > 0 {
		var text []byte
		text, r.rest, _ = bytes.Cut(r.rest, []byte("\n"))
		r.line++
		found, err := parseLine(bytes.TrimSpace(text))
		if found != nil || err != nil {
			return found, err
		}
	}
	return nil, nil
}

// traceOfRecord matches what may be left of a record: either end of an object, or our key.
var traceOfRecord = regexp.MustCompile(`^\{|\}$|(?i:\baction\\?"?\s*[:=])`)

// parseLine returns nil for a line that is no step: a blank one, plain text, or another record.
func parseLine(text []byte) (*record, error) {
	isObject := bytes.HasPrefix(text, []byte("{")) && json.Valid(text)
	if !isObject && traceOfRecord.Match(text) {
		return nil, fmt.Errorf("the line is cut off, or is not one JSON object (%s); "+
			"write each record whole, on a line of its own", whyNoObject(text))
	}
	if !isObject {
		return nil, nil
	}
	ours := map[string][]gjson.Result{}
	for key, value := range gjson.ParseBytes(text).ForEach {
		name := strings.ToLower(key.Str)
		ours[name] = append(ours[name], value)
	}
	if ours["action"] == nil {
		return nil, nil
	}
	if len(text) > maxStepSize {
		return nil, fmt.Errorf("the line has more than %d MiB; leave large variables out of its state", maxStepSize>>20)
	}
	return newRecord(ours)
}

func whyNoObject(text []byte) string {
	err := json.Unmarshal(text, new(json.RawMessage))
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Sprintf("%v at column %d", err, syntax.Offset)
	}
	return "it is " + describe(gjson.ParseBytes(text))
}

func newRecord(values map[string][]gjson.Result) (*record, error) {
	for _, key := range []string{"action", "args", "state"} {
		if len(values[key]) > 1 {
			return nil, fmt.Errorf("the line has the key %q twice; log it once", key)
		}
	}
	action := values["action"][0]
	if action.Str == "" {
		return nil, fmt.Errorf("action is %s, and must be the name of an action", describe(action))
	}
	args, err := section("args", values["args"])
	if err != nil {
		return nil, err
	}
	state, err := section("state", values["state"])
	return &record{action: action.Str, args: args, state: state}, err
}

// section returns the members of args or state, which a line may leave out.
func section(key string, values []gjson.Result) ([]member, error) {
	if values == nil || values[0].Type == gjson.Null {
		return nil, nil
	}
	if !values[0].IsObject() {
		return nil, fmt.Errorf("%s is %s, and must be an object", key, describe(values[0]))
	}
	return members(values[0]), nil
}

// members returns those of an object in order, with any that repeat.
func members(object gjson.Result) (all []member) {
	for key, value := range object.ForEach {
		all = append(all, member{key.Str, value})
	}
	return all
}

// describe shows a JSON value in a message.
func describe(value gjson.Result) string { return clip(value.Raw) }

// clip shortens a text from a log.
func clip(text string) string {
	const width = 60
	return report.Clip(text, width)
}
