package core_test

import (
	"context"
	"errors"
	"reflect"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/core"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
)

var _ = Describe("a forbidden call", func() {
	// replay puts take to a handler that takes the uint n, refuses 1, accepts 2 and panics at 3.
	replay := func(args ...itf.Named) core.Result {
		take := func(_ context.Context, step core.Step) (any, error) {
			var n uint
			if err := step.Pick("n", &n); err != nil {
				return nil, err
			}
			return nil, []error{1: errors.New("no"), 2: nil}[n]
		}
		d := script(reads("x", 0))
		h := core.Handler{Name: "take", Do: take, Picks: []string{"n"}, Refuses: &core.Refusal{}}
		d.Actions = append(d.Actions, h)
		t := trace("init { x: 0 }", "go { x: 0 }")
		t.States[0].Refused = []itf.Call{{Name: "m::take", Args: args}}
		result, _ := core.Replay(context.Background(), d, t)
		return result
	}
	arg := func(name string, n int64) itf.Named { return itf.Named{Name: name, Value: itf.NewInt(n)} }

	DescribeTable("does not fail the trace", func(refused, untried int, args ...itf.Named) {
		result := replay(args...)
		Expect(result.Cause()).To(BeEmpty())
		Expect(result.Agreed).To(Equal(2))
		Expect(result.Refused).To(HaveLen(refused))
		Expect(result.Untried).To(HaveLen(untried))
	},
		Entry("if it is refused", 1, 0, arg("n", 1)),
		Entry("if the parameter cannot hold its value", 0, 0, arg("n", -1)),
		Entry("if it lacks a parameter's value", 0, 1),
		Entry("if the handler does not see all that makes it forbidden", 0, 1, arg("n", 2), arg("owner", 7)))

	It("fails the trace if it is accepted", func() {
		Expect(replay(arg("n", 2)).Cause()).To(Equal("a forbidden take is accepted"))
	})

	It("is decoded with the driver's codec, as any other call is", func() {
		type job string
		var tried []job
		take := func(_ context.Context, step core.Step) (any, error) {
			var id job
			if err := step.Pick("id", &id); err != nil {
				return nil, err
			}
			tried = append(tried, id)
			return nil, errors.New("no")
		}
		d := script(reads("x", 0))
		d.Actions = append(d.Actions, core.Handler{Name: "take", Do: take, Refuses: &core.Refusal{}})
		named := func(v itf.Value) (any, error) { return job("job-" + v.String()), nil }
		d.Codec.Translations = []itf.Translation{{Type: reflect.TypeFor[job](), FromSpec: named}}
		t := trace("init { x: 0 }")
		t.States[0].Refused = []itf.Call{{Name: "take", Args: []itf.Named{arg("id", 7)}}}
		Expect(outcome(d, t)).To(Equal("pass"))
		Expect(tried).To(Equal([]job{"job-7"}))
	})

	It("is not refused by a panic", func() {
		d := replay(arg("n", 3)).Divergence
		Expect(d.Err).To(BeAssignableToTypeOf(&core.Panic{}))
		Expect(d.Forbidden.Action).To(Equal("take"))
	})
})
