package jsonedit

import (
	"bytes"
	"slices"
	"strings"
)

// maxInline is the longest array or object that stays on one line.
const maxInline = 120

// marginAt is the indentation of the line that holds offset.
func (d *Document) marginAt(offset int) string {
	line := d.text[bytes.LastIndexByte(d.text[:offset], '\n')+1:]
	return string(line[:len(line)-len(bytes.TrimLeft(line, " \t"))])
}

func (d *Document) beginsLine(child span) bool {
	return bytes.HasSuffix(bytes.TrimRight(d.text[:child.lead], " \t"), []byte("\n"))
}

// layOut writes a value as a person would: one that is short and holds no object stays on its line.
func (d *Document) layOut(value span, margin string) string {
	children := d.children(value)
	if len(children) == 0 {
		return string(d.text[value.start:value.end])
	}
	opening, closing := string(d.text[value.start]), string(d.text[value.end-1])
	parts := make([]string, len(children))
	for i, child := range children {
		parts[i] = d.member(child, margin+d.indent)
	}
	if d.newline == "" {
		return opening + strings.Join(parts, ",") + closing
	}
	line, padding := strings.Join(parts, ", "), ""
	if opening == "{" {
		padding = " "
	}
	holdsObject := slices.ContainsFunc(children, func(child span) bool { return d.text[child.start] == '{' })
	if !holdsObject && len(line) <= maxInline && !strings.Contains(line, "\n") {
		return opening + padding + line + padding + closing
	}
	inner := d.newline + margin + d.indent
	return opening + inner + strings.Join(parts, ","+inner) + d.newline + margin + closing
}

// member is layOut with the name, if there is one.
func (d *Document) member(child span, margin string) string {
	name := string(bytes.TrimRight(d.text[child.lead:child.start], space))
	if name != "" && d.newline != "" {
		name += " "
	}
	return name + d.layOut(child, margin)
}
