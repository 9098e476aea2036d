package derive

import (
	"fmt"
	"math"
	"math/big"
	"math/bits"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/quintexec/ir"
)

// Quint's time to check a definition grows with the square of its size, so long
// literals are cut into several.
const (
	longestLiteral = 120 // bytes
	longestList    = 24  // elements
)

var kinds = map[itf.Kind]ir.Kind{
	itf.Bool: ir.Bool, itf.Int: ir.Int, itf.Str: ir.Str, itf.List: ir.List, itf.Set: ir.Set,
	itf.Map: ir.Map, itf.Tuple: ir.Tuple, itf.Record: ir.Record, itf.Variant: ir.Sum,
}

var anyType = &ir.Type{Kind: ir.Unknown}

// asTyped returns a variant as the record of tag and value that it is, if its type says so.
func asTyped(v itf.Value, t *ir.Type) itf.Value {
	if v.Kind() == itf.Variant && t.Kind == ir.Record {
		return itf.NewRecord(map[string]itf.Value{"tag": itf.NewStr(v.Tag()), "value": v.Payload()})
	}
	return v
}

// partType returns the type of child i of a value, or nil if t has no such part.
func partType(t *ir.Type, i int, at itf.Segment) *ir.Type {
	switch t.Kind {
	case ir.Unknown:
		return anyType
	case ir.Record, ir.Sum:
		return t.Field(at.Name)
	case ir.Tuple:
		return t.Fields[i].Type
	}
	return t.Elems[len(t.Elems)-1]
}

func keyType(t *ir.Type) *ir.Type {
	if t.Kind == ir.Map {
		return t.Elems[0]
	}
	return anyType
}

// isWritable reports whether a text can stand between Quint's quotes, which have no escapes.
func isWritable(text string) bool { return utf8.ValidString(text) && !strings.Contains(text, `"`) }

// fits reports whether a value is one of a type, and can be written in Quint.
func fits(v itf.Value, t *ir.Type) bool {
	v = asTyped(v, t)
	kind, known := kinds[v.Kind()]
	switch {
	case !known || t.Kind != kind && t.Kind != ir.Unknown:
		return false
	case (t.Kind == ir.Record || t.Kind == ir.Tuple) && v.Len() != len(t.Fields):
		return false
	}
	i := 0
	for at, child := range v.Children() {
		typ := partType(t, i, at)
		keyFits := v.Kind() != itf.Map || fits(at.Key, keyType(t))
		if typ == nil || !isWritable(at.Name) || !keyFits || !fits(child, typ) {
			return false
		}
		i++
	}
	return isWritable(v.Str())
}

// literals prints values.
type literals struct {
	wordBits    int // the size of the integers that packed writes
	tags        []string
	definitions []string
	named       map[string]string // the name of each text that has a definition
}

// define returns the name of a definition with that text.
func (l *literals) define(text string) string {
	if l.named[text] == "" {
		l.named[text] = fmt.Sprint("k", len(l.named))
		l.definitions = append(l.definitions, "pure val "+l.named[text]+" = "+text)
	}
	return l.named[text]
}

// value prints a value that fits its type.
func (l *literals) value(v itf.Value, t *ir.Type) string {
	v = asTyped(v, t)
	var parts []string
	for at, child := range v.Children() {
		text := l.value(child, partType(t, len(parts), at))
		switch v.Kind() {
		case itf.Record:
			text = `"` + at.Name + `", ` + text
		case itf.Map:
			text = "Tup(" + l.value(at.Key, keyType(t)) + ", " + text + ")"
		}
		parts = append(parts, text)
	}
	text := l.compose(v, parts)
	if len(text) > longestLiteral {
		return l.define(text)
	}
	return text
}

func (l *literals) compose(v itf.Value, parts []string) string {
	switch v.Kind() {
	case itf.Bool:
		return fmt.Sprint(v.Bool())
	case itf.Int:
		return v.BigInt().String()
	case itf.Str:
		return `"` + v.Str() + `"`
	case itf.List:
		return l.list(parts)
	case itf.Variant:
		return constructor(&l.tags, v.Tag()) + "(" + parts[0] + ")"
	}
	operator := map[itf.Kind]string{itf.Set: "Set", itf.Map: "Map", itf.Tuple: "Tup", itf.Record: "Rec"}[v.Kind()]
	if len(parts) > longestList && (v.Kind() == itf.Set || v.Kind() == itf.Map) {
		return "listed" + operator + "(" + l.list(parts) + ")"
	}
	return operator + "(" + strings.Join(parts, ", ") + ")"
}

// list prints a list of any length.
func (l *literals) list(elements []string) string {
	if len(elements) <= longestList {
		return "[" + strings.Join(elements, ", ") + "]"
	}
	var pieces []string
	for piece := range slices.Chunk(elements, longestList) {
		pieces = append(pieces, l.define(l.list(piece)))
	}
	return "joined(" + l.list(pieces) + ")"
}

// packed prints lists of numbers from 0 up as the digits of a few large integers,
// since Quint takes long over each literal. A digit is its number plus 1, and 0 ends a list.
func (l *literals) packed(lists [][]int) string {
	var digits []int64
	for _, list := range lists {
		for _, n := range list {
			digits = append(digits, int64(n)+1)
		}
		digits = append(digits, 0)
	}
	base := slices.Max(append(digits, 1)) + 1
	perWord := max(1, min(len(digits), l.wordBits/bits.Len64(uint64(base))))
	var words []string
	for group := range slices.Chunk(digits, perWord) {
		word := new(big.Int)
		for _, digit := range slices.Backward(group) {
			word.Mul(word, big.NewInt(base)).Add(word, big.NewInt(digit))
		}
		words = append(words, word.String())
	}
	return fmt.Sprintf("unpack(%s, %d, %d).slice(0, %d)", l.list(words), base, perWord, len(lists))
}

// table prints a list of values of one type.
func (l *literals) table(values []itf.Value, t *ir.Type) string {
	var texts []string
	var numbers []int
	for _, v := range values {
		texts = append(texts, l.value(v, t))
		n, isInt := v.Int64()
		if isInt && n >= 0 && n < math.MaxInt32 {
			numbers = append(numbers, int(n))
		}
	}
	if len(numbers) == len(values) && len(values) > longestList {
		return l.packed([][]int{numbers}) + "[0]"
	}
	return l.list(texts)
}
