package itf_test

import (
	"errors"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
)

var paths = []string{
	`nodes["n1"].log[2].view`, `V1::counter`, `op.Put.key`, `acked[("n2", 0)]`, `a[*].b[*]`, `t._1`,
	`op.*.key`, `m[-3][true]`,
	`m[{ a: Set(1, 2), b: [] }]`, `m[Map(1 -> Some("x"))]`, `m[Down][()]`, `["odd name"]["a\"b"]`,
}

func TestPathsPrintAsTheyParse(t *testing.T) {
	for _, text := range paths {
		if path, err := itf.ParsePath(text); err != nil || path.String() != text {
			t.Errorf("%s gives %v, %v", text, path, err)
		}
	}
}

func TestMalformedPaths(t *testing.T) {
	for text, want := range map[string]string{
		``: "expected a name at column 1", `a.`: "expected a name at column 3", `a[`: "expected a value at column 3",
		`a[1`: "expected ] at column 4", `a b`: "expected . or [ at column 3", `a["x]`: "literal not terminated",
		`a[1x]`: "expected an integer", `[1]`: "expected a variable's name", `a::`: "expected a name",
		`a['x']`:                         "expected a value",
		"a[" + strings.Repeat("(", 5000): "too deeply nested",
	} {
		if _, err := itf.ParsePath(text); !errors.Is(err, itf.ErrPath) || !strings.Contains(err.Error(), want) {
			t.Errorf("%.20q gives %v, want %s", text, err, want)
		}
	}
}

func TestLookup(t *testing.T) {
	g := NewWithT(t)
	state := itf.State{Vars: itf.NewRecord(map[string]itf.Value{
		"m::V1::n": itf.NewInt(1), "m::V2::n": itf.NewInt(2),
		"m::bank::ops": literal(`Map(("a", 1) -> [Put({ key: "k" }), Noop])`), "pair": literal(`(7, 8)`),
	})}
	for path, want := range map[string]string{
		`V2::n`: "2", `m::V1::n`: "1", `ops[("a", 1)][0].Put.key`: `"k"`, `pair._2`: "8", `pair[0]`: "7",
		`ops[("a", 1)][-1]`: "Noop", `ops[("a", 1)][-2].*.key`: `"k"`, `ops[("a", 1)][0].tag`: `"Put"`,
	} {
		var v itf.Value
		g.Expect(state.Decode(path, &v)).To(Succeed())
		g.Expect(v.String()).To(Equal(want))
	}
	var n int
	g.Expect(state.Decode("n", &n)).To(
		MatchError("name collision: n fits m::V1::n, m::V2::n; use a longer suffix, such as V1::n"),
	)
	g.Expect(state.Decode("ps", &n)).To(
		MatchError("bad path: there is no variable ps; the trace has V1::n, V2::n, ops, pair"),
	)
	g.Expect(state.Decode(`ops[("a", 1)][1].Put`, &n)).To(
		MatchError(`bad path: ops[("a", 1)][1].Put finds nothing, because ops[("a", 1)][1] is the variant Noop`),
	)
	g.Expect(state.Decode(`ops[("a", 1)][-3]`, &n)).To(MatchError(itf.ErrPath))
	g.Expect(state.Decode(`pair.*`, &n)).To(MatchError(itf.ErrPath))
}

func FuzzParsePath(f *testing.F) {
	for _, text := range paths {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		path, err := itf.ParsePath(text)
		if err != nil {
			if !errors.Is(err, itf.ErrPath) {
				t.Fatal(err)
			}
			return
		}
		again, err := itf.ParsePath(path.String())
		if err != nil || len(again) != len(path) {
			t.Fatalf("%s does not parse again: %v", path, err)
		}
		for i := range path {
			if again[i].Name != path[i].Name || !again[i].Key.Equal(path[i].Key) {
				t.Fatalf("%s parses again as %s", path, again)
			}
		}
	})
}
