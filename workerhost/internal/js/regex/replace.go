package regex

import (
	"slices"

	"github.com/dop251/goja"

	"github.com/pluginhost/pluginhost/internal/jsregexp"
	"github.com/pluginhost/pluginhost/workerhost/internal/js/realm"
)

func (b *builtIn) replace(object *goja.Object, p *pattern, s subject, with goja.Value) goja.Value {
	var out goja.StringBuilder
	copied, matched := 0, false
	skip := func(m *match) {
		out.WriteSubstring(s.value, copied, m.start())
		copied, matched = m.end(), true
	}
	matches := func(visit func(*match)) {
		if p.flags.Has(jsregexp.Global) {
			b.each(object, p, s, visit)
		} else if m := b.next(object, p, s); m != nil {
			visit(m)
		}
	}
	if replacer, ok := goja.AssertFunction(with); ok {
		// The replacer may use regular expressions itself, so all matches come first.
		var all []int32
		matches(func(m *match) { all = append(all, m.edges...) })
		for edges := range slices.Chunk(all, 2*b.program(p).Groups) {
			m := &match{text: s.value, program: p.program, edges: edges}
			// It may also read RegExp.$1.
			b.last = match{text: m.text, program: m.program, edges: append(b.last.edges[:0], edges...)}
			replacement, err := replacer(goja.Undefined(), b.replacerArguments(m)...)
			realm.Must(err)
			skip(m)
			out.WriteString(b.toString(replacement))
		}
	} else {
		template := b.subject(with).value
		matches(func(m *match) {
			skip(m)
			m.expand(&out, template)
		})
	}
	if !matched {
		return s.value
	}
	out.WriteSubstring(s.value, copied, s.length())
	return out.String()
}

func (b *builtIn) replacerArguments(m *match) []goja.Value {
	arguments := make([]goja.Value, 0, m.program.Groups+3)
	for group := range m.program.Groups {
		arguments = append(arguments, m.group(group))
	}
	arguments = append(arguments, b.vm.ToValue(m.start()), m.text)
	if len(m.program.Names) > 0 {
		arguments = append(arguments, b.byName(m, m.group))
	}
	return arguments
}

// expand writes a template with its $ references filled in.
func (m *match) expand(out *goja.StringBuilder, template goja.String) {
	copied, length := 0, template.Length()
	for i := 0; i < length-1; i++ {
		if template.CharAt(i) != '$' {
			continue
		}
		if from, to, width := m.reference(template, i+1); width > 0 {
			out.WriteSubstring(template, copied, i)
			if from >= 0 {
				out.WriteSubstring(m.text, from, to)
			}
			i += width
			copied = i + 1
		} else if template.CharAt(i+1) == '$' {
			i++
			out.WriteSubstring(template, copied, i)
			copied = i + 1
		}
	}
	out.WriteSubstring(template, copied, length)
}

// reference reads what follows a "$". It returns the part of the text that is
// meant, or -1 for none, and how wide the reference is, or 0 if it is not one.
func (m *match) reference(template goja.String, at int) (from, to, width int) {
	edges := func(group, width int) (int, int, int) { return int(m.edges[2*group]), int(m.edges[2*group+1]), width }
	switch template.CharAt(at) {
	case '&':
		return edges(0, 1)
	case '`':
		return 0, m.start(), 1
	case '\'':
		return m.end(), m.text.Length(), 1
	case '<':
		for end := at; end < template.Length() && len(m.program.Names) > 0; end++ {
			if template.CharAt(end) != '>' {
				continue
			}
			wanted := template.Substring(at+1, end).String()
			for _, name := range m.program.Names {
				if name.Name == wanted {
					return edges(m.numberOf(name), end-at+1)
				}
			}
			return -1, -1, end - at + 1
		}
	}
	group := 0
	for ; width < 2 && at+width < template.Length(); width++ {
		digit := int(template.CharAt(at+width)) - '0'
		if digit < 0 || digit > 9 || group*10+digit >= m.program.Groups {
			break
		}
		group = group*10 + digit
	}
	if group == 0 {
		return 0, 0, 0
	}
	return edges(group, width)
}
