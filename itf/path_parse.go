package itf

import (
	"cmp"
	"fmt"
	"math/big"
	"strconv"
	"strings"
	"text/scanner"
)

// ParsePath reads a path: a variable's name, then any number of .field, .Tag, .*,
// [index], [key] and [*], with keys in Quint's syntax. Its errors wrap [ErrPath].
func ParsePath(text string) (Path, error) {
	if isName(text) {
		return Path{{Name: text}}, nil
	}
	p := pathParser{}
	p.Init(strings.NewReader(text))
	p.Mode = scanner.ScanIdents | scanner.ScanStrings
	p.IsIdentRune = func(r rune, i int) bool { return isNameRune(r, 1) || i > 0 && r == ':' && p.qualified }
	p.Error = func(_ *scanner.Scanner, message string) { p.fail(message) }
	p.qualified = true
	p.next()
	path := p.path()
	if p.fault != "" {
		return nil, fmt.Errorf(`%w: %.200q: %s; a path looks like nodes["n1"].log[*].view`, ErrPath, text, p.fault)
	}
	return path, nil
}

// pathParser reads words, strings and punctuation. After a fault it sees only
// the end of the text, so that every loop ends.
type pathParser struct {
	scanner.Scanner
	token     rune
	qualified bool // words may hold "::", which they may not before a field's ":"
	depth     int
	fault     string
}

func (p *pathParser) next() {
	p.token = p.Scan()
	if p.fault != "" {
		p.token = scanner.EOF
	}
}

func (p *pathParser) fail(message string) {
	p.fault = cmp.Or(p.fault, fmt.Sprintf("%s at column %d", message, max(p.Column, 1)))
	p.token = scanner.EOF
}

func (p *pathParser) accept(token rune) bool {
	if p.token != token {
		return false
	}
	p.next()
	return true
}

func (p *pathParser) expect(token rune) {
	if !p.accept(token) {
		p.fail("expected " + string(token))
	}
}

func (p *pathParser) path() (path Path) {
	if p.token != '[' {
		path = Path{{Name: p.name()}}
	}
	for p.token != scanner.EOF {
		path = append(path, p.segment())
	}
	if len(path) > 0 && path[0].Name == "" { // a variable whose name needs quotes
		path[0] = Segment{Name: path[0].Key.Str()}
		if path[0].Name == "" {
			p.fail("expected a variable's name")
		}
	}
	return path
}

func (p *pathParser) segment() (s Segment) {
	p.qualified = p.token == '.'
	if p.accept('.') {
		if p.accept('*') {
			return Segment{Name: anyTag}
		}
		return Segment{Name: p.name()}
	}
	if !p.accept('[') {
		p.fail("expected . or [")
	} else if !p.accept('*') {
		s.Key = p.literal()
	}
	p.expect(']')
	return s
}

func (p *pathParser) name() string {
	name := p.TokenText()
	if p.token != scanner.Ident || !isName(name) {
		p.fail("expected a name")
	}
	p.next()
	return name
}

func (p *pathParser) quoted() string {
	s, err := strconv.Unquote(p.TokenText())
	if err != nil {
		p.fail("a malformed string")
	}
	p.next()
	return s
}

// list calls item for each entry of a comma-separated list up to end.
func (p *pathParser) list(end rune, item func()) {
	for p.token != end && p.token != scanner.EOF {
		item()
		if !p.accept(',') {
			break
		}
	}
	p.expect(end)
}

func (p *pathParser) literals(end rune) (items []Value) {
	p.list(end, func() { items = append(items, p.literal()) })
	return items
}

func (p *pathParser) literal() Value {
	defer func() { p.depth-- }()
	p.depth++
	if p.depth > maxDepth {
		p.fail("too deeply nested")
	}
	word := p.TokenText()
	switch {
	case p.token == scanner.String:
		return NewStr(p.quoted())
	case p.accept('-'):
		return p.integer("-" + p.TokenText())
	case p.token == scanner.Ident && !isName(word):
		return p.integer(word)
	case p.accept(scanner.Ident):
		return p.word(word)
	case p.accept('['):
		return NewList(p.literals(']')...)
	case p.accept('('):
		return NewTuple(p.literals(')')...)
	case p.accept('{'):
		return p.record()
	}
	p.fail("expected a value")
	return unit
}

func (p *pathParser) integer(digits string) Value {
	if len(digits) <= maxDigits+1 {
		n, ok := new(big.Int).SetString(digits, 10)
		if ok && p.token == scanner.Ident {
			p.next()
			return NewBigInt(n)
		}
	}
	p.fail("expected an integer")
	return unit
}

// word reads the rest of a value that starts with a name.
func (p *pathParser) word(word string) Value {
	switch {
	case word == "true" || word == "false":
		return NewBool(word == "true")
	case !p.accept('('):
		return NewVariant(word, unit)
	case word == "Set":
		return NewSet(p.literals(')')...)
	case word == "List":
		return NewList(p.literals(')')...)
	case word == "Map":
		var pairs [][2]Value
		p.list(')', func() {
			key := p.literal()
			p.expect('-')
			p.expect('>')
			pairs = append(pairs, [2]Value{key, p.literal()})
		})
		return NewMap(pairs...)
	}
	payload := p.literal()
	p.expect(')')
	return NewVariant(word, payload)
}

func (p *pathParser) record() Value {
	fields := map[string]Value{}
	p.list('}', func() {
		var name string
		if p.token == scanner.String {
			name = p.quoted()
		} else {
			name = p.name()
		}
		p.expect(':')
		fields[name] = p.literal()
	})
	return NewRecord(fields)
}
