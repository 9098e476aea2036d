package quintexec_test

import (
	"context"
	"os"
	"path/filepath"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"golang.org/x/sync/errgroup"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/quintexec"
)

var _ = Describe("Find", func() {
	BeforeEach(func() {
		setenv("QUINT_BIN", "QUINT_INSTALL", "PATH="+home+"/path", "HOME="+home, "XDG_CACHE_HOME="+home+"/user")
	})
	find := func(ctx context.Context) (*quintexec.Quint, error) { return runner.Find(ctx, "project/specs", true) }

	It("prefers QUINT_BIN, then the nearest node_modules, then PATH", func(ctx context.Context) {
		for _, name := range []string{"path/quint", "node_modules/.bin/quint", "project/node_modules/.bin/quint"} {
			path := program(name, "quint 0.35.0")
			Expect(find(ctx)).To(HaveField("Path", path))
		}
		useStandIn("0.33.0")
		Expect(find(ctx)).To(And(HaveField("Origin", "QUINT_BIN"), HaveField("Version", "0.33.0")))
		Expect(notices()).To(BeEmpty())
	})

	It("takes no other Quint when QUINT_BIN is wrong", func(ctx context.Context) {
		program("path/quint", "quint 0.35.0")
		setenv("QUINT_BIN=no-quint")
		_, err := find(ctx)
		expectError(err, quintexec.ErrNotFound, "bin-missing")
		useStandIn("what?")
		_, err = find(ctx)
		expectError(err, quintexec.ErrNotFound, "bin-other")
	})

	It("refuses an old Quint", func(ctx context.Context) {
		useStandIn("0.32.9")
		_, err := find(ctx)
		expectError(err, quintexec.ErrTooOld, "too-old")
	})

	It("tells once of a newer Quint, and asks its version once", func(ctx context.Context) {
		useStandIn("0.100.0")
		must(find(ctx))
		must(find(ctx))
		Expect(notices()).
			To(ConsistOf("Quint 0.100.0 is newer than 0.35.0, the newest that this library was tested with"))
		Expect(calls("--version")).To(HaveLen(1))
	})

	It("does without the tuning that a Node refuses", func(ctx context.Context) {
		write("pkg/package.json", `{"name": "@informalsystems/quint", "version": "0.35.0"}`)
		setenv("QUINT_BIN=" + write(home+"/pkg/dist/src/cli.js", ""))
		write("path/node", "#!/bin/sh\ncase $1 in --*) exit 9;; esac\nfor last; do :; done; echo '{}' >\"$last\"\n")
		Expect(runner.Typecheck(ctx, write("m.qnt", "module m {}"))).To(MatchJSON("{}"))
	})

	It("reads an npm package's version without Node, and says when Node is missing", func(ctx context.Context) {
		write("pkg/package.json", `{"name": "@informalsystems/quint", "version": "0.34.1"}`)
		setenv("QUINT_BIN=" + write(home+"/pkg/dist/src/cli.js", ""))
		Expect(find(ctx)).To(HaveField("Version", "0.34.1"))
		_, err := runner.Typecheck(ctx, write("m.qnt", "module m {}"))
		expectError(err, quintexec.ErrNotFound, "no-node")
	})

	It("looks through npm's shims for Windows, and refuses any other batch file", func(ctx context.Context) {
		write("node_modules/@informalsystems/quint/package.json",
			`{"name": "@informalsystems/quint", "version": "0.33.1"}`)
		for _, shim := range []string{"node_modules/.bin/quint.cmd", "quint.CMD"} {
			setenv("QUINT_BIN=" + program(shim, "quint 0.35.0"))
			Expect(find(ctx)).To(HaveField("Version", "0.33.1"))
		}
		setenv("QUINT_BIN=" + program("other/quint.bat", "quint 0.35.0"))
		_, err := find(ctx)
		expectError(err, quintexec.ErrNotFound, "bin-batch")
	})

	It("says what to install where there is no npm", func(ctx context.Context) {
		_, err := find(ctx)
		expectError(err, quintexec.ErrNotFound, "no-npm")
	})

	Describe("with only npm", func() {
		BeforeEach(func() { program("path/npm", "npm") })
		installed := func() []string {
			return glob(filepath.Join(must(os.UserCacheDir()), "quint-connect-ginkgo", "quint-*"))
		}

		It("installs the pinned version once, from its lock file, and says so", func(ctx context.Context) {
			var group errgroup.Group
			for range 5 {
				group.Go(func() error { _, err := find(ctx); return err })
			}
			Expect(group.Wait()).To(Succeed())
			Expect(calls("ci")).To(ConsistOf(HaveField("Args", ContainElement("--ignore-scripts"))))
			Expect(notices()).To(ConsistOf(ContainSubstring("version 0.35.0 is installed with npm")))
			Expect(installed()).To(ConsistOf(HaveSuffix("quint-0.35.0")))
			Expect(os.ReadFile(installed()[0] + "/package-lock.json")).To(ContainSubstring(`"version": "0.35.0"`))
			setenv("QUINT_INSTALL=off")
			Expect(find(ctx)).To(HaveField("Path", HavePrefix(installed()[0])))
		})

		It("installs nothing unless it may", func(ctx context.Context) {
			Expect(runner.Find(ctx, ".", false)).Error().To(MatchError(quintexec.ErrNotFound))
			setenv("QUINT_INSTALL=off")
			_, err := find(ctx)
			expectError(err, quintexec.ErrNotFound, "install-off")
			setenv("QUINT_INSTALL=no")
			Expect(find(ctx)).Error().To(MatchError(quintexec.ErrSetting))
			Expect(calls("")).To(BeEmpty())
		})

		It("keeps nothing of an installation that fails", func(ctx context.Context) {
			follow(script{Code: 1, Output: "npm error code ENOTFOUND"})
			_, err := find(ctx)
			expectError(err, quintexec.ErrNotFound, "install-failed")
			Expect(installed()).To(BeEmpty())
		})

		It("starts afresh after a kill in the middle of the installation", func(ctx context.Context) {
			write(request.File, "module m {}")
			killClient()
			Expect(installed()).To(ConsistOf(HaveSuffix(".tmp")))
			Expect(contents(runner.Simulate(ctx, request))).To(HaveLen(4))
			Expect(calls("ci")).To(HaveLen(2))
			Expect(installed()).To(ConsistOf(HaveSuffix("quint-0.35.0")))
		})
	})
})
