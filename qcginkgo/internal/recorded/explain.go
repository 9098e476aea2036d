package recorded

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/core"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/core/report"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf/steer"
)

// How much a failure shows.
const (
	recentSteps   = 8
	mostVariables = 10
	valueWidth    = 160
)

// unjudged is the failure of a log that cannot be read, or says too little.
func unjudged(line int, reason string) *Failure {
	text := report.Paragraph(reason)
	cause, _, _ := strings.Cut(strings.TrimSpace(text), "; ")
	return &Failure{Line: line, Cause: cause, Text: text}
}

// failure blames a step, and ends with the steps that led there.
func (r *run) failure(s *step, diverged bool, cause string, blocks ...string) *Failure {
	text := strings.Join(append(blocks, r.history(s)), "\n\n")
	return &Failure{Diverged: diverged, Line: s.line, Cause: cause, Text: text}
}

// history lists the recent steps and the one that failed, by their lines.
func (r *run) history(failed *step) string {
	width := len(strconv.Itoa(failed.line))
	row := func(marker string, s *step) string {
		line := ""
		if s.line > 0 {
			line = strconv.Itoa(s.line)
		}
		return fmt.Sprintf("  %s %*s  %s", marker, width, line, s)
	}
	var rows []string
	shown := keep(r.recent, func(s *step) bool { return s.line > 0 })
	if r.Steps > len(shown) {
		rows = append(rows, fmt.Sprintf("    %*s  ...", width, ""))
	}
	for _, s := range shown {
		rows = append(rows, row(" ", s))
	}
	return strings.Join(append(rows, row(">", failed)), "\n")
}

// String returns the step as a call.
func (s *step) String() string {
	call := core.Step{Action: s.action}
	values := map[string]itf.Value{}
	for _, arg := range s.lanes[0][0].args {
		call.Taken, values[arg.Name] = append(call.Taken, arg.Name), arg.value
	}
	call.Picks = itf.NewPicks(itf.NewRecord(values))
	return report.Step(call)
}

// refusal is the failure of a step that the spec does not allow.
func (r *run) refusal(s *step, hint string) *Failure {
	cause := "the spec does not allow " + s.action
	blocks := []string{report.Paragraph(fmt.Sprintf("the spec does not allow %s here\n%s", s, hint))}
	if r.state.Vars.Len() > 0 {
		blocks = append(blocks, "  the spec's state before it:\n"+variables(r.state))
	}
	return r.failure(s, true, cause, blocks...)
}

func variables(state itf.State) string {
	var rows []report.Row
	for name, value := range state.Vars.Fields() {
		rows = append(rows, report.Row{Label: "  " + state.ShortName(name), Text: value.Brief(valueWidth)})
	}
	if len(rows) > mostVariables {
		more := report.Row{Label: "  ...", Text: fmt.Sprint(len(rows)-mostVariables, " more")}
		rows = append(rows[:mostVariables], more)
	}
	return report.Rows(rows...)
}

// differences compares the variables that other has with those of the spec's state.
func (r *run) differences(spec itf.State, other itf.Value) (found []core.Difference) {
	for name, value := range other.Fields() {
		for _, d := range core.Diff(spec.Vars.Field(name), value) {
			d.Path = itf.Path{{Name: spec.ShortName(name)}}.With(d.Path...)
			if !d.Element {
				d.Was, _ = r.state.Lookup(d.Path) // Absent for a part that is new
			}
			found = append(found, d)
		}
	}
	return found
}

// disagreement is the failure of a step whose state is none that the spec allows. It shows the nearest.
func (r *run) disagreement(s *step, allowed []result) *Failure {
	var nearest []core.Difference
	for _, x := range allowed {
		found := r.differences(x.state, s.state)
		if nearest == nil || len(found) < len(nearest) {
			nearest = found
		}
	}
	cause := fmt.Sprintf("%s differs after %s", nearest[0].Path[:1], s.action)
	return r.failure(s, true, cause, report.Differences(nearest))
}

// ambiguity is the failure of a step that may have led to either of two states.
func (r *run) ambiguity(s *step, one, other itf.State) *Failure {
	d := r.differences(one, other.Vars)[0]
	cause := fmt.Sprintf("the spec allows %s in ways that lead to different states", s.action)
	advice := fmt.Sprintf("add %s to the line's state, or log the inner action that was taken", d.Path[:1])
	if s.line == 0 {
		advice = fmt.Sprintf(`begin the log with {"action": %q, "state": {%q: ...}}`, s.action, d.Path[0].Name)
	}
	text := fmt.Sprintf("%s: they differ in %s; %s", cause, report.Clip(d.Path.String(), valueWidth), advice)
	return r.failure(s, false, cause, report.Paragraph(text))
}

// lack is the failure of a step whose line leaves out picks that matter.
func (r *run) lack(s *step, lacking *reading) *Failure {
	names := namesOf(lacking.open(), inputName)
	cause := fmt.Sprintf("%s depends on %s, which the log does not give", s.action, strings.Join(names, ", "))
	advice := "add that to the line's args"
	isShadowed := func(arg argument) bool { return slices.Contains(names, arg.Name) }
	switch {
	case s.line == 0:
		advice = fmt.Sprintf(`begin the log with {"action": %q, "args": {%q: ...}}`, s.action, names[0])
	case slices.ContainsFunc(lacking.args, isShadowed):
		advice = "the step has two picks of one name, so rename one in the spec"
	}
	return r.failure(s, false, cause, report.Paragraph(cause+"; "+advice))
}

// repeatedChoice is the failure of a step that has a choice inside a reps.
func (r *run) repeatedChoice(s *step) *Failure {
	cause := s.action + " decides something in each round of a reps, which one line cannot tell"
	return r.failure(s, false, cause, report.Paragraph(cause+"; make each round a step of the spec"))
}

// probe asks whether the spec would allow a refused step with some of its arguments left open.
type probe struct {
	run *run
	// freed is the one that is left open, or "" for all.
	freed    string
	readings []*reading
}

func newProbe(r *run, freed string) probe {
	p := probe{run: r, freed: freed}
	for _, original := range slices.Concat(r.refused.lanes...) {
		pinned := keep(original.args, func(arg argument) bool { return freed != "" && arg.Name != freed })
		p.readings = append(p.readings, &reading{way: original.way, args: pinned})
	}
	return p
}

func (p probe) script() steer.Script {
	var tried steer.Step
	for _, r := range p.readings {
		tried.Moves = append(tried.Moves, r.move())
	}
	return append(p.run.resumption(), tried)
}

// succeeded reports whether the spec allowed the probe.
func (p probe) succeeded(o steer.Outcome) bool {
	step := len(p.run.resumption())
	return len(o.Taken) > step && p.readings[o.Taken[step].Move].holdsIn(p.run.state)
}

// explainRefusals has one more call of Quint find out which argument of each refused step is to blame.
func (j *judge) explainRefusals(ctx context.Context, runs []*run) error {
	const mostRuns = 20 // each puts a whole state in the call
	refused := keep(runs, func(r *run) bool { return r.refused != nil && r.refused.lanes[0][0].args != nil })
	refused = refused[:min(len(refused), mostRuns)]
	var probes []probe
	var scripts []steer.Script
	for _, r := range refused {
		probes = append(probes, newProbe(r, ""))
		for _, arg := range r.refused.lanes[0][0].args {
			probes = append(probes, newProbe(r, arg.Name))
		}
	}
	for _, p := range probes {
		scripts = append(scripts, p.script())
	}
	if scripts == nil {
		return nil
	}
	outcomes, err := j.follower.Follow(ctx, 0, scripts)
	if err != nil {
		return context.Cause(ctx) // other arguments met a fault of the spec; the verdicts stand without a hint
	}
	helpful := map[*run][]string{}
	for i, p := range probes {
		if p.succeeded(outcomes[i]) {
			helpful[p.run] = append(helpful[p.run], p.freed)
		}
	}
	for _, r := range refused {
		r.Failure = r.refusal(r.refused, hint(r.refused.action, helpful[r]))
	}
	return nil
}

// hint words which probes of an action succeeded.
func hint(action string, freed []string) string {
	single := keep(freed, func(name string) bool { return name != "" })
	switch {
	case single != nil:
		return "it would allow another " + strings.Join(single, ", or another ")
	case freed != nil:
		return "no change to a single argument would do"
	}
	return fmt.Sprintf("nor did Quint find other arguments with which it allows %s", action)
}
