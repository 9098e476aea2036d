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
func (r *Runner) pinned(ctx context.Context, install, forbidden bool) (string, error) {
	missing := func(why string) *Error {
		return errorf(ErrNotFound, "none is in node_modules or on PATH, and %s; with Node.js 20 or newer, run npm install --global %s@%s; %s",
			why, packageName, pinnedVersion, committedOnly)
	}
	root, err := userFolder()
	if err != nil {
		return "", missing("there is no cache directory to install it in")
	}
	home := filepath.Join(root, "quint-"+pinnedVersion)
	if path, err := exec.LookPath(binIn(home)); err == nil {
		return path, nil
	}
	npm, err := exec.LookPath("npm")
	switch {
	case forbidden:
		return "", missing("QUINT_INSTALL=off forbids installing it")
	case err != nil:
		return "", missing("there is no npm to install it with")
	case !install:
		return "", missing("version " + pinnedVersion + " will be installed in " + home + " when it is first needed")
	}
	defer r.waiting("the installation of Quint " + pinnedVersion)()
	unlock, err := cache.Cache(root).Lock(ctx, "install")
	if err != nil {
		if ctx.Err() == nil {
			err = missing(root + " cannot be written")
		}
		return "", err
	}
	defer unlock()
	if path, err := exec.LookPath(binIn(home)); err == nil {
		return path, nil
	}
	r.notice("Quint was not found, so version %s is installed with npm in %s (QUINT_INSTALL=off forbids this)", pinnedVersion, home)
	output, err := installIn(ctx, home, npm)
	if err == nil {
		return exec.LookPath(binIn(home))
	}
	if ctx.Err() != nil {
		return "", err
	}
	e := missing("installing it failed (" + err.Error() + ")")
	e.Output = output
	return "", e
}

// installIn installs beside home and then renames, so home is whole or absent.
func installIn(ctx context.Context, home, npm string) (output string, err error) {
	scratch := home + ".tmp"
	defer os.RemoveAll(scratch) //nolint:errcheck // the next installation removes it
	files, err := fs.Sub(pinnedFiles, "pinned")
	if err == nil {
		err = errors.Join(os.RemoveAll(scratch), os.RemoveAll(home), os.CopyFS(scratch, files))
	}
	var exit proc.Exit
	if err == nil {
		exit, err = proc.Run(ctx, scratch, nil, npm, "ci", "--ignore-scripts", "--no-audit", "--no-fund", "--bin-links", "--global=false")
	}
	if err == nil && exit.Code != 0 {
		err = errors.New("npm ci: " + exit.Status)
	}
	if err == nil {
		_, err = exec.LookPath(binIn(scratch))
	}
	if err == nil {
		err = os.Rename(scratch, home)
	}
	return exit.Output, err
}
