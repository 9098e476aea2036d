// Package scaffold writes the Go files of a new suite for a spec.
package scaffold

import (
	"bytes"
	"embed"
	"fmt"
	"go/format"
	"maps"
	"slices"
	"strconv"
	"strings"
	"text/template"
	"unicode"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/qcginkgo/cmd/qcginkgo/internal/outline"
)

const module = "github.com/quintconnectginkgo/quint-connect-ginkgo"

//go:embed *.tmpl
var files embed.FS

var templates = template.Must(template.New("").
	Funcs(template.FuncMap{"quote": strconv.Quote, "join": strings.Join, "line": oneLine}).
	ParseFS(files, "*.tmpl"))

// oneLine keeps a text within a comment, by putting a space for each character that does not print.
func oneLine(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsPrint(r) {
			return r
		}
		return ' '
	}, text)
}

// Model is a spec, and how the suite is to name it.
type Model struct {
	*outline.Outline
	// Options are the model's options, as pairs of a function and its text. Those
	// with no text are left out.
	Options [][2]string
	// Traces is the glob of the committed traces. Recorded is set if there are some.
	Traces   string
	Recorded bool
	// Record is the command that records them.
	Record string
}

// handler is an Init or an Action, as the template needs it.
type handler struct {
	outline.Action
	Params string
	// Option names the picks, if the parameters cannot.
	Option   string
	Optional []string
}

// Model returns the source of a suite that compiles in the package, and fails
// until it is filled in.
func (p *Package) Model(m Model) ([]byte, error) {
	g := &goTypes{
		scope: maps.Clone(p.taken), wide: m.Wide,
		imports: map[string]bool{"errors": true}, named: map[string]string{},
	}
	data := struct {
		Model
		Package, QC          string
		Standard, Own, Types []string
		Variants             []string
		Start                handler
		Handlers             []handler
		Readers              [][2]string
	}{Model: m, Package: p.Name}
	if p.mayClash() {
		data.QC = "qc."
	}
	for _, v := range m.Variables {
		data.Readers = append(data.Readers, [2]string{v.Name, g.of(v.Type, v.Name)})
	}
	data.Start = g.handler(m.Init)
	for _, a := range m.Actions {
		data.Handlers = append(data.Handlers, g.handler(a))
	}
	for _, path := range slices.Sorted(maps.Keys(g.imports)) {
		if strings.HasPrefix(path, module) {
			data.Own = append(data.Own, path)
		} else {
			data.Standard = append(data.Standard, path)
		}
	}
	data.Types, data.Variants = g.declarations, g.variants
	return render("model.tmpl", data)
}

func (g *goTypes) handler(a outline.Action) handler {
	h, taken, byName := handler{Action: a}, scope{"errors": true, "_": true}, true
	var params, names []string
	for _, param := range a.Params {
		name, typ := taken.declare(unexported(param.Name)), g.of(param.Type, param.Name)
		if param.Optional {
			h.Optional = append(h.Optional, name)
		}
		if param.Optional && !strings.HasPrefix(typ, "*") {
			typ = "*" + typ
		}
		params, names = append(params, name+" "+typ), append(names, strconv.Quote(param.Name))
		byName = byName && !param.Ambiguous && itf.SameName(name, param.Name)
	}
	h.Params = strings.Join(params, ", ")
	if !byName {
		h.Option = "Picks(" + strings.Join(names, ", ") + ")"
	}
	return h
}

// Bootstrap returns the source of the Go test that runs the package's Ginkgo suite.
func (p *Package) Bootstrap() ([]byte, error) {
	title := exported(p.Base())
	test := maps.Clone(p.taken).declare("Test" + title)
	return render("bootstrap.tmpl", map[string]string{"Package": p.Name, "Title": title, "Test": test})
}

func render(name string, data any) ([]byte, error) {
	var text bytes.Buffer
	if err := templates.ExecuteTemplate(&text, name, data); err != nil {
		return nil, err
	}
	source, err := format.Source(text.Bytes())
	if err != nil {
		return nil, fmt.Errorf("the generated code is not valid Go, which is a bug in qcginkgo: %w", err)
	}
	return source, nil
}
