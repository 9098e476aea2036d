package source

import (
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
)

var sink int

func named(first, second int) { sink = first - second }

func generic[T any](item T, count int) { sink = count }

func within[T any]() any { return func(item T) { sink++ } }

func inGeneric[T any]() any { return generic[T] }

func twice(inner int) int { return 2 * inner }

// inlinable may be inlined with its literal, which then has two copies.
func inlinable(outer int) any { return func(by int) { sink = by + outer } }

type counter struct{}

func (counter) Add(by int) { sink += by }

func TestParameterNames(t *testing.T) {
	pair := []any{func(left int) {}, func(right int) {}}
	alike := []any{func(same int) {}, func(same string) {}}
	unlike := []any{func(one int) {}, func(other int) error { return nil }}
	for _, c := range []struct {
		name        string
		fn          any
		want, fault string
	}{
		{"a named function", named, "first second", ""},
		{"blank parameters", func(_ int, a, _ string) {}, "_ a _", ""},
		{"unnamed parameters", func(int, string) {}, " ", ""},
		{"a generic function", generic[string], "item count", ""},
		{"a literal in a generic function", within[int](), "item", ""},
		{"a literal in an inlined function", inlinable(1), "by", ""},
		{"a long signature", func(
			owner string, // who
			amount,
			fee int,
		) {
			t.Log(owner, amount, fee)
		}, "owner amount fee", ""},
		{"a leaf", func(a, b int) {

			sink = a - b
		}, "a b", ""},
		{"a leaf that starts with an inlined call", func(outer int) int {
			return twice(outer)
		}, "outer", ""},
		{"a leaf that starts with a literal of its own type", func(a, b int) int {
			return func(b, a int) int { return b - a }(a, b)
		}, "a b", ""},
		{"literals on a line that agree", alike[1], "same", ""},
		{"literals on a line with other results", unlike[1], "other", ""},
		{"two literals on a line", pair[1], "", "several functions start at function_test.go:"},
		{"a method value", counter{}.Add, "", "a method value"},
		{"a reflected method", reflect.ValueOf(counter{}).Method(0).Interface(), "", "a method value"},
		{"a made function", reflect.MakeFunc(reflect.TypeOf(named), nil).Interface(), "", "reflection"},
		{"a generic function within another", inGeneric[int](), "", "no such function"},
		{"a missing source", moved, "", "the source cannot be read"},
	} {
		names, err := ParameterNames(reflect.ValueOf(c.fn))
		got := strings.Join(names, " ")
		errorFits := c.fault == ""
		if err != nil {
			errorFits = c.fault != "" && strings.Contains(err.Error(), c.fault)
		}
		if got != c.want || !errorFits {
			t.Errorf("%s: got %q, %v; want %q, %q", c.name, got, err, c.want, c.fault)
		}
	}
}

// The compiler's own -trimpath does to one package what the go command's does
// to all, and so spares a build of the standard library.
func TestParameterNamesInOtherBuilds(t *testing.T) {
	if os.Getenv("THOROUGH") == "" {
		t.Skip("it is slow; set THOROUGH=1 to run it")
	}
	dir, err := os.Getwd()
	if err != nil {
		t.Fatal(err)
	}
	trim := "-gcflags=-trimpath=" + dir + "=>" + reflect.TypeFor[counter]().PkgPath()
	for _, flags := range [][]string{{trim}, {"-cover", "-gcflags=-N -l"}} {
		args := slices.Concat([]string{"test", "-vet=off", "-count=1", "-v", "-run=^TestParameterNames$"}, flags)
		out, err := exec.Command("go", args...).CombinedOutput()
		if err != nil || !strings.Contains(string(out), "--- PASS") {
			t.Errorf("go %q: %v\n%s", args, err, out)
		}
	}
}

func TestModules(t *testing.T) {
	top := t.TempDir()
	t.Setenv("GOMODCACHE", filepath.Join(top, "cache"))
	t.Setenv("GOWORK", "")
	for name, text := range map[string]string{
		"go.work":        "use (\n./app\n./sibling\n)",
		"sibling/go.mod": "module example.com/sibling",
		"app/go.mod": `module app
			require example.com/Lib v1.2.3
			require example.com/sibling v1.0.0
			require example.com/forked v1.0.0
			replace example.com/forked => ../fork`,
		"app/vendor/example.com/vendored/v.go": "",
	} {
		file := filepath.Join(top, name)
		if os.MkdirAll(filepath.Dir(file), 0o777) != nil || os.WriteFile(file, []byte(text), 0o666) != nil {
			t.Fatal("cannot write", file)
		}
	}
	m := readModules(filepath.Join(top, "app", "inner"))
	for importPath, want := range map[string]string{
		"app/store":               "app/store",
		"example.com/Lib/x":       "cache/example.com/!lib@v1.2.3/x",
		"example.com/forked":      "fork",
		"example.com/sibling/sub": "sibling/sub",
		"example.com/vendored":    "app/vendor/example.com/vendored",
		"sync":                    "",
	} {
		got, ok := m.find(importPath)
		if ok != (want != "") || ok && got != filepath.Join(top, want) {
			t.Errorf("%s is in %q, want %q", importPath, got, want)
		}
	}
}

// The line directive stands for a source that is gone, and so must come last.
//
//line gone.go:1
func moved(by int) { sink = by }
