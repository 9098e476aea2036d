package itf

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// String returns the value in Quint's syntax, with sets and maps sorted. Quint
// has no escapes, so strings are quoted as in Go.
func (v Value) String() string { return v.Brief(math.MaxInt) }

// Brief is like String, but once about limit bytes are written it folds what
// remains of each collection into a count.
func (v Value) Brief(limit int) string {
	p := printer{limit: limit}
	p.value(v)
	return p.String()
}

type printer struct {
	strings.Builder
	limit int
}

func (p *printer) value(v Value) {
	switch v.Kind() {
	case Absent:
		p.WriteString("nothing")
	case Masked:
		p.WriteString("_")
	case Bool:
		p.WriteString(strconv.FormatBool(v.Bool()))
	case Int:
		if n, ok := v.Int64(); ok {
			p.WriteString(strconv.FormatInt(n, 10))
		} else {
			p.clipped(v.n.str, strings.Clone)
		}
	case Str:
		p.clipped(v.n.str, strconv.Quote)
	case Unserializable:
		p.clipped(v.n.str, func(s string) string { return "<" + strings.Trim(strconv.Quote(s), `"`) + ">" })
	case List:
		p.elements("[", v, "]")
	case Tuple:
		p.elements("(", v, ")")
	case Set:
		p.elements("Set(", v, ")")
	case Map:
		p.elements("Map(", v, ")")
	case Record:
		p.elements("{ ", v, " }")
	case Variant:
		p.clipped(v.n.str, quoteName)
		switch {
		case v.Payload().IsUnit():
		case p.Len() > p.limit && len(v.Payload().n.items) > 0:
			p.WriteString("(...)")
		default:
			p.WriteString("(")
			p.value(v.Payload())
			p.WriteString(")")
		}
	}
}

// clipped writes as much of s as there is room for, and no less than 40 bytes.
func (p *printer) clipped(s string, quote func(string) string) {
	room := max(p.limit-p.Len(), 40)
	if len(s) <= room {
		p.WriteString(quote(s))
		return
	}
	for room > 0 && !utf8.RuneStart(s[room]) {
		room--
	}
	p.WriteString(quote(s[:room]) + "...")
}

func (p *printer) elements(open string, v Value, end string) {
	p.WriteString(open)
	items, stride := v.sorted(), v.n.kind.stride()
	for i := 0; i < len(items); i += stride {
		if i > 0 {
			p.WriteString(", ")
		}
		if p.Len() > p.limit {
			p.WriteString("... " + strconv.Itoa((len(items)-i)/stride) + " more")
			break
		}
		switch v.n.kind {
		case Record:
			p.clipped(items[i].n.str, quoteName)
			p.WriteString(": ")
		case Map:
			p.value(items[i])
			p.WriteString(" -> ")
		}
		p.value(items[i+stride-1])
	}
	p.WriteString(end)
}

func isNameRune(r rune, i int) bool {
	return r == '_' || unicode.IsLetter(r) || i > 0 && unicode.IsDigit(r)
}

// isName reports whether s is a Quint identifier, qualified or not.
func isName(s string) bool {
	for part := range strings.SplitSeq(s, "::") {
		for i, r := range part {
			if !isNameRune(r, i) {
				return false
			}
		}
		if part == "" {
			return false
		}
	}
	return true
}

// quoteName quotes a field name or tag that is not an identifier.
func quoteName(s string) string {
	if isName(s) {
		return s
	}
	return strconv.Quote(s)
}

// Describe says briefly what a value is, for an error message.
func (v Value) Describe() string {
	switch v.Kind() {
	case Absent:
		return "absent"
	case Record:
		var names []string
		for name := range v.Fields() {
			names = append(names, name)
		}
		return "a record with " + listNames(names)
	}
	return "the " + v.Kind().String() + " " + v.Brief(60)
}

func listNames(names []string) string {
	const most = 20
	if len(names) == 0 {
		return "none"
	}
	shown := slices.Clone(names[:min(len(names), most)])
	for i, name := range shown {
		shown[i] = quoteName(name)
	}
	if len(names) > most {
		shown = append(shown, fmt.Sprintf("%d more", len(names)-most))
	}
	return strings.Join(shown, ", ")
}
