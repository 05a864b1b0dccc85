package web

import (
	"bytes"
	"encoding/binary"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/dop251/goja"
	"github.com/dop251/goja_nodejs/buffer"
)

// toBytes encodes a string as Buffer.from does.
func (p *platform) toBytes(call goja.FunctionCall) goja.Value {
	text := call.Argument(0).(goja.String)
	var data []byte
	switch call.Argument(1).String() {
	case "utf8":
		data = []byte(text.String())
	case "hex":
		data = buffer.StringCodecByName("hex").DecodeAppend(text.String(), nil)
	case "base64", "base64url":
		digits, _, _ := strings.Cut(text.String(), "=")
		data = buffer.StringCodecByName("base64").DecodeAppend(strings.Map(keepBase64, digits), nil)
	case "utf16le":
		data = make([]byte, 2*text.Length())
		for i := range text.Length() {
			binary.LittleEndian.PutUint16(data[2*i:], text.CharAt(i))
		}
	default: // latin1 and ascii keep the low byte
		data = make([]byte, text.Length())
		for i := range data {
			data[i] = byte(text.CharAt(i))
		}
	}
	return p.arrayBuffer(data)
}

// keepBase64 drops what is in neither base64 alphabet.
func keepBase64(c rune) rune {
	if 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9' || c == '+' || c == '/' || c == '-' || c == '_' {
		return c
	}
	return -1
}

// toText decodes bytes as a Buffer's toString does.
func (p *platform) toText(call goja.FunctionCall) goja.Value {
	data := p.view(call.Argument(0))
	switch encoding := call.Argument(1).String(); encoding {
	case "utf8", "hex", "base64":
		return p.VM.ToValue(buffer.StringCodecByName(encoding).Encode(data))
	case "base64url":
		return p.VM.ToValue(buffer.StringCodecByName("base64Url").Encode(data))
	case "utf16le":
		units := make([]uint16, len(data)/2)
		for i := range units {
			units[i] = binary.LittleEndian.Uint16(data[2*i:])
		}
		return goja.StringFromUTF16(units)
	default:
		mask := byte(0xff)
		if encoding == "ascii" {
			mask = 0x7f
		}
		units := make([]uint16, len(data))
		for i, b := range data {
			units[i] = uint16(b & mask)
		}
		return goja.StringFromUTF16(units)
	}
}

// encodeInto writes the whole characters that fit, as UTF-8.
func (p *platform) encodeInto(call goja.FunctionCall) goja.Value {
	text, target := call.Argument(0).(goja.String), p.view(call.Argument(1))
	read, written := 0, 0
	// No character takes fewer bytes than units, so the rest cannot fit.
	for _, c := range text.Substring(0, min(text.Length(), len(target)+1)).String() {
		if written+utf8.RuneLen(c) > len(target) {
			break
		}
		read += utf16.RuneLen(c)
		written += utf8.EncodeRune(target[written:], c)
	}
	return p.VM.NewArray(read, written)
}

func (p *platform) compare(call goja.FunctionCall) goja.Value {
	return p.VM.ToValue(bytes.Compare(p.view(call.Argument(0)), p.view(call.Argument(1))))
}

func (p *platform) search(call goja.FunctionCall) goja.Value {
	find := bytes.Index
	if call.Argument(2).ToBoolean() {
		find = bytes.LastIndex
	}
	return p.VM.ToValue(find(p.view(call.Argument(0)), p.view(call.Argument(1))))
}
