package itf

import (
	stdjson "encoding/json"
	"fmt"
	"math/big"
	"strconv"
	"strings"
	"unicode/utf8"
	"unsafe"

	"github.com/cespare/xxhash/v2"
	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/json"
)

// parser turns JSON tokens into values. Each method that reads a value starts
// on its first token and takes a hint: the value that stood in the same place
// one state earlier. Where the text repeats the hint's, the hint is the result.
// A fault panics with a *ParseError, which Parse recovers.
type parser struct {
	builder
	data   []byte
	text   string // the same bytes
	input  *parse.Input
	tokens *json.Parser
	kind   json.GrammarType
	token  string
	depth  int
	values int
	kept   strings.Builder // holds the latest strings of values; see keep

	header  *Trace     // the #meta, read ahead if a value depends on it
	escapes bool       // the text has a backslash somewhere
	recent  [256]Value // by how their text starts: hints for what stood elsewhere
}

// newParser takes over text until the parse ends.
func newParser(text []byte) *parser {
	p := &parser{data: text, text: asString(text), input: parse.NewInputBytes(text)}
	p.tokens, p.escapes = json.NewParser(p.input), strings.IndexByte(p.text, '\\') >= 0
	p.nodes.chunk = make([]node, min(len(text)/128+8, 256))
	p.items.chunk = make([]Value, min(len(text)/32+8, 256))
	p.stack = make([]Value, 0, 64)
	return p
}

func asString(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }

func (p *parser) next() json.GrammarType {
	kind, token := p.tokens.Next()
	if kind == json.ErrorGrammar {
		p.failToken()
	}
	p.kind, p.token = kind, asString(token)
	return kind
}

func (p *parser) fail(format string, args ...any) {
	p.failAt(p.input.Offset()-len(p.token), fmt.Sprintf(format, args...))
}

func (p *parser) failAt(offset int, reason string) {
	before := p.text[:offset]
	line := before[strings.LastIndexByte(before, '\n')+1:]
	panic(&ParseError{Line: strings.Count(before, "\n") + 1, Column: utf8.RuneCountInString(line) + 1, Reason: reason})
}

func (p *parser) want(kind json.GrammarType, what string) {
	if p.kind != kind {
		p.fail("expected %s, found %.40q", what, p.token)
	}
}

// keep copies a part of the text, for a value to hold. Were it to point into the
// text, a trace would stay as large in memory as on disk.
func (p *parser) keep(s string) string {
	const chunkSize = 1024
	if p.kept.Cap()-p.kept.Len() < len(s) {
		p.kept.Reset()
		p.kept.Grow(max(len(s), chunkSize))
	}
	start := p.kept.Len()
	p.kept.WriteString(s)
	return p.kept.String()[start:]
}

// string returns a copy of the content of the current string token.
func (p *parser) string() string { return p.keep(p.content()) }

// content is like string, but its result points into the text.
func (p *parser) content() string {
	if !p.escapes || strings.IndexByte(p.token, '\\') < 0 {
		return p.token[1 : len(p.token)-1]
	}
	return p.unescape()
}

// key returns the content of the current token as an object's key. The tokenizer
// would let a bracket stand there.
func (p *parser) key() string {
	p.want(json.StringGrammar, "a key")
	return p.content()
}

func (p *parser) unescape() (s string) {
	if err := stdjson.Unmarshal([]byte(p.token), &s); err != nil {
		p.fail("not a valid JSON string: %v", err)
	}
	return s
}

func (p *parser) enter() {
	p.depth++
	if p.depth > maxDepth {
		p.fail("values are nested more than %d deep, which is the limit", maxDepth)
	}
}

func (p *parser) count() {
	p.values++
	if p.values > maxValues {
		p.fail("the trace has more than %d values, which is the limit; record a shorter one", maxValues)
	}
}

// skip passes over the current value, whatever it holds.
func (p *parser) skip() {
	for outside := p.depth; ; p.next() {
		switch p.kind {
		case json.StartObjectGrammar, json.StartArrayGrammar:
			p.enter()
		case json.EndObjectGrammar, json.EndArrayGrammar:
			p.depth--
		}
		if p.depth == outside {
			return
		}
	}
}

// repeats reports whether the current value is spelled as hint was, and if so
// moves to its last token.
func (p *parser) repeats(hint Value) bool {
	switch {
	case hint.n == nil:
		return false
	case p.kind == json.StringGrammar:
		return hint.n.kind == Str && hint.n.str == p.content()
	case hint.n.to == 0 || p.kind != json.StartObjectGrammar && p.kind != json.StartArrayGrammar:
		return false
	}
	spelling := p.text[hint.n.from:hint.n.to]
	if !strings.HasPrefix(p.text[p.input.Offset()-1:], spelling) {
		return false
	}
	p.input.Move(len(spelling) - 2)
	p.next()
	return true
}

func (p *parser) value(hint Value) Value {
	if p.repeats(hint) {
		return hint
	}
	return p.fresh(hint)
}

// fresh reads a value that differs from its hint.
func (p *parser) fresh(hint Value) Value {
	p.count()
	switch p.kind {
	case json.StringGrammar:
		s := p.string()
		if p.isUnitText(s) {
			return unit
		}
		return p.scalar(Str, 0, s)
	case json.NumberGrammar:
		return p.integer(p.token)
	case json.StartArrayGrammar, json.StartObjectGrammar:
		return p.composite(hint)
	}
	if p.token != "true" && p.token != "false" {
		p.fail("expected a value, found %.40q", p.token)
	}
	return NewBool(p.token == "true")
}

func (p *parser) composite(hint Value) (v Value) {
	from := p.input.Offset() - 1
	recent := &p.recent[uint8(xxhash.Sum64String(p.text[from:min(from+31, len(p.text))]))]
	if p.repeats(*recent) {
		return *recent
	}
	p.enter()
	if p.kind == json.StartArrayGrammar {
		v = p.elements(List, hint)
	} else {
		v = p.object(hint)
	}
	v.n.from, v.n.to = uint32(from), uint32(p.input.Offset())
	p.depth--
	*recent = v
	return v
}

func (p *parser) integer(digits string) Value {
	if len(strings.TrimPrefix(digits, "-")) > maxDigits {
		p.fail("an integer has more than %d digits, which is the limit", maxDigits)
	}
	if len(digits) < 19 {
		n, err := strconv.ParseInt(digits, 10, 64)
		if err == nil {
			return p.scalar(Int, n, "")
		}
	}
	n, ok := new(big.Int).SetString(digits, 10)
	if !ok {
		p.fail("%.40q is not an integer", digits)
	}
	return p.bigInt(n)
}

func (p *parser) object(hint Value) (v Value) {
	if p.next() == json.EndObjectGrammar {
		return p.compose(Tuple, "", nil)
	}
	key := p.key()
	if !strings.HasPrefix(key, "#") {
		return p.fields(key, hint)
	}
	p.next()
	switch key {
	case "#bigint":
		p.want(json.StringGrammar, "digits in a string")
		v = p.integer(p.content())
	case "#unserializable":
		p.want(json.StringGrammar, "a string")
		v = p.scalar(Unserializable, 0, p.string())
	case "#tup":
		v = p.elements(Tuple, hint)
	case "#set":
		v = p.elements(Set, hint).distinct()
	case "#map":
		v = p.entries(hint)
	default:
		p.fail("%.40q is no form of ITF value; they are #bigint, #tup, #set, #map and #unserializable", key)
	}
	if p.next() != json.EndObjectGrammar {
		p.fail("%s must be the only key of its object", key)
	}
	return v
}

func hints(kind Kind, hint Value) []Value {
	if hint.Kind() != kind {
		return nil
	}
	return hint.n.items
}

// element reads a value that may be among the next few of hints, which lie
// stride apart. It returns the place of the one it repeats, or -1.
func (p *parser) element(hints []Value, stride int) (Value, int) {
	for i := 0; i < len(hints) && i < 3*stride; i += stride {
		if p.repeats(hints[i]) {
			return hints[i], i
		}
	}
	if len(hints) > 0 {
		return p.fresh(hints[0]), -1
	}
	return p.fresh(Value{}), -1
}

func (p *parser) elements(kind Kind, hint Value) Value {
	p.want(json.StartArrayGrammar, "an array")
	base, rest := len(p.stack), hints(kind, hint)
	for p.next() != json.EndArrayGrammar {
		v, at := p.element(rest, 1)
		if at < 0 && kind != Set && len(rest) > 0 {
			at = 0 // changed in place, where a set's would be new
		}
		p.stack, rest = append(p.stack, v), rest[at+1:]
	}
	return p.pop(kind, base, Value{})
}

func (p *parser) entries(hint Value) Value {
	p.want(json.StartArrayGrammar, "an array of pairs")
	base, rest := len(p.stack), hints(Map, hint)
	for p.next() != json.EndArrayGrammar {
		p.want(json.StartArrayGrammar, "a [key, value] pair")
		p.next()
		key, at := p.element(rest, 2)
		var was Value
		if at >= 0 {
			was, rest = rest[at+1], rest[at+2:]
		}
		p.next()
		v := p.value(was)
		p.stack = append(p.stack, key, v)
		p.next()
		p.want(json.EndArrayGrammar, "the end of a [key, value] pair")
	}
	m := p.pop(Map, base, Value{})
	if m.distinct() != m {
		p.fail("the map that ends here has the same key twice")
	}
	return m
}

// fields reads an object from its first key on: a record, or one of the values
// that are written like one.
func (p *parser) fields(key string, hint Value) Value {
	base := len(p.stack)
	if key == "tag" { // most likely a variant, whose names need no values
		v := p.tagged(hint)
		if v.n != nil {
			return v
		}
	} else {
		p.field(key, base, hint)
		p.next()
	}
	for ; p.kind != json.EndObjectGrammar; p.next() {
		key = p.key()
		if strings.HasPrefix(key, "#") {
			p.fail("%.40q must be the only key of its object", key)
		}
		p.field(key, base, hint)
	}
	return p.dialect(p.record(base, Value{}))
}

// tagged reads {"tag": string, "value": v} from its first key on. If the object
// turns out to be something else, it stacks the fields it has read, stops on
// the token after them and returns nothing.
func (p *parser) tagged(hint Value) Value {
	if p.next() != json.StringGrammar {
		v := p.value(hint.Field("tag"))
		p.stack = append(p.stack, tagKey, v)
		p.next()
		return Value{}
	}
	tag := p.string()
	if p.next() == json.EndObjectGrammar || p.token != `"value"` {
		p.stack = append(p.stack, tagKey, p.scalar(Str, 0, tag))
		return Value{}
	}
	p.next()
	payload := p.value(hint.Payload())
	if p.next() == json.EndObjectGrammar {
		return p.variantOf(tag, payload)
	}
	p.stack = append(p.stack, tagKey, p.scalar(Str, 0, tag), valueKey, payload)
	return Value{}
}

// field reads the value of key, and stacks both for the record that starts at base.
func (p *parser) field(key string, base int, hint Value) {
	var name, was Value
	known := hints(Record, hint)
	if known != nil {
		at := len(p.stack) - base
		if at >= len(known) || known[at].n.str != key {
			at = 2 * hint.n.field(key)
		}
		if at >= 0 {
			name, was = known[at], known[at+1]
		}
	}
	if name.n == nil {
		name = p.scalar(Str, 0, p.keep(key))
	}
	p.next()
	v := p.value(was)
	p.stack = append(p.stack, name, v)
}

func (p *parser) record(base int, like Value) Value {
	name := sortFields(p.stack[base:])
	if name.n != nil {
		p.fail("the object that ends here has the key %s twice", name.Brief(40))
	}
	return p.pop(Record, base, like)
}
