package web

import (
	"bytes"
	"errors"
	"slices"
	"unicode/utf8"

	"github.com/dop251/goja"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/transform"
)

// textDecoder is the state of a TextDecoder.
type textDecoder struct {
	encoding encoding.Encoding
	state    transform.Transformer
	// partial is the start of a character that the last chunk cut short.
	partial []byte
}

// decoder returns the name of a label's encoding and a function that decodes it, or undefined.
func (p *platform) decoder(call goja.FunctionCall) goja.Value {
	found, err := htmlindex.Get(call.Argument(0).String())
	if err != nil || found == encoding.Replacement {
		return goja.Undefined()
	}
	name, _ := htmlindex.Name(found)
	switch name {
	case "gbk": // the web reads it as its superset
		found = simplifiedchinese.GB18030
	case "iso-8859-8-i":
		found = charmap.ISO8859_8
	}
	d, fatal := &textDecoder{encoding: found, state: found.NewDecoder()}, call.Argument(1).ToBoolean()
	return p.VM.NewArray(name, func(call goja.FunctionCall) goja.Value {
		text, source := d.decode(p.view(call.Argument(0)), !call.Argument(1).ToBoolean())
		if fatal && d.replaced(text, source) {
			d.reset()
			p.Throw("TypeError", "The encoded data was not valid for encoding "+name)
		}
		return p.VM.ToValue(string(text))
	})
}

// decode returns text as UTF-8, and the bytes that it came from.
func (d *textDecoder) decode(chunk []byte, last bool) (text, source []byte) {
	if len(d.partial) > 0 {
		chunk = append(d.partial, chunk...)
	}
	if table, ok := d.encoding.(*charmap.Charmap); ok {
		return decodeSingleBytes(table, chunk), chunk
	}
	read := 0
	for err := transform.ErrShortDst; errors.Is(err, transform.ErrShortDst); {
		text = slices.Grow(text, len(chunk)-read+2*utf8.UTFMax)
		var wrote, took int
		wrote, took, err = d.state.Transform(text[len(text):cap(text)], chunk[read:], last)
		text, read = text[:len(text)+wrote], read+took
	}
	d.partial = bytes.Clone(chunk[read:])
	if last {
		d.reset()
	}
	return text, chunk[:read]
}

// decodeSingleBytes keeps the C1 controls, as the web does and x/text does not.
func decodeSingleBytes(table *charmap.Charmap, chunk []byte) []byte {
	text := make([]byte, 0, len(chunk))
	for _, b := range chunk {
		c := table.DecodeByte(b)
		if c == utf8.RuneError && b < 0xa0 {
			c = rune(b)
		}
		text = utf8.AppendRune(text, c)
	}
	return text
}

// replaced reports whether text has a U+FFFD that stands for an error, and not for a U+FFFD in source.
func (d *textDecoder) replaced(text, source []byte) bool {
	if !bytes.Contains(text, []byte("\ufffd")) {
		return false
	}
	again, err := d.encoding.NewEncoder().Bytes(text)
	return err != nil || !bytes.Equal(again, source)
}

func (d *textDecoder) reset() {
	d.partial = nil
	d.state.Reset()
}
