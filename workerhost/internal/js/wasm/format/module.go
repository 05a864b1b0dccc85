// Package format reads what a WebAssembly binary says about its imports and exports, which wazero
// tells only in part, and writes the binaries that link them. Validating is left to wazero.
package format

import "slices"

// Type is a value's type, as the binary format writes it.
type Type = byte

// The types.
const (
	I32       Type = 0x7f
	I64       Type = 0x7e
	F32       Type = 0x7d
	F64       Type = 0x7c
	V128      Type = 0x7b
	FuncRef   Type = 0x70
	ExternRef Type = 0x6f
)

// Kind is what an import or an export is.
type Kind byte

// The kinds.
const (
	Function Kind = iota
	Table
	Memory
	Global
	tag
)

// String is the kind's name in JavaScript.
func (k Kind) String() string { return [...]string{"function", "table", "memory", "global"}[k] }

// Signature is a function's type.
type Signature struct{ Params, Results []Type }

// Equal reports whether both are the same type.
func (s *Signature) Equal(other *Signature) bool {
	return slices.Equal(s.Params, other.Params) && slices.Equal(s.Results, other.Results)
}

// Limits bound a table in elements, or a memory in pages.
type Limits struct {
	Min, Max uint32
	HasMax   bool
}

// Entity describes a function, a table, a memory or a global.
type Entity struct {
	Kind      Kind
	Signature *Signature // of a function
	Limits    Limits     // of a table or a memory
	Type      Type       // of a global, or of a table's elements
	Mutable   bool       // of a global
}

// Import is an entity that a module needs. Index counts the entities of its kind.
type Import struct {
	Module, Name string
	Kind         Kind
	Index        uint32
}

// Export is an entity that a module offers.
type Export struct {
	Name  string
	Kind  Kind
	Index uint32
}

// Custom is a section with no meaning to the engine.
type Custom struct {
	Name string
	Data []byte
}

// Segment is a run of elements that instantiation writes to a table.
type Segment struct {
	Table, Length uint32
	offset        []instruction
}

// Module is the outline of a binary. It keeps no part of that binary alive.
type Module struct {
	Imports []Import
	Exports []Export
	// Entities lists each kind, the imported ones first.
	Entities [4][]Entity
	Segments []Segment
	Customs  []Custom
	// Start is the function that instantiation ends with, or nil.
	Start *uint32
}

// instruction is one step of a constant expression.
type instruction struct {
	opcode  byte
	operand uint32
}

const (
	opEnd       = 0x0b
	opGlobalGet = 0x23
	opI32Const  = 0x41
	opI64Const  = 0x42
	opF32Const  = 0x43
	opF64Const  = 0x44
	opI32Add    = 0x6a
	opI32Sub    = 0x6b
	opI32Mul    = 0x6c
	opI64Add    = 0x7c
	opI64Sub    = 0x7d
	opI64Mul    = 0x7e
	opRefNull   = 0xd0
	opRefFunc   = 0xd2
	opGC        = 0xfb
	opVector    = 0xfd
)

// Offset is where the segment begins. The module must be valid.
func (s Segment) Offset(global func(index uint32) uint32) uint32 {
	var stack []uint32
	for _, step := range s.offset {
		switch top := len(stack) - 1; step.opcode {
		case opGlobalGet:
			stack = append(stack, global(step.operand))
		case opI32Add:
			stack = append(stack[:top-1], stack[top-1]+stack[top])
		case opI32Sub:
			stack = append(stack[:top-1], stack[top-1]-stack[top])
		case opI32Mul:
			stack = append(stack[:top-1], stack[top-1]*stack[top])
		default:
			stack = append(stack, step.operand)
		}
	}
	return stack[0]
}
