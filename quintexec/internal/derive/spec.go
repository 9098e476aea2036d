// Package derive writes a spec that can be steered, and reads its traces.
//
// The derived spec is the user's, printed from Quint's JSON as one module, with
// two changes. Each any and nondet takes its choice from a row of a table, which
// can only narrow it. And each choice and argument is noted in a numbered pick,
// which quint run --mbt records. In outline,
//
//	action step = { nondet n = 1.to(9).oneOf()  any { add(n + 1), reset } }
//
// becomes
//
//	action a1(row) = {
//	  nondet s0 = narrow(1.to(9), row.get(1), ...).oneOf()
//	  nondet s1 = branches(row.get(2), 2).oneOf()
//	  if (s1 < 1) a2(row, s0 + 1) else a3(row)
//	}
//	action a2(row, x1) = all { note2(Tup(x1)), ... }
//
// Rows and values are numbered by place, and notes by slot: branches that exclude
// each other share slots, as Quint writes every pick into every state. runtime.qnt
// goes through the scripts, one after another in a single trace.
package derive

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/quintexec/ir"
)

// ErrUnsupported marks a spec that has no derived form.
var ErrUnsupported = errors.New("the spec cannot be steered")

// Roots are the expressions that a derived spec starts from, as the main module has them.
type Roots struct {
	// Starts has init, or several runs. Step is nil for runs.
	Starts []*ir.Node
	Step   *ir.Node
	// Watches are conditions whose truth is noted in every state.
	Watches []*ir.Node
}

// Spec is the part of a derived spec that is the same for all scripts. It is safe
// for concurrent use.
type Spec struct {
	program *ir.Program
	starts  []*tree
	step    *tree
	watches []string

	definitions []string // printed, each after those that it uses
	variables   []*variable
	tags        []string // the constructor of tag i is ci
	numbers     []string // the integers that the spec mentions
	places      []place  // by number; there is no place 0
	pickNames   []string
	callNames   []string
	slots       int
	// sequenceDepths is above the depth of each sequence.
	sequenceDepths int
}

// tree is an action with all that it calls.
type tree struct {
	root action
	// wide is set if a pick in it may be from a set too large for Quint to try whole.
	wide   bool
	routes func() ([]*walker, error)
}

// variable is one of the spec's, under the name that its traces give it.
type variable struct {
	name, text string
	place      int
	typ        *ir.Type
}

// place is something that a row can pin.
type place struct {
	// branches is how many an any or a conditional has, and 0 for a place that has a value.
	branches int
	typ      *ir.Type
	pick     *pick
	choice   *choice
}

// New derives a spec. Its error wraps [ErrUnsupported].
func New(program *ir.Program, roots Roots) (s *Spec, err error) {
	s = &Spec{program: program, places: make([]place, 1)}
	b := newBuilder(s)
	for _, start := range roots.Starts {
		s.starts = append(s.starts, b.tree(start))
	}
	if roots.Step != nil {
		s.step = b.tree(roots.Step)
	}
	for _, watch := range roots.Watches {
		s.watches = append(s.watches, b.root(watch).text)
	}
	if b.err != nil {
		return nil, b.err
	}
	for _, v := range s.variables {
		v.typ = program.Settle(v.typ)
		s.places[v.place].typ = v.typ
	}
	slices.SortFunc(s.variables, func(a, b *variable) int { return strings.Compare(a.name, b.name) })
	return s, nil
}

// Branches returns how many each any has, by its place.
func (s *Spec) Branches() map[int]int {
	branches := map[int]int{}
	for number, at := range s.places {
		if at.choice != nil {
			branches[number] = at.branches
		}
	}
	return branches
}

// builder makes a Spec.
type builder struct {
	*Spec
	err error

	instances map[instanceKey]*instance
	printed   map[definitionKey]string
	assigning map[int]bool // whether a definition assigns, by its id
	names     int          // how many have been made up
	nodes     int

	// Of the tree under construction:
	slot     int  // the next that is free
	shifts   int  // how many then and reps there have been
	depth    int  // of the next sequence
	thorough bool // a false result is an error here, so no choice may be left to luck
	wide     bool
}

func newBuilder(s *Spec) *builder {
	return &builder{
		Spec:      s,
		instances: map[instanceKey]*instance{},
		printed:   map[definitionKey]string{},
		assigning: map[int]bool{},
	}
}

func (b *builder) tree(e *ir.Node) *tree {
	b.slot, b.shifts, b.thorough, b.wide = 0, 0, false, false
	top := scope{owner: &owner{name: "step"}}
	t := &tree{}
	if e.Kind == "def" {
		t.root = b.call(callee{def: e, in: top, name: e.Name}, e, top)
	} else {
		t.root = b.action(e, top)
	}
	t.wide = b.wide
	t.routes = sync.OnceValues(func() ([]*walker, error) { return enumerate(t.root) })
	return t
}

// root prints an expression or a definition of the main module.
func (b *builder) root(e *ir.Node) expr {
	if e.Kind == "def" {
		return expr{text: b.definition(e, nil)}
	}
	return b.expr(e, scope{})
}

func (b *builder) refuse(format string, args ...any) {
	if b.err == nil {
		b.err = fmt.Errorf("%w: %s", ErrUnsupported, fmt.Sprintf(format, args...))
	}
}

// fresh makes up a name. None of the user's names is printed, so none can clash.
func (b *builder) fresh(letter string) string {
	b.names++
	return fmt.Sprint(letter, b.names)
}

func (b *builder) newPlace(p place) int {
	b.places = append(b.places, p)
	return len(b.places) - 1
}

func (b *builder) newSlot() int {
	b.slot++
	b.slots = max(b.slots, b.slot)
	return b.slot - 1
}

func appendNew[T comparable](list []T, more ...T) []T {
	for _, x := range more {
		if !slices.Contains(list, x) {
			list = append(slices.Clip(list), x)
		}
	}
	return list
}
