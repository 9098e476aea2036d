package core_test

import (
	"context"
	"testing"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/core"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
)

type (
	m      = map[string]any
	role   struct{ role string }
	packet struct{ dest string }
)

func returning(d *core.Driver, path string, result any) *core.Driver {
	d.Actions = append(
		d.Actions,
		core.Handler{
			Name: "get", Returns: path, Do: func(context.Context, core.Step) (any, error) { return result, nil },
		},
	)
	return d
}

type selfMade struct{ N int }

func (selfMade) MarshalITF() (itf.Value, error) { return literal(`{ n: 99 }`), nil }

func ranked(d *core.Driver, ranks ...int) *core.Driver {
	for i, rank := range ranks {
		d.Readers[i].Rank = rank
	}
	return d
}

func TestWhatIsCompared(t *testing.T) {
	nodes := trace(`{ nodes: Map("a" -> { role: "up", log: [1] }, "b" -> { role: "down", log: [] }) }`)
	net := trace(`{ net: Set({ dest: "a", time: 1 }, { dest: "a", time: 2 }) }`)
	funds := trace(`{ funds: Map("a" -> 1) }`, `go { funds: Map("a" -> 1, "b" -> 2) }`)
	ops := trace(`{ op: Noop }`, `go { op: Put({ key: "k", at: 1 }) }`)
	two := trace(`{ "m::A::n": 1, "m::B::n": 2 }`)
	choreo := trace(
		`{ s: { n: 0, extensions: { taken: Init } }, other: 1 }`,
		`{ s: { n: 1, extensions: { taken: go } }, other: 1 }`,
	)
	lifted := core.View{StatePath: "s", ActionPath: "extensions.taken"}
	results := trace(`{ last: None }`, `get { last: Some(3) }`, `go { last: Some(3) }`, `go { last: None }`)
	inner := trace(`{ r: { n: 0, last: 0 } }`, `get { r: { n: 0, last: 3 } }`, `go { r: { n: 0, last: 4 } }`)
	roles := map[string]role{"a": {"up"}, "b": {"down"}}

	verdicts{
		"an incomplete reset": {script(reads("n", 5)), trace(`{ n: 0 }`, `go { n: 5 }`), "step 0: n 0 != 5"},
		"the first difference ends": {
			script(reads("n", 0, 7, 8)), trace(`{ n: 0 }`, `go { n: 1 }`, `go { n: 2 }`), "step 1: n 1 != 7",
		},
		"a final .fail()": {script(reads("n", 0)), trace(`{ n: 0 }`, `off {}`), "pass"},

		"an ignored field": {ignoring(script(reads("nodes", roles)), "nodes[*].log"), nodes, "pass"},
		"a field beside it": {
			ignoring(script(reads("nodes", map[string]role{"a": {"up"}, "b": {"up"}})), "nodes[*].log"), nodes,
			`step 0: nodes["b"].role "down" != "up"`,
		},
		"a key beside it": {
			ignoring(script(reads("nodes", map[string]role{"a": {"up"}})), "nodes[*].log", "nodes[*].role"), nodes,
			`step 0: nodes["b"] _ != nothing`,
		},
		"an ignored field of one": {
			ignoring(script(reads("nodes", roles)), `nodes["a"].log`), nodes,
			`step 0: cannot compare: nodes["b"].log: core_test.role has no field`,
		},
		"a part of each": {
			ignoring(script(reads("nodes[*].role", m{"a": "up", "b": "up"})), "nodes[*].log"), nodes,
			`step 0: nodes["b"].role "down" != "up"`,
		},
		"a part under an ignored": {
			ignoring(script(reads("nodes[*].role", m{"a": "up"})), "nodes"), nodes,
			`step 0: nodes["b"].role "down" != nothing`,
		},
		"parts that cover": {
			script(reads("nodes", roles), reads("nodes[*].log", m{"a": []int{1}, "b": nil})), nodes, "pass",
		},
		"the narrower reader counts": {
			script(reads("nodes", roles), reads("nodes[*].log", m{"a": []int{2}, "b": nil})), nodes,
			`step 0: nodes["a"].log[0] 1 != 2`,
		},
		"parts that do not cover": {
			script(reads("nodes[*].role", m{"a": "up", "b": "down"})), nodes,
			`step 0: missing state: nothing reads nodes["a"].log;`,
		},
		"a value with ignored parts": {
			ignoring(
				script(reads("nodes", literal(`Map("a" -> { role: "up" }, "b" -> { role: "down", log: 9 })`))),
				"nodes[*].log",
			),
			nodes, "pass",
		},

		"ignored in a set": {ignoring(script(reads("net", []packet{{"a"}, {"a"}})), "net[*].time"), net, "pass"},
		"its count still counts": {
			ignoring(script(reads("net", []packet{{"a"}})), "net[*].time"), net,
			`step 0: net { dest: "a", time: _ } != nothing`,
		},
		"sets are not text":  {script(reads("s", []int{10, 2})), trace(`{ s: Set(2, 10) }`), "pass"},
		"a repeated element": {script(reads("s", []int{2, 2})), trace(`{ s: Set(2) }`), "step 0: s nothing != 2"},

		"an ignored key may be absent": {
			ignoring(script(reads("funds", m{"a": 1, "b": 9}, m{"a": 1})), `funds["b"]`), funds, "pass",
		},
		"ignored values keep keys": {
			ignoring(script(reads("funds", m{"a": 7})), `funds[*]`), funds, `step 1: funds["b"] _ != nothing`,
		},
		"a key that appears later": {
			script(reads(`funds["a"]`, 1)), funds, `step 1: missing state: nothing reads funds["b"];`,
		},
		"an absent key reads as zero": {script(reads(`funds["a"]`, 1), reads(`funds["b"]`, 0, 2)), funds, "pass"},
		"and as nothing else": {
			script(reads(`funds["a"]`, 1), reads(`funds["b"]`, 2)), funds, `step 0: funds["b"] nothing != 2`,
		},
		"a payload under its tag": {
			ignoring(script(reads("op.Put.key", "", "k")), "op.Put.at", "op.Noop"), ops, "pass",
		},
		"other tags are not read by it": {
			ignoring(script(reads("op.Put.key", "", "k")), "op.Put.at"), ops,
			"step 0: missing state: nothing reads op.Noop;",
		},
		"but None is": {script(reads("last.Some", (*int)(nil))), trace(`{ last: None }`), "pass"},
		"a tag of some in a list": {
			ignoring(script(reads("l[*].Put", []int{1})), "l[*].Noop"), trace(`{ l: [Noop, Put(1)] }`),
			"step 0: bad path: only some elements of the list l",
		},
		"tags in a set": {
			script(reads("s[*].A", []int{1}), reads("s[*].B", []int{3})), trace(`{ s: Set(A(1), B(2)) }`),
			"step 0: s 2 != nothing; s nothing != 3",
		},
		"fields of a set apart": {
			script(reads("net[*].dest", []string{"a", "a"}), reads("net[*].time", []int{1, 2})), net,
			"step 0: bad path: the elements of the set net",
		},
		"a value with a masked set": {
			ignoring(script(reads("s", literal(`Set(Noop, Put({ at: 9, k: 1 }))`))), "s[*].Put.at"),
			trace(`{ s: Set(Noop, Put({ at: 1, k: 1 })) }`), "pass",
		},
		"nothing but actions": {
			viewing(script(), core.View{ActionPath: "a"}), trace(`{ a: Start }`, `{ a: go }`),
			"missing state: the trace holds nothing",
		},
		"a result under another tag": {
			ignoring(returning(script(), "r.Ok", 0), "r"), trace(`{ r: Ok(0) }`, `get { r: Err("x") }`),
			`step 1: r Err("x") != nothing`,
		},
		"a reader within a result": {
			returning(script(reads("r.n", 0, 1)), "r", nil),
			trace(`{ r: { n: 0, ok: true } }`, `go { r: { n: 1, ok: true } }`), "pass",
		},
		"a tag takes a field's name": {script(reads("", struct {
			N    int
			Real int `quint:"n"`
		}{5, 1})), trace(`{ n: 1 }`), "pass"},
		"several that marshal themselves": {script(reads("", selfMade{1})), trace(`{ n: 1 }`), "step 0: n 1 != 99"},
		"ignoring one tag is not all": {
			ignoring(script(), "op.Put"), ops, "step 0: missing state: nothing reads op.Noop;",
		},
		"an empty map is still a state": {
			ignoring(script(), "m[*].a"), trace(`{ m: Map() }`), "step 0: missing state: nothing reads m;",
		},

		"longer suffixes":  {script(reads("A::n", 1), reads("m::B::n", 3)), two, "step 0: B::n 2 != 3"},
		"a map of several": {script(reads("", m{"A::n": 1, "B::n": 2})), two, "pass"},
		"unexported fields": {
			script(reads("", struct{ n, spare int }{1, 0})), trace(`{ "m::n": 2 }`), "step 0: n 2 != 1",
		},
		"read twice": {
			script(reads("", m{"n": 1}), reads("n", 1)), trace(`{ n: 1 }`), "step 0: duplicate: n has two readers",
		},
		"the lower rank reads": {
			ranked(script(reads("n", 7), reads("", m{"n": 8}), reads("", m{"n": 9})), 1, 2, 0), trace(`{ n: 1 }`),
			"step 0: n 1 != 9",
		},
		"an overridden one rests": {ranked(script(reads("n", 1), reads("", nil)), 0, 1), trace(`{ n: 1 }`), "pass"},
		"also if it reads one": {
			ranked(script(reads("n", 7), reads("", m{"n": 1})), 0, 1), trace(`{ n: 1 }`), "step 0: n 1 != 7",
		},
		"a struct that lacks": {
			script(reads("", struct{ a int }{1})), trace(`{ a: 1, b: 2, c: 3 }`),
			"step 0: missing state: nothing reads b, c;",
		},
		"a struct that clashes": {
			script(reads("", struct{ N int }{1})), two,
			"step 0: name collision: the field N fits both m::A::n and m::B::n",
		},

		"StatePath and ActionPath": {viewing(script(reads("n", 0, 1), reads("other", 1)), lifted), choreo, "pass"},
		"outside StatePath stays": {
			viewing(script(reads("n", 0, 1)), lifted), choreo, "step 0: missing state: nothing reads other;",
		},
		"around ActionPath stays": {
			viewing(script(reads("other", 1)), core.View{ActionPath: "s.extensions.taken"}), choreo,
			"step 0: missing state: nothing reads s.n;",
		},
		"the emptied record leaves": {
			viewing(script(reads("s", m{"n": 0}), reads("other", 1)), core.View{ActionPath: "s.extensions.taken"}),
			choreo, "step 1: s.n 1 != 0",
		},
		"beside a nested StatePath": {
			viewing(script(reads("a", 1)), core.View{StatePath: "s.in"}), trace(`{ s: { in: { a: 1 }, out: 2 } }`),
			"step 0: missing state: nothing reads s;",
		},

		"a result": {returning(script(), "last", core.Results{3, true}), results, "pass"},
		"a wrong result": {
			returning(script(), "last", core.Results{0, false}), results, "step 1: last Some(3) != None",
		},
		"a result nobody returns": {
			returning(script(reads("r", m{"n": 0})), "r.last", 3), inner,
			"step 2: missing state: go sets r.last to 4, and nothing checks that;",
		},
		"a result that is read too": {
			returning(script(reads("r", struct{ n, last int }{})), "r.last", 3), inner, "step 1: r.last 3 != 0",
		},
		"a result that is ignored too": {
			ignoring(returning(script(), "r.last", 5), "r"), inner, "step 1: r.last 3 != 5",
		},
	}.check(t)
}
