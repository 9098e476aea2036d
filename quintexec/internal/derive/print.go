package derive

import (
	"fmt"
	"strconv"
	"strings"
)

// scratch names the picks that nothing reads back.
const scratch = "r"

// draw picks a number from a set so large that Quint does not try again.
const draw = "nondet " + scratch + " = to(0, 1073741823).oneOf(); "

// printer prints the trees for one set of scripts. A place that no row pins is
// printed without the means to.
type printer struct {
	*plan
	// lifted are the definitions of calls, each after those that it uses.
	lifted []string
	// held is the set of the integers in the state, for the tree being printed.
	held string
}

func all(parts ...string) string {
	if len(parts) == 1 {
		return parts[0]
	}
	return "all { " + strings.Join(parts, ", ") + " }"
}

func note(slot int, value any) string { return fmt.Sprintf("note%d(%v)", slot, value) }

// agreement returns the condition that a value is what a row pins it to, if any row does.
func (p *printer) agreement(place int, value string) []string {
	if p.tables[place] == nil {
		return nil
	}
	return []string{fmt.Sprintf("agrees(%s, row.get(%d), t%[2]d)", value, place)}
}

func (c condition) print(*printer) string { return c.text }

func (a assignment) print(p *printer) string {
	return all(append(p.agreement(a.variable.place, a.value.text), a.variable.text+"' = "+a.value.text)...)
}

func (c conjunction) print(p *printer) string {
	parts := make([]string, len(c))
	for i, part := range c {
		parts[i] = part.print(p)
	}
	return all(parts...)
}

func (b binding) print(p *printer) string {
	return "{ " + b.declaration + " " + b.body.print(p) + " }"
}

func (k *pick) print(p *printer) string {
	before, domain := p.domain(k)
	return "{ " + before + nondet(k.text, k.slot, k.spans, domain, k.body.print(p)) + " }"
}

// nondet picks a value for a name, and has it recorded in a slot. Quint records a
// pick when its body ends, which is too late if the body spans several states.
func nondet(name string, slot int, spans bool, set, body string) string {
	recorded := slotName(slot)
	if spans {
		recorded, body = scratch+scratch, all(note(slot, name), body) // the set may read scratch itself
	}
	return fmt.Sprintf("nondet %s = oneOf(%s); val %s = %s; %s", recorded, set, name, recorded, body)
}

func slotName(slot int) string { return "s" + strconv.Itoa(slot) }

// domain returns the set that a row leaves a pick, and the declarations that this needs.
func (p *printer) domain(k *pick) (before, set string) {
	if p.tables[k.place] == nil && !p.edgy[k.place] {
		return "", k.domain.text
	}
	whole, wish := k.whole(), fmt.Sprintf("row.get(%d)", k.place)
	before, set = fmt.Sprintf("val %s = %s; ", whole, k.domain.text), whole
	if p.tables[k.place] != nil {
		set = fmt.Sprintf("narrow(%s, %s, %s, t%d)", whole, k.has, wish, k.place)
	}
	if p.near[k.place] {
		score := likeness("u", "w", k.typ)
		set = fmt.Sprintf("nearest(%s, %s, %s, t%d, (u, w) => %s)", set, whole, wish, k.place, score)
	}
	if p.edgy[k.place] {
		before += draw
		set = fmt.Sprintf("if (%s == [%d]) edges(%s, %s, Set(%s), mentioned, %s) else %s",
			wish, wishEdges, whole, scratch, commas(k.extent.ends).text, p.held, set)
	}
	return before, set
}

func (c *choice) print(p *printer) string {
	before, set := draw, fmt.Sprintf("drawn(row, %d, %d, %s)", c.place, len(c.branches), scratch)
	if c.thorough || len(c.branches) == 1 {
		before, set = "", fmt.Sprintf("branches(row.get(%d), %d)", c.place, len(c.branches))
	}
	branches := make([]string, len(c.branches))
	for i, branch := range c.branches {
		branches[i] = branch.print(p)
	}
	return "{ " + before + nondet(c.text, c.slot, c.spans, set, dispatch(c.text, 0, branches)) + " }"
}

// dispatch takes the branch of a number, by halving, so that the text stays shallow.
func dispatch(number string, first int, branches []string) string {
	if len(branches) == 1 {
		return branches[0]
	}
	half := len(branches) / 2
	return fmt.Sprintf("{ if (%s < %d) %s else %s }", number, first+half,
		dispatch(number, first, branches[:half]), dispatch(number, first+half, branches[half:]))
}

func (c *conditional) print(p *printer) string {
	sides := make([]string, len(c.sides))
	for i, side := range c.sides {
		sides[i] = side.print(p)
		if c.place != 0 {
			allowed := fmt.Sprintf("branches(row.get(%d), %d).contains(%d)", c.place, len(sides), i)
			sides[i] = all(allowed, note(c.slot, i), sides[i])
		}
	}
	return c.branching(sides)
}

// branching prints the if or the match around the texts of its sides.
func (c *conditional) branching(sides []string) string {
	if c.arms == nil {
		return fmt.Sprintf("{ if (%s) %s else %s }", c.subject.text, sides[0], sides[1])
	}
	for i, arm := range c.arms {
		sides[i] = arm + " " + sides[i]
	}
	return fmt.Sprintf("matchVariant(%s, %s)", c.subject.text, strings.Join(sides, ", "))
}

func (c *call) print(p *printer) string {
	var parts []string
	for _, operator := range c.operators {
		parts = append(parts, operator.notes(p, asPassed)...)
	}
	first := c.notes(p, asReceived)
	for _, name := range c.held {
		first = append(first, "length(["+name+"]) == 1")
	}
	body := all(append(first, c.body.print(p))...)
	if c.lifted == "" {
		return c.mark + all(append(parts, "{ "+c.declarations+body+" }")...)
	}
	params, args := []string{"row"}, []string{"row"}
	for _, arg := range c.args {
		params, args = append(params, arg.param), append(args, arg.value.text)
	}
	p.lifted = append(p.lifted, fmt.Sprintf("action %s(%s) = %s", c.lifted, strings.Join(params, ", "), body))
	return c.mark + all(append(parts, c.lifted+"("+strings.Join(args, ", ")+")")...)
}

func asPassed(arg *argument) string   { return arg.value.text }
func asReceived(arg *argument) string { return arg.param }

// notes returns the conditions that check and note the arguments.
func (s *signature) notes(p *printer, text func(*argument) string) (parts []string) {
	var noted []string
	for _, arg := range s.args {
		if arg.place != 0 {
			parts = append(parts, p.agreement(arg.place, text(arg))...)
			noted = append(noted, text(arg))
		}
	}
	if noted == nil {
		return nil
	}
	return append(parts, note(s.slot, "Tup("+strings.Join(noted, ", ")+")"))
}

// sequel names the action that labels the state after a sequence's second part. If that part is
// false, Quint keeps the state of the first and tries another branch, which leaves another label.
func sequel(depth int) string { return "sequel" + strconv.Itoa(depth) }

func (s sequence) print(p *printer) string {
	first := s.marks[0] + s.first.print(p)
	second := s.marks[1] + all(sequel(s.depth), s.second.print(p))
	return fmt.Sprintf("then(%s, %s)", first, second)
}

func (r repetition) print(p *printer) string {
	repeated := fmt.Sprintf("reps(%s, (%s) => %s)", r.count.text, r.param, r.body.print(p))
	return all(note(r.slot, r.count.text), repeated)
}

func (e expectation) print(p *printer) string {
	return fmt.Sprintf("%sexpect(%s, %s)", e.mark, e.body.print(p), e.holds.text)
}

func (f failure) print(p *printer) string {
	return all(append(f.refused.notes(p, asPassed), "fail("+f.body.print(p)+")")...)
}
