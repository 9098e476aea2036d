package derive

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/quintexec/ir"
)

// markByte stands around the id of the node that the next text is printed from.
// It is no part of UTF-8, so no string of the user's holds it.
const markByte = "\xff"

func mark(e *ir.Node) string { return markByte + strconv.Itoa(e.ID) + markByte }

// position is where the text of a node starts. Lines and columns count from 0.
type position struct{ line, column, id int }

// unmark takes the marks out of a text, and returns where they stood.
func unmark(marked string) (string, []position) {
	var text strings.Builder
	var marks []position
	var at position
	for i, piece := range strings.Split(marked, markByte) {
		if i%2 == 1 {
			at.id, _ = strconv.Atoi(piece)
			marks = append(marks, at)
			continue
		}
		text.WriteString(piece)
		last := strings.LastIndexByte(piece, '\n')
		if last >= 0 {
			at.line, at.column = at.line+strings.Count(piece, "\n"), 0
			piece = piece[last+1:]
		}
		at.column += utf8.RuneCountInString(piece)
	}
	return text.String(), marks
}

// Origin returns the id of the node of the user's spec that stands at, or just
// before, a place in the text. It is 0 if there is none on that line.
func (m *Module) Origin(line, column int) (id int) {
	for _, at := range m.marks {
		if at.line == line && (at.column <= column || id == 0) {
			id = at.id
		}
	}
	return id
}

// Reword gives the user's name to the variable that an error of Quint's says is not set.
func (m *Module) Reword(explanation string) string {
	for _, v := range m.plan.variables {
		explanation = strings.ReplaceAll(explanation, "Variable "+v.text+" not set", "Variable "+v.name+" not set")
	}
	return explanation
}
