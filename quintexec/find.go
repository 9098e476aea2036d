package quintexec

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"golang.org/x/mod/semver"
)

const (
	oldestVersion = "0.33.0"
	pinnedVersion = "0.35.0"
	packageName   = "@informalsystems/quint"

	committedOnly = "to replay only committed traces, run ginkgo --label-filter=committed"
)

// Quint is an installation of Quint.
type Quint struct {
	Path, Version string
	// Origin says why it is this one.
	Origin string

	script   string // the npm package's program, which Node runs directly
	identity string // changes when the program does
}

func (q *Quint) atLeast(version string) bool {
	return semver.Compare("v"+strings.SplitN(q.Version, "-", 2)[0], "v"+version) >= 0
}

// Find returns the Quint that specs in dir run with: QUINT_BIN, or else the
// first of node_modules/.bin from dir upwards, PATH, and the pinned version. It
// installs that last one if install is set and QUINT_INSTALL allows.
func (r *Runner) Find(ctx context.Context, dir string, install bool) (*Quint, error) {
	q, err := r.locate(ctx, dir, install)
	if err != nil {
		return nil, err
	}
	if err := q.identify(ctx); err != nil {
		return nil, err
	}
	if !q.atLeast(oldestVersion) {
		return nil, errorf(ErrTooOld, "%s (%s) is version %s, and %s or newer is needed; run npm install %s@%s, or set QUINT_BIN to a newer one",
			q.Path, q.Origin, q.Version, oldestVersion, packageName, pinnedVersion)
	}
	if semver.Compare("v"+q.Version, "v"+pinnedVersion) > 0 {
		r.notice("Quint %s is newer than %s, the newest that this library was tested with", q.Version, pinnedVersion)
	}
	return q, nil
}

func (r *Runner) locate(ctx context.Context, dir string, install bool) (*Quint, error) {
	setting := os.Getenv("QUINT_INSTALL")
	if setting != "" && setting != "on" && setting != "off" {
		return nil, errorf(ErrSetting, "QUINT_INSTALL is %q; it must be off, on or unset", setting)
	}
	if name := os.Getenv("QUINT_BIN"); name != "" {
		path, err := exec.LookPath(name)
		if err != nil {
			return nil, errorf(ErrNotFound, "QUINT_BIN cannot be run (%v); correct or unset it; %s", err, committedOnly)
		}
		path, err = filepath.Abs(path)
		return &Quint{Path: path, Origin: "QUINT_BIN"}, err
	}
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	for below := ""; dir != below; dir, below = filepath.Dir(dir), dir {
		if path, err := exec.LookPath(binIn(dir)); err == nil {
			return &Quint{Path: path, Origin: "the nearest node_modules"}, nil
		}
	}
	if path, err := exec.LookPath("quint"); err == nil {
		return &Quint{Path: path, Origin: "PATH"}, nil
	}
	path, err := r.pinned(ctx, install, setting == "off")
	return &Quint{Path: path, Origin: "the pinned version, as no other was found"}, err
}

func binIn(dir string) string { return filepath.Join(dir, "node_modules", ".bin", "quint") }

var versionLine = regexp.MustCompile(`(?m)^v?(\d+\.\d+\.\d+\S*)\s*$`)

// identify learns the version from the npm package. Any other program is asked,
// and its answer is kept for an hour: it may be a wrapper whose target changes.
func (q *Quint) identify(ctx context.Context) error {
	target, err := filepath.EvalSymlinks(q.Path)
	if err != nil {
		return errorf(ErrNotFound, "%v", err)
	}
	root := filepath.Join(target, "..", "..", "..")
	extension := strings.ToLower(filepath.Ext(target))
	batchFile := extension == ".cmd" || extension == ".bat"
	if batchFile { // npm's shim on Windows, local or global
		root = filepath.Join(filepath.Dir(target), "node_modules", packageName)
		if filepath.Base(filepath.Dir(target)) == ".bin" {
			root = filepath.Join(target, "..", "..", packageName)
		}
		target = filepath.Join(root, "dist", "src", "cli.js")
	}
	var manifest struct{ Name, Version string }
	text, _ := os.ReadFile(filepath.Join(root, "package.json"))
	if json.Unmarshal(text, &manifest) == nil && manifest.Name == packageName && filepath.Base(target) == "cli.js" {
		q.Version, q.script, q.identity = manifest.Version, target, manifest.Version
		return nil
	}
	if batchFile {
		return errorf(ErrNotFound, "%s (%s) is a batch file, which would read Quint's arguments as commands; set QUINT_BIN to npm's quint.cmd or to an .exe", q.Path, q.Origin)
	}
	info, err := os.Stat(target)
	if err != nil {
		return errorf(ErrNotFound, "%v", err)
	}
	c, err := OpenCache()
	if err != nil {
		return err
	}
	file := fmt.Sprint("program ", target, " ", info.Size(), " ", info.ModTime().UnixNano())
	version, age := c.store.Note(file)
	if !versionLine.MatchString(version) || age > time.Hour {
		if version, err = q.askVersion(ctx); err != nil {
			return err
		}
		_ = c.store.SetNote(file, version) // then it is asked again
	}
	q.Version, q.identity = version, file+" "+version
	return nil
}

func (q *Quint) askVersion(ctx context.Context) (string, error) {
	exit, err := q.start(ctx, "", nil, "--version")
	if err != nil {
		return "", err
	}
	match := versionLine.FindStringSubmatch(exit.Output)
	if exit.Code != 0 || match == nil {
		e := errorf(ErrNotFound, "%s (%s) does not answer --version as Quint does (%s); %s", q.Path, q.Origin, exit.Status, committedOnly)
		e.Output = exit.Output
		return "", e
	}
	return match[1], nil
}
