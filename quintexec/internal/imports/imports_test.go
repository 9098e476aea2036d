package imports_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/quintexec/internal/imports"
)

var scans = map[string][]string{
	`import a.* from "a" import b(N = 1) as B from "../b"`: {"a", "../b"},
	"import a.*from /* \" */ // \"\n\"a\"":                 {"a"},
	`/* from "a" */ // from "b"`:                           nil,
	`val s = "// /*" import a.* from "a" /**/`:             {"a"},
	`val s = "\" import a.* from "a"`:                      {"a"},
	`{ from: "a" } f(from, "b") from / "c" afrom "d"`:      nil,
	"#! \"\nimport a.* from \"a\"":                         {"a"},
	"// note\rimport a.* from \"a\"":                       {"a"},
	"// \r\"\nimport a.* from \"a\"":                       {"a"},
	`from "`:                                               nil,
}

func TestScan(t *testing.T) {
	for text, want := range scans {
		if got := imports.Scan([]byte(text)); !slices.Equal(got, want) {
			t.Errorf("Scan(%q) = %q, want %q", text, got, want)
		}
	}
}

// FuzzScan hides arbitrary text in each kind of comment and in a string. That
// must neither add an import nor hide the one that follows. Among arbitrary
// text itself, each path found must stand there in quotes.
func FuzzScan(f *testing.F) {
	for text := range scans {
		f.Add(text, "lib/a")
	}
	f.Fuzz(func(t *testing.T, noise, path string) {
		without := func(text, chars string) string {
			for _, c := range chars {
				text = strings.ReplaceAll(text, string(c), " ")
			}
			return text
		}
		path = without(path, "\"\r")
		line, block := without(noise, "\r\n"), "/*"+strings.ReplaceAll(noise, "*/", "* /")+"*/"
		text := "#!" + line + "\nmodule m {" + block + `val s = "` + without(noise, `"`) + `" //` + line + "\n" +
			"import a.* from" + block + "//" + line + "\n\"" + path + "\"}"
		if got := imports.Scan([]byte(text)); !slices.Equal(got, []string{path}) {
			t.Errorf("Scan(%q) = %q, want only %q", text, got, path)
		}
		unix := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(noise)
		for _, found := range imports.Scan([]byte(noise)) {
			if quoted := `"` + found + `"`; !strings.Contains(noise, quoted) && !strings.Contains(unix, quoted) {
				t.Errorf("Scan(%q) made up %q", noise, found)
			}
		}
	})
}

func TestReadEndsOnACycleAndListsWhatIsMissing(t *testing.T) {
	dir := t.TempDir()
	for name, text := range map[string]string{"a.qnt": `from "b" from "gone"`, "b.qnt": `from "./a"`} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	files, err := imports.Read(filepath.Join(dir, "a.qnt"))
	if err != nil || len(files) != 3 || files[1].Text == nil || files[2].Text != nil {
		t.Errorf("Read = %q, %v; want a, b, and gone without text", files, err)
	}
}

func TestReadSeesEachEditOfAnImport(t *testing.T) {
	file := filepath.Join(t.TempDir(), "a.qnt")
	for _, name := range []string{"b", "b", "c"} {
		if err := os.WriteFile(file, []byte(`from "`+name+`"`), 0o666); err != nil {
			t.Fatal(err)
		}
		files, err := imports.Read(file)
		if err != nil || len(files) != 2 || filepath.Base(files[1].Path) != name+".qnt" {
			t.Errorf("Read gave %q and %v for an import of %s", files, err, name)
		}
	}
}
