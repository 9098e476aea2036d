package derive

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf/steer"
)

// Module is a derived spec that follows some scripts, and the flags to run it with.
type Module struct {
	Text string
	// Init and Step are the values of --init and --step, and Steps that of --max-steps.
	Init, Step string
	Steps      int

	plan  *plan
	marks []position
}

// Module returns the spec that follows the scripts. With several starts, there
// is one script for each. The module's own integers have up to wordBits bits.
func (s *Spec) Module(scripts []steer.Script, wordBits int) (*Module, error) {
	plan, err := s.plan(scripts)
	if err != nil {
		return nil, err
	}
	p := &printer{plan: plan, held: "held"}
	lines := slices.Concat(plan.data(wordBits), s.declarations(), s.definitions, plan.numberSets(wordBits))
	roots := []string{stepRoot: "false", idleRoot: "true"}
	if s.step != nil {
		roots[stepRoot] = p.root(s.step)
	}
	p.held = "Set()" // before init, the variables cannot be read
	for _, start := range s.starts {
		roots = append(roots, p.root(start))
	}
	lines = append(lines, p.lifted...)

	// Trying one move and then another takes an if on an action. Quint evaluates
	// that, but only lets it stand in a flag, where effects are not checked.
	attempt := "(root, row) => " + dispatch("root", 0, roots)
	m := &Module{plan: plan, Steps: plan.steps - 1}
	m.Init, m.Step = "arrive(seek(0, "+attempt+"))", "arrive(seek(onward, "+attempt+"))"
	if s.watches != nil {
		watch := fmt.Sprintf("nondet %s = oneOf(Set([%s])); true", watched, strings.Join(s.watches, ", "))
		lines = append(lines, "action watch = { "+watch+" }")
		m.Step = all("watch", m.Step)
	}
	if plan.inquiry != nil {
		lines = append(lines, plan.inquiry.definitions()...)
		m.Step = all("ask", m.Step)
	}
	m.Step = all("unfinished", m.Step)
	lines = pruned(slices.Concat(runtime, lines), "opened "+m.Init+m.Step)
	m.Text, m.marks = unmark("module derived {\n" + strings.Join(lines, "\n") + "\n}\n")
	return m, nil
}

// watched names the pick that holds the watches' truth in the state before.
const watched = "watched"

// root prints a tree, and returns the call that tries a row on it.
func (p *printer) root(t *tree) string {
	body := t.root.print(p)
	name := fmt.Sprint("try", len(p.lifted))
	tries := fmt.Sprintf("nondet %s = oneOf(to(1, row.get(0)[0]));", scratch)
	p.lifted = append(p.lifted, fmt.Sprintf("action %s(row) = { %s %s }", name, tries, body))
	return name + "(row)"
}

func (s *Spec) declarations() (lines []string) {
	for _, v := range s.variables {
		lines = append(lines, fmt.Sprintf("var %s: t%[1]s", v.text)) // the type is left to inference
	}
	for slot := range s.slots {
		const pattern = "action note%d(x) = { nondet %s = oneOf(Set(x)); true }"
		lines = append(lines, fmt.Sprintf(pattern, slot, slotName(slot)))
	}
	for depth := range s.sequenceDepths {
		lines = append(lines, "action "+sequel(depth)+" = true")
	}
	return lines
}

// data prints the plan's numbers and values.
func (p *plan) data(wordBits int) []string {
	const perRound = 64 // as in seek
	l := &literals{wordBits: wordBits, tags: p.tags, named: map[string]string{}}
	lines := []string{
		fmt.Sprint("pure val places = ", len(p.places)),
		fmt.Sprint("pure val longest = ", p.longest),
		fmt.Sprint("pure val widest = ", p.widest),
		fmt.Sprint("pure val rounds = ", (p.steps+len(p.scripts))/perRound+1),
		"pure val wishes = " + l.packed(p.wishes.lists),
		"pure val rowData = " + l.packed(p.rows.lists),
		"pure val kinds = " + l.packed(p.kinds.lists),
		"pure val scripts = " + l.packed(p.scripts),
	}
	if p.inquiry != nil {
		lines = append(lines, p.inquiry.data(l)...)
	}
	for _, place := range slices.Sorted(maps.Keys(p.tables)) {
		values := l.table(p.tables[place].values, p.places[place].typ)
		lines = append(lines, fmt.Sprintf("pure val t%d = %s", place, values))
	}
	for i, tag := range l.tags {
		lines = append(lines, fmt.Sprintf(`pure def c%d(x) = variant("%s", x)`, i, tag))
	}
	return append(lines, l.definitions...)
}

// numberSets prints the integers that edges are sought around: the spec's and the state's.
func (p *plan) numberSets(wordBits int) []string {
	if len(p.edgy) == 0 {
		return nil
	}
	held := []string{"Set()"}
	for _, v := range p.variables {
		held = append(held, integers(v.text, v.typ, 0))
	}
	roomy := "some" // those that can be added to
	if wordBits < 64 {
		roomy = fmt.Sprintf("some.filter(n => n < %d and n > -%[1]d)", int64(1)<<(wordBits-1))
	}
	return []string{
		"pure def roomy(some) = " + roomy,
		"pure val mentioned = Set(" + strings.Join(p.numbers, ", ") + ")",
		"val held = " + union(held...),
	}
}
