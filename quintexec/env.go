package quintexec

import (
	"cmp"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// environment is the variables and the working folder of one request. Nothing
// else in the package reads those of the process, which a test may change.
type environment struct {
	vars []string
	dir  string
}

// environment returns the Runner's own, and the process's where it has none.
func (r *Runner) environment() (environment, error) {
	env := environment{vars: r.Env}
	if env.vars == nil {
		env.vars = os.Environ()
	}
	var err error
	env.dir, err = filepath.Abs(r.Dir)
	return env, err
}

// lookup returns a variable, and whether it is set. The last setting wins.
func (e environment) lookup(name string) (string, bool) {
	_ = os.Getenv(name) // go test notes this, and runs again when the variable changes
	for _, setting := range slices.Backward(e.vars) {
		key, value, _ := strings.Cut(setting, "=")
		if key == name || runtime.GOOS == "windows" && strings.EqualFold(key, name) {
			return value, true
		}
	}
	return "", false
}

func (e environment) get(name string) string {
	value, _ := e.lookup(name)
	return value
}

// abs takes a relative path from the working folder.
func (e environment) abs(path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(e.dir, path)
}

// program is [exec.LookPath] in this environment. Its result is absolute.
func (e environment) program(name string) (string, error) {
	if filepath.Base(name) != name {
		return exec.LookPath(e.abs(name))
	}
	for _, dir := range filepath.SplitList(e.get("PATH")) {
		if !filepath.IsAbs(dir) {
			continue
		}
		path, err := exec.LookPath(filepath.Join(dir, name))
		if err == nil {
			return path, nil
		}
	}
	return "", &exec.Error{Name: name, Err: exec.ErrNotFound}
}

// home is [os.UserHomeDir] in this environment, or "".
func (e environment) home() string {
	if runtime.GOOS == "windows" {
		return e.get("USERPROFILE")
	}
	return e.get("HOME")
}

// userFolder returns our folder in what [os.UserCacheDir] is in this environment.
func (e environment) userFolder() (string, error) {
	var root string
	switch runtime.GOOS {
	case "windows":
		root = e.get("LocalAppData")
	case "darwin":
		root = filepath.Join(e.home(), "Library", "Caches")
	default:
		root = cmp.Or(e.get("XDG_CACHE_HOME"), filepath.Join(e.home(), ".cache"))
	}
	if !filepath.IsAbs(root) {
		return "", errors.New("the environment names no cache directory for this user")
	}
	return filepath.Join(root, "quint-connect-ginkgo"), nil
}

// temp is [os.TempDir] in this environment.
func (e environment) temp() string {
	if runtime.GOOS == "windows" {
		return e.abs(cmp.Or(e.get("TMP"), e.get("TEMP"), e.home()))
	}
	return e.abs(cmp.Or(e.get("TMPDIR"), "/tmp"))
}

// inScratch runs do in a new temporary folder, and then removes it.
func (e environment) inScratch(do func(dir string) error) error {
	dir, err := os.MkdirTemp(e.temp(), "qcginkgo-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir) //nolint:errcheck // it is in the system's temporary folder
	return do(dir)
}
