package jsregexp

import "slices"

// opening says how a node's matches can begin.
type opening struct {
	first sketch
	// empty is whether it may match without taking a character.
	empty bool
}

// Compile parses a pattern. Its errors are syntax errors.
func Compile(source []uint16, flags Flags) (program *Program, err error) {
	defer func() {
		if problem := recover(); problem != nil {
			var ours bool
			if err, ours = problem.(syntaxError); !ours {
				panic(problem)
			}
		}
	}()
	p := newParser(source, flags)
	tree := p.pattern()
	program = &Program{Groups: p.groups, Names: p.names, registers: 2 * p.groups, codePoints: flags.CodePoints()}
	program.code = make([]instruction, 0, min(len(source), 64)+1)
	program.start = program.emit(tree, false)
	program.add(instruction{op: opAccept})
	program.markPossessive()
	switch first := firstNode(tree).(type) {
	case assertion:
		program.anchored = opcode(first) == opTextStart
	case repeat:
		if set, simple := first.body.(charset); simple && first.max == unbounded && len(p.references) == 0 {
			program.leadingRun = &instruction{set: set, quick: set.sketch()}
		}
	}
	return program, nil
}

func firstNode(tree node) node {
	switch n := tree.(type) {
	case sequence:
		if len(n) > 0 {
			return firstNode(n[0])
		}
	case capture:
		return firstNode(n.body)
	}
	return tree
}

func (p *Program) add(in instruction) (at int32) {
	p.code = append(p.code, in)
	return p.here() - 1
}

func (p *Program) here() int32 { return int32(len(p.code)) }

func (p *Program) newRegister() int32 {
	p.registers++
	return int32(p.registers - 1)
}

// emit adds a node's code. In a lookbehind it matches backward.
func (p *Program) emit(tree node, backward bool) opening {
	switch n := tree.(type) {
	case charset:
		in := instruction{op: opSet, backward: backward, set: n, quick: n.sketch()}
		if len(n) == 1 && n[0].lo == n[0].hi && n[0].lo < 0xD800 && !backward {
			in.op, in.x = opUnit, n[0].lo
		}
		p.add(in)
		return opening{first: in.quick}
	case sequence:
		return p.emitSequence(n, backward)
	case choice:
		return p.emitChoice(n, backward)
	case texts:
		return p.emitTexts(n, backward)
	case repeat:
		return p.emitRepeat(n, backward)
	case capture:
		before, after := int32(2*n.group), int32(2*n.group+1)
		if backward {
			before, after = after, before
		}
		p.add(instruction{op: opSave, x: before})
		start := p.emit(n.body, backward)
		p.add(instruction{op: opSave, x: after})
		return start
	case lookaround:
		look := p.add(instruction{op: opLook, flag: n.negate})
		p.emit(n.body, n.behind)
		p.add(instruction{op: opAccept})
		p.code[look].x = p.here()
	case assertion:
		p.add(instruction{op: opcode(n)})
	case *backreference:
		// At most one of the groups has matched, and the others stand for no text.
		for _, group := range n.groups {
			p.add(instruction{op: opBackreference, backward: backward, flag: n.ignoreCase, x: int32(group)})
		}
		return opening{first: everything.sketch(), empty: true}
	}
	return opening{empty: true}
}

func (p *Program) emitSequence(terms sequence, backward bool) opening {
	start := opening{empty: true}
	for i := range terms {
		if backward {
			i = len(terms) - 1 - i
		}
		if term := p.emit(terms[i], backward); start.empty {
			start.first.add(term.first)
			start.empty = term.empty
		}
	}
	return start
}

// skipTo makes the opTry at try lead past the code since, which begins as body says.
func (p *Program) skipTo(try int32, body opening, backward bool) {
	in := &p.code[try]
	in.x, in.quick, in.flag = p.here(), body.first, !body.empty && !backward
}

func (p *Program) emitChoice(alternatives choice, backward bool) (start opening) {
	var exits []int32
	for i, alternative := range alternatives {
		var body opening
		if i == len(alternatives)-1 {
			body = p.emit(alternative, backward)
		} else {
			try := p.add(instruction{op: opTry})
			body = p.emit(alternative, backward)
			exits = append(exits, p.add(instruction{op: opJump}))
			p.skipTo(try, body, backward)
		}
		start.first.add(body.first)
		start.empty = start.empty || body.empty
	}
	for _, exit := range exits {
		p.code[exit].x = p.here()
	}
	return start
}

// emitTexts looks at the next character first, because the emoji properties have thousands of strings.
func (p *Program) emitTexts(list texts, backward bool) opening {
	var nearest []span
	alternatives := make(choice, len(list))
	for i, text := range list {
		terms := make(sequence, len(text))
		for j, set := range text {
			terms[j] = set
		}
		if alternatives[i] = terms; backward {
			text = text[len(text)-1:]
		}
		nearest = append(nearest, text[0]...)
	}
	p.emit(lookaround{body: merged(nearest), behind: backward}, backward)
	return p.emitChoice(alternatives, backward)
}

func (p *Program) emitRepeat(r repeat, backward bool) opening {
	if set, simple := r.body.(charset); simple {
		in := instruction{op: opRun, backward: backward, x: int32(r.min), y: int32(r.max), set: set, quick: set.sketch()}
		if r.lazy {
			in.op = opLazyRun
		}
		p.add(in)
		return opening{first: in.quick, empty: r.min == 0}
	}

	var head int32
	counted := r.min > 0 || r.max != 1 && r.max != unbounded
	switch {
	case counted:
		counter := p.newRegister()
		p.add(instruction{op: opZero, x: counter})
		head = p.add(instruction{op: opLoop, flag: r.lazy, y: counter})
		p.add(instruction{op: opBounds, x: int32(r.min), y: int32(r.max)})
	case r.lazy:
		head = p.add(instruction{op: opTryLater})
	default:
		head = p.add(instruction{op: opTry})
	}
	roundStart := p.newRegister()
	if mayBeEmpty(r.body) {
		p.add(instruction{op: opSave, x: roundStart})
	}
	if r.max > 1 && r.endGroup > r.firstGroup {
		p.add(instruction{op: opClear, x: int32(2 * r.firstGroup), y: int32(2 * r.endGroup)})
	}
	body := p.emit(r.body, backward)
	if mayBeEmpty(r.body) {
		p.add(instruction{op: opProgress, x: roundStart, y: head})
	}
	if counted {
		p.add(instruction{op: opCount, x: p.code[head].y, y: head})
	} else if r.max > 1 {
		p.add(instruction{op: opJump, x: head})
	}
	if p.code[head].x = p.here(); p.code[head].op == opTry {
		p.skipTo(head, body, backward)
	}
	return opening{first: body.first, empty: body.empty || r.min == 0}
}

func mayBeEmpty(tree node) bool {
	switch n := tree.(type) {
	case charset, texts:
		return false
	case sequence:
		return !slices.ContainsFunc(n, func(term node) bool { return !mayBeEmpty(term) })
	case choice:
		return slices.ContainsFunc(n, mayBeEmpty)
	case capture:
		return mayBeEmpty(n.body)
	case repeat:
		return n.min == 0 || mayBeEmpty(n.body)
	}
	return true
}

// markPossessive finds the runs that giving back a character cannot help.
func (p *Program) markPossessive() {
	for i := range p.code {
		run := &p.code[i]
		if run.op != opRun || run.backward {
			continue
		}
		next := i + 1
		for p.code[next].op == opSave {
			next++
		}
		switch in := &p.code[next]; {
		case in.op == opAccept, in.op == opTextEnd:
			run.flag = true
		case in.op == opUnit, in.op == opSet, in.op == opRun && in.x > 0:
			run.flag = !run.quick.overlaps(in.quick)
		}
	}
}
