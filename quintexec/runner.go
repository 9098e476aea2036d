package quintexec

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/quintexec/internal/cache"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/quintexec/internal/imports"
)

// Runner runs Quint. The zero Runner is ready to use, by many goroutines at
// once. Nothing that a call starts, process or goroutine, outlives it.
type Runner struct {
	// Env is the environment, in the form of [os.Environ], and Dir the folder that
	// relative paths start from. They decide the settings, where programs and
	// the cache are found, and what Quint inherits. Left empty, each is the
	// process's own at the time of a call; set both where a test may change those
	// while a call is under way.
	Env []string
	Dir string

	// Notice, if not nil, is told once of each thing that the user should know,
	// such as an installation or a change of backend.
	Notice func(text string)
	// Progress, if not nil, is told now and then what the longest wait is for.
	Progress func(text string)

	noticed sync.Map
	waits   waits
	// longWaiting counts the long jobs that wait for a slot.
	longWaiting atomic.Int32
}

func (r *Runner) notice(format string, args ...any) {
	text := fmt.Sprintf(format, args...)
	_, again := r.noticed.LoadOrStore(text, true)
	if !again && r.Notice != nil {
		r.Notice(text)
	}
}

// Spec says what Quint runs. Only File is required.
type Spec struct {
	File string
	// Main is the module, and Init and Step are its actions. Empty means Quint's default.
	Main, Init, Step string
	// Backend is "rust" or "typescript". If it is empty, Rust is used if its
	// evaluator can be had, and otherwise TypeScript, with a notice.
	Backend string
}

// Fingerprint returns a text that changes whenever a spec or one of its imports
// does, other than in line ends, wherever the files are. It has go test depend on the imports.
func Fingerprint(file string) (string, error) {
	s, err := new(Runner).read(Spec{File: file})
	if err != nil {
		return "", err
	}
	for _, f := range s.files[1:] {
		DependOn(f.Path)
	}
	return s.digest(true), nil
}

// session is one request under way.
type session struct {
	Spec
	runner *Runner
	env    environment
	quint  *Quint
	store  cache.Cache
	dir    string // the spec's folder, where Quint runs
	files  []imports.File
}

// open reads the spec, shows it to go test's own cache, and finds Quint.
func (r *Runner) open(ctx context.Context, spec Spec) (*session, error) {
	s, err := r.read(spec)
	if err != nil {
		return nil, err
	}
	DependOn(s.env.abs(s.File))
	for _, f := range s.files {
		DependOn(f.Path)
	}
	s.store, err = s.env.store()
	if err != nil {
		return nil, err
	}
	s.quint, err = r.find(ctx, s.env, s.dir, true)
	return s, err
}

// read returns a session that has the spec's files, and no Quint or cache yet.
func (r *Runner) read(spec Spec) (*session, error) {
	env, err := r.environment()
	if err != nil {
		return nil, err
	}
	s := &session{Spec: spec, runner: r, env: env}
	s.dir, err = filepath.EvalSymlinks(env.abs(filepath.Dir(s.File))) // as Node will see it
	if err == nil {
		s.files, err = imports.Read(filepath.Join(s.dir, filepath.Base(s.File)))
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	if err != nil {
		return nil, errorf(ErrSpec, "%s cannot be read (%v); "+
			"the path is taken from the working folder, which for a test is its package", s.File, err)
	}
	return s, nil
}

// at returns a session on the file at an absolute path, as that file is now.
func (s *session) at(path string) (*session, error) {
	files, err := imports.Read(path)
	if err != nil {
		return nil, errorf(ErrSpec, "%s can no longer be read; run again", s.display(path))
	}
	other := *s
	other.Spec, other.dir, other.files = Spec{File: s.display(path)}, filepath.Dir(path), files
	return &other, nil
}

// digest covers the content of the spec's files and their places relative to it.
func (s *session) digest(anyLineEnds bool) string {
	var parts []string
	for _, f := range s.files {
		name, _ := filepath.Rel(s.dir, f.Path)
		text := string(f.Text)
		if anyLineEnds {
			text = strings.ReplaceAll(strings.TrimPrefix(text, "\uFEFF"), "\r\n", "\n")
		}
		parts = append(parts, filepath.ToSlash(name), strconv.FormatBool(f.Text != nil), text)
	}
	return cache.Key(parts...)
}

// key covers all that decides what a call of Quint writes.
func (s *session) key(args []string) string {
	const layout = "5"
	retry, set := s.env.lookup(RetryVariable) // to Quint, empty means 0
	parts := []string{layout, s.digest(false), s.quint.identity, retry, strconv.FormatBool(set)}
	return cache.Key(append(parts, args...)...)
}

// RetryVariable names Quint's own environment variable that changes which picks
// it makes.
const RetryVariable = "QUINT_RETRY_NONDET_SMALLER_THAN"

// display returns a path from Quint as the user would write it.
func (s *session) display(path string) string {
	relative, err := filepath.Rel(s.dir, path)
	if err != nil {
		return path
	}
	return filepath.ToSlash(filepath.Join(filepath.Dir(s.File), relative))
}
