package recording

import (
	"bytes"
	"encoding/json"
	"fmt"
)

// timeless drops what varies from run to run in a trace's #meta, and leaves the
// rest as Quint wrote it.
func timeless(trace []byte) ([]byte, error) {
	d := json.NewDecoder(bytes.NewReader(trace))
	_, err := d.Token()
	for err == nil && d.More() {
		key, _ := d.Token() // Decode repeats any error
		start := d.InputOffset()
		if key != "#meta" {
			err = d.Decode(new(json.RawMessage))
			continue
		}
		var meta map[string]json.RawMessage
		if err := d.Decode(&meta); err != nil {
			return trace, err
		}
		delete(meta, "description")
		delete(meta, "timestamp")
		kept, err := json.Marshal(meta)
		return fmt.Appendf(nil, "%s:%s%s\n", trace[:start], kept, bytes.TrimSpace(trace[d.InputOffset():])), err
	}
	return trace, err
}
