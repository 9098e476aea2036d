// Package invocation works out how the user ran the test, so that a command
// line can be printed that runs a part of it again.
package invocation

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"al.essio.dev/pkg/shellescape"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/qcginkgo/internal/gotest"
)

// parent returns the path of a file that describes the process that started the test.
// Only Linux has these.
func parent(file string) string { return filepath.Join("/proc", strconv.Itoa(os.Getppid()), file) }

func parentArgs() []string {
	line, _ := os.ReadFile(parent("cmdline"))
	return strings.Split(string(line), "\x00")
}

// Repeats reports whether Ginkgo will run the suite again with a new seed.
func Repeats() bool {
	return slices.ContainsFunc(parentArgs(), regexp.MustCompile(`^--?(until-it-fails|repeat)\b`).MatchString)
}

// BuildTags returns the -tags that the test was built with.
func BuildTags() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, setting := range info.Settings {
			if setting.Key == "-tags" {
				return setting.Value
			}
		}
	}
	return ""
}

// Focus returns a POSIX command line that runs the spec with the given text
// under env, a list of NAME=value, from the folder that the user is in. It skips
// the specs in longer, whose texts end in the same way.
func Focus(text string, longer, env []string) string {
	var words []string
	for _, setting := range env {
		name, value, _ := strings.Cut(setting, "=")
		words = append(words, name+"="+shellescape.Quote(value))
	}
	var tags []string
	if BuildTags() != "" {
		tags = []string{"--tags", shellescape.Quote(BuildTags())}
	}
	// filters returns the focus and the skips. The format spells a flag from its name and its value.
	filters := func(format string) []string {
		flags := []string{fmt.Sprintf(format, "focus", shellescape.Quote(literal(text)+"$"))}
		for _, other := range longer {
			flags = append(flags, fmt.Sprintf(format, "skip", shellescape.Quote(" "+literal(other)+"$")))
		}
		return flags
	}
	dir, near := packagePath()
	var command []string
	if near && !startedByGinkgo() {
		command = slices.Concat([]string{"go test"}, tags, []string{shellescape.Quote(dir)}, filters("-ginkgo.%s=%s"))
	} else {
		target := shellescape.Quote(suite(dir))
		command = slices.Concat([]string{ginkgoCommand()}, tags, filters("--%s %s"), []string{target})
	}
	return strings.Join(append(words, command...), " ")
}

// suite returns the package's folder or, if Ginkgo was given the test already
// compiled, that file.
func suite(dir string) string {
	name := filepath.Base(os.Args[0])
	if slices.ContainsFunc(parentArgs(), func(arg string) bool { return filepath.Base(arg) == name }) {
		return dir + "/" + name
	}
	return dir
}

// startedByGinkgo reports whether the ginkgo command, which always passes a seed, started the test.
func startedByGinkgo() (seeded bool) {
	flag.Visit(func(f *flag.Flag) { seeded = seeded || f.Name == "ginkgo.seed" })
	program, err := os.Readlink(parent("exe"))
	return seeded && (err != nil || filepath.Base(program) != "go")
}

// ginkgoCommand returns how to start Ginkgo. It prefers the one that is running
// to one in PATH, which may be of another version.
func ginkgoCommand() string {
	program, _ := os.Readlink(parent("exe"))
	running := filepath.Base(program) == "ginkgo"
	inPath, err := exec.LookPath("ginkgo")
	target, _ := filepath.EvalSymlinks(inPath)
	switch {
	case err == nil && (!running || target == program):
		return "ginkgo"
	case running && !builtByGo.MatchString(program):
		return shellescape.Quote(program)
	}
	return "go tool ginkgo"
}

// builtByGo matches a program in Go's build cache or in its temporary folder.
var builtByGo = regexp.MustCompile(`-d/[^/]+$|/go-build\d*/`)

// packagePath returns the package's folder as seen from the user's, if that is
// known and contains it, and else its absolute path. It is near, so that go test
// can be given the path, unless the user is known to be elsewhere.
func packagePath() (path string, near bool) {
	from, err := os.Readlink(parent("cwd"))
	here := gotest.PhysicalDir
	relative, _ := filepath.Rel(from, here)
	switch {
	case err != nil || !filepath.IsLocal(relative):
		return filepath.ToSlash(gotest.PackageDir), err != nil
	case relative == ".":
		return ".", true
	}
	return "./" + relative, true
}

// literal returns a regular expression for text that is itself one printable line.
func literal(text string) string {
	var b strings.Builder
	for _, r := range regexp.QuoteMeta(text) {
		if unicode.IsPrint(r) {
			b.WriteRune(r)
		} else {
			fmt.Fprintf(&b, `\x{%x}`, r)
		}
	}
	return b.String()
}
