package access

import (
	"bytes"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"maps"
	"slices"
	"strings"
)

// distinctLength is the least length at which a match is no coincidence. A shorter secret is only found as it is.
const distinctLength = 8

// form is one way to write a secret, and what the plugin is shown instead.
type form struct {
	text, shown string
	// anyCase also finds it in a host's or a header's name.
	anyCase bool
	// wraps is set for base64, which mail, PEM and many APIs break into lines.
	wraps bool
}

// mask turns secrets back into their placeholders. It finds each as it is, in
// base64, hex and UTF-16, and with any of those characters escaped for a URL, JSON or HTML.
type mask struct {
	// startingWith has the forms that begin with a byte.
	startingWith [256][]*form
	// longest is the most bytes that a match takes.
	longest   int
	multiline bool
}

// newMask returns nil for no secrets.
func newMask(secrets map[string]string) *mask {
	var forms []form
	for _, name := range slices.Sorted(maps.Keys(secrets)) {
		forms = append(forms, formsOf(secrets[name], Placeholder(name))...)
	}
	return maskOf(forms)
}

func formsOf(secret, placeholder string) (forms []form) {
	wraps := false
	add := func(text string, leastLength int) {
		if one := (form{text, placeholder, len(text) >= distinctLength, wraps}); len(text) >= leastLength && !slices.Contains(forms, one) {
			forms = append(forms, one)
		}
	}
	// HTTP trims a header's value, and many servers read it as Latin-1.
	for _, text := range []string{secret, strings.TrimSpace(secret), fromBytes(secret)} {
		add(text, 1)
	}
	add(hex.EncodeToString([]byte(secret)), 2*distinctLength)
	wraps = true
	for _, encoding := range []*base64.Encoding{base64.StdEncoding, base64.URLEncoding} {
		add(encoding.EncodeToString([]byte(secret)), distinctLength)
		add(encoding.WithPadding(base64.NoPadding).EncodeToString([]byte(secret)), distinctLength)
		// Inside a longer text it starts at one of three offsets, and its end characters depend on its neighbours.
		for offset := range 3 {
			encoded := encoding.EncodeToString(append(make([]byte, offset), secret...))
			if from, to := (8*offset+5)/6, 8*(offset+len(secret))/6; from < to {
				add(encoded[from:to], distinctLength)
			}
		}
	}
	if wide := func(text string) string { return strings.Join(strings.Split(text, ""), "\x00") }; len(secret) >= distinctLength {
		forms = append(forms, form{text: wide(secret), shown: wide(placeholder)})
	}
	return forms
}

func maskOf(forms []form) *mask {
	if len(forms) == 0 {
		return nil
	}
	m := &mask{}
	for i, f := range forms {
		m.longest = max(m.longest, (longestEscape+longestLineBreak)*len(f.text))
		m.multiline = m.multiline || strings.Contains(f.text, "\n")
		for c := range m.startingWith {
			if f.same(byte(c), f.text[0]) {
				m.startingWith[c] = append(m.startingWith[c], &forms[i])
			}
		}
	}
	return m
}

// apply appends data to out, masked, up to the first place at or after end that is not inside a match.
func (m *mask) apply(out, data []byte, end int) (_ []byte, used int) {
	copied := 0
	for used < end {
		length, shown := 0, ""
		try := func(first byte) {
			for _, f := range m.startingWith[first] {
				if n := f.match(data[used:], f.text); n > length {
					length, shown = n, f.shown
				}
			}
		}
		try(data[used])
		if opensEscape(data[used]) {
			for _, e := range escapesAt(data[used:]) {
				if e.size > 0 {
					try(e.firstByte())
				}
			}
		}
		if length == 0 {
			used++
			continue
		}
		out = append(append(out, data[copied:used]...), shown...)
		used += length
		copied = used
	}
	return append(out, data[copied:used]...), used
}

// match returns how many bytes at the start of data spell want, or -1.
func (f *form) match(data []byte, want string) int {
	at := 0
	for ; want != ""; at, want = at+1, want[1:] {
		if f.wraps && len(want) < len(f.text) {
			at += lineBreakAt(data[at:])
		}
		if at == len(data) {
			return -1
		}
		if opensEscape(data[at]) {
			if rest := f.matchEscaped(data[at:], want); rest >= 0 {
				return at + rest
			}
		}
		if !f.same(data[at], want[0]) {
			return -1
		}
	}
	return at
}

func (f *form) matchEscaped(data []byte, want string) int {
	for _, e := range escapesAt(data) {
		if n := e.covers(want); e.size > 0 && n > 0 {
			if rest := f.match(data[e.size:], want[n:]); rest >= 0 {
				return e.size + rest
			}
		}
	}
	return -1
}

func (f *form) same(a, b byte) bool {
	return a == b || f.anyCase && a^b == 0x20 && 'a' <= a|0x20 && a|0x20 <= 'z'
}

// masks are applied in turn.
type masks []*mask

func (ms *masks) add(m *mask) {
	if m != nil && !slices.Contains(*ms, m) {
		*ms = append(*ms, m)
	}
}

func (ms masks) text(text string) string {
	if len(ms) == 0 {
		return text
	}
	return string(ms.stream().next([]byte(text), true))
}

func (ms masks) error(err error) error {
	masked := Error{Code: codeOf(err), Message: ms.text(err.Error())}
	if known, ok := errors.AsType[*Error](err); ok {
		masked.Network = known.Network
	}
	return &masked
}

// maskedStream masks a text that comes in chunks.
type maskedStream []stage

type stage struct {
	*mask
	held []byte
}

func (ms masks) stream() maskedStream {
	stream := make(maskedStream, len(ms))
	for i, m := range ms {
		stream[i].mask = m
	}
	return stream
}

// next returns what can be passed on. It holds back the end of an unfinished
// line, whether or not that looks like the start of a secret: otherwise a plugin
// could have guesses echoed, and learn from the pauses which ones are right.
func (s maskedStream) next(chunk []byte, last bool) []byte {
	for i := range s {
		stage := &s[i]
		data := append(stage.held, chunk...) //nolint:gocritic // held is set below
		end := len(data)
		if !last {
			end = max(0, len(data)-stage.longest)
			if line := bytes.LastIndexByte(chunk, '\n'); line >= 0 && !stage.multiline && !endsInWrappedLine(data[:len(stage.held)+line]) {
				end = max(end, len(stage.held)+line+1)
			}
		}
		var used int
		chunk, used = stage.apply(make([]byte, 0, end), data, end)
		stage.held = data[used:]
	}
	return chunk
}
