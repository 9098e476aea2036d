package itf

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tdewolff/parse/v2/json"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Limits on what [Parse] accepts.
const (
	maxFileSize = 256 << 20
	maxValues   = 8_000_000 // not counting those repeated from the state before
	maxDepth    = 1000
	maxDigits   = 10_000
)

// ParseError says why and where a file is not a trace.
type ParseError struct {
	File         string // empty for [Parse]
	Line, Column int    // from 1; 0 if the file as a whole is at fault
	Reason       string
}

func (e *ParseError) Error() string {
	place := cmp.Or(e.File, "trace")
	if e.Line > 0 {
		place += fmt.Sprintf(":%d:%d", e.Line, e.Column)
	}
	return place + ": " + e.Reason
}

func tooLarge(file string) error {
	reason := fmt.Sprintf("the file is over the limit of %d MiB; record a shorter trace", maxFileSize>>20)
	return &ParseError{File: file, Reason: reason}
}

// ReadFile reads the trace in a file.
func ReadFile(name string) (*Trace, error) {
	info, err := os.Stat(name)
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, &ParseError{File: name, Reason: "not a regular file"}
	case info.Size() > maxFileSize:
		return nil, tooLarge(name)
	}
	data, err := os.ReadFile(name)
	if err != nil {
		return nil, err
	}
	trace, err := parseFile(data)
	if e, ok := errors.AsType[*ParseError](err); ok {
		e.File = name
	}
	return trace, err
}

// parseFile is [Parse] for data that nothing else holds, which it need not copy.
func parseFile(data []byte) (*Trace, error) {
	if len(data) > maxFileSize || !bytes.HasPrefix(data, []byte("{")) {
		return Parse(data) // it may have a byte-order mark
	}
	return parseText(data)
}

// Parse reads a trace from UTF-8, or from UTF-16 with a byte-order mark. It
// keeps no reference to data. It refuses, with a [ParseError], more than 256 MiB,
// 8 million values, 1,000 levels of nesting or 10,000 digits in an integer.
func Parse(data []byte) (*Trace, error) {
	if len(data) > maxFileSize {
		return nil, tooLarge("")
	}
	// The spare byte is for the tokenizer's end mark.
	text, _, err := transform.Append(unicode.BOMOverride(transform.Nop), make([]byte, 0, len(data)+1), data)
	if err != nil {
		return nil, &ParseError{Reason: err.Error()}
	}
	return parseText(text)
}

func parseText(text []byte) (trace *Trace, err error) {
	p := newParser(text)
	defer func() {
		r := recover()
		if r != nil {
			e, ok := r.(*ParseError)
			if !ok {
				panic(r)
			}
			trace, err = nil, e
		}
	}()
	if !utf8.Valid(text) {
		p.failAt(invalidAt(p.text), "the text is not UTF-8; save the file as UTF-8")
	}
	return p.file(), nil
}

func invalidAt(text string) int {
	for i, r := range text {
		if r == utf8.RuneError && !strings.HasPrefix(text[i:], "\uFFFD") {
			return i
		}
	}
	return 0
}

// file reads a trace, bare or alone in an array, and the end of the text.
func (p *parser) file() *Trace {
	wrapped := p.next() == json.StartArrayGrammar
	if wrapped {
		p.next()
	}
	trace := p.trace()
	if wrapped && p.next() != json.EndArrayGrammar {
		p.fail("the array holds more than one trace; give each a file of its own")
	}
	end := p.input.Offset()
	rest := strings.TrimLeft(p.text[end:], " \t\r\n")
	if rest != "" {
		p.failSyntax(len(p.text)-len(rest), "there is more text after the trace; a file holds one trace")
	}
	return trace
}

func (p *parser) trace() *Trace {
	p.want(json.StartObjectGrammar, "a trace, which is a JSON object")
	t := &Trace{Loop: -1}
	var declared []string
	for p.next() != json.EndObjectGrammar {
		key := p.key()
		isNull := p.next() == json.LiteralGrammar && p.token == "null"
		switch {
		case isNull:
		case key == "#meta":
			p.meta(t)
		case key == "vars":
			declared = p.names()
		case key == "params":
			t.Params = p.names()
		case key == "loop":
			loop, ok := p.value(Value{}).Int64()
			if !ok {
				p.fail("loop must be the index of a state")
			}
			t.Loop = int(loop)
		case key == "states" && t.States != nil:
			p.fail(`"states" is given twice`)
		case key == "states":
			t.States = p.states()
		default:
			p.skip()
		}
	}
	if t.States == nil {
		p.fail(`there is no "states" array, so this is not an ITF trace`)
	}
	if t.Loop < -1 || t.Loop >= len(t.States) {
		p.fail("loop is %d, which is the index of no state", t.Loop)
	}
	t.adoptOldLabels(declared)
	t.spreadParams()
	return t
}

func (p *parser) meta(t *Trace) {
	if p.kind != json.StartObjectGrammar {
		p.skip()
		return
	}
	for p.next() != json.EndObjectGrammar {
		key := p.key()
		text := p.next() == json.StringGrammar
		switch {
		case key == formatKey:
			t.HasCalls = p.format() >= 2
		case text && key == "source":
			t.Source = p.string()
		case text && key == "status":
			t.Status = p.string()
		default:
			p.skip()
		}
	}
}

func (p *parser) names() (names []string) {
	p.want(json.StartArrayGrammar, "an array of names")
	for p.next() != json.EndArrayGrammar {
		p.want(json.StringGrammar, "a name")
		names = append(names, p.string())
	}
	return names
}

func (p *parser) states() []State {
	p.want(json.StartArrayGrammar, "an array of states")
	states := make([]State, 0, 24)
	var last State
	for p.next() != json.EndArrayGrammar {
		last = p.state(last)
		states = append(states, last)
	}
	return states
}

// state reads a state, sharing with the last one what they have in common.
func (p *parser) state(last State) (s State) {
	p.want(json.StartObjectGrammar, "a state, which is a JSON object")
	p.count()
	base := len(p.stack)
	for p.next() != json.EndObjectGrammar {
		key := p.key()
		switch key {
		case "#meta":
			p.next()
			p.stateMeta(&s)
		case "mbt::actionTaken":
			p.next()
			s.Action = p.value(last.Action)
			if s.Action.Kind() != Str {
				p.fail("mbt::actionTaken must be a string")
			}
		case "mbt::nondetPicks":
			p.next()
			s.Picks = Picks{fields: p.value(last.Picks.fields), optional: true}
			if s.Picks.fields.Kind() != Record && !s.Picks.fields.IsUnit() {
				p.fail("mbt::nondetPicks must be a record")
			}
		default:
			if strings.HasPrefix(key, "#") {
				p.fail("a state maps variables to values, and %.40q is no variable", key)
			}
			p.field(key, base, last.Vars)
		}
	}
	s.Vars = p.record(base, last.Vars)
	return s
}

// adoptOldLabels reads the names that --mbt used before Quint 0.23, unless they
// are the spec's own variables.
func (t *Trace) adoptOldLabels(declared []string) {
	const action, picks = "action_taken", "nondet_picks"
	if slices.Contains(declared, action) || slices.Contains(declared, picks) {
		return
	}
	for i := range t.States {
		s := &t.States[i]
		if s.Action.n != nil || s.Vars.Field(action).Kind() != Str || s.Vars.Field(picks).n == nil {
			return
		}
		s.Action, s.Picks = s.Vars.Field(action), Picks{fields: s.Vars.Field(picks), optional: true}
		s.Vars = s.Vars.Transform(func(at Segment, v Value) Value {
			if at.Name == action || at.Name == picks {
				return Value{}
			}
			return v
		})
	}
}

// spreadParams gives every state the constants that only the first need hold.
func (t *Trace) spreadParams() {
	for i := 1; i < len(t.States) && len(t.Params) > 0; i++ {
		fields := map[string]Value{}
		for name, v := range t.States[0].Vars.Fields() {
			if slices.Contains(t.Params, name) {
				fields[name] = v
			}
		}
		maps.Insert(fields, t.States[i].Vars.Fields())
		t.States[i].Vars = NewRecord(fields)
	}
}

// failToken explains the tokenizer's complaint.
func (p *parser) failToken() {
	at := min(p.input.Offset(), len(p.text))
	switch {
	case strings.TrimSpace(p.text) == "":
		panic(&ParseError{Reason: "the file is empty; record the trace again"})
	case strings.HasPrefix(p.text, "version https://git-lfs"):
		panic(&ParseError{Reason: "this is a Git LFS pointer, not the trace; run git lfs pull"})
	case at == len(p.text) || errors.Is(p.tokens.Err(), io.EOF):
		p.failSyntax(at, "the file ends in the middle of the trace; restore it or record it again")
	case strings.IndexByte(p.text, 0) >= 0:
		p.failAt(strings.IndexByte(p.text, 0),
			"a NUL byte: the file is binary, or UTF-16 without a byte-order mark; save it as UTF-8")
	}
	r, _ := utf8.DecodeRuneInString(p.text[at:])
	p.failSyntax(at, fmt.Sprintf("not valid JSON: unexpected %q; restore the file or record it again", r))
}

// failSyntax blames a merge conflict if the text has one, and else gives reason.
func (p *parser) failSyntax(at int, reason string) {
	i := strings.Index(p.text, "<<<<<<< ")
	startsLine := i == 0 || i > 0 && p.text[i-1] == '\n'
	if startsLine {
		at, reason = i, "an unresolved merge conflict; keep one side, or record the trace again"
	}
	p.failAt(at, reason)
}
