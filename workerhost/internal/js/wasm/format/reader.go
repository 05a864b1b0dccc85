package format

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"unicode/utf8"
)

var errCutShort = errors.New("the module is cut short or damaged")

// Unsupported is the error for a module that needs a feature which wazero lacks.
func Unsupported(feature string) error {
	return fmt.Errorf("the module uses %s, which plugins do not have: use a build without", feature)
}

// The features that show both in a module's outline and in its code.
const (
	Threads    = "threads (shared memory)"
	Exceptions = "WebAssembly's exception handling"
	GC         = "garbage-collected types or typed references (WasmGC)"
)

// MayUseRelaxedSIMD reports whether a binary has the bytes of such an instruction, which could also be data.
func MayUseRelaxedSIMD(data []byte) bool {
	const first, last = 0x100, 0x113
	for rest := range bytes.SplitSeq(data, []byte{opVector}) {
		if opcode, _ := binary.Uvarint(rest); opcode >= first && opcode <= last {
			return true
		}
	}
	return false
}

// reader keeps its first error, and reads only zeros after it.
type reader struct {
	data []byte
	err  error
}

func (r *reader) fail(err error) { r.data, r.err = nil, cmp.Or(r.err, err) }

func (r *reader) bytes(n uint32) (taken []byte) {
	if uint64(n) > uint64(len(r.data)) {
		r.fail(errCutShort)
		return nil
	}
	taken, r.data = r.data[:n], r.data[n:]
	return taken
}

func (r *reader) byte() byte {
	if taken := r.bytes(1); taken != nil {
		return taken[0]
	}
	return 0
}

func (r *reader) unsigned() uint32 {
	value, size := binary.Uvarint(r.data)
	if size <= 0 || size > binary.MaxVarintLen32 || value > math.MaxUint32 {
		r.fail(errCutShort)
		return 0
	}
	r.data = r.data[size:]
	return uint32(value)
}

// signed keeps the low 32 bits.
func (r *reader) signed() (value uint32) {
	for shift := 0; ; shift += 7 {
		next := r.byte()
		if next < 0x80 {
			return value | uint32(int32(int8(next<<1)>>1))<<shift
		}
		value |= uint32(next&0x7f) << shift
	}
}

// count is the length of a vector, which cannot have more items than there are bytes.
func (r *reader) count() uint32 {
	n := r.unsigned()
	if uint64(n) > uint64(len(r.data)) {
		r.fail(errCutShort)
		return 0
	}
	return n
}

// each reads the items of a vector.
func (r *reader) each(read func()) {
	for n := r.count(); n > 0 && r.err == nil; n-- {
		read()
	}
}

// index reads a number below length. It is usable only if there is no error.
func (r *reader) index(what any, length int) uint32 {
	index := r.unsigned()
	if uint64(index) >= uint64(length) {
		r.fail(fmt.Errorf("the module has no %v %d", what, index))
	}
	return index
}

func (r *reader) name() string {
	name := r.bytes(r.unsigned())
	if !utf8.Valid(name) {
		r.fail(errors.New("a name is not UTF-8"))
	}
	return string(name)
}

func (r *reader) kind() Kind {
	switch kind := Kind(r.byte()); {
	case kind < tag:
		return kind
	case kind == tag:
		r.fail(Unsupported(Exceptions))
	default:
		r.fail(errCutShort)
	}
	return Function
}

func (r *reader) valueType() Type {
	const exnRef, nullExnRef, firstReference, tableWithValue = 0x69, 0x74, 0x63, 0x40
	t := r.byte()
	switch {
	case t >= V128 && t <= I32, t == FuncRef, t == ExternRef:
	case t == exnRef, t == nullExnRef:
		r.fail(Unsupported(Exceptions))
	case t >= firstReference && t < nullExnRef, t == tableWithValue:
		r.fail(Unsupported(GC))
	default:
		r.fail(errCutShort)
	}
	return t
}

func (r *reader) valueTypes() (types []Type) {
	r.each(func() { types = append(types, r.valueType()) })
	return types
}

func (r *reader) limits() (limits Limits) {
	const hasMax, shared, wide = 1, 2, 4
	flags := r.byte()
	switch {
	case flags&shared != 0:
		r.fail(Unsupported(Threads))
	case flags&wide != 0:
		r.fail(Unsupported("64-bit addresses (memory64)"))
	}
	limits.Min, limits.HasMax = r.unsigned(), flags&hasMax != 0
	if limits.HasMax {
		limits.Max = r.unsigned()
	}
	return limits
}

// constant reads a constant expression.
func (r *reader) constant() (steps []instruction) {
	for r.err == nil {
		step := instruction{opcode: r.byte()}
		switch step.opcode {
		case opEnd:
			return steps
		case opI32Const, opI64Const, opRefNull:
			step.operand = r.signed()
		case opGlobalGet, opRefFunc:
			step.operand = r.unsigned()
		case opF32Const:
			r.bytes(4)
		case opF64Const:
			r.bytes(8)
		case opVector:
			r.unsigned()
			r.bytes(16)
		case opI32Add, opI32Sub, opI32Mul, opI64Add, opI64Sub, opI64Mul:
		case opGC:
			r.fail(Unsupported(GC))
		default:
			r.fail(errors.New("an initial value is not constant"))
		}
		steps = append(steps, step)
	}
	return nil
}
