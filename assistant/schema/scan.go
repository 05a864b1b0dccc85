package schema

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"hash/maphash"
	"math"
	"math/bits"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/pluginhost/pluginhost/pluginsdk"
)

const (
	shortEscapes = `"\/bfnrt`
	// A number of up to safeDigits characters, with no exponent, is the shortest form of a double.
	safeDigits      = 15
	maxNumberLength = 4096
	// spareTokens is the room for all that can come between two values.
	spareTokens = pluginsdk.MaxValueDepth + 2
)

// reading says how a text is read.
type reading struct {
	// doubles makes each number what it is after JSON.parse.
	doubles bool
	// lenient is for a schema, where a repeated name or an outsized number misleads nobody.
	lenient bool
}

// scanner reads JSON text once, and is the whole judge of its syntax, depth and size.
type scanner struct {
	document
	reading
	rounded editor
	keys    []uint64
	// payer, if set, is charged for the few numbers that are slow to read.
	payer *checker
}

// refusal ends a scan or a check, as a panic.
type refusal problem

// scan fills the document. Where doubles change a number, the document gets a text with the new digits.
func (s *scanner) scan(data []byte, how reading) (refused *problem) {
	defer func() {
		switch stop := recover().(type) {
		case nil:
		case refusal:
			refused = (*problem)(&stop)
		default:
			panic(stop)
		}
	}()
	s.reading = how
	s.read(data)
	if s.rounded.changed() {
		s.doubles = false
		s.read(s.rounded.result())
	}
	return nil
}

func (s *scanner) read(data []byte) {
	s.document, s.rounded = document{data: data, tokens: s.tokens[:0]}, editor{source: data}
	if len(data) > pluginsdk.MaxValueSize {
		panic(refusal{reason: pluginsdk.ErrValueTooLarge.Error()})
	}
	if end := skipSpace(data, s.value(skipSpace(data, 0), 0)); end < len(data) {
		s.unexpected(end, "the end")
	}
}

func (s *scanner) unexpected(pos int, wanted string) {
	found := "the text ends"
	if pos < len(s.data) {
		char, width := utf8.DecodeRune(s.data[pos:])
		if char == utf8.RuneError && width == 1 {
			panic(refusal{reason: "not UTF-8 text"})
		}
		found = "found " + strconv.QuoteRuneToASCII(char)
	}
	panic(refusal{reason: fmt.Sprintf("not valid JSON: expected %s at byte %d, but %s", wanted, pos, found)})
}

func skipSpace(data []byte, pos int) int {
	for pos < len(data) && data[pos] <= ' ' && (data[pos] == ' ' || data[pos] == '\n' || data[pos] == '\t' || data[pos] == '\r') {
		pos++
	}
	return pos
}

// byteAt is 0 past the end, which no JSON token starts with.
func byteAt(data []byte, pos int) byte {
	if uint(pos) < uint(len(data)) {
		return data[pos]
	}
	return 0
}

func (s *scanner) emit(pos int, flags uint32, link int) {
	s.tokens = append(s.tokens, token{uint32(pos)<<offsetShift | flags, uint32(link)})
}

// reserve sizes a full index for the whole text, going by the part so far. Left to append, it would be copied many times.
func (s *scanner) reserve(pos int) {
	expected := int(float64(len(s.tokens)) / float64(pos+1) * float64(len(s.data)-pos))
	s.tokens = slices.Grow(s.tokens, min(expected+expected/16, 32*len(s.tokens))+2*spareTokens)
}

// value reads the value at pos, and returns the offset after it.
func (s *scanner) value(pos, depth int) int {
	if cap(s.tokens)-len(s.tokens) < spareTokens {
		s.reserve(pos)
	}
	switch byteAt(s.data, pos) {
	case '"':
		return s.string(pos)
	case '{':
		return s.object(pos, depth+1)
	case '[':
		return s.array(pos, depth+1)
	case 't':
		return s.word(pos, "true", kindBoolean)
	case 'f':
		return s.word(pos, "false", kindBoolean)
	case 'n':
		return s.word(pos, "null", kindNull)
	}
	return s.number(pos)
}

func (s *scanner) word(pos int, word string, kind kinds) int {
	end := pos + len(word)
	if end > len(s.data) || string(s.data[pos:end]) != word {
		s.unexpected(pos, "a value")
	}
	s.emit(pos, uint32(kind), end)
	return end
}

func (s *scanner) descend(depth int) {
	s.depth = depth
	if depth > pluginsdk.MaxValueDepth {
		panic(refusal{reason: pluginsdk.ErrValueTooDeep.Error()})
	}
}

func (s *scanner) close(container, pos, count int) {
	s.tokens[container].link = uint32(len(s.tokens))
	s.emit(pos, 0, count)
}

func (s *scanner) array(pos, depth int) int {
	if depth > s.depth {
		s.descend(depth)
	}
	data, array, count := s.data, len(s.tokens), 0
	s.emit(pos, uint32(kindArray), 0)
	for pos = skipSpace(data, pos+1); count > 0 || byteAt(data, pos) != ']'; pos = skipSpace(data, pos+1) {
		pos = skipSpace(data, s.value(pos, depth))
		if count++; byteAt(data, pos) != ',' {
			break
		}
	}
	if byteAt(data, pos) != ']' {
		s.unexpected(pos, "',' or ']'")
	}
	s.close(array, pos, count)
	return pos + 1
}

func (s *scanner) object(pos, depth int) int {
	if depth > s.depth {
		s.descend(depth)
	}
	data, object, count := s.data, len(s.tokens), 0
	s.emit(pos, uint32(kindObject), 0)
	// Each name sets one bit, so most objects are known to repeat none without a comparison.
	var sketches, mayRepeat uint64
	for pos = skipSpace(data, pos+1); count > 0 || byteAt(data, pos) != '}'; pos = skipSpace(data, pos+1) {
		if byteAt(data, pos) != '"' {
			s.unexpected(pos, "a name in double quotes")
		}
		end := s.string(pos)
		sketch := uint64(1) << ((uint(end-pos)*7 + uint(data[pos+1])*2 + uint(data[end-2])) % 64)
		mayRepeat |= sketches&sketch | uint64(s.tokens[len(s.tokens)-1].head&hasEscapes)
		sketches |= sketch
		if pos = skipSpace(data, end); byteAt(data, pos) != ':' {
			s.unexpected(pos, "':'")
		}
		pos = skipSpace(data, s.value(skipSpace(data, pos+1), depth))
		if count++; byteAt(data, pos) != ',' {
			break
		}
	}
	if byteAt(data, pos) != '}' {
		s.unexpected(pos, "',' or '}'")
	}
	s.close(object, pos, count)
	if mayRepeat != 0 && !s.lenient {
		s.refuseRepeats(object)
	}
	return pos + 1
}

// refuseRepeats is needed because a person who approves the call, and the tool, might each read another of the two.
func (s *scanner) refuseRepeats(object int) {
	s.keys = slices.Grow(s.keys[:0], s.count(object))
	for _, name := range s.members(object) {
		s.keys = append(s.keys, keyOf(maphash.Bytes(seed, s.text(name)), name))
	}
	if _, repeat := firstRepeat(s.keys, func(a, b int) bool { return bytes.Equal(s.text(a), s.text(b)) }); repeat != absent {
		panic(refusal{at: repeat, reason: "appears twice"})
	}
}

func (s *scanner) string(start int) int {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	data, flags, pos := s.data, uint32(kindString), start+1
	var seen uint64
	for {
		// Eight bytes at a time, up to a quote, a backslash or a control character.
		for pos+8 <= len(data) {
			word := binary.LittleEndian.Uint64(data[pos:])
			stops := ((word ^ ones*'"' - ones) | (word ^ ones*'\\' - ones) | (word - ones*' ')) &^ word & highs
			if stops != 0 {
				seen |= word & (stops ^ (stops - 1))
				pos += bits.TrailingZeros64(stops) / 8
				break
			}
			seen |= word
			pos += 8
		}
		switch char := byteAt(data, pos); {
		case char == '"':
			if seen&highs != 0 {
				if flags |= notASCII; !utf8.Valid(data[start:pos]) {
					panic(refusal{reason: "not UTF-8 text"})
				}
			}
			s.emit(start, flags, pos+1)
			return pos + 1
		case char == '\\':
			flags |= hasEscapes
			pos = s.escape(pos + 1)
		case char < ' ':
			s.unexpected(pos, `a closing quote or an escape such as \n`)
		default:
			seen |= uint64(char)
			pos++
		}
	}
}

func (s *scanner) escape(pos int) int {
	switch char := byteAt(s.data, pos); {
	case strings.IndexByte(shortEscapes, char) >= 0:
		return pos + 1
	case char != 'u' || hexUnit(s.data[pos+1:]) < 0:
		s.unexpected(pos, `an escape such as \\, \n or \u00e4`)
	}
	return pos + 5
}

func skipDigits(data []byte, pos int) int {
	for uint(pos) < uint(len(data)) && data[pos]-'0' <= 9 {
		pos++
	}
	return pos
}

func (s *scanner) number(start int) int {
	data, pos := s.data, start
	if byteAt(data, pos) == '-' {
		pos++
	}
	switch first := byteAt(data, pos); {
	case first == '0':
		pos++
	case first-'0' <= 9:
		pos = skipDigits(data, pos+1)
	default:
		s.unexpected(pos, "a value")
	}
	kind, plain := kindInteger, true
	if byteAt(data, pos) == '.' {
		fraction := pos + 1
		if pos = skipDigits(data, fraction); pos == fraction {
			s.unexpected(pos, "a digit")
		}
		kind, plain = kindFraction, data[pos-1] != '0'
	}
	if byteAt(data, pos)|0x20 == 'e' {
		exponent := pos + 1
		if sign := byteAt(data, exponent); sign == '+' || sign == '-' {
			exponent++
		}
		if pos = skipDigits(data, exponent); pos == exponent {
			s.unexpected(pos, "a digit")
		}
		plain = false
	}
	s.emit(start, uint32(kind), pos)
	if !plain || pos-start > safeDigits {
		s.unusualNumber(len(s.tokens) - 1)
	}
	return pos
}

// unusualNumber is for one whose digits do not show at once whether it is an integer, or what it is as a double.
func (s *scanner) unusualNumber(at int) {
	literal := s.raw(at)
	if len(literal) > maxNumberLength {
		panic(refusal{at: at, reason: fmt.Sprintf("the number has more than %d characters", maxNumberLength)})
	}
	var buffers [3][32]byte
	written, kind := parseDecimal(literal, buffers[0][:0]), kindFraction
	if written.isInteger() {
		kind = kindInteger
	}
	s.tokens[at].head = s.tokens[at].head&^uint32(kindNumber) | uint32(kind)
	if written.point < 300 && (!s.doubles || written.point > -300 && len(written.digits) <= safeDigits) {
		return
	}
	if s.payer != nil && (len(written.digits) > 17 || written.point < -300) {
		s.payer.spend(4*len(literal) + 12*int(min(max(written.point, -written.point), 330)))
	}
	double, _ := strconv.ParseFloat(string(literal), 64) // its only complaint is an infinity
	if math.IsInf(double, 0) && !s.lenient {
		panic(refusal{at: at, reason: "the number is too large for a 64-bit float"})
	}
	if math.IsInf(double, 0) || !s.doubles {
		return
	}
	held := parseDecimal(strconv.AppendFloat(buffers[1][:0], double, 'e', -1, 64), buffers[2][:0])
	if held.compare(written) == 0 {
		return
	}
	// A measure is rounded, as any fraction is. An integer's last digit can matter: it may be an id.
	isMeasure := kind == kindFraction || written.point > maxPlainDigits && bytes.ContainsAny(literal, "eE")
	if !isMeasure && !s.lenient {
		panic(refusal{at: at, reason: fmt.Sprintf("is too large for a JavaScript number, and would arrive as %s: send it as a string", held.format(nil))})
	}
	s.rounded.replace(s.start(at), s.end(at), held.format(buffers[1][:0]))
}
