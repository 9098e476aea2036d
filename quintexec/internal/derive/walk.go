package derive

import (
	"maps"
	"slices"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
)

// walker follows one route through a tree, and collects what happens on it. It
// reads the route from the notes of a trace, or else imagines it.
type walker struct {
	// read returns the note in a slot, and before the value that a variable had,
	// for one of the step's states. Both are nil on an imagined route.
	read   func(state, slot int) itf.Value
	before func(state int, v *variable) itf.Value
	// labelOf returns the label of one of the step's states. It too is nil on an imagined route.
	labelOf func(state int) string
	// choose returns the branch that an imagined route takes at a place.
	choose func(place, branches int) int

	legs    []*leg
	open    []*frame
	route   []decision
	inScope []decision // the picks whose bodies are being walked
	values  map[*pick]itf.Value
	used    []*pick
	refused []*frame
	// repeats is set if the route has a reps, and redecides if a decision lies in one.
	repeats, redecides bool
	// lost is set if a note is missing.
	lost bool
	// abandoned is set if Quint left a sequence after its first part.
	abandoned bool
}

// leg is the part of a route that leads to one state.
type leg struct {
	// top holds the outermost calls.
	top *frame
	// label and recorded are what plain Quint would write.
	label    *frame
	recorded map[string]*pick
	// picked has the picks that are in scope as it starts, and then those that it makes.
	picked []decision
}

// frame is a call within one leg.
type frame struct {
	*signature
	values    []itf.Value // of the arguments
	picks     []*pick
	calls     []*frame
	continued bool
	// acts is shared by a call's frames, and set if it called an action.
	acts *bool
}

// decision is a choice, or the side of a conditional.
type decision struct {
	itf.Choice
	pick   *pick
	isSide bool
}

func (w *walker) follow(root action) *walker {
	w.values, w.open = map[*pick]itf.Value{}, []*frame{{signature: &signature{}, acts: new(bool)}}
	w.legs = []*leg{{top: w.open[0]}}
	root.walk(w)
	return w
}

// imagine follows a route without a trace, so that no values are known.
func imagine(root action, choose func(place, branches int) int) *walker {
	return (&walker{choose: choose}).follow(root)
}

func (w *walker) leg() *leg     { return w.legs[len(w.legs)-1] }
func (w *walker) frame() *frame { return w.open[len(w.open)-1] }
func (w *walker) use(e expr)    { w.used = appendNew(w.used, e.uses...) }

func (w *walker) note(slot int) itf.Value {
	if w.read == nil || slot == noSlot {
		return itf.Value{}
	}
	v := w.read(len(w.legs)-1, slot)
	w.lost = w.lost || v.Kind() == itf.Absent
	return v
}

// decide returns the branch that is taken at a place.
func (w *walker) decide(place, slot, branches int, isSide bool) int {
	noted, _ := w.note(slot).Int64()
	branch := int(noted)
	if w.read == nil {
		branch = w.choose(place, branches)
	}
	if branch < 0 || branch >= branches {
		branch, w.lost = 0, true
	}
	made := itf.Choice{Place: place, Value: itf.NewInt(int64(branch))}
	w.route = append(w.route, decision{Choice: made, isSide: isSide})
	return branch
}

// shift starts the next leg, in which the open calls go on.
func (w *walker) shift() {
	for i, f := range w.open {
		w.open[i] = &frame{signature: f.signature, continued: true, acts: f.acts}
		if i > 0 {
			w.open[i-1].calls = []*frame{w.open[i]}
		}
	}
	w.legs = append(w.legs, &leg{top: w.open[0], picked: slices.Clone(w.inScope)})
}

func (w *walker) newFrame(s *signature) *frame {
	f := &frame{signature: s, values: make([]itf.Value, len(s.args)), acts: new(bool)}
	noted, next := w.note(s.slot), 0
	for i, arg := range s.args {
		switch {
		case arg.alias != nil:
			f.values[i] = w.values[arg.alias]
		case arg.variable != nil && w.before != nil:
			f.values[i] = w.before(len(w.legs)-1, arg.variable)
		case arg.place != 0:
			f.values[i] = noted.At(next)
			next++
		}
	}
	return f
}

func (w *walker) push(s *signature) {
	f := w.newFrame(s)
	if s.kind == itf.Action {
		for _, outer := range w.open {
			*outer.acts = true
		}
	}
	w.frame().calls = append(w.frame().calls, f)
	w.open = append(w.open, f)
}

// label names the leg after the open call, if that is its first action.
func (w *walker) label() {
	if w.leg().label == nil && w.frame().label != "" {
		w.leg().label = w.frame()
	}
}

func (w *walker) pop() { w.open = w.open[:len(w.open)-1] }

func (c condition) walk(w *walker)  { w.use(c.expr) }
func (a assignment) walk(w *walker) { w.use(a.value) }
func (b binding) walk(w *walker)    { b.body.walk(w) }

func (c conjunction) walk(w *walker) {
	for _, part := range c {
		part.walk(w)
	}
}

func (k *pick) walk(w *walker) {
	w.values[k] = w.note(k.slot)
	w.route = append(w.route, decision{Place: k.place, Pick: k.name, Value: w.values[k], pick: k})
	w.frame().picks = append(w.frame().picks, k)
	made := w.route[len(w.route)-1]
	w.leg().picked, w.inScope = append(w.leg().picked, made), append(w.inScope, made)
	k.body.walk(w)
	w.inScope = w.inScope[:len(w.inScope)-1]
	recorded := map[string]*pick{}
	maps.Copy(recorded, w.leg().recorded)
	recorded[k.name] = k
	w.leg().recorded = recorded
}

func (c *choice) walk(w *walker) {
	branch := w.decide(c.place, c.slot, len(c.branches), false)
	w.leg().label, w.leg().recorded = nil, nil
	if c.names[branch] != nil {
		w.push(c.names[branch])
		defer w.pop()
	}
	c.branches[branch].walk(w)
}

func (c *conditional) walk(w *walker) {
	w.use(c.subject)
	if c.place == 0 {
		conjunction(c.sides).walk(w)
		return
	}
	c.sides[w.decide(c.place, c.slot, len(c.sides), true)].walk(w)
}

func (c *call) walk(w *walker) {
	w.push(c.signature)
	for _, operator := range c.operators {
		w.push(operator)
		w.label() // Quint evaluates the arguments first, and an operator may be declared as an action
		w.pop()
	}
	if !c.takesAction { // or else that is evaluated first too, though it is walked where it is used
		w.label()
	}
	c.body.walk(w)
	if c.takesAction {
		w.label()
	}
	w.pop()
}

func (s sequence) walk(w *walker) {
	s.first.walk(w)
	w.shift()
	if w.labelOf != nil && w.labelOf(len(w.legs)-1) != sequel(s.depth) {
		w.abandoned = true
	}
	s.second.walk(w)
}

func (r repetition) walk(w *walker) {
	w.use(r.count)
	w.repeats = true
	times := int64(r.times)
	if w.read != nil {
		times, _ = w.note(r.slot).Int64()
	}
	for i := int64(0); i < times && !w.lost; i++ {
		if i > 0 {
			w.shift()
		}
		decided := len(w.route)
		r.body.walk(w)
		w.redecides = w.redecides || len(w.route) > decided
	}
}

func (e expectation) walk(w *walker) { e.body.walk(w) }

func (f failure) walk(w *walker) {
	for _, arg := range f.refused.args {
		w.use(arg.value)
	}
	w.refused = append(w.refused, w.newFrame(f.refused))
}

// isCall reports whether a frame stands in a trace. A run does not, nor does a
// branch that has an action to go by.
func (f *frame) isCall() bool { return f.kind != "" && (f.kind != itf.Branch || !*f.acts) }

// flat returns the calls that a frame makes and the picks that it holds, with
// those of the frames in it that are no calls.
func (f *frame) flat() (calls []*frame, picks []*pick) {
	picks = f.picks
	for _, inner := range f.calls {
		if inner.isCall() {
			calls = append(calls, inner)
			continue
		}
		innerCalls, innerPicks := inner.flat()
		calls, picks = append(calls, innerCalls...), slices.Concat(picks, innerPicks)
	}
	return calls, picks
}
