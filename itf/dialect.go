package itf

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/tdewolff/parse/v2/json"
)

var tagKey, valueKey = NewStr("tag"), NewStr("value")

// dialect returns what a JSON object stands for: a variant, Apalache's unit, an
// integer that leaked from Quint's Rust backend, or else the record itself.
func (p *parser) dialect(record Value) Value {
	items := record.n.items
	first := items[0].n.str
	switch {
	case first == "tag" && len(items) == 2 && items[1].Str() == "UNIT" && !p.isQuints():
		return p.compose(Tuple, "", nil)
	case first == "tag" && len(items) == 4 && items[1].Kind() == Str && items[2].n.str == "value":
		return p.variantOf(items[1].n.str, items[3])
	case first == "c" && len(items) == 6:
		digits := leakedDigits(record)
		if digits != "" {
			return p.integer(digits)
		}
	}
	return record
}

func (p *parser) variantOf(tag string, payload Value) Value {
	if payload.Str() == "0_OF_NIL" && !p.isQuints() {
		payload = unit
	}
	return p.variant(tag, payload)
}

// isUnitText reports whether a string is how Apalache writes unit.
func (p *parser) isUnitText(s string) bool {
	return (s == "u_OF_UNIT" || s == "U_OF_UNIT") && !p.isQuints()
}

// isQuints reports whether Quint wrote the trace, so that Apalache's spellings of
// unit are the spec's own strings and records. Only Quint records a status.
func (p *parser) isQuints() bool {
	if p.header == nil {
		p.header = newParser(p.data).readHeader()
	}
	return p.header.Status != ""
}

// readHeader reads only the trace's #meta, wherever that stands.
func (p *parser) readHeader() *Trace {
	header := new(Trace)
	if p.next() == json.StartArrayGrammar {
		p.next()
	}
	for p.next() != json.EndObjectGrammar {
		key := p.key()
		p.next()
		if key == "#meta" {
			p.meta(header)
			break
		}
		p.skip()
	}
	return header
}

// leakedDigits spells out a bignumber.js object: a sign s, a decimal exponent e
// and limbs c of 14 digits. Only numbers from 10^14 up are written that way, so
// an ordinary record with those field names gives "".
func leakedDigits(record Value) string {
	const limbDigits = 14
	sign, _ := record.Field("s").Int64()
	exponent, _ := record.Field("e").Int64()
	limbs := record.Field("c")
	hasSign := sign == 1 || sign == -1
	hasExponent := limbDigits <= exponent && exponent < maxDigits
	hasLimbs := limbs.Kind() == List && limbs.Len() > 0
	if !hasSign || !hasExponent || !hasLimbs {
		return ""
	}
	var digits strings.Builder
	for i, item := range limbs.n.items {
		limb, ok := item.Int64()
		width := limbDigits
		if i == 0 {
			width = int(exponent%limbDigits) + 1
		}
		written := len(strconv.FormatInt(limb, 10))
		leadingZero := i == 0 && (written < width || limb == 0)
		if !ok || limb < 0 || written > width || leadingZero {
			return ""
		}
		fmt.Fprintf(&digits, "%0*d", width, limb)
	}
	zeros := int(exponent) + 1 - digits.Len()
	if zeros < 0 {
		return ""
	}
	if sign < 0 {
		return "-" + digits.String() + strings.Repeat("0", zeros)
	}
	return digits.String() + strings.Repeat("0", zeros)
}
