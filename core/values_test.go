package core_test

import (
	"context"
	"errors"
	"reflect"
	"strings"
	"sync"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/core"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
)

// verdicts are replays, each with the start of its outcome.
type verdicts map[string]struct {
	driver *core.Driver
	trace  *itf.Trace
	want   string
}

func (all verdicts) check(t *testing.T) {
	for name, c := range all {
		got := outcome(c.driver, c.trace)
		if !strings.HasPrefix(got, c.want) {
			t.Errorf("%s:\n got %s\nwant %s", name, got, c.want)
		}
	}
}

type (
	event  interface{ isEvent() }
	Down   struct{}
	Failed string
	Seen   struct{ Who map[string]bool }
)

func (Down) isEvent()   {}
func (Failed) isEvent() {}
func (Seen) isEvent()   {}

// static is what a func() event gives through reflection.
func static(e event) reflect.Value { return reflect.ValueOf(&e).Elem() }

func TestAResultKeepsItsInterfaceType(t *testing.T) {
	const differs = `step 0: e Down != Failed("Down")`
	down, some := trace(`{ e: Down }`), trace(`{ e: None }`, `get { e: Some(Down) }`)
	verdicts{
		"a reader":  {script(reads("e", static(Failed("Down")))), down, differs},
		"its match": {script(reads("e", static(Down{}))), down, "pass"},
		"a field":   {script(reads("", struct{ e event }{Failed("Down")})), down, differs},
		"an entry":  {script(reads("", map[string]event{"e": Failed("Down")})), down, differs},
		"with an ok": {
			returning(script(), "e", core.Results{static(Failed("Down")), true}), some, "step 1: e.Some Down != Failed",
		},
		"an empty member is something": {
			ignoring(
				script(reads(`m["a"]`, static(Down{}))), "m",
			), trace(`{ m: Map() }`), `step 0: m["a"] nothing != Down`,
		},
	}.check(t)
}

func TestAZeroHidesNoDifference(t *testing.T) {
	const doubt = "step 0: missing state: the reader of o.Some.n returned a zero value"
	zero, absent := new(int), (*int)(nil)
	some, none := trace(`{ o: Some({ n: 0 }) }`), trace(`{ o: None }`)
	funds := trace(`{ f: Map() }`, `go { f: Map("a" -> 0) }`)
	verdicts{
		"None or Some":       {script(reads("o.Some.n", 0)), some, doubt},
		"Some or None":       {script(reads("o.Some.n", 0)), none, doubt},
		"a pointer to zero":  {script(reads("o.Some.n", zero)), some, "pass"},
		"nil for None":       {script(reads("o.Some.n", absent)), none, "pass"},
		"nil for Some":       {script(reads("o.Some.n", absent)), some, "step 0: o.Some.n 0 != nothing"},
		"a pointer for None": {script(reads("o.Some.n", zero)), none, "step 0: o.Some.n nothing != 0"},
		"a wider reader":     {script(reads("o.Some.n", 0), reads("o", &struct{}{})), some, "pass"},
		"the tag ignored":    {ignoring(script(reads("o.Some.n", 0)), "o"), some, "pass"},
		"another reader": {
			script(reads("o.Put.n", 0), reads("o.Put.k", 1)), trace(`{ o: Put({ n: 0, k: 1 }) }`), "pass",
		},
		"an empty list": {
			script(reads("o.Put", []int(nil))), trace(`{ o: Put([]) }`), "step 0: missing state: the reader",
		},
		"a key that comes": {script(reads(`f["a"]`, 0)), funds, `step 1: missing state: the reader of f["a"]`},
		"and its pointer":  {script(reads(`f["a"]`, absent, zero)), funds, "pass"},
		"a key that stays": {
			script(reads(`f["a"]`, 0)), trace(`{ f: Map("a" -> 0) }`, `go { f: Map("a" -> 0) }`), "pass",
		},
	}.check(t)
}

func TestOnlyApalachesOwnVariablesGoUnread(t *testing.T) {
	lasso := trace(`{ __n: 1, __InLoop: true, __saved___n: 1, __temporal_t_1: true, "__q::temporalProps_init": true }`)
	verdicts{
		"unread":     {script(reads("n", 1)), trace(`{ n: 1, __n: 2 }`), "step 0: missing state: nothing reads __n;"},
		"in a lasso": {script(reads("__n", 2)), lasso, "step 0: __n 1 != 2"},
	}.check(t)
}

func TestPathsByEndAndByAnyTag(t *testing.T) {
	type keyed struct{ Key string }
	log := trace(`{ log: [] }`, `go { log: [1, 2] }`)
	ops := trace(`{ op: Noop }`, `go { op: Put({ key: "a", at: 1 }) }`, `go { op: Get({ key: "b", at: 2 }) }`)
	type tagged struct {
		Tag   string
		Value keyed
	}
	whole := reads("op", tagged{Tag: "Noop"}, tagged{"Put", keyed{"a"}}, tagged{"Get", keyed{"b"}})
	verdicts{
		"the last":         {ignoring(script(reads("log[-1]", 0, 2)), "log"), log, "pass"},
		"a wrong last":     {ignoring(script(reads("log[-1]", 0, 1)), "log"), log, "step 1: log[-1] 2 != 1"},
		"only the last":    {script(reads("log[-1]", 0, 2)), log, "step 1: missing state: nothing reads log[0];"},
		"the last ignored": {ignoring(script(reads("log", nil, []int{1, 9})), "log[-1]"), log, "pass"},
		"but not the length": {
			ignoring(script(reads("log", nil, []int{1})), "log[-1]"), log, "step 1: log[1] _ != nothing",
		},
		"a negative key": {script(reads("m[-1]", 5)), trace(`{ m: Map(-1 -> 5) }`), "pass"},

		"under any tag": {
			ignoring(script(reads("op.*.key", "", "a", "c")), "op"), ops, `step 2: op.*.key "b" != "c"`,
		},
		"ignored there": {ignoring(script(whole), "op.*.at"), ops, "pass"},
		"the tag is left": {
			ignoring(script(reads("op.*.key", "")), "op.*.at"), ops, "step 0: missing state: nothing reads op;",
		},
		"in a record": {script(reads("r.*", 1)), trace(`{ r: { n: 1 } }`), "step 0: bad path: r.* finds nothing"},
	}.check(t)
}

func TestARecordOfTagAndValue(t *testing.T) {
	note := trace(`{ note: red(0) }`, `go { note: red(1) }`) // as ITF writes { tag: "red", value: 0 }
	type label struct{ Tag string }
	verdicts{
		"by its fields": {
			script(reads("note.tag", "red"), reads("note.value", 0, 2)), note, "step 1: note.value 1 != 2",
		},
		"one ignored": {
			ignoring(script(reads("note", label{"red"}, label{"tan"})), "note.value"), note,
			`step 1: note.tag "red" != "tan"`,
		},
		"one that is not": {script(reads("note.tag", "red")), note, "step 0: missing state: nothing reads note.value;"},
		"as a label": {
			viewing(
				script(reads("n.value", 0)), core.View{ActionPath: "n.tag"},
			), trace(`{ n: start(0) }`, `{ n: go(0) }`), "pass",
		},
	}.check(t)
}

func TestAMisspeltTag(t *testing.T) {
	g := NewWithT(t)
	put := trace(`{ op: Put({ key: "a", at: 1 }) }`)
	type Put struct{ Key string }
	g.Expect(outcome(script(reads("l[*].Putt", nil)), trace(`{ l: [Put(1), Noop] }`))).To(
		ContainSubstring(`no element of the list l has the tag Putt (did you mean "Put"?); they have Noop, Put.`))
	g.Expect(outcome(script(reads("s[*].Putt", nil)), trace(`{ s: Set(Put(1)) }`))).To(
		HaveSuffix(`nothing here has the tag Putt of s[*].Putt (did you mean "Put"?)`))
	g.Expect(
		outcome(ignoring(script(reads("op", Put{"a"})), "op.Putt.at"), put),
	).To(HaveSuffix(`(did you mean "Put"?)`))
	g.Expect(
		outcome(ignoring(script(reads("op", Put{"a"})), "op.Get.at"), put),
	).To(HaveSuffix("IgnoreState(`op.Put.at`)"))
}

func TestIgnoreStateIsAdvisedOnlyWhereItHelps(t *testing.T) {
	g := NewWithT(t)
	nodes, roles := trace(`{ nodes: Map("a" -> { role: "up", log: [] }) }`), map[string]role{"a": {"up"}}
	g.Expect(outcome(script(reads("nodes", roles)), nodes)).To(HaveSuffix("IgnoreState(`nodes[*].log`)"))
	g.Expect(outcome(ignoring(script(reads("nodes", roles)), "nodes[*].log"), nodes)).To(Equal("pass"))

	noAdvice := And(ContainSubstring("has no field"), Not(ContainSubstring("IgnoreState")))
	keys := trace(`{ m: Map({ role: "up", id: 1 } -> 1) }`)
	g.Expect(outcome(script(reads("m", map[role]int{{"up"}: 1})), keys)).To(noAdvice)
	_, err := core.CompareState(nodes.States[0], m{"nodes": roles})
	g.Expect(err).To(MatchError(noAdvice))
	_, err = core.CompareState(nodes.States[0], m{})
	g.Expect(err).To(MatchError(HaveSuffix("nothing reads nodes; the value needs a field or a key for every variable")))
}

func TestAnInsertionOrAGapIsOneDifference(t *testing.T) {
	seen := Seen{map[string]bool{"a": true}}
	for want, c := range map[string]struct {
		spec string
		app  any
	}{
		"step 0: l[1] nothing != 9":        {`[1, 2, 3, 4]`, []int{1, 9, 2, 3, 4}},
		"step 0: l[0] 1 != nothing":        {`[1, 2, 3, 4]`, []int{2, 3, 4}},
		"step 0: l[2] 1 != nothing":        {`[1, 1, 1]`, []int{1, 1}},
		"step 0: l[0] 1 != 2; l[1] 2 != 1": {`[1, 2, 3]`, []int{2, 1, 3}},
		`step 0: l[0] nothing != Failed("timeout")`: {
			`[Down, Seen(Set("a")), Down]`, []event{Failed("timeout"), Down{}, seen, Down{}},
		},
	} {
		NewWithT(t).Expect(outcome(script(reads("l", c.app)), trace("{ l: "+c.spec+" }"))).To(Equal(want))
	}
}

// Under -race, this fails if a comparison reads a field that the spec lacks.
func TestFieldsThatTheSpecLacksAreNotRead(t *testing.T) {
	type worker struct {
		sync.Mutex
		id, ticks int
	}
	app := &struct {
		lock    sync.Mutex
		ticks   int
		leader  worker
		workers []worker
	}{workers: []worker{{id: 0}}}
	var busy sync.WaitGroup
	busy.Go(func() {
		app.lock.Lock()
		defer app.lock.Unlock()
		app.ticks++
		app.leader.ticks++
		app.workers[0].ticks++
	})
	defer busy.Wait()
	state := trace(`{ leader: { id: 0 }, workers: Set({ id: 0 }) }`)
	NewWithT(t).Expect(outcome(script(reads("", app)), state)).To(Equal("pass"))
}

type (
	gear  int
	motor struct {
		selected gear
		log      [][]byte
	}
)

func (m *motor) Speed() int { return 10 * int(m.selected) }

func TestNamesServeReadersResultsAndPicks(t *testing.T) {
	g := NewWithT(t)
	app := &motor{log: [][]byte{[]byte("on")}}
	d := script(reads("", app))
	d.Actions = []core.Handler{{Name: "shift", Returns: "left", Do: func(
		_ context.Context, step core.Step,
	) (any, error) {
		left := app.selected
		return left, step.Bind("to", &app.selected, &d.Codec, false)
	}}}
	g.Expect(errors.Join(
		d.Codec.NameFields(reflect.TypeOf(app), map[string]string{"mode": "selected", "kmh": "Speed()"}),
		d.Codec.NameTags(map[gear]string{0: "Park", 1: "Drive"}),
	)).To(Succeed())
	run := trace(
		`{ mode: Park, kmh: 0, left: Park, log: ["on"] }`,
		`shift { mode: Drive, kmh: 10, left: Park, log: ["on"] }`,
		`shift { mode: Park, kmh: 5, left: Drive, log: ["on"] }`)
	run.States[1].Picks = itf.NewPicks(literal(`{ to: Drive }`))
	run.States[2].Picks = itf.NewPicks(literal(`{ to: Park }`))
	g.Expect(outcome(d, run)).To(Equal("step 2: kmh 5 != 0"))
}
