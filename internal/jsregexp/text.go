package jsregexp

import "unicode/utf16"

func isLead(unit rune) bool  { return unit&^0x3FF == 0xD800 }
func isTrail(unit rune) bool { return unit&^0x3FF == 0xDC00 }

func charAt[U Unit](text []U, pos int, codePoints bool) (char rune, width int) {
	char = rune(text[pos])
	if codePoints && isLead(char) && pos+1 < len(text) && isTrail(rune(text[pos+1])) {
		return utf16.DecodeRune(char, rune(text[pos+1])), 2
	}
	return char, 1
}

// read returns the character after pos, or before it, and the position beyond. At an end it returns endOfText.
func (m *Matcher[U]) read(pos int, backward bool) (char rune, beyond int) {
	text, codePoints := m.text, m.program.codePoints
	switch {
	case !backward && pos < len(text):
		char, width := charAt(text, pos, codePoints)
		return char, pos + width
	case !backward || pos == 0:
		return endOfText, pos
	case codePoints && pos > 1 && isTrail(rune(text[pos-1])) && isLead(rune(text[pos-2])):
		return utf16.DecodeRune(rune(text[pos-2]), rune(text[pos-1])), pos - 2
	}
	return rune(text[pos-1]), pos - 1
}

// step takes one member of an instruction's set.
func (m *Matcher[U]) step(in *instruction, pos int) (int, bool) {
	if !in.backward && pos < len(m.text) && m.text[pos] < 128 {
		return pos + 1, in.quick.mayHave(rune(m.text[pos]))
	}
	char, beyond := m.read(pos, in.backward)
	return beyond, in.set.has(char)
}

// take steps at most limit times.
func (m *Matcher[U]) take(in *instruction, pos, limit int) (end, taken int) {
	for text := m.text; taken < limit; taken++ {
		if !in.backward && pos < len(text) && text[pos] < 128 {
			if !in.quick.mayHave(rune(text[pos])) {
				break
			}
			pos++
		} else if beyond, ok := m.step(in, pos); ok {
			pos = beyond
		} else {
			break
		}
	}
	m.steps += taken
	return pos, taken
}

// giveBack shortens a run by a character, and by more while the next instruction is sure to fail.
func (m *Matcher[U]) giveBack(run, next *instruction, pos, floor int) int {
	_, pos = m.read(pos, !run.backward)
	if next.op == opUnit && !run.backward {
		for pos > floor && int32(m.text[pos]) != next.x {
			pos--
		}
	}
	return pos
}

// repeatGroup matches a backreference.
func (m *Matcher[U]) repeatGroup(in *instruction, pos int) (int, bool) {
	from, to := int(m.registers[2*in.x]), int(m.registers[2*in.x+1])
	if from < 0 || to < 0 {
		return pos, true
	}
	if in.backward {
		from, to = to, from
	}
	for codePoints := m.program.codePoints; from != to; {
		var want, got rune
		m.steps++
		want, from = m.read(from, in.backward)
		got, pos = m.read(pos, in.backward)
		if got != want && (!in.flag || got == endOfText || canonical(got, codePoints) != canonical(want, codePoints)) {
			return pos, false
		}
	}
	return pos, true
}

// holds checks an assertion.
func (m *Matcher[U]) holds(op opcode, pos int) bool {
	switch op {
	case opTextStart:
		return pos == 0
	case opTextEnd:
		return pos == len(m.text)
	case opLineStart:
		return pos == 0 || lineBreaks.has(rune(m.text[pos-1]))
	case opLineEnd:
		return pos == len(m.text) || lineBreaks.has(rune(m.text[pos]))
	}
	folded := op == opFoldedBoundary
	return (pos > 0 && isWordChar(rune(m.text[pos-1]), folded)) != (pos < len(m.text) && isWordChar(rune(m.text[pos]), folded))
}

// isWordChar counts the long s and the Kelvin sign where Unicode folds them to s and k.
func isWordChar(char rune, folded bool) bool {
	return wordChars.has(char) || folded && (char == 0x17F || char == 0x212A)
}
