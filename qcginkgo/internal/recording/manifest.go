package recording

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// Manifest says what a recording was made from.
type Manifest struct {
	// Spec is relative to the recording's folder, with forward slashes.
	Spec        string `json:"spec"`
	Fingerprint string `json:"fingerprint"`
	// Flags are those that shaped the traces.
	Flags   []string `json:"flags,omitempty"`
	Backend string   `json:"backend"`
	Traces  []string `json:"traces"`
}

// manifestFile does not end in .json, so that no glob for traces matches it.
func (r Recording) manifestFile() string { return filepath.Join(r.Dir, r.Name+".recording") }

// encode returns the manifest's text, with a digest by which an edit shows.
func (m Manifest) encode() []byte {
	content, _ := json.Marshal(m) // strings always encode
	data, _ := json.MarshalIndent(struct {
		Manifest
		Digest string `json:"digest"`
	}{m, digest(content)}, "", "  ")
	return append(data, '\n')
}

// Manifest returns the recording's manifest, or nil if there is none.
func (r Recording) Manifest() (*Manifest, error) {
	data, err := os.ReadFile(r.manifestFile())
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	m := new(Manifest)
	err = json.Unmarshal(data, m)
	if err != nil || digest(m.encode()) != digest(data) {
		return nil, fmt.Errorf("%s is not as qcginkgo record wrote it; restore or remove it, and record again",
			r.manifestFile())
	}
	return m, nil
}
