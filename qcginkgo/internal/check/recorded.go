package check

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/qcginkgo/internal/gotest"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/qcginkgo/internal/recorded"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/quintexec"
)

// verdictLayout changes whenever the same logs would get other verdicts, or other words.
const verdictLayout = "recorded 1"

// logs is the source of the recorded runs that a glob matches.
type logs struct {
	table *Table
	// The glob is a folder and a pattern, and names are relative to that folder.
	glob, base, pattern string
	names               []string

	lock sync.Mutex
	seen snapshot
	// verdicts are those in the report of batch.
	batch    *quintexec.Batch
	verdicts map[string]recorded.Verdict
}

// snapshot has the digest of each log that could be read, and one of them all.
type snapshot struct {
	digests map[string]string
	digest  string
}

// judgedLog is the verdict on a log. Its file is a path from the test's package.
type judgedLog struct {
	name, file string
	recorded.Verdict
}

// Recorded returns a source with an entry for each log that a glob matches now.
func Recorded(t *Table, glob string) (Source, error) {
	l := &logs{table: t, glob: glob}
	l.base, l.pattern = doublestar.SplitPattern(filepath.ToSlash(filepath.Clean(glob)))
	names, err := l.match()
	if err != nil {
		return nil, fmt.Errorf("The glob %q cannot be read: %w.", glob, err)
	}
	l.names = names
	return l, nil
}

func (l *logs) match() ([]string, error) {
	quintexec.DependOn(l.base)
	folder := os.DirFS(gotest.FromPackage(l.base))
	names, err := doublestar.Glob(folder, l.pattern, doublestar.WithFilesOnly(), doublestar.WithFailOnIOErrors())
	slices.Sort(names)
	return names, err
}

func (l *logs) file(name string) string { return path.Join(l.base, name) }

func (*logs) Kind() Kind {
	return Kind{Text: "recorded", Labels: []string{"generated", "recorded"}, NeedsQuint: true}
}

// Names has one even if nothing matches, for the logs that the suite has yet to write.
func (l *logs) Names() []string {
	switch {
	case len(l.names) > 0:
		return l.names
	case strings.ContainsAny(l.pattern, "*?[{"):
		return []string{l.glob}
	}
	return []string{l.pattern} // as it will be once the file exists
}

func (l *logs) Prepare(ctx context.Context, o overrides) { _, _ = l.Load(ctx, 0, o) }

func (l *logs) Load(ctx context.Context, i int, o overrides) (*Trace, error) {
	names, err := l.namesOf(i)
	if err != nil {
		return nil, err
	}
	seen, err := l.snapshotWith(names)
	if err != nil {
		return nil, err
	}
	spec := l.table.spec(o)
	search := l.search(spec, seen)
	ask := func(r *quintexec.Runner) (*quintexec.Batch, error) { return r.Search(ctx, search) }
	batch, err := l.table.suite.quint.once(ctx, spec, []any{spec, search.Name}, ask)
	if err != nil {
		return nil, err
	}
	verdicts, err := l.verdictsIn(batch)
	if err != nil {
		return nil, err
	}
	trace := &Trace{Version: batch.Version, Backend: batch.Backend, Cached: batch.Cached}
	for _, name := range names {
		verdict, judged := verdicts[name]
		if !judged {
			return nil, errChanged(l.file(name))
		}
		trace.logs = append(trace.logs, judgedLog{name, l.file(name), verdict})
	}
	return trace, nil
}

// namesOf returns the logs of an entry. The first also has those that came too late for one of their own.
func (l *logs) namesOf(entry int) ([]string, error) {
	if entry > 0 {
		return l.names[entry : entry+1], nil
	}
	now, err := l.match()
	if err != nil {
		return nil, err
	}
	hasEntry := func(name string) bool {
		_, found := slices.BinarySearch(l.names, name)
		return found
	}
	names := slices.Concat(l.names[:min(1, len(l.names))], slices.DeleteFunc(now, hasEntry))
	if len(names) == 0 {
		return nil, fmt.Errorf("no file matches %s, from the test's package; "+
			"write the logs first, or correct the glob", l.glob)
	}
	return names, nil
}

// snapshotWith returns one in which the named logs are as they are now. It looks at the
// others again only if one of those has changed.
func (l *logs) snapshotWith(names []string) (snapshot, error) {
	l.lock.Lock()
	defer l.lock.Unlock()
	changed := false
	for _, name := range names {
		_, digest, err := readLog(l.file(name))
		if err != nil {
			return snapshot{}, err
		}
		changed = changed || digest != l.seen.digests[name]
	}
	if !changed {
		return l.seen, nil
	}
	all, _ := l.match() // the first entry reports the error
	digests := map[string]string{}
	for _, name := range all {
		_, digest, err := readLog(l.file(name))
		if err == nil {
			digests[name] = digest
		}
	}
	l.seen = snapshot{digests, digestOf(fmt.Appendf(nil, "%q", digests))}
	return l.seen, nil
}

func digestOf(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data)) }

func readLog(file string) (data []byte, digest string, err error) {
	quintexec.DependOn(file)
	quintexec.DependOn(path.Dir(file))
	opened, err := os.Open(gotest.FromPackage(file))
	if err != nil {
		return nil, "", err
	}
	defer opened.Close() //nolint:errcheck // it is only read
	info, err := opened.Stat()
	if err != nil {
		return nil, "", err
	}
	if info.Size() > recorded.MaxFileSize {
		return nil, "", fmt.Errorf("%s has more than %d MiB; record shorter runs, or leave other records out of it",
			file, recorded.MaxFileSize>>20)
	}
	data = make([]byte, info.Size())
	_, err = io.ReadFull(opened, data)
	return data, digestOf(data), err
}

// search judges all the logs at once. Its report has their verdicts by name, so the cache keeps those.
func (l *logs) search(spec quintexec.Spec, seen snapshot) quintexec.Search {
	search := quintexec.Search{Spec: spec, Name: verdictLayout + " " + seen.digest}
	search.Find = func(ctx context.Context, st *quintexec.Steerer, _ quintexec.Keep) (string, error) {
		resumable, ways, err := st.Resumable()
		if err != nil {
			return "", err
		}
		readers := map[string]recorded.Log{}
		for name, digest := range seen.digests {
			readers[name] = func() ([]byte, error) { return readUnchanged(l.file(name), digest) }
		}
		verdicts, err := recorded.Judge(ctx, resumable, ways, readers)
		if err != nil {
			return "", err
		}
		text, err := json.Marshal(verdicts)
		return string(text), err
	}
	return search
}

func readUnchanged(file, digest string) ([]byte, error) {
	data, now, err := readLog(file)
	if err == nil && now != digest {
		return nil, errChanged(file)
	}
	return data, err
}

func errChanged(file string) error {
	return fmt.Errorf("%s changed while it was being judged; let its writer finish first", file)
}

func (l *logs) verdictsIn(batch *quintexec.Batch) (map[string]recorded.Verdict, error) {
	l.lock.Lock()
	defer l.lock.Unlock()
	if l.batch == batch {
		return l.verdicts, nil
	}
	var verdicts map[string]recorded.Verdict
	if err := json.Unmarshal([]byte(batch.Report), &verdicts); err != nil {
		return nil, errors.Join(quintexec.ErrCache, err)
	}
	l.batch, l.verdicts = batch, verdicts
	return verdicts, nil
}
