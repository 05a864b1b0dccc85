package format

import "encoding/binary"

// Defining returns a module that makes a table, a memory or a global, and exports it as Only. It is all zeros or nulls.
func Defining(entity Entity) []byte {
	definition := appendDescription([]byte{1}, entity)
	if entity.Kind == Global {
		definition = append(appendZero(definition, entity.Type), opEnd)
	}
	section := [...]byte{Table: tableSection, Memory: memorySection, Global: globalSection}[entity.Kind]
	return exportOnly(appendSection([]byte(header), section, definition), entity.Kind)
}

// Renaming returns a module that imports a table, a memory or a global by name, and exports it as Only.
func Renaming(entity Entity, name string) []byte {
	entity.Limits = Limits{}
	imported := append(appendNames([]byte{1}, "0", name), byte(entity.Kind))
	return exportOnly(appendSection([]byte(header), importSection, appendDescription(imported, entity)), entity.Kind)
}

func exportOnly(out []byte, kind Kind) []byte {
	return appendSection(out, exportSection, append(appendNames([]byte{1}, Only), byte(kind), 0))
}

func appendDescription(out []byte, entity Entity) []byte {
	if entity.Kind != Memory {
		out = append(out, entity.Type)
	}
	switch limits := entity.Limits; {
	case entity.Kind == Global && entity.Mutable:
		return append(out, 1)
	case entity.Kind == Global:
		return append(out, 0)
	case limits.HasMax:
		return appendUnsigned(appendUnsigned(append(out, 1), limits.Min), limits.Max)
	default:
		return appendUnsigned(append(out, 0), limits.Min)
	}
}

func appendZero(out []byte, t Type) []byte {
	switch t {
	case I32:
		return append(out, opI32Const, 0)
	case I64:
		return append(out, opI64Const, 0)
	case F32:
		return append(out, opF32Const, 0, 0, 0, 0)
	case F64:
		return append(out, opF64Const, 0, 0, 0, 0, 0, 0, 0, 0)
	default:
		return append(out, opRefNull, t)
	}
}

func appendSection(out []byte, id byte, content []byte) []byte {
	return append(appendUnsigned(append(out, id), uint32(len(content))), content...)
}

func appendNames(out []byte, names ...string) []byte {
	for _, name := range names {
		out = append(appendUnsigned(out, uint32(len(name))), name...)
	}
	return out
}

func appendUnsigned(out []byte, n uint32) []byte { return binary.AppendUvarint(out, uint64(n)) }
