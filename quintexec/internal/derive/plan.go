package derive

import (
	"fmt"
	"maps"
	"slices"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf/steer"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/quintexec/ir"
)

// The first number of a wish for a value, as runtime.qnt reads it.
const (
	wishExactly = iota + 1
	wishNearly
	wishPreferably
	wishEdges
)

// How often a row is tried. Quint's own retry serves as the loop, and stops below 100.
const (
	drawnTries    = 12
	wideTries     = retried - 1
	optionalTries = 4
)

// The roots that a row can be tried on. The starts follow them.
const (
	stepRoot = iota
	idleRoot // changes nothing, and lets the watches see the last state
	firstStart
)

// row is one way to try a move: a wish for each place that it pins.
type row map[int][]int

// tried returns a copy of the row that is tried several times, with branches drawn or swept.
func (r row) tried(tries int, drawn bool) row {
	c := row{0: {tries, 0}}
	if drawn {
		c[0][1] = 1
	}
	maps.Copy(c, r)
	return c
}

// attempt is a row of a step, and the move that it stands for.
type attempt struct {
	row  row
	move int
}

// numbered gives each distinct list of numbers an index.
type numbered struct {
	lists [][]int
	index map[string]int
}

func (n *numbered) add(list []int) int {
	key := fmt.Sprint(list)
	if i, known := n.index[key]; known {
		return i
	}
	if n.index == nil {
		n.index = map[string]int{}
	}
	n.index[key], n.lists = len(n.lists), append(n.lists, list)
	return len(n.lists) - 1
}

// table has the values that rows wish for at one place.
type table struct {
	values []itf.Value
	byHash map[uint64][]int
}

func (t *table) add(v itf.Value) int {
	for _, i := range t.byHash[v.Hash()] {
		if t.values[i].Equal(v) {
			return i
		}
	}
	t.byHash[v.Hash()] = append(t.byHash[v.Hash()], len(t.values))
	t.values = append(t.values, v)
	return len(t.values) - 1
}

// plan is scripts in the numbers that runtime.qnt reads.
type plan struct {
	*Spec
	tables     map[int]*table
	near, edgy map[int]bool

	wishes, rows, kinds numbered
	scripts             [][]int
	// attempts has those of each step of each script.
	attempts [][][]attempt
	// free has the kind of the steps that pin nothing, which are most.
	free map[freeStep]kind
	// inquiry is nil unless a step has probes.
	inquiry *inquiry
	// longest is above the length of any script, and widest is the most attempts of any step.
	longest, widest, steps int
}

type freeStep struct {
	tree     *tree
	bias     *steer.Bias
	optional bool
}

// kind is a step, as any number of scripts may have it.
type kind struct {
	number   int
	attempts []attempt
}

func (s *Spec) plan(scripts []steer.Script) (*plan, error) {
	p := &plan{Spec: s, tables: map[int]*table{}, near: map[int]bool{}, edgy: map[int]bool{}, free: map[freeStep]kind{}}
	for i, script := range scripts {
		if err := p.addScript(script, p.startOf(i)); err != nil {
			return nil, err
		}
	}
	idle := p.kind(false, []attempt{{row: row{}.tried(1, false)}})
	p.scripts = append(p.scripts, []int{1, idleRoot, idle.number})
	p.longest, p.steps = max(p.longest, 2), p.steps+1
	return p, p.inquire(scripts)
}

// startOf returns which start a script has: each run has a script of its own.
func (s *Spec) startOf(script int) int { return script % len(s.starts) }

func (p *plan) addScript(script steer.Script, start int) error {
	encoded := []int{len(script), firstStart + start}
	var attempts [][]attempt
	for i, step := range script {
		t := p.step
		if i == 0 {
			t, step.Optional = p.starts[start], false
		}
		k, err := p.addStep(step, t)
		if err != nil {
			return err
		}
		encoded, attempts = append(encoded, k.number), append(attempts, k.attempts)
	}
	for len(encoded) > 3 && encoded[len(encoded)-1] == encoded[len(encoded)-2] {
		encoded = encoded[:len(encoded)-1]
	}
	p.scripts, p.attempts = append(p.scripts, encoded), append(p.attempts, attempts)
	p.longest, p.steps = max(p.longest, len(script)+1), p.steps+len(script)
	return nil
}

func pinsNothing(m steer.Move) bool {
	return len(m.Route) == 0 && m.Call == "" && m.Vars.Kind() == itf.Absent
}

func (p *plan) addStep(step steer.Step, t *tree) (kind, error) {
	moves := step.Moves
	if len(moves) == 0 {
		moves = []steer.Move{{}}
	}
	key, isFree := freeStep{t, moves[0].Bias, step.Optional}, len(moves) == 1 && pinsNothing(moves[0])
	if k, known := p.free[key]; known && isFree {
		return k, nil
	}
	var attempts []attempt
	for i, move := range moves {
		rows, err := p.rowsFor(move, t, step.Optional)
		if err != nil {
			return kind{}, err
		}
		for _, r := range rows {
			attempts = append(attempts, attempt{r, i})
		}
	}
	k := p.kind(step.Optional, attempts)
	if isFree {
		p.free[key] = k
	}
	return k, nil
}

func (p *plan) kind(optional bool, attempts []attempt) kind {
	encoded := []int{0}
	if optional {
		encoded[0] = 1
	}
	for _, a := range attempts {
		var pairs []int
		for _, place := range slices.Sorted(maps.Keys(a.row)) {
			pairs = append(pairs, place, p.wishes.add(a.row[place]))
		}
		encoded = append(encoded, p.rows.add(pairs))
	}
	p.widest = max(p.widest, len(attempts))
	return kind{p.kinds.add(encoded), attempts}
}

// rowsFor returns the rows to try for a move, in order. There are none if no route of the spec fits it.
func (p *plan) rowsFor(move steer.Move, t *tree, optional bool) ([]row, error) {
	if pinsNothing(move) {
		drawn := p.biased(move.Bias).tried(drawnTries, true)
		return append([]row{drawn}, p.swept(row{}, t.wide, optional)...), nil
	}
	routes := [][]itf.Choice{move.Route}
	if move.Call != "" {
		var err error
		routes, err = t.routesTo(move.Call, move.Args, move.Chosen...)
		if err != nil {
			return nil, err
		}
	}
	var rows []row
	for _, route := range routes {
		r, ok := p.pinned(slices.Concat(route, p.variablePins(move.Vars)), move.Near)
		if ok {
			rows = append(rows, p.swept(r, t.wide && leavesWidePick(t, r), optional)...)
		}
	}
	return rows, nil
}

// swept returns rows that find a move if there is one. Quint tries each element
// of a small set, but one of a wide set, so that takes many tries. An optional step
// is often forbidden, and is not worth them.
func (p *plan) swept(r row, wide, optional bool) []row {
	if !wide {
		return []row{r.tried(1, false)}
	}
	atEdges := p.biased(&steer.Bias{Edges: true})
	maps.Copy(atEdges, r)
	if optional {
		return []row{atEdges.tried(optionalTries, false)}
	}
	return []row{r.tried(wideTries, false), atEdges.tried(wideTries, false)}
}

// leavesWidePick reports whether a row's route reads a wide pick that the row leaves open.
func leavesWidePick(t *tree, r row) bool {
	w := imagine(t.root, func(place, _ int) int { return append(r[place], 0)[0] })
	return slices.ContainsFunc(w.used, func(k *pick) bool { return k.extent.wide && r[k.place] == nil })
}

func (p *plan) variablePins(vars itf.Value) (pins []itf.Choice) {
	for _, v := range p.variables {
		value := vars.Field(v.name)
		if value.Kind() != itf.Absent {
			pins = append(pins, itf.Choice{Place: v.place, Value: value})
		}
	}
	return pins
}

// pinned returns the row of a route, unless a value does not fit its place.
func (p *plan) pinned(route []itf.Choice, near bool) (row, bool) {
	r := row{}
	for _, c := range route {
		if c.Place < 1 || c.Place >= len(p.places) {
			return nil, false
		}
		at := p.places[c.Place]
		branch, isNumber := c.Value.Int64()
		switch {
		case r[c.Place] != nil: // a later round of reps
		case at.branches > 0 && isNumber && branch >= 0 && branch < int64(at.branches):
			r[c.Place] = []int{int(branch)}
		case at.branches > 0 || !fits(c.Value, at.typ):
			return nil, false
		case c.Unused:
			r[c.Place] = p.wish(wishPreferably, c.Place, c.Value)
		case near && at.pick != nil && !at.pick.extent.large:
			r[c.Place], p.near[c.Place] = p.wish(wishNearly, c.Place, c.Value), true
		default:
			r[c.Place] = p.wish(wishExactly, c.Place, c.Value)
		}
	}
	return r, true
}

func (p *plan) wish(how, place int, values ...itf.Value) []int {
	if p.tables[place] == nil {
		p.tables[place] = &table{byHash: map[uint64][]int{}}
	}
	wish := []int{how}
	for _, v := range values {
		wish = append(wish, p.tables[place].add(v))
	}
	return wish
}

func (p *plan) biased(bias *steer.Bias) row {
	r := row{}
	if bias == nil {
		return r
	}
	for number, at := range p.places {
		unfit := func(v itf.Value) bool { return !fits(v, at.typ) }
		preferred, weights := bias.Prefer[number], bias.Weights[number]
		switch {
		case at.choice != nil && !at.choice.thorough && len(weights) > 0:
			r[number] = wheel(weights, at.branches)
		case at.pick == nil:
		case len(preferred) > 0 && !slices.ContainsFunc(preferred, unfit):
			r[number] = p.wish(wishPreferably, number, preferred...)
		case bias.Edges && at.pick.extent.wide && at.typ.Kind == ir.Int:
			r[number], p.edgy[number] = []int{wishEdges}, true
		}
	}
	return r
}

// wheel lists each branch as often as it weighs.
func wheel(weights []int, branches int) (list []int) {
	for branch := range branches {
		weight := slices.Max(weights)
		if branch < len(weights) {
			weight = weights[branch]
		}
		list = append(list, slices.Repeat([]int{branch}, weight)...)
	}
	return list
}
