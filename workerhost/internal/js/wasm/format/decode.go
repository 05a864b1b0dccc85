package format

import (
	"bytes"
	"errors"
	"strconv"
)

const header = "\x00asm\x01\x00\x00\x00"

const (
	customSection = iota
	typeSection
	importSection
	functionSection
	tableSection
	memorySection
	globalSection
	exportSection
	startSection
	elementSection
	codeSection
	dataSection
	dataCountSection
	tagSection
)

var sectionOrder = []byte{
	typeSection, importSection, functionSection, tableSection, memorySection, tagSection, globalSection,
	exportSection, startSection, elementSection, dataCountSection, codeSection, dataSection,
}

// The names that a linkable binary imports by.
const (
	// Functions is the module of all imported functions. Each has its index as its name.
	Functions = "functions"
	// Only is the name of every other import. Its module is its place among all the imports.
	Only = "only"
)

type decoder struct {
	reader
	Module
	signatures []*Signature
}

// Decode returns a binary's outline, and the linkable binary to compile in its place. That has a name for each import,
// because wazero takes all imports of one module from one instance, and leaves the start function to the caller.
func Decode(data []byte) (outline *Module, linkable []byte, err error) {
	rest, ok := bytes.CutPrefix(data, []byte(header))
	if !ok {
		return nil, nil, errors.New(`these bytes are not a WebAssembly module, which starts with "\0asm" and version 1`)
	}
	var d decoder
	linkable = append(make([]byte, 0, len(data)), header...)
	for sections, order := (reader{data: rest}), sectionOrder; len(sections.data) > 0; {
		id := sections.byte()
		content := sections.bytes(sections.unsigned())
		if sections.err != nil {
			return nil, nil, sections.err
		}
		if id != customSection {
			if _, order, ok = bytes.Cut(order, []byte{id}); !ok {
				return nil, nil, errors.New("a section is unknown, repeated or out of order")
			}
		}
		d.data = content
		if content = d.section(id); len(d.data) > 0 {
			d.fail(errCutShort)
		}
		if d.err != nil {
			return nil, nil, d.err
		}
		if id != customSection && id != startSection {
			linkable = appendSection(linkable, id, content)
		}
	}
	if len(d.Entities[Memory]) > 1 {
		return nil, nil, Unsupported("more than one memory")
	}
	return new(d.Module), linkable, nil
}

// section reads one section to its end, and returns its linkable content.
func (d *decoder) section(id byte) []byte {
	content := d.data
	switch id {
	case customSection:
		d.Customs = append(d.Customs, Custom{Name: d.name(), Data: bytes.Clone(d.data)})
		d.data = nil
	case typeSection:
		d.each(d.signature)
	case importSection:
		return d.imports()
	case functionSection:
		d.each(func() { d.entity(Function) })
	case tableSection:
		d.each(func() { d.entity(Table) })
	case memorySection:
		d.each(func() { d.entity(Memory) })
	case tagSection:
		d.fail(Unsupported(Exceptions))
	case globalSection:
		d.each(func() {
			d.entity(Global)
			d.constant()
		})
	case exportSection:
		d.each(func() {
			name, kind := d.name(), d.kind()
			d.Exports = append(d.Exports, Export{name, kind, d.index(kind, len(d.Entities[kind]))})
		})
	case startSection:
		d.Start = new(d.index(Function, len(d.Entities[Function])))
		if d.err == nil && !d.Entities[Function][*d.Start].Signature.Equal(&Signature{}) {
			d.fail(errors.New("the start function has parameters or results"))
		}
	case elementSection:
		d.each(d.segment)
	case codeSection, dataSection:
		d.each(func() { d.data = nil }) // wazero allocates for the count, whatever it is
	default:
		d.data = nil
	}
	return content
}

func (d *decoder) signature() {
	const functionType = 0x60
	if d.byte() != functionType {
		d.fail(Unsupported(GC))
	}
	d.signatures = append(d.signatures, &Signature{Params: d.valueTypes(), Results: d.valueTypes()})
}

func (d *decoder) entity(kind Kind) {
	entity := Entity{Kind: kind}
	switch kind {
	case Function:
		if index := d.index("type", len(d.signatures)); d.err == nil {
			entity.Signature = d.signatures[index]
		}
	case Table:
		if entity.Type, entity.Limits = d.valueType(), d.limits(); entity.Type != FuncRef && entity.Type != ExternRef {
			d.fail(errors.New("a table can hold only references"))
		}
	case Memory:
		entity.Limits = d.limits()
	default:
		entity.Type, entity.Mutable = d.valueType(), d.byte() == 1
	}
	d.Entities[kind] = append(d.Entities[kind], entity)
}

func (d *decoder) imports() []byte {
	var renamed []byte
	d.each(func() {
		imported := Import{Module: d.name(), Name: d.name()}
		description := d.data
		imported.Kind = d.kind()
		imported.Index = uint32(len(d.Entities[imported.Kind]))
		d.entity(imported.Kind)
		module, name := strconv.Itoa(len(d.Imports)), Only
		if imported.Kind == Function {
			module, name = Functions, strconv.Itoa(int(imported.Index))
		}
		renamed = append(appendNames(renamed, module, name), description[:len(description)-len(d.data)]...)
		d.Imports = append(d.Imports, imported)
	})
	return append(appendUnsigned(nil, uint32(len(d.Imports))), renamed...)
}

func (d *decoder) segment() {
	const inactive, namesTable, expressions = 1, 2, 4
	var segment Segment
	flags := d.unsigned()
	if flags&inactive == 0 {
		if flags&namesTable != 0 {
			segment.Table = d.unsigned()
		}
		segment.offset = d.constant()
	}
	switch {
	case flags&(inactive|namesTable) == 0:
	case flags&expressions != 0:
		d.valueType()
	default:
		d.byte()
	}
	d.each(func() {
		if segment.Length++; flags&expressions != 0 {
			d.constant()
		} else {
			d.unsigned()
		}
	})
	if flags&inactive == 0 {
		d.Segments = append(d.Segments, segment)
	}
}
