package recorded

import (
	"encoding/json"
	"math/big"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"github.com/tidwall/gjson"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/quintexec/ir"
)

var (
	intType  = &ir.Type{Kind: ir.Int}
	strType  = &ir.Type{Kind: ir.Str}
	boolType = &ir.Type{Kind: ir.Bool}
	unitType = &ir.Type{Kind: ir.Tuple}

	types = map[string]*ir.Type{
		"int": intType, "str": strType, "bool": boolType, "open": {Kind: ir.Unknown},
		"list":   of(ir.List, intType),
		"set":    of(ir.Set, intType),
		"map":    of(ir.Map, strType, intType),
		"pair":   pairType,
		"byPair": of(ir.Map, pairType, boolType),
		"record": with(ir.Record, map[string]*ir.Type{"user_id": intType, "tags": of(ir.Set, strType)}),
		"tagged": with(ir.Record, map[string]*ir.Type{"tag": strType, "value": intType}),
		"sum":    sumType,
		"option": with(ir.Sum, map[string]*ir.Type{"Some": strType, "None": unitType}),
		"count":  with(ir.Sum, map[string]*ir.Type{"Some": intType, "None": unitType}),
		"bySum":  of(ir.Map, sumType, intType),
	}
	pairType = &ir.Type{Kind: ir.Tuple, Fields: []ir.Field{{Type: intType}, {Type: strType}}}
	sumType  = with(ir.Sum, map[string]*ir.Type{"Put": intType, "Idle": unitType})
)

func of(kind ir.Kind, elems ...*ir.Type) *ir.Type { return &ir.Type{Kind: kind, Elems: elems} }

func with(kind ir.Kind, fields map[string]*ir.Type) *ir.Type {
	t := &ir.Type{Kind: kind}
	for name, typ := range fields {
		t.Fields = append(t.Fields, ir.Field{Name: name, Type: typ})
	}
	return t
}

// values has a type, JSON, and the value or a part of the error.
var values = [][3]string{
	{"int", `-123456789012345678901234567890`, `-123456789012345678901234567890`},
	{"int", `20.0`, `20`},
	{"int", `1e+21`, `1000000000000000000000`},
	{"int", `1e999999999`, `error: too long a number`},
	{"int", `null`, `error: the log has null where the spec has an int`},
	{"str", `"\u003cb\u003e"`, `"<b>"`},
	{"str", `7`, `error: the log has 7 where the spec has a str`},
	{"bool", `"true"`, `error: where the spec has a bool`},
	{"open", `7`, `7`},
	{"open", `[]`, `error: no type to read [] by`},
	{"list", `[2, 1, 2]`, `[2, 1, 2]`},
	{"list", `null`, `[]`},
	{"list", `[1, "x"]`, `error: [1]: the log has "x"`},
	{"set", `[2, 1]`, `Set(1, 2)`},
	{"set", `{"1": {}, "2": true, "3": false}`, `Set(1, 2)`},
	{"set", `{"1": 5}`, `error: maps "1" to 5`},
	{"set", `{"x": true}`, `error: the key "x" where the spec has an int`},
	{"set", `[1, 1]`, `error: repeats an element`},
	{"map", `{"1": 1}`, `Map("1" -> 1)`},
	{"map", `[["a", 1]]`, `Map("a" -> 1)`},
	{"map", `{"a": 1, "a": 2}`, `error: repeats a key`},
	{"map", `{"a": true}`, `error: ["a"]: the log has true`},
	{"pair", `[1, "a"]`, `(1, "a")`},
	{"pair", `[1]`, `error: where the spec has a tuple`},
	{"byPair", `{"[1,\"a\"]": true}`, `Map((1, "a") -> true)`},
	{"record", `{"UserID": 1, "Tags": null, "extra": 0.5}`, `{ tags: Set(), user_id: 1 }`},
	{"record", `{"user_id": 1}`, `error: lacks the field tags`},
	{"record", `{"UserID": 1, "userId": 2, "tags": []}`, `error: has the field user_id twice`},
	{"tagged", `{"tag": "red", "value": 0}`, `red(0)`},
	{"sum", `"idle"`, `Idle`},
	{"sum", `{"Idle": {}}`, `Idle`},
	{"sum", `{"Put": 1}`, `Put(1)`},
	{"sum", `{"Tag": "Put", "Value": 1}`, `Put(1)`},
	{"sum", `{"tag": "Idle", "value": 1}`, `error: Idle: the log has 1`},
	{"sum", `"Put"`, `error: Put needs a value`},
	{"sum", `"Idl"`, `error: did you mean "Idle"`},
	{"sum", `{"Put": 1, "Idle": {}}`, `error: where the spec has a variant`},
	{"option", `null`, `None`},
	{"option", `"None"`, `Some("None")`},
	{"option", `{"tag": "None"}`, `None`},
	{"count", `0`, `Some(0)`},
	{"count", `{"Some": 0}`, `Some(0)`},
	{"bySum", `{"Idle": 1}`, `Map(Idle -> 1)`},
}

func TestDecode(t *testing.T) {
	g := NewWithT(t)
	for _, row := range values {
		v, err := decode(gjson.Parse(row[1]), types[row[0]])
		complaint, fails := strings.CutPrefix(row[2], "error: ")
		if fails {
			g.Expect(err).To(MatchError(ContainSubstring(complaint)), row[1])
			continue
		}
		g.Expect(err).NotTo(HaveOccurred(), row[1])
		g.Expect(v.String()).To(Equal(row[2]), row[1])
	}
}

func TestDecodeReadsWhatGoWrites(t *testing.T) {
	entry := with(ir.Record, map[string]*ir.Type{"amount": intType, "note": types["option"]})
	rapid.Check(t, func(t *rapid.T) {
		type goEntry struct {
			Amount uint64
			Note   *string
		}
		written := rapid.MapOf(rapid.Int64(), rapid.Make[goEntry]()).Draw(t, "entries")
		var pairs [][2]itf.Value
		for key, e := range written {
			note := itf.NewVariant("None", itf.Value{})
			if e.Note != nil {
				note = itf.NewVariant("Some", itf.NewStr(*e.Note))
			}
			fields := map[string]itf.Value{"amount": itf.NewBigInt(new(big.Int).SetUint64(e.Amount)), "note": note}
			pairs = append(pairs, [2]itf.Value{itf.NewInt(key), itf.NewRecord(fields)})
		}
		text, _ := json.Marshal(written)
		v, err := decode(gjson.ParseBytes(text), of(ir.Map, intType, entry))
		if err != nil || !v.Equal(itf.NewMap(pairs...)) {
			t.Fatalf("%s reads as %v, %v", text, v, err)
		}
	})
}

// readAll returns the actions of a log, and the line of its error.
func readAll(log string) (actions []string, line int, err error) {
	r, err := newReader([]byte(log))
	for err == nil {
		var next *record
		next, err = r.next()
		if next == nil {
			break
		}
		actions = append(actions, next.action)
	}
	return actions, r.line, err
}

func TestFilesAsToolsWriteThem(t *testing.T) {
	const clean = `{"action":"a"}` + "\n" + `{"action":"b","args":null}` + "\n"
	crlf := strings.ReplaceAll(clean, "\n", "\r\n")
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(crlf)
	others := "[INFO] a transaction: begun\n" + `{"msg":"x","group":{"action":"c"}}` + "\n \t\n"
	logs := []string{clean, crlf, wide, "\uFEFF" + clean, strings.TrimSpace(clean), others + clean + others}
	for _, log := range logs {
		actions, _, err := readAll(log)
		NewWithT(t).Expect(actions, err).To(Equal([]string{"a", "b"}), log)
	}
}

func TestNoStepIsPassedOver(t *testing.T) {
	const step = `{"action":"a","args":{"n":1}}`
	damaged := []string{
		step + step, "[" + step + "]", "12:00 " + step + " ok", "level=INFO action=a", `{"action":7}`, `{"action":""}`,
		`{"action":"a","args":[1]}`, `{"action":"a","Action":"b"}`, step + "\r" + step,
		`{"action":"a","x":"` + strings.Repeat("x", maxStepSize) + `"}`, `{"x":` + strings.Repeat("[", 1e6),
	}
	for cut := 1; cut < len(step); cut++ {
		damaged = append(damaged, step[:cut], step[cut:])
	}
	for _, text := range damaged {
		_, line, err := readAll(step + "\n\n" + text + "\n" + step)
		NewWithT(t).Expect(err).To(HaveOccurred(), clip(text))
		NewWithT(t).Expect(line).To(Equal(3), clip(text))
	}
}

// FuzzRead takes a log as far as Quint's door. It must end in steps or in a failure that is safe to print.
func FuzzRead(f *testing.F) {
	way := ir.Way{Call: "act"}
	ways := &ir.Ways{Starts: []ir.Way{{Call: "init"}}}
	for name, typ := range types {
		field := ir.Field{Name: name, Type: typ}
		way.Inputs = append(way.Inputs, ir.Input{Field: field, Place: len(way.Inputs) + 1})
		ways.Variables = append(ways.Variables, field)
	}
	ways.Steps = []ir.Way{way}
	for _, row := range values {
		member := `{"` + row[0] + `":` + row[1] + `}`
		f.Add([]byte(`{"action":"act","args":` + member + "}\n" + `{"action":"act","state":` + member + "}"))
	}
	for _, log := range sampleLogs() {
		f.Add(log.Data)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		g := NewWithT(t)
		r := &run{log: func() ([]byte, error) { return data, nil }, vocabulary: newVocabulary(ways)}
		_, err := r.scripts(len(data) + 2)
		g.Expect(err).NotTo(HaveOccurred())
		g.Expect(r.allRead).To(BeTrue())
		for _, s := range r.ahead {
			g.Expect(s.String()).NotTo(MatchRegexp(`[\x00-\x08\x0a-\x1f]`))
		}
		if r.unreadable == nil {
			g.Expect(len(r.ahead)).To(BeNumerically(">", 1))
			return
		}
		g.Expect(r.unreadable.Text + r.unreadable.Cause).NotTo(MatchRegexp(`[\x00-\x08\x0b-\x1f]`))
	})
}
