package derive

import (
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf/steer"
)

// answered names the pick that holds the verdicts on the state before.
const answered = "answered"

// unasked is the form of the probes that fit no call of the spec.
const unasked = 0

// inquiry is the probes of some scripts, and the twins that judge them.
type inquiry struct {
	*surveyor
	plan   *plan
	routes []*walker

	forms map[string]*form
	// twins has the text for each form, which reads the probe q. Lifted are their definitions.
	twins, lifted []string
	// guards has the node of each guard that a twin can blame, from guard 1 on.
	guards []int

	// A probe is [form, index of an argument in its table, ...], and a round lists probes.
	probes, rounds numbered
	// asked has the round of each step of each script.
	asked [][]int
}

// form is what probes share that have the same call and the same names of arguments.
type form struct {
	number int
	ways   []way
	// places has, for each argument, the one whose table holds its values. It is 0 if the spec has none.
	places []int
}

// way is one place in the tree where a call is made, and how a probe's arguments bear on it.
type way struct {
	called *signature
	depth  int
	// pins has the text of the probe's value for a place.
	pins map[int]string
	// used are the picks that some route through it reads.
	used []*pick
}

func (w way) isSame(other way) bool {
	return w.called == other.called && maps.Equal(w.pins, other.pins)
}

// inquire gives the plan an inquiry, if the scripts have probes.
func (p *plan) inquire(scripts []steer.Script) error {
	hasProbes := func(step steer.Step) bool { return len(step.Probes) > 0 }
	asks := func(script steer.Script) bool { return slices.ContainsFunc(script, hasProbes) }
	if p.step == nil || !slices.ContainsFunc(scripts, asks) {
		return nil
	}
	routes, err := p.step.routes()
	if err != nil {
		return err
	}
	q := &inquiry{surveyor: newSurveyor(p.Spec), plan: p, routes: routes, forms: map[string]*form{}}
	q.twins = []string{undecidedText}                                        // form 0 is for what cannot be asked
	for _, script := range append(slices.Clone(scripts), steer.Script{{}}) { // the last is the idle one
		rounds := make([]int, len(script))
		for i, step := range script {
			round := make([]int, len(step.Probes))
			for j, probe := range step.Probes {
				round[j] = q.probes.add(q.encode(probe))
			}
			rounds[i] = q.rounds.add(round)
		}
		q.asked = append(q.asked, rounds)
	}
	p.inquiry = q
	return nil
}

func (q *inquiry) encode(probe steer.Probe) []int {
	f := q.form(probe)
	if f.ways == nil {
		return []int{unasked}
	}
	for i, place := range f.places {
		if place == 0 || !fits(probe.Args[i].Value, q.places[place].typ) {
			return []int{unasked}
		}
	}
	if f.number == unasked { // only now is it sure that the tables which its twin reads will be there
		twins := make([]string, len(f.ways))
		for i, w := range f.ways {
			twins[i] = q.twin(q.step.root, w)
		}
		f.number, q.twins = len(q.twins), append(q.twins, highest(twins))
	}
	encoded := []int{f.number}
	for i, place := range f.places {
		encoded = append(encoded, q.plan.wish(wishExactly, place, probe.Args[i].Value)[1])
	}
	return encoded
}

func (q *inquiry) form(probe steer.Probe) *form {
	key := probe.Call
	for _, arg := range probe.Args {
		key += " " + arg.Name
	}
	if q.forms[key] == nil {
		f := &form{places: make([]int, len(probe.Args))}
		f.ways = q.ways(probe, f)
		q.forms[key] = f
	}
	return q.forms[key]
}

// ways returns all that there are to make a probe's call, and fills in the places of its form.
func (q *inquiry) ways(probe steer.Probe, f *form) (ways []way) {
	for _, route := range q.routes {
		for _, path := range findCalls(route.legs[0].top, probe.Call) {
			w := way{called: path[len(path)-1].signature, depth: len(path), pins: map[int]string{}}
			for i, arg := range probe.Args {
				q.pin(w, route.placeOf(arg.Name, path), f, i)
			}
			i := slices.IndexFunc(ways, w.isSame)
			if i < 0 {
				i, ways = len(ways), append(ways, w)
			}
			ways[i].used = appendNew(ways[i].used, route.used...)
		}
	}
	// The guards of the last way have the highest numbers, so the most direct one is quoted.
	slices.SortStableFunc(ways, func(a, b way) int { return b.depth - a.depth })
	return ways
}

// pin ties a place to argument i of a form. A place that is left open can only allow more.
func (q *inquiry) pin(w way, place int, f *form, i int) {
	if f.places[i] == 0 {
		f.places[i] = place
	}
	if place != 0 && q.places[place].typ.String() == q.places[f.places[i]].typ.String() {
		w.pins[place] = fmt.Sprintf("nth(t%d, q[%d])", f.places[i], i+1)
	}
}

// findCalls returns the frames from f down to each call of a name.
func findCalls(f *frame, name string) (paths [][]*frame) {
	if f.isCall() && itf.NameFits(name, f.name) {
		paths = [][]*frame{{f}}
	}
	for _, inner := range f.calls {
		for _, path := range findCalls(inner, name) {
			paths = append(paths, append([]*frame{f}, path...))
		}
	}
	return paths
}

func (q *inquiry) data(l *literals) []string {
	return []string{
		"pure val questions = " + l.packed(q.probes.lists),
		"pure val questionRounds = " + l.packed(q.rounds.lists),
		"pure val asked = " + l.packed(q.asked),
	}
}

// definitions prints the twins, and the action ask, which judges the probes of the step that was taken last.
func (q *inquiry) definitions() []string {
	helpers := []string{"pure def higher(a, b) = if (a > b) a else b", "pure def passes(value, test) = test(value)"}
	return slices.Concat(helpers, q.lifted, []string{
		"def judge(q, n) = " + dispatch("q[0]", 0, q.twins),
		"val round = questionRounds[asked[at / widest / longest][at / widest % longest]]",
		"val verdicts = round.foldl([], (list, i) => list.append(judge(questions[i], 1)))",
		"action ask = { nondet " + answered + " = oneOf(Set(verdicts)); true }",
	})
}

// answer gives the last step of a result its verdicts, which the next state holds. A nil inquiry has none.
func (q *inquiry) answer(r *Result, next itf.State) {
	if q == nil {
		return
	}
	taken := &r.Taken[len(r.Taken)-1]
	answers, _ := next.Picks.Get(answered)
	for _, answer := range answers.Children() {
		n, _ := answer.Int64()
		verdict := steer.Verdict{Allowed: n == allowed}
		if n > outside && n < undecided {
			verdict.Guard = q.guards[n-1]
		}
		taken.Verdicts = append(taken.Verdicts, verdict)
	}
}

// Numbers returns the integers that stand in the spec's text, as far as its steps read them.
func (s *Spec) Numbers() (numbers []int64) {
	for _, text := range s.numbers {
		n, err := strconv.ParseInt(text, 10, 64)
		if err == nil {
			numbers = append(numbers, n)
		}
	}
	return numbers
}
