package itf_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
)

func anyValue(depth int) *rapid.Generator[itf.Value] {
	scalars := rapid.OneOf(
		rapid.Map(rapid.Int64(), itf.NewInt),
		rapid.Map(rapid.String(), itf.NewStr),
		rapid.Map(rapid.SampledFrom([]string{"true", "()", "-18446744073709551616", `"u_OF_UNIT"`}), literal),
	)
	if depth == 0 {
		return scalars
	}
	part := anyValue(depth - 1)
	parts := rapid.SliceOfN(part, 0, 3)
	return rapid.OneOf(
		scalars,
		rapid.Map(parts, func(all []itf.Value) itf.Value { return itf.NewList(all...) }),
		rapid.Map(parts, func(all []itf.Value) itf.Value { return itf.NewSet(all...) }),
		rapid.Map(parts, func(all []itf.Value) itf.Value { return itf.NewTuple(all...) }),
		rapid.Map(part, func(v itf.Value) itf.Value { return itf.NewVariant("Some", v) }),
		rapid.Map(rapid.MapOfN(rapid.SampledFrom([]string{"a", "b", "c"}), part, 1, 3), itf.NewRecord),
		rapid.Just(literal(`Map(1 -> "a", 2 -> "b")`)),
	)
}

var (
	someValue = anyValue(2)
	someNamed = rapid.Custom(func(t *rapid.T) itf.Named {
		return itf.Named{Name: rapid.String().Draw(t, "name"), Value: someValue.Draw(t, "value")}
	})
	someChoice = rapid.Custom(func(t *rapid.T) itf.Choice {
		pick := someNamed.Draw(t, "pick")
		return itf.Choice{
			Place: rapid.IntRange(1, 1000).Draw(t, "place"), Unused: rapid.Bool().Draw(t, "unused"),
			Pick: pick.Name, Value: pick.Value,
		}
	})
)

func anyCalls(depth int) *rapid.Generator[[]itf.Call] {
	if depth == 0 {
		return rapid.Just[[]itf.Call](nil)
	}
	kinds := []itf.CallKind{itf.Action, itf.Guard, itf.Operator, itf.Branch}
	call := rapid.Custom(func(t *rapid.T) itf.Call {
		return itf.Call{
			Name:      rapid.String().Draw(t, "name"),
			Kind:      rapid.SampledFrom(kinds).Draw(t, "kind"),
			Labels:    rapid.Bool().Draw(t, "labels"),
			Continued: rapid.Bool().Draw(t, "continued"),
			Args:      rapid.SliceOfN(someNamed, 0, 2).Draw(t, "args"),
			Picks:     rapid.SliceOfN(someNamed, 0, 2).Draw(t, "picks"),
			Calls:     anyCalls(depth-1).Draw(t, "calls"),
			Guard:     rapid.Make[itf.Quote]().Draw(t, "guard"),
		}
	})
	return rapid.SliceOfN(call, 0, 2)
}

var someState = rapid.Custom(func(t *rapid.T) itf.State {
	made := rapid.MapOfN(rapid.SampledFrom([]string{"p", "q"}), someValue, 0, 2).Draw(t, "picks")
	return itf.State{
		Vars:    itf.NewRecord(map[string]itf.Value{"m::x": someValue.Draw(t, "x"), "y": someValue.Draw(t, "y")}),
		Action:  itf.NewStr(rapid.String().Draw(t, "action")),
		Picks:   itf.NewOptionalPicks([]string{"p", "q"}, made),
		Calls:   anyCalls(2).Draw(t, "calls"),
		Route:   rapid.SliceOfN(someChoice, 0, 3).Draw(t, "route"),
		Refused: anyCalls(1).Draw(t, "refused"),
	}
})

func TestParseReadsWhatEncodeWrites(t *testing.T) {
	byName := cmp.Transformer("byName", func(picks itf.Picks) map[string]string {
		texts := map[string]string{}
		for name, v := range picks.All() {
			texts[name] = v.String()
		}
		return texts
	})
	rapid.Check(t, func(t *rapid.T) {
		trace := &itf.Trace{Source: "spec.qnt", Status: "ok", HasCalls: true}
		trace.States = rapid.SliceOfN(someState, 1, 3).Draw(t, "states")
		trace.Loop = rapid.IntRange(-1, len(trace.States)-1).Draw(t, "loop")
		g := NewWithT(t)
		g.Expect(itf.Parse(trace.Encode())).To(BeComparableTo(trace, byName, cmpopts.EquateEmpty()))
	})
}

func TestANewerFormatIsRefused(t *testing.T) {
	_, err := itf.Parse([]byte(`{"#meta":{"qc::format":3},"states":[{"x":1}]}`))
	NewWithT(t).Expect(err).To(MatchError(ContainSubstring("has format 3, and this release reads up to 2; upgrade")))
}
