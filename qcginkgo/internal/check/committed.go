package check

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"sync"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/qcginkgo/internal/gotest"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/qcginkgo/internal/recording"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/quintexec"
)

// committed is the source of the files that a glob matches.
type committed struct {
	glob         string
	files, names []string
	// upToDate has, for each file, what checks it against the spec.
	upToDate []func() error
}

// Committed returns a source of the files that a glob matches now.
func Committed(t *Table, glob string) (Source, error) {
	files, err := doublestar.FilepathGlob(glob, doublestar.WithFilesOnly(), doublestar.WithFailOnIOErrors())
	if err != nil {
		return nil, fmt.Errorf("The glob %q cannot be read: %w.", glob, err)
	}
	base, _ := doublestar.SplitPattern(filepath.ToSlash(filepath.Clean(glob)))
	base = filepath.FromSlash(base)
	quintexec.DependOn(base)
	failures := t.Settings.FailuresDir
	if failures != "" && !isWithin(base, failures) {
		files = slices.DeleteFunc(files, func(file string) bool { return isWithin(file, failures) })
	}
	slices.Sort(files)

	c := &committed{glob: glob, files: files}
	checks := map[recording.Recording]func() error{}
	for _, file := range files {
		name, err := filepath.Rel(base, file)
		if err != nil {
			return nil, err
		}
		t.suite.committed[absolute(file)] = true
		quintexec.DependOn(file)
		quintexec.DependOn(filepath.Dir(file))
		r := recording.Of(file)
		if checks[r] == nil {
			checks[r] = sync.OnceValue(func() error { return checkUpToDate(t.Settings.Spec.File, r) })
		}
		c.names, c.upToDate = append(c.names, filepath.ToSlash(name)), append(c.upToDate, checks[r])
	}
	return c, nil
}

// isCommitted reports whether a source of any model has a file as a committed trace.
func (s *Suite) isCommitted(file string) bool { return s.committed[absolute(file)] }

func (*committed) Kind() Kind { return Kind{Text: "committed", Labels: []string{"committed"}} }

func (c *committed) Names() []string {
	if len(c.files) == 0 {
		return []string{c.glob} // an entry that fails
	}
	return c.names
}

func (*committed) Prepare(context.Context, overrides) {}

func (c *committed) Load(_ context.Context, i int, _ overrides) (*Trace, error) {
	if len(c.files) == 0 {
		return nil, fmt.Errorf("no file matches %s, from the test's package; "+
			"record traces with go tool qcginkgo record, or correct the glob", c.glob)
	}
	if err := c.upToDate[i](); err != nil {
		return nil, err
	}
	trace, err := itf.ReadFile(gotest.FromPackage(c.files[i]))
	return &Trace{ITF: trace, File: c.files[i]}, err
}

// checkUpToDate fails if the model names a spec that is gone, or if the spec that
// a recording was made from has changed since. It needs no Quint.
func checkUpToDate(modelSpec string, r recording.Recording) error {
	if modelSpec == "" {
		return nil
	}
	current, err := fingerprint(modelSpec)
	if err != nil || r.Name == "" {
		return err
	}
	manifest, err := recording.Recording{Dir: gotest.FromPackage(r.Dir), Name: r.Name}.Manifest()
	if err != nil || manifest == nil {
		return err
	}
	spec := filepath.Join(r.Dir, filepath.FromSlash(manifest.Spec))
	recorded, err := fingerprint(spec)
	if err != nil { // it has moved, or the recording has
		spec, recorded = modelSpec, current
	}
	if recorded == manifest.Fingerprint {
		return nil
	}
	return fmt.Errorf("%s is out of date: %s or one of its imports has changed; in the test's package, run %s",
		r.Glob(), filepath.ToSlash(spec), r.Command(spec, manifest))
}

// fingerprint changes whenever a spec does, and has go test run again then.
func fingerprint(spec string) (string, error) {
	quintexec.DependOn(spec)
	return quintexec.Fingerprint(gotest.FromPackage(spec))
}
