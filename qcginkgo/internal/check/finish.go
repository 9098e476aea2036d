package check

import (
	"fmt"
	"slices"
)

// Ended is what the framework knows when all its processes are done.
type Ended struct {
	// Description is the suite's.
	Description string
	// Ran has the entries that were not pending, by their full text.
	Ran map[string]Ran
	// Selected reports whether the filters would let an entry run.
	Selected func(*Table, *Entry) bool
}

// Conclusion is what is left to say after each model's summary.
type Conclusion struct {
	// Complaints fail the suite.
	Complaints []string
	// Shortest is the shortest failure of the most common cause, if there is one.
	Shortest string
}

// Finish runs in one process, after all the entries. It shows each model's
// summary, writes the pages, and tidies the failures folders.
func (s *Suite) Finish(ended Ended) Conclusion {
	s.duties.release()
	all := s.decode(ended.Ran)
	var c Conclusion
	var commonest group
	for _, m := range s.Models {
		groups := groupByCause(all.of(m.Tables...))
		pages := writePages(groups[:min(len(groups), maxCauses)])
		for _, t := range m.Tables {
			t.updateLedger(all, pages)
			c.Complaints = append(c.Complaints, t.unreplayed(ended.Selected)...)
			c.Complaints = append(c.Complaints, t.wronglyOmitted(ended.Description, ended.Selected)...)
		}
		unmet, unjudged := m.judgeRequirements(all)
		c.Complaints = slices.Concat(c.Complaints, unmet, m.idleSources(all), m.unfittedReaders(all))
		c.Complaints = slices.Concat(c.Complaints, m.strayHandlers(all), m.unforbiddenActions(all))
		sum := summary{records: all.of(m.Tables...), groups: groups, pages: pages, unjudged: unjudged}
		if len(sum.records) > 0 {
			s.host.Show(m.Name, m.At, sum.String())
		}
		if len(groups) > 0 && len(groups[0]) > len(commonest) {
			commonest = groups[0]
		}
	}
	s.noticeMissing()
	if commonest != nil {
		f := commonest[0].Failure
		c.Shortest = fmt.Sprintf("%s: %s. The shortest:\n\n%s", plural(len(commonest), "trace"), f.Cause, f.Text)
	}
	return c
}
