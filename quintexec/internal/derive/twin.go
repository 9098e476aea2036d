package derive

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// A twin is an action as an expression that assigns nothing, and whose value says
// how far the action gets. Among alternatives, the highest value counts. The guards
// have the numbers between outside and undecided, in the order of the text.
const (
	outside   = 0 // the model has no such arguments
	undecided = 1_000_000
	allowed   = undecided + 1
)

var outsideText, undecidedText, allowedText = strconv.Itoa(outside), strconv.Itoa(undecided), strconv.Itoa(allowed)

// mostTried bounds the combinations of open picks that a twin tries. In its text, q is the
// probe, and n counts the combinations of the open picks around.
const mostTried = 200

// twinner prints the twin of one way to make a call. The twin evaluates nothing that
// a simulation could not: a pick stays within its set, and a false guard ends the route.
type twinner struct {
	*inquiry
	way
	// bounds are the conditions, known without a state, under which the arguments are the model's.
	bounds []string
}

func (q *inquiry) twin(root action, w way) string {
	t := &twinner{inquiry: q, way: w}
	text := t.action(root)
	for _, bound := range t.bounds {
		text = ifElse(bound, text, outsideText)
	}
	return text
}

func ifElse(condition, yes, no string) string {
	return fmt.Sprintf("{ if (%s) %s else %s }", condition, yes, no)
}

// highest returns the twin of several alternatives.
func highest(twins []string) string {
	if len(twins) == 1 {
		return twins[0]
	}
	return fmt.Sprintf("foldl([%s], %d, higher)", strings.Join(twins, ", "), outside)
}

// mentions reports whether a text has a made-up name. A string that holds one only costs a verdict.
func mentions(text, name string) bool {
	for _, after := range strings.Split(text, name)[1:] {
		if after == "" || after[0] < '0' || after[0] > '9' {
			return true
		}
	}
	return false
}

// blame numbers an expression as a guard.
func (t *twinner) blame(o origin) string {
	t.guards = append(t.guards, o.node.ID)
	return strconv.Itoa(len(t.guards))
}

func (t *twinner) isLucky(o origin) bool { return t.traits(o)&readsLuck != 0 }

func (t *twinner) action(a action) string {
	switch a := a.(type) {
	case assignment:
		return allowedText
	case condition:
		return t.condition(a)
	case conjunction:
		return t.inTurn(t.each(a))
	case binding:
		body := t.action(a.body)
		if !mentions(body, a.name) {
			return body
		}
		return "{ " + a.declaration + " " + body + " }"
	case *pick:
		return t.pick(a)
	case *choice:
		i := t.branchToCall(a)
		if i >= 0 {
			return t.action(a.branches[i])
		}
		return highest(t.each(a.branches))
	case *conditional:
		return t.conditional(a)
	case *call:
		return t.call(a)
	case sequence: // the rest is in another state
		return t.inTurn([]string{t.action(a.first), undecidedText})
	}
	return undecidedText
}

func (t *twinner) each(actions []action) (twins []string) {
	for _, a := range actions {
		twins = append(twins, t.action(a))
	}
	return twins
}

// inTurn returns the first of some twins that is not allowed.
func (t *twinner) inTurn(twins []string) string {
	twins = slices.DeleteFunc(twins, func(twin string) bool { return twin == allowedText })
	switch len(twins) {
	case 0:
		return allowedText
	case 1:
		return twins[0]
	}
	name, half := t.fresh("y"), len(twins)/2 // halving keeps the text shallow
	first, rest := t.inTurn(twins[:half]), t.inTurn(twins[half:])
	return fmt.Sprintf("{ val %s = %s; %s }", name, first, ifElse(name+" < "+allowedText, name, rest))
}

func (t *twinner) condition(c condition) string {
	var twins []string
	for _, g := range c.guards {
		twin := undecidedText
		if !t.isLucky(g.origin) {
			twin = ifElse(g.text, allowedText, t.blame(g.origin))
		}
		twins = append(twins, twin)
	}
	return t.inTurn(twins)
}

func (t *twinner) pick(k *pick) string {
	if t.isLucky(k.origin) {
		return undecidedText
	}
	lacking := outsideText
	if t.traits(k.origin)&readsState != 0 {
		lacking = t.blame(k.origin)
	}
	body, set := t.action(k.body), k.domain.text
	if value, pinned := t.pins[k.place]; pinned {
		t.bound(k, value)
		body = fmt.Sprintf("{ val %s = %s; %s }", k.text, value, body)
		return ifElse(k.holds(value), body, lacking)
	}
	isCountable := !k.extent.large || k.extent.ends != nil
	isRead := mentions(body, k.text)
	switch {
	case isRead && !isCountable:
		return undecidedText
	case isRead:
		body = t.sweep(k, body)
	case !isCountable || !slices.Contains(t.used, k):
		return body // the pick may be there for another action's sake
	}
	return ifElse("size("+set+") == 0", lacking, body)
}

// sweep returns the highest that the twin of a pick's body gives for any element of its set.
func (t *twinner) sweep(k *pick, body string) string {
	best := t.fresh("y")
	next := ifElse(best+" == "+allowedText, best, fmt.Sprintf("higher(%s, %s)", best, body))
	all := fmt.Sprintf("fold(%s, %d, (%s, %s) => %s)", k.domain.text, outside, best, k.text, next)
	bounded := ifElse(fmt.Sprint("n > ", mostTried), undecidedText, all)
	return fmt.Sprintf("passes(n * size(%s), (n) => %s)", k.domain.text, bounded)
}

// holds returns the condition that a value is in the pick's set.
func (k *pick) holds(value string) string {
	return fmt.Sprintf("{ val %s = %s; passes(%s, %s) }", k.whole(), k.domain.text, value, k.has)
}

// bound keeps a value within its pick's set if that is constant, or else within the constant ends of its range.
func (t *twinner) bound(k *pick, value string) {
	if t.traits(k.origin) == 0 {
		t.bounds = append(t.bounds, k.holds(value))
		return
	}
	set, in, _ := t.resolve(k.origin.node.Args[0], k.origin.in)
	for i, end := range k.extent.ends {
		if t.traits(origin{set, in}.operand(i)) == 0 {
			t.bounds = append(t.bounds, value+[]string{" >= ", " <= "}[i]+end.text)
		}
	}
}

func (t *twinner) conditional(c *conditional) string {
	if t.isLucky(c.origin.operand(0)) {
		return undecidedText
	}
	var sides []string
	i := slices.IndexFunc(c.sides, t.leadsToCall)
	if i >= 0 {
		sides = slices.Repeat([]string{t.blame(c.origin)}, len(c.sides))
		sides[i] = t.action(c.sides[i])
	} else {
		sides = t.each(c.sides)
	}
	if !slices.ContainsFunc(sides, func(side string) bool { return side != allowedText }) {
		return allowedText
	}
	return c.branching(sides)
}

func (t *twinner) call(c *call) string {
	var twins []string
	for _, s := range append(slices.Clone(c.operators), c.signature) {
		for _, arg := range s.args {
			twins = append(twins, t.argument(arg))
		}
	}
	body := t.action(c.body)
	if body != allowedText {
		body = t.apply(c, body)
	}
	return t.inTurn(append(twins, body))
}

// argument returns the twin that compares a literal or computed argument with the probe's.
func (t *twinner) argument(arg *argument) string {
	value, pinned := t.pins[arg.place]
	if !pinned {
		return allowedText
	}
	agrees := fmt.Sprintf("eq(%s, %s)", arg.value.text, value)
	switch {
	case t.isLucky(arg.origin):
		return undecidedText
	case t.traits(arg.origin) == 0:
		t.bounds = append(t.bounds, agrees)
		return allowedText
	}
	return ifElse(agrees, allowedText, outsideText)
}

// apply gives the twin of a call's body the arguments that it reads.
func (t *twinner) apply(c *call, body string) string {
	if c.lifted == "" {
		return "{ " + c.declarations + body + " }"
	}
	params, args := []string{"q", "n"}, []string{"q", "n"}
	for _, arg := range c.args {
		if mentions(body, arg.param) {
			params, args = append(params, arg.param), append(args, arg.value.text)
		}
	}
	name := t.fresh("g")
	t.lifted = append(t.lifted, fmt.Sprintf("def %s(%s) = %s", name, strings.Join(params, ", "), body))
	return name + "(" + strings.Join(args, ", ") + ")"
}

// branchToCall returns the branch that makes the call, or -1.
func (t *twinner) branchToCall(c *choice) int {
	return max(slices.Index(c.names, t.called), slices.IndexFunc(c.branches, t.leadsToCall))
}

func (t *twinner) leadsToCall(a action) bool {
	switch a := a.(type) {
	case *choice:
		return t.branchToCall(a) >= 0
	case *call:
		if a.signature == t.called || slices.Contains(a.operators, t.called) {
			return true
		}
	}
	return slices.ContainsFunc(partsOf(a), t.leadsToCall)
}
