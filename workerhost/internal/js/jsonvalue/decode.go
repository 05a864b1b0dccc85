// Package jsonvalue moves values across the worker's boundary as JSON. It gives
// what JSON.parse and JSON.stringify would, whatever a plugin has done to those,
// and stops as soon as a value passes a limit.
package jsonvalue

import (
	"bytes"
	"io"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/dop251/goja"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/pluginhost/pluginhost/pluginsdk"
)

// Codec belongs to one runtime.
type Codec struct {
	vm        *goja.Runtime
	prototype *goja.Object
	set       goja.Callable // Reflect.set
	tokens    jsontext.Decoder
	names     map[string]string // so that the objects of an array share their keys
	items     []any             // a stack of the elements of open arrays
	scratch   []byte
}

// NewCodec returns the codec for a runtime that has run no plugin code yet.
func NewCodec(vm *goja.Runtime) *Codec {
	set, _ := goja.AssertFunction(vm.Get("Reflect").ToObject(vm).Get("set"))
	return &Codec{vm: vm, set: set, prototype: vm.NewObject().Prototype(), names: map[string]string{}}
}

// Decode builds each of the JSON values in data. It runs no JavaScript.
func (c *Codec) Decode(data []byte) ([]goja.Value, error) {
	c.tokens.Reset(bytes.NewBuffer(data), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	defer func() {
		c.tokens.Reset(&bytes.Buffer{})
		c.items, c.scratch = nil, nil
		clear(c.names)
	}()
	var values []goja.Value
	for {
		value, err := c.value()
		if err == io.EOF { //nolint:errorlint // the decoder returns it bare, and only between values
			return values, nil
		}
		if err != nil {
			return nil, err
		}
		values = append(values, value)
	}
}

func (c *Codec) value() (goja.Value, error) {
	kind := c.tokens.PeekKind()
	if kind == '{' || kind == '[' {
		if c.tokens.StackDepth() >= pluginsdk.MaxValueDepth {
			return nil, pluginsdk.ErrValueTooDeep
		}
		if _, err := c.tokens.ReadToken(); err != nil {
			return nil, err
		}
		if kind == '{' {
			return c.object()
		}
		return c.array()
	}
	raw, err := c.tokens.ReadValue()
	if err != nil {
		return nil, err
	}
	switch kind {
	case '"':
		return c.string(raw), nil
	case '0':
		number, _ := strconv.ParseFloat(string(raw), 64) // out of range is an infinity, as in JSON.parse
		return c.vm.ToValue(number), nil
	case 'n':
		return goja.Null(), nil
	default:
		return c.vm.ToValue(kind == 't'), nil
	}
}

func (c *Codec) object() (goja.Value, error) {
	// It gets its prototype last, so that no setter runs, not even that of __proto__.
	object := c.vm.CreateObject(nil)
	for c.tokens.PeekKind() != '}' {
		raw, err := c.tokens.ReadValue()
		if err != nil {
			return nil, err
		}
		if err := c.member(object, raw); err != nil {
			return nil, err
		}
	}
	if _, err := c.tokens.ReadToken(); err != nil {
		return nil, err
	}
	return object, object.SetPrototype(c.prototype)
}

func (c *Codec) member(object *goja.Object, quoted []byte) error {
	name := c.name(quoted)
	var exact goja.Value
	if len(name) != len(quoted)-2 && strings.Contains(name, replacement) {
		exact = c.string(quoted) // a Go string cannot name a key with a lone surrogate
	}
	value, err := c.value()
	switch {
	case err != nil:
	case exact != nil:
		_, err = c.set(goja.Undefined(), object, exact, value)
	default:
		err = object.Set(name, value)
	}
	return err
}

func (c *Codec) array() (goja.Value, error) {
	first := len(c.items)
	for c.tokens.PeekKind() != ']' {
		item, err := c.value()
		if err != nil {
			return nil, err
		}
		c.items = append(c.items, item)
	}
	array := c.vm.NewArray(c.items[first:]...)
	c.items = c.items[:first]
	_, err := c.tokens.ReadToken()
	return array, err
}

func (c *Codec) name(quoted []byte) string {
	const maxShared = 64
	name, known := c.names[string(quoted)]
	if !known {
		name = string(c.unquote(quoted))
		if len(c.names) < maxShared && c.tokens.StackDepth() > 1 {
			c.names[string(quoted)] = name
		}
	}
	return name
}

func (c *Codec) unquote(quoted []byte) []byte {
	if bytes.IndexByte(quoted, '\\') < 0 {
		return quoted[1 : len(quoted)-1]
	}
	c.scratch, _ = jsontext.AppendUnquote(c.scratch[:0], quoted) // its only complaint is a lone surrogate
	return c.scratch
}

func (c *Codec) string(quoted []byte) goja.Value {
	text := c.unquote(quoted)
	if len(text) == len(quoted)-2 || !bytes.Contains(text, []byte(replacement)) {
		return c.vm.ToValue(string(text))
	}
	return goja.StringFromUTF16(unquoteUTF16(quoted[1 : len(quoted)-1]))
}

// replacement is what a lone surrogate becomes in a Go string.
const replacement = "\uFFFD"

// unquoteUTF16 keeps lone surrogates, by taking each \u escape as one unit.
func unquoteUTF16(body []byte) (units []uint16) {
	start := 0
	flush := func(end int) {
		text, _ := jsontext.AppendUnquote(nil, `"`+string(body[start:end])+`"`)
		units = append(units, utf16.Encode(bytes.Runes(text))...)
	}
	for i := 0; i < len(body); i++ {
		if body[i] != '\\' {
			continue
		}
		if i++; body[i] == 'u' {
			flush(i - 1)
			unit, _ := strconv.ParseUint(string(body[i+1:i+5]), 16, 16)
			units = append(units, uint16(unit))
			i += 4
			start = i + 1
		}
	}
	flush(len(body))
	return units
}
