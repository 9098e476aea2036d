package outline_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/qcginkgo/cmd/qcginkgo/internal/outline"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/quintexec"
)

func TestOutline(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "Outline")
}

const shared = `
  var x: int
  var y: int
  action init = all { x' = 0, y' = 0 }
  action addX(n: int): bool = x' = x + n
  action addY(n: int): bool = y' = y + n
  action dropY = y' = y - 1
  action keepY = y' = y
  action both(n: int): bool = all { addX(n), addY(n) }
`

var cases = []struct {
	name, spec string
	want       []string
}{
	{"a pick that only computes an argument",
		`action step = { nondet k = Set(1, 2).oneOf()  both(k + 1) }`, []string{"both(n)"}},
	{"a pick that also goes into the state",
		`action step = { nondet k = Set(1, 2).oneOf()  any { all { addX(k + 1), y' = k }, both(1) } }`,
		[]string{"addX(n, k)", "both(n)"}},
	{"calls in a row", `action step = all { addX(1), dropY }`, []string{"addX(n)", "dropY()"}},
	{"a label that leads different calls",
		`action step = any { all { addX(1), dropY }, all { addX(1), addY(2) } }`,
		[]string{"dropY() for addX", "addY(n) for addX"}},
	{"a step that dispatches on the state",
		`action step = if (x > y) all { addY(1), x' = 0 } else all { addX(2), y' = 0 }`,
		[]string{"addY(n)", "addX(n)"}},
	{"a step with work of its own", `action step = all { x' = x + 1, dropY }`, []string{"step()"}},
	{"an any among conditions",
		`action go = all { any { x > 0, y < 1 }, both(1) }  action step = any { go }`, []string{"go()"}},
	{"a label within a call that has a handler",
		`action go = all { any { x > 0, y < 1 }, addX(1), y' = 5 }  action step = any { go, all { addX(2), keepY } }`,
		[]string{"addX(n) for go"}},
	{"a run with a step that is only a guard",
		`action isLow = x < 5  action step = both(1)  run t = init.then(all { isLow, x' = x, y' = y })`,
		[]string{"both(n)", "isLow()", "t: "}},
	{"a then with a part that has no name",
		`action go = both(1).then(all { x' = 0, y' = 0 })  action step = any { go }`, []string{"go()"}},
	{"branches that cannot be told apart",
		`action step = any { all { x' = 1, keepY }, all { x' = 2, keepY } }`,
		[]string{"keepY()", "the handler of keepY runs for several branches; tell them apart with a Step parameter"}},
	{"a wrapper of what a run calls",
		`action go = { nondet k = Set(1, 2).oneOf()  both(k) }  action step = any { go }  run t = init.then(both(5))`,
		[]string{"both(n)", "t: "}},
	{"a run that changes the state without a call",
		`action step = both(1)  run t = init.then(all { x' = 7, y' = 7 })`,
		[]string{"both(n)", "t: one of its steps calls no action; see ActionFrom"}},
	{"a run whose handler would hide others",
		`action step = any { all { keepY, addX(1) }, both(1) }  run t = init.then(all { keepY, x' = x })`,
		[]string{"addX(n)", "both(n)",
			"t: its handlers would run in place of others, so it needs a container of its own"}},
	{"too many routes",
		`action step = all { both(1), ` + strings.Repeat("any { x > 0, x < 1 }, ", 15) + `}`,
		[]string{"both(n)", "the spec has too many routes to list, so a rare one may lack a handler"}},
}

var _ = Describe("the handlers for", Ordered, ContinueOnFailure, Label("generated"), func() {
	var typechecked []byte
	BeforeAll(func(ctx SpecContext) {
		var text string
		for i, c := range cases {
			text += fmt.Sprintf("module m%d {%s  %s\n}\n", i, shared, c.spec)
		}
		file := filepath.Join(GinkgoT().TempDir(), "cases.qnt")
		Expect(os.WriteFile(file, []byte(text), 0o666)).To(Succeed())
		var err error
		typechecked, err = new(quintexec.Runner).Typecheck(ctx, file)
		Expect(err).NotTo(HaveOccurred())
	})

	for i, c := range cases {
		It(c.name, func() {
			o, err := outline.Read(typechecked, outline.Options{Main: fmt.Sprint("m", i)})
			Expect(err).NotTo(HaveOccurred())
			Expect(summary(o)).To(Equal(c.want))
		})
	}
})

// summary has a line for each handler, run and note.
func summary(o *outline.Outline) (lines []string) {
	for _, a := range o.Actions {
		var params []string
		for _, param := range a.Params {
			params = append(params, param.Name)
		}
		line := a.Name + "(" + strings.Join(params, ", ") + ")"
		if a.Covers != nil {
			line += " for " + strings.Join(a.Covers, ", ")
		}
		lines = append(lines, line)
	}
	for _, run := range o.Runs {
		lines = append(lines, run.Name+": "+run.Obstacle)
	}
	return append(lines, o.Notes...)
}
