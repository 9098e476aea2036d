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
)

// Quint is an installation of Quint.
type Quint struct {
	Path, Version string
	// Origin says why it is this one.
	Origin string

	env      environment // in which it was found, and runs
	script   string      // the npm package's program, which Node runs directly
	identity string      // changes when the program does
}

func (q *Quint) atLeast(version string) bool {
	release, _, _ := strings.Cut(q.Version, "-")
	return semver.Compare("v"+release, "v"+version) >= 0
}

// Find returns the Quint that specs in dir run with: QUINT_BIN, or else the
// first of node_modules/.bin from dir upwards, PATH, and the pinned version. It
// installs that last one if install is set and QUINT_INSTALL allows.
func (r *Runner) Find(ctx context.Context, dir string, install bool) (*Quint, error) {
	env, err := r.environment()
	if err != nil {
		return nil, err
	}
	return r.find(ctx, env, env.abs(dir), install)
}

func (r *Runner) find(ctx context.Context, env environment, dir string, install bool) (*Quint, error) {
	path, origin, err := r.locate(ctx, env, dir, install)
	if err != nil {
		return nil, err
	}
	q := &Quint{Path: path, Origin: origin, env: env}
	if err := q.identify(ctx); err != nil {
		return nil, err
	}
	if !q.atLeast(oldestVersion) {
		return nil, errorf(ErrTooOld, "%s (%s) is version %s, and %s or newer is needed; "+
			"run npm install %s@%s, or set QUINT_BIN to a newer one",
			q.Path, q.Origin, q.Version, oldestVersion, packageName, pinnedVersion)
	}
	if semver.Compare("v"+q.Version, "v"+pinnedVersion) > 0 {
		r.notice("Quint %s is newer than %s, the newest that this library was tested with", q.Version, pinnedVersion)
	}
	return q, nil
}

func (r *Runner) locate(ctx context.Context, env environment, dir string, install bool) (path, why string, err error) {
	setting := env.get("QUINT_INSTALL")
	if setting != "" && setting != "on" && setting != "off" {
		return "", "", errorf(ErrSetting, "QUINT_INSTALL is %q; it must be off, on or unset", setting)
	}
	name := env.get("QUINT_BIN")
	if name != "" {
		path, err = env.program(name)
		if err != nil {
			err = errorf(ErrNotFound, "QUINT_BIN cannot be run (%v); correct or unset it", err)
		}
		return path, "QUINT_BIN", err
	}
	for below := ""; dir != below; dir, below = filepath.Dir(dir), dir {
		if path, ok := quintIn(dir); ok {
			return path, "the nearest node_modules", nil
		}
	}
	path, err = env.program("quint")
	if err == nil {
		return path, "PATH", nil
	}
	path, err = r.pinned(ctx, env, install)
	return path, "the pinned version, as no other was found", err
}

func binIn(dir string) string { return filepath.Join(dir, "node_modules", ".bin", "quint") }

// quintIn returns the Quint that npm installed in dir, if there is one.
func quintIn(dir string) (string, bool) {
	path, err := exec.LookPath(binIn(dir))
	return path, err == nil
}

// identify learns the version from the npm package, or else from the program.
func (q *Quint) identify(ctx context.Context) error {
	target, err := filepath.EvalSymlinks(q.Path)
	if err != nil {
		return errorf(ErrNotFound, "%v", err)
	}
	extension := strings.ToLower(filepath.Ext(target))
	batchFile := extension == ".cmd" || extension == ".bat"
	if batchFile {
		target = behindShim(target)
	}
	if version, ok := packageVersion(target); ok {
		q.Version, q.script, q.identity = version, target, version
		return nil
	}
	if batchFile {
		return errorf(ErrNotFound, "%s (%s) is a batch file, which would read Quint's arguments as commands; "+
			"set QUINT_BIN to npm's quint.cmd or to an .exe", q.Path, q.Origin)
	}
	return q.identifyProgram(ctx, target)
}

// behindShim returns the script that npm's shim for Windows, local or global, would run.
func behindShim(shim string) string {
	dir := filepath.Dir(shim)
	modules := filepath.Join(dir, "node_modules")
	if filepath.Base(dir) == ".bin" {
		modules = filepath.Dir(dir)
	}
	return filepath.Join(modules, packageName, "dist", "src", "cli.js")
}

// packageVersion returns the version of the npm package, if script is its program.
func packageVersion(script string) (string, bool) {
	var manifest struct{ Name, Version string }
	text, _ := os.ReadFile(filepath.Join(script, "..", "..", "..", "package.json"))
	if err := json.Unmarshal(text, &manifest); err != nil {
		return "", false
	}
	return manifest.Version, manifest.Name == packageName && filepath.Base(script) == "cli.js"
}

var versionLine = regexp.MustCompile(`(?m)^v?(\d+\.\d+\.\d+\S*)\s*$`)

// identifyProgram asks for the version. The answer is kept for only an hour, as
// the program may be a wrapper whose target changes.
func (q *Quint) identifyProgram(ctx context.Context, target string) error {
	info, err := os.Stat(target)
	if err != nil {
		return errorf(ErrNotFound, "%v", err)
	}
	store, err := q.env.store()
	if err != nil {
		return err
	}
	file := fmt.Sprint("program ", target, " ", info.Size(), " ", info.ModTime().UnixNano())
	version, age := store.Note(file)
	if !versionLine.MatchString(version) || age > time.Hour {
		version, err = q.askVersion(ctx)
		if err != nil {
			return err
		}
		_ = store.SetNote(file, version) // without the note, it is asked again
	}
	q.Version, q.identity = version, file+" "+version
	return nil
}

func (q *Quint) askVersion(ctx context.Context) (string, error) {
	exit, err := q.start(ctx, q.env.dir, nil, "--version")
	if err != nil {
		return "", err
	}
	match := versionLine.FindStringSubmatch(exit.Output)
	if exit.Code != 0 || match == nil {
		e := errorf(ErrNotFound, "%s (%s) does not answer --version as Quint does (%s)",
			q.Path, q.Origin, exit.Status)
		e.Output = exit.Output
		return "", e
	}
	return match[1], nil
}
