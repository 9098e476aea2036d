package quintexec

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"os"
)

// readResult returns the JSON of Quint's --out file, less its copy of a trace.
// That copy is twice the size of the trace's own file, so it is never held in memory.
func readResult(file string) ([]byte, error) {
	in, err := os.Open(file)
	if err != nil {
		return nil, err
	}
	defer func() { _ = in.Close() }()
	var result struct {
		Trace skipped        `json:"trace"`
		Rest  jsontext.Value `json:",embed"`
	}
	result.Rest = jsontext.Value("{}")
	// A string of the spec may hold half a surrogate pair. Quint repeats no name, so none need be remembered.
	err = json.UnmarshalRead(in, &result, jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
	return result.Rest, err
}

// skipped stands for a JSON value that is passed over.
type skipped struct{}

func (*skipped) UnmarshalJSONFrom(d *jsontext.Decoder) error { return d.SkipValue() }
