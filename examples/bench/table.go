package bench

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

// Table returns, in Markdown, what each search caught by model and in all, and which bugs escaped it.
func Table(trials []Trial) string {
	var out strings.Builder
	out.WriteString("| Model | Search | Bugs caught | Guard bugs caught | Steps replayed | Generating | Replaying |\n")
	out.WriteString("|---|---|--:|--:|--:|--:|--:|\n")
	for _, ofModel := range groups(trials, modelOf) {
		writeRows(&out, modelOf(ofModel[0]), ofModel)
	}
	// Rapid runs on some models only, so the others have a total over those too.
	rapidRan := func(t Trial) bool { return t.Search == Rapid }
	noMachine := func(t Trial) bool { return t.Model.Machine == nil }
	if slices.ContainsFunc(trials, rapidRan) {
		writeRows(&out, "**those with rapid**", slices.DeleteFunc(slices.Clone(trials), noMachine))
	}
	writeRows(&out, "**all**", slices.DeleteFunc(slices.Clone(trials), rapidRan))
	out.WriteString("\nCatches count (bug, seed) pairs. Steps and times are for the correct code, a mean over seeds.\n")
	writeExplored(&out, slices.DeleteFunc(slices.Clone(trials), func(t Trial) bool { return t.Search != Explored }))

	for _, ofSearch := range groups(trials, searchOf) {
		fmt.Fprintf(&out, "\nEscaped %s:\n\n", searchOf(ofSearch[0]))
		for _, ofModel := range groups(ofSearch, modelOf) {
			writeEscapes(&out, ofModel)
		}
	}
	return out.String()
}

func modelOf(t Trial) string  { return t.Model.Name }
func searchOf(t Trial) string { return t.Search }
func seedOf(t Trial) uint64   { return t.Seed }

// groups splits trials by a key, in the order in which the keys first appear.
func groups[K comparable](trials []Trial, key func(Trial) K) [][]Trial {
	var split [][]Trial
	places := map[K]int{}
	for _, t := range trials {
		if _, ok := places[key(t)]; !ok {
			places[key(t)] = len(split)
			split = append(split, nil)
		}
		place := places[key(t)]
		split[place] = append(split[place], t)
	}
	return split
}

// share counts (bug, seed) pairs.
type share struct{ caught, pairs int }

func (s *share) add(t Trial, bugs ...Bug) {
	for _, bug := range bugs {
		_, caught := t.Caught[bug.Name]
		s.count(caught)
	}
}

func (s share) String() string {
	if s.pairs == 0 {
		return "-"
	}
	return fmt.Sprintf("%d of %d (%d%%)", s.caught, s.pairs, 100*s.caught/s.pairs)
}

// writeRows writes a row for each search, summed over the models.
func writeRows(out *strings.Builder, title string, trials []Trial) {
	for _, ofSearch := range groups(trials, searchOf) {
		var bugs, guardBugs share
		var steps int
		var generating, replaying time.Duration
		for _, t := range ofSearch {
			bugs.add(t, t.Model.Bugs...)
			guardBugs.add(t, t.Model.GuardBugs...)
			steps += t.Steps
			generating += t.Generating
			replaying += t.Replaying
		}
		seeds := len(groups(ofSearch, seedOf))
		fmt.Fprintf(out, "| %s | %s | %s | %s | %d | %.1f s | %.2f s |\n",
			title, searchOf(ofSearch[0]), bugs, guardBugs,
			steps/seeds, generating.Seconds()/float64(seeds), replaying.Seconds()/float64(seeds))
	}
}

// writeEscapes lists the bugs that one search missed in one model, under any seed.
func writeEscapes(out *strings.Builder, trials []Trial) {
	m := trials[0].Model
	var guardBugs share
	for _, t := range trials {
		guardBugs.add(t, m.GuardBugs...)
	}
	listed := m.Bugs
	if guardBugs.caught > 0 { // or else the table has said it all
		listed = slices.Concat(m.Bugs, m.GuardBugs)
	}
	for _, bug := range listed {
		var s share
		for _, t := range trials {
			s.add(t, bug)
		}
		if s.caught < s.pairs {
			fmt.Fprintf(out, "- %s: %s (fewest steps: %d), on %d of %d seeds\n",
				m.Name, bug.Name, bug.Fewest(), s.pairs-s.caught, s.pairs)
		}
	}
}
