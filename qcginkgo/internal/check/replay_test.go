package check

import (
	"fmt"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/qcginkgo/internal/model"
)

// framework stands in for Ginkgo: fail records a failure and panics.
type framework struct {
	Container
	raised *Raised
}

func (f *framework) fail(message string) {
	f.raised = &Raised{Message: message, At: model.Location{File: "/elsewhere/app_test.go", Line: 7}}
	panic(f.raised)
}

func (f *framework) Intercept(body func()) (raised *Raised) {
	body()
	raised, f.raised = f.raised, nil
	return raised
}

func (f *framework) HasCaught() bool { return f.raised != nil }

// adding returns a trace that adds each amount to n.
func adding(amounts ...int64) *itf.Trace {
	record := func(name string, n int64) itf.Value {
		return itf.NewRecord(map[string]itf.Value{name: itf.NewInt(n)})
	}
	trace := &itf.Trace{States: []itf.State{{Vars: record("n", 0)}}}
	var n int64
	for _, by := range amounts {
		n += by
		state := itf.State{Vars: record("n", n), Action: itf.NewStr("add"), Picks: itf.NewPicks(record("by", by))}
		trace.States = append(trace.States, state)
	}
	return trace
}

func TestOneBugHasOneCause(t *testing.T) {
	host := new(framework)
	for cause, bug := range map[string]func(by int) error{
		"n differs after add":                  func(int) error { return nil },
		"add fails: _ is no uint8 for _":       func(by int) error { return fmt.Errorf("%d is no uint8 for \"k%[1]d\"", by) },
		"add fails: panic: _":                  func(by int) error { panic(by) },
		"the assertion at app_test.go:7 fails": func(by int) error { host.fail(fmt.Sprint(by)); return nil },
	} {
		t.Run(cause, func(t *testing.T) {
			g := NewWithT(t)
			var n, halts int
			closure := func(fn any) model.Function {
				f, err := model.Closure(model.Call{}, fn)
				g.Expect(err).NotTo(HaveOccurred())
				return f
			}
			add := func(by int) error {
				if by > 100 {
					return bug(by)
				}
				n += by
				return nil
			}
			scope, call, none := new(model.Scope), model.Call{}, model.Settings{}
			g.Expect(scope.Hook(call, model.Init, closure(func() { n = 0 }), none)).To(Succeed())
			g.Expect(scope.Hook(call, model.Halt, closure(func() { halts++ }), none)).To(Succeed())
			g.Expect(scope.Action(call, "add", closure(add), none)).To(Succeed())
			g.Expect(scope.State(call, "n", closure(func() int { return n }), none)).To(Succeed())
			driver := scope.Driver(none)

			long := Replay(t.Context(), host, driver, adding(1, 2, 300, 4), nil)
			short := Replay(t.Context(), host, driver, adding(999), nil)
			passing := Replay(t.Context(), host, driver, adding(1, 2), nil)
			g.Expect([]string{long.Cause(), short.Cause(), passing.Cause()}).To(Equal([]string{cause, cause, ""}))
			g.Expect([]int{long.Agreed, short.Agreed, passing.Agreed, halts}).To(Equal([]int{3, 1, 3, 3}))
		})
	}
}
