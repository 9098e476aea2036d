package itf_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"golang.org/x/text/encoding/unicode"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
)

const walletTrace = "../testdata/traces/wallet.itf.json"

func traceOf(values ...string) []byte {
	return []byte(`{"states":[{"x":` + strings.Join(values, `},{"x":`) + `}]}`)
}

// literal returns a value from Quint's syntax.
func literal(text string) itf.Value {
	path, err := itf.ParsePath("x[" + text + "]")
	if err != nil {
		panic(err)
	}
	return path[1].Key
}

func TestParseValues(t *testing.T) {
	for text, want := range map[string]string{
		`-7`:                                     `-7`,
		`123456789012345678901234567890`:         `123456789012345678901234567890`,
		`{"#bigint":"-9223372036854775809"}`:     `-9223372036854775809`,
		`{"s":-1,"e":15,"c":[90,7199254740993]}`: `-9007199254740993`,
		`{"s":1,"e":28,"c":[1]}`:                 `10000000000000000000000000000`,
		`{"s":1,"e":2,"c":[300]}`:                `{ c: [300], e: 2, s: 1 }`,
		`{"s":1,"e":15,"c":[3]}`:                 `{ c: [3], e: 15, s: 1 }`,
		`"a\\n\u00e4\n"`:                         `"a\\nä\n"`,
		`[true,false]`:                           `[true, false]`,
		`{"#tup":[1,"a"]}`:                       `(1, "a")`,
		`{"#set":[10,2,10]}`:                     `Set(2, 10)`,
		`{"#map":[[{"#tup":["b",1]},true],[{"#tup":["a",2]},false]]}`: `Map(("a", 2) -> false, ("b", 1) -> true)`,
		`{"b":1,"a":{"#set":[]}}`:                                     `{ a: Set(), b: 1 }`,
		`{"tag":"Put","value":{"key":"k"}}`:                           `Put({ key: "k" })`,
		`{"value":1,"tag":"Some"}`:                                    `Some(1)`,
		`{"tag":"A","value":{"#tup":[]}}`:                             `A`,
		`{"tag":"A","value":{}}`:                                      `A`,
		`{"tag":"A","value":{"tag":"UNIT"}}`:                          `A`,
		`{"tag":"A","value":"u_OF_UNIT"}`:                             `A`,
		`{"tag":"A","value":"0_OF_NIL"}`:                              `A`,
		`{"tag":"A","amount":1}`:                                      `{ amount: 1, tag: "A" }`,
		`{"tag":"A","value":1,"z":2}`:                                 `{ tag: "A", value: 1, z: 2 }`,
		`{"tag":1,"value":1}`:                                         `{ tag: 1, value: 1 }`,
		`{"tag":"A"}`:                                                 `{ tag: "A" }`,
		`{"#unserializable":"Nat"}`:                                   `<Nat>`,
	} {
		trace, err := itf.Parse(traceOf(text, text))
		if err != nil {
			t.Errorf("%s: %v", text, err)
		} else if got := trace.States[1].Vars.Field("x").String(); got != want {
			t.Errorf("%s is read as %s, want %s", text, got, want)
		}
	}
}

func TestQuintsOwnTracesHaveNoApalacheUnits(t *testing.T) {
	const (
		meta   = `"#meta":{"format":"ITF","source":"a.qnt","status":"ok"}`
		states = `"states":[{"x":["u_OF_UNIT",{"tag":"UNIT"},{"tag":"A","value":"0_OF_NIL"}]}]`
		own    = `["u_OF_UNIT", { tag: "UNIT" }, A("0_OF_NIL")]`
	)
	for text, want := range map[string]string{
		"{" + meta + "," + states + "}":             own,
		"[{" + states + "," + meta + "}]":           own,
		`{"#meta":{"format":"ITF"},` + states + "}": `[(), (), A]`,
	} {
		g := NewWithT(t)
		trace, err := itf.Parse([]byte(text))
		g.Expect(err).NotTo(HaveOccurred())
		g.Expect(trace.States[0].Vars.Field("x").String()).To(Equal(want))
	}
}

func TestASetOfManyRepeats(t *testing.T) {
	trace, err := itf.Parse(traceOf(`{"#set":[` + strings.Repeat("1,", 300_000) + `2]}`))
	NewWithT(t).Expect(trace.States[0].Vars.String(), err).To(Equal("{ x: Set(1, 2) }"))
}

func TestPicksAreUnwrappedOnce(t *testing.T) {
	g := NewWithT(t)
	const none = `{"tag":"None","value":{"#tup":[]}}`
	trace, err := itf.Parse([]byte(`{"states":[{"x":{"tag":"Some","value":1},"mbt::actionTaken":"a","mbt::nondetPicks":{
		"unmade":` + none + `,"none":{"tag":"Some","value":` + none + `},"some":{
			"tag":"Some", "value":{"tag":"Some","value":1},
}}}]}`))
	g.Expect(err).NotTo(HaveOccurred())
	picks := map[string]string{}
	for name, v := range trace.States[0].Picks.All() {
		picks[name] = v.String()
	}
	g.Expect(picks).To(Equal(map[string]string{"unmade": "nothing", "none": "None", "some": "Some(1)"}))
	g.Expect(trace.States[0].Vars.String()).To(Equal("{ x: Some(1) }"))
}

func TestTraceFields(t *testing.T) {
	g := NewWithT(t)
	trace, err := itf.Parse([]byte(`[{"#meta":{"source":"a.qnt","status":"ok","n":1.5,"z":null},
		"params":["N"],"loop":1,"vars":["x","x","y"],
		"states":[{"#meta":null,"N":3,"x":1},{"x":2}]}]`))
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(trace).To(
		And(
			HaveField("Source", "a.qnt"), HaveField("Status", "ok"), HaveField("Loop", 1),
			HaveField("Params", []string{"N"}),
		),
	)
	g.Expect(trace.States[1].Vars.String()).To(Equal("{ N: 3, x: 2 }"))

	const states = `"states":[{"action_taken":"a","nondet_picks":{"n":{"tag":"Some","value":1}},"x":1}]}`
	old, err := itf.Parse([]byte(`{"vars":["x"],` + states))
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(old.States[0].Action.Str()).To(Equal("a"))
	g.Expect(old.States[0].Vars.Len()).To(Equal(1))
	own, err := itf.Parse([]byte(`{"vars":["x","action_taken","nondet_picks"],` + states))
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(own.States[0].Vars.Len()).To(Equal(3), "variables of the spec's own stay variables")
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	g := NewWithT(t)
	clean, err := os.ReadFile(walletTrace)
	g.Expect(err).NotTo(HaveOccurred())
	want, err := itf.Parse(clean)
	g.Expect(err).NotTo(HaveOccurred())
	var pretty bytes.Buffer
	g.Expect(json.Indent(&pretty, clean, "", "\t")).To(Succeed())
	crlf := strings.ReplaceAll(pretty.String()+"\n", "\n", "\r\n")
	little, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(crlf)
	big, _ := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(crlf)
	for name, text := range map[string]string{
		"indented": pretty.String(), "CRLF": crlf, "BOM": "\uFEFF" + string(clean), "UTF-16LE": little, "UTF-16BE": big,
	} {
		got, err := itf.Parse([]byte(text))
		g.Expect(err).NotTo(HaveOccurred(), name)
		g.Expect(got.Hash()).To(Equal(want.Hash()), name)
	}
	for size := range len(clean) {
		_, err := itf.Parse(clean[:size])
		g.Expect(err).To(HaveOccurred(), "cut to %d bytes", size)
	}
}

func TestParseKeepsNoReferenceToItsInput(t *testing.T) {
	data := traceOf(`"text"`)
	trace, _ := itf.Parse(data)
	clear(data)
	NewWithT(t).Expect(trace.States[0].Vars.String()).To(Equal(`{ x: "text" }`))
}

func TestATraceDoesNotHoldItsText(t *testing.T) {
	g := NewWithT(t)
	const padding = 8 << 20
	live := func() int64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	before := live()
	trace, err := itf.Parse([]byte(`{"#meta":{"source":"a.qnt"},"params":["x"],` + strings.Repeat(" ", padding) +
		`"states":[{"x":{"tag":"A","value":{"name":"text"}}}]}`))
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(live() - before).To(BeNumerically("<", padding/2))
	g.Expect(trace.States[0].Vars.String()).To(Equal(`{ x: A({ name: "text" }) }`))
}

func TestParseErrors(t *testing.T) {
	for _, c := range [][2]string{
		{" \n", "trace: the file is empty; record the trace again"},
		{
			"version https://git-lfs.github.com/spec/v1\noid sha256:0\n",
			"trace: this is a Git LFS pointer, not the trace; run git lfs pull",
		},
		{
			"{\"states\":[\n<<<<<<< HEAD\n{}\n=======\n",
			"trace:2:1: an unresolved merge conflict; keep one side, or record the trace again",
		},
		{`{"states":[{"x":"ab`, "trace:1:20: the file ends in the middle of the trace; restore it or record it again"},
		{`{"states":[]}{"states":[]}`, "trace:1:14: there is more text after the trace; a file holds one trace"},
		{
			`[{"states":[]},{"states":[]}]`,
			"trace:1:16: the array holds more than one trace; give each a file of its own",
		},
		{`{"states":[] "vars":[]}`, `trace:1:14: not valid JSON: unexpected '"'; restore the file or record it again`},
		{`{"vars":[]}`, `trace:1:11: there is no "states" array, so this is not an ITF trace`},
		{`{"states":[],"states":[]}`, `trace:1:23: "states" is given twice`},
		{`{"loop":1,"states":[{}]}`, "trace:1:24: loop is 1, which is the index of no state"},
		{`{"states":[1]}`, `trace:1:12: expected a state, which is a JSON object, found "1"`},
		{
			"{\x00\"\x00s\x00",
			"trace:1:2: a NUL byte: the file is binary, or UTF-16 without a byte-order mark; save it as UTF-8",
		},
		{string(traceOf("\"\xe4\"")), "trace:1:18: the text is not UTF-8; save the file as UTF-8"},
		{string(traceOf(`1.5`)), `trace:1:17: "1.5" is not an integer`},
		{string(traceOf(`null`)), `trace:1:17: expected a value, found "null"`},
		{string(traceOf(`{"#bigint":"0x1"}`)), `trace:1:28: "0x1" is not an integer`},
		{string(traceOf(`{"#bigint":1}`)), `trace:1:28: expected digits in a string, found "1"`},
		{
			string(traceOf(`{"#bag":[]}`)),
			`trace:1:25: "#bag" is no form of ITF value; they are #bigint, #tup, #set, #map and #unserializable`,
		},
		{string(traceOf(`{"#map":[[1]]}`)), `trace:1:28: expected a value, found "]"`},
		{string(traceOf(`{"#map":[[1,2,3]]}`)), `trace:1:31: expected the end of a [key, value] pair, found "3"`},
		{string(traceOf(`{"#map":[[1,2],[1,3]]}`)), "trace:1:37: the map that ends here has the same key twice"},
		{string(traceOf(`{"a":1,"a":2}`)), `trace:1:29: the object that ends here has the key "a" twice`},
		{
			string(traceOf(strings.Repeat("[", 1001))),
			"trace:1:1017: values are nested more than 1000 deep, which is the limit",
		},
		{
			`{"#meta":{"a":` + strings.Repeat("[", 1001),
			"trace:1:1015: values are nested more than 1000 deep, which is the limit",
		},
		{
			string(traceOf(strings.Repeat("9", 10_001))),
			"trace:1:17: an integer has more than 10000 digits, which is the limit",
		},
	} {
		_, err := itf.Parse([]byte(c[0]))
		if e := (*itf.ParseError)(nil); !errors.As(err, &e) || err.Error() != c[1] {
			t.Errorf("%.60q gives\n%v, want\n%s", c[0], err, c[1])
		}
	}
}

func TestReadFileRefusesWhatIsTooLarge(t *testing.T) {
	g := NewWithT(t)
	file := filepath.Join(t.TempDir(), "huge.itf.json")
	g.Expect(os.WriteFile(file, nil, 0o666)).To(Succeed())
	g.Expect(os.Truncate(file, 256<<20+1)).To(Succeed())
	_, err := itf.ReadFile(file)
	g.Expect(err).To(MatchError(file + ": the file is over the limit of 256 MiB; record a shorter trace"))
	_, err = itf.ReadFile(filepath.Dir(file))
	g.Expect(err).To(MatchError(HaveSuffix("not a regular file")))
}

// FuzzParse checks that sharing with the state before never changes a value: each
// state must equal the same state parsed by itself.
func FuzzParse(f *testing.F) {
	f.Add(
		traceOf(
			`{"#map":[["a",[1]],["b",[2]]]}`, `{"#map":[["b",[2,3]],["c",{"#set":[1,2]}]]}`,
			`{"tag":"A","value":{"s":1,"e":14,"c":[1]}}`,
		),
	)
	f.Add(
		traceOf(
			`{"#tup":[{"#bigint":"1"},"u_OF_UNIT"]}`, `{"#tup":[{"#bigint":"12"},{}]}`, `{"tag":"UNIT"}`,
			`{"#unserializable":"Int"}`,
		),
	)
	f.Add(
		[]byte(
			`[{"params":["N"],"loop":0,"states":[{"N":1,"mbt::actionTaken":"a",` +
				`"mbt::nondetPicks":{"p":{"tag":"Some","value":1}}}]}]`,
		),
	)
	for _, meta := range []string{
		`"qc::calls":[{"name":"step","labels":true,"picks":[["n",1]],"calls":[{"name":"f","kind":"operator"}]}]`,
		`"qc::route":[{"place":2,"value":0},{"place":3,"pick":"n","unused":true,"value":{"#set":["a"]}}]`,
		`"qc::refused":[{"name":"pay","args":[["n",2]],"guard":{"node":7,"at":"a.qnt:3","text":"n < 2"}}]`,
	} {
		f.Add([]byte(`{"#meta":{"qc::format":2},"states":[{"x":1},{"#meta":{` + meta + `},"x":2}]}`))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		trace, err := itf.Parse(data)
		if e := (*itf.ParseError)(nil); err != nil && !errors.As(err, &e) {
			t.Fatalf("the error is a %T", err)
		}
		var whole map[string]json.RawMessage
		var states []json.RawMessage
		if err != nil || len(trace.Params) > 0 || bytes.Contains(data, []byte("_taken")) {
			return
		}
		if json.Unmarshal(data, &whole) != nil || json.Unmarshal(whole["states"], &states) != nil {
			return
		}
		for i, raw := range states {
			alone, err := itf.Parse([]byte(`{"states":[` + string(raw) + `]}`))
			want := trace.States[i].Vars
			if err != nil || !alone.States[0].Vars.Equal(want) || alone.States[0].Vars.String() != want.String() {
				t.Fatalf("state %d is %v in its trace, and otherwise alone (%v)", i, trace.States[i].Vars, err)
			}
		}
	})
}

func BenchmarkParseCorpus(b *testing.B) {
	var files [][]byte
	var size int64
	for _, row := range corpusRows(b) {
		data, err := os.ReadFile(filepath.Join(corpus, row[0]))
		if err != nil {
			b.Fatal(err)
		}
		files, size = append(files, data), size+int64(len(data))
	}
	for name, parse := range map[string]func([]byte) error{
		"itf":  func(data []byte) error { _, err := itf.Parse(data); return err },
		"json": func(data []byte) error { return json.Unmarshal(data, new(any)) },
	} {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(size)
			for b.Loop() {
				for _, data := range files {
					if err := parse(data); err != nil {
						b.Fatal(err)
					}
				}
			}
		})
	}
}
