package quintexec

import (
	"context"
	"embed"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/quintexec/internal/cache"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/quintexec/internal/proc"
)

//go:embed pinned/package.json pinned/package-lock.json
var pinnedFiles embed.FS

// pinned returns the path of the pinned Quint in the user's cache directory.
func (r *Runner) pinned(ctx context.Context, env environment, install bool) (string, error) {
	root, err := env.userFolder()
	if err != nil {
		return "", noQuint("there is no cache directory to install it in")
	}
	home := filepath.Join(root, "quint-"+pinnedVersion)
	if path, ok := quintIn(home); ok {
		return path, nil
	}
	npm, err := env.program("npm")
	switch {
	case env.get("QUINT_INSTALL") == "off":
		return "", noQuint("QUINT_INSTALL=off forbids installing it")
	case err != nil:
		return "", noQuint("there is no npm to install it with")
	case !install:
		return "", noQuint("version " + pinnedVersion + " will be installed in " + home + " when it is first needed")
	}

	defer r.waiting("the installation of Quint " + pinnedVersion)()
	unlock, err := cache.Cache(root).Lock(ctx, "install")
	if errors.Is(err, ErrCache) {
		return "", noQuint(root + " cannot be written")
	}
	if err != nil {
		return "", err
	}
	defer unlock()
	if path, ok := quintIn(home); ok { // another process installed it meanwhile
		return path, nil
	}
	r.notice("Quint was not found, so version %s is installed with npm in %s (QUINT_INSTALL=off forbids this)",
		pinnedVersion, home)
	output, err := installIn(ctx, env, home, npm)
	if err == nil {
		return exec.LookPath(binIn(home))
	}
	if ctx.Err() != nil {
		return "", err
	}
	e := noQuint("installing it failed (" + err.Error() + ")")
	e.Output = output
	return "", e
}

// noQuint says why the pinned version cannot stand in for a missing Quint.
func noQuint(why string) *Error {
	return errorf(ErrNotFound, "none is in node_modules or on PATH, and %s; "+
		"with Node.js 26 or newer, run npm install --global %s@%s", why, packageName, pinnedVersion)
}

// installIn installs beside home and then renames, so home is whole or absent.
func installIn(ctx context.Context, env environment, home, npm string) (output string, err error) {
	scratch := home + ".tmp"
	defer os.RemoveAll(scratch) //nolint:errcheck // the next installation removes it
	files, err := fs.Sub(pinnedFiles, "pinned")
	if err != nil {
		return "", err
	}
	if err := errors.Join(os.RemoveAll(scratch), os.RemoveAll(home), os.CopyFS(scratch, files)); err != nil {
		return "", err
	}
	exit, err := proc.Run(ctx, scratch, env.vars, npm,
		"ci", "--ignore-scripts", "--no-audit", "--no-fund", "--bin-links", "--global=false")
	if err != nil {
		return "", err
	}
	if exit.Code != 0 {
		return exit.Output, errors.New("npm ci: " + exit.Status)
	}
	if _, ok := quintIn(scratch); !ok {
		return exit.Output, errors.New("npm ci left no quint in node_modules")
	}
	return exit.Output, os.Rename(scratch, home)
}
