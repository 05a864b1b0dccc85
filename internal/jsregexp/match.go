package jsregexp

import (
	"errors"
)

// Unit is a code unit of the text: a byte of ASCII, or UTF-16.
type Unit interface{ byte | uint16 }

const (
	// maxFrames keeps the backtracking stack under 72 MB.
	maxFrames = 6 << 20
	// keptFrames is the largest stack that outlives its match.
	keptFrames = 4096
	// stepsPerReport is about how much work lies between two calls of a Meter.
	stepsPerReport = 4096
)

// ErrTooDeep is for a match that has too many choices open.
var ErrTooDeep = errors.New("the regular expression needs too much memory for this text")

// ErrStopped is for a match that its Meter ended.
var ErrStopped = errors.New("the regular expression takes too much work on this text")

// A Meter hears of a match's work as it goes: the steps since its last call, and the
// bytes held for backtracking. The same match always reports the same. False ends it.
type Meter func(steps, held int) bool

// frame is a way back: a choice to resume at pc, or, for a negative pc, a value a to restore to register ^pc.
type frame struct{ pc, a, b int32 }

// plainChoice in a frame's b says that pc is where to resume, and not a run to change.
const plainChoice = -1

// Matcher holds the memory that matches reuse. Its zero value is ready.
type Matcher[U Unit] struct {
	// Meter is optional.
	Meter Meter

	program   *Program
	text      []U
	registers []int32
	stack     []frame
	steps     int
	err       error
}

// Find returns the start and end of each group in the first match at or after
// from, with -1 for a group that took no part, or nil. A sticky match begins
// at from or not at all. The result is valid until the next call.
func (m *Matcher[U]) Find(p *Program, text []U, from int, sticky bool) ([]int32, error) {
	m.program, m.text, m.steps, m.err = p, text, p.registers, nil
	m.registers = m.registers[:0]
	for range p.registers {
		m.registers = append(m.registers, -1)
	}
	found := m.search(from, sticky || p.anchored)
	if m.Meter != nil {
		m.Meter(m.steps, 0)
	}
	if m.text, m.stack = nil, m.stack[:0]; cap(m.stack) > keptFrames {
		m.stack = nil
	}
	switch {
	case m.err != nil:
		return nil, m.err
	case found:
		return m.registers[:2*p.Groups], nil
	}
	return nil, nil
}

func (m *Matcher[U]) search(pos int, once bool) bool {
	p, text := m.program, m.text
	if p.codePoints && pos > 0 && pos < len(text) && isTrail(rune(text[pos])) && isLead(rune(text[pos-1])) {
		pos--
	}
	for pos <= len(text) {
		if !p.start.empty && !once {
			for pos < len(text) && !p.start.first.mayHave(rune(text[pos])) {
				pos++
				m.steps++
			}
		}
		if end, ok := m.run(0, pos); ok {
			m.registers[0], m.registers[1] = int32(pos), int32(end)
			return true
		}
		if once || m.err != nil {
			break
		}
		if p.leadingRun != nil {
			pos, _ = m.take(p.leadingRun, pos, unbounded)
		}
		if pos == len(text) {
			break
		}
		_, width := charAt(text, pos, p.codePoints)
		pos += width
	}
	return false
}

// mayGoOn is asked wherever work can repeat.
func (m *Matcher[U]) mayGoOn() bool {
	if m.steps >= stepsPerReport {
		m.report()
	}
	return m.err == nil
}

func (m *Matcher[U]) report() {
	const frameSize = 12
	switch {
	case len(m.stack) > maxFrames:
		m.err = ErrTooDeep
	case m.Meter != nil && !m.Meter(m.steps, frameSize*len(m.stack)):
		m.err = ErrStopped
	}
	m.steps = 0
}

func (m *Matcher[U]) push(pc int32, a int, b int) {
	m.stack = append(m.stack, frame{pc, int32(a), int32(b)})
}

func (m *Matcher[U]) set(register, value int32) {
	m.stack = append(m.stack, frame{pc: ^register, a: m.registers[register]})
	m.registers[register] = value
}

// run matches from pc up to an opAccept. When it fails, the registers and the stack are as they were.
func (m *Matcher[U]) run(pc int32, pos int) (end int, ok bool) {
	code, text, base := m.program.code, m.text, len(m.stack)
	for {
		in := &code[pc]
		pc++
		m.steps++
		ok = true
		switch in.op {
		case opUnit:
			ok = pos < len(text) && int32(text[pos]) == in.x
			pos++
		case opSet:
			pos, ok = m.step(in, pos)
		case opRun:
			floor, taken := m.take(in, pos, int(in.x))
			if ok = taken == int(in.x); ok {
				if pos, taken = m.take(in, floor, int(in.y-in.x)); taken > 0 && !in.flag {
					m.push(pc-1, pos, floor)
				}
			}
		case opLazyRun:
			var taken int
			pos, taken = m.take(in, pos, int(in.x))
			if ok = taken == int(in.x); ok && in.y > in.x {
				m.push(pc-1, pos, int(in.y-in.x))
			}
		case opTry:
			if in.flag && (pos == len(text) || !in.quick.mayHave(rune(text[pos]))) {
				pc = in.x
			} else {
				m.push(in.x, pos, plainChoice)
			}
		case opTryLater:
			m.push(pc, pos, plainChoice)
			pc = in.x
		case opLoop:
			count, bounds := m.registers[in.y], &code[pc]
			switch pc++; {
			case count < bounds.x:
			case count >= bounds.y:
				pc = in.x
			case in.flag:
				m.push(pc, pos, plainChoice)
				pc = in.x
			default:
				m.push(in.x, pos, plainChoice)
			}
		case opCount:
			// Past its minimum, an unbounded loop has nothing to count.
			if count, bounds := m.registers[in.x], &code[in.y+1]; count < bounds.x || bounds.y != unbounded {
				m.set(in.x, count+1)
			}
			pc = in.y
			ok = m.mayGoOn()
		case opJump:
			pc = in.x
			ok = m.mayGoOn()
		case opSave:
			m.set(in.x, int32(pos))
		case opZero:
			m.set(in.x, 0)
		case opClear:
			m.steps += int(in.y - in.x)
			for register := in.x; register < in.y; register++ {
				if m.registers[register] >= 0 {
					m.set(register, -1)
				}
			}
		case opProgress:
			loop := &code[in.y]
			ok = int(m.registers[in.x]) != pos || loop.op == opLoop && m.registers[loop.y] < code[in.y+1].x
		case opLook:
			ok = m.look(pc, pos) != in.flag && m.mayGoOn()
			pc = in.x
		case opBackreference:
			pos, ok = m.repeatGroup(in, pos)
			ok = ok && m.mayGoOn()
		case opAccept:
			return pos, true
		default:
			ok = m.holds(in.op, pos)
		}
		if !ok {
			if pc, pos, ok = m.backtrack(base); !ok {
				return 0, false
			}
		}
	}
}

// backtrack undoes work up to the latest choice above base, and takes its other way.
func (m *Matcher[U]) backtrack(base int) (pc int32, pos int, ok bool) {
	if !m.mayGoOn() {
		m.stack = m.stack[:base]
	}
	for top := len(m.stack) - 1; top >= base; top-- {
		f := &m.stack[top]
		if f.pc < 0 {
			m.registers[^f.pc] = f.a
			continue
		}
		if f.b == plainChoice {
			m.stack = m.stack[:top]
			return f.pc, int(f.a), true
		}
		// The frame of a run stays for as long as the run can still change.
		run, spent := &m.program.code[f.pc], false
		if run.op == opRun {
			pos = m.giveBack(run, &m.program.code[f.pc+1], int(f.a), int(f.b))
			spent = pos == int(f.b)
		} else {
			if pos, ok = m.step(run, int(f.a)); !ok {
				continue
			}
			f.b--
			spent = f.b == 0
		}
		if f.a, m.stack = int32(pos), m.stack[:top+1]; spent {
			m.stack = m.stack[:top]
		}
		return f.pc + 1, pos, true
	}
	m.stack = m.stack[:base]
	return 0, 0, false
}

// look runs a lookaround's body. A match keeps its captures, but none of its choices.
func (m *Matcher[U]) look(pc int32, pos int) bool {
	kept := len(m.stack)
	if _, ok := m.run(pc, pos); !ok {
		return false
	}
	for _, f := range m.stack[kept:] {
		if f.pc < 0 {
			m.stack[kept] = f
			kept++
		}
	}
	m.stack = m.stack[:kept]
	return true
}
