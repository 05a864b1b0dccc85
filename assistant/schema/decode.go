package schema

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"sync"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/pluginhost/pluginhost/pluginsdk"
)

// lenient lets through the lone surrogates that JavaScript strings can hold. Repeated names are found by decode.
var lenient = []jsontext.Options{jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true)}

// decoder builds the values that the validator takes. Their text is cut from one copy of the input.
type decoder struct {
	tokens jsontext.Decoder
	text   string
}

var decoders = sync.Pool{New: func() any { return new(decoder) }}

// decode reads one JSON value within the limits. A failure is an *InvalidError.
func decode(data []byte) (any, error) {
	if len(data) > pluginsdk.MaxValueSize {
		return nil, invalidAt(nil, pluginsdk.ErrValueTooLarge.Error())
	}
	if !utf8.Valid(data) {
		return nil, invalidAt(nil, "not UTF-8 text")
	}
	d := decoders.Get().(*decoder)
	d.tokens.Reset(bytes.NewBuffer(data), lenient...)
	d.text = string(data)
	defer func() {
		d.tokens.Reset(&bytes.Buffer{})
		d.text = ""
		decoders.Put(d)
	}()
	value, err := d.value()
	if err == nil {
		if _, end := d.tokens.ReadToken(); !errors.Is(end, io.EOF) {
			err = errors.New("there is more after the value")
		}
	}
	if err == nil || errors.As(err, new(*InvalidError)) {
		return value, err
	}
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		err = fmt.Errorf("%w at byte %d", syntax.Err, syntax.ByteOffset)
	}
	return nil, invalidAt(nil, "not valid JSON: "+err.Error())
}

func (d *decoder) value() (any, error) {
	kind := d.tokens.PeekKind()
	switch kind {
	case '{', '[':
		if d.tokens.StackDepth() >= pluginsdk.MaxValueDepth {
			return nil, invalidAt(nil, pluginsdk.ErrValueTooDeep.Error())
		}
		_, _ = d.tokens.ReadToken() // the bracket that was peeked at
		if kind == '{' {
			return d.object()
		}
		return d.array()
	case '"':
		return d.string()
	case '0':
		return d.number()
	default:
		_, err := d.tokens.ReadValue()
		if kind == 'n' {
			return nil, err
		}
		return kind == 't', err
	}
}

func (d *decoder) object() (any, error) {
	object := map[string]any{}
	for d.tokens.PeekKind() != '}' {
		name, err := d.string()
		if err != nil {
			return nil, err
		}
		before := len(object)
		if object[name], err = d.value(); err != nil {
			return nil, err
		}
		// A person who approves the call, and the tool, might each read another of the two.
		if len(object) == before {
			return nil, d.invalidHere("appears twice")
		}
	}
	_, err := d.tokens.ReadToken()
	return object, err
}

func (d *decoder) array() (any, error) {
	array := []any{}
	for d.tokens.PeekKind() != ']' {
		item, err := d.value()
		if err != nil {
			return nil, err
		}
		array = append(array, item)
	}
	_, err := d.tokens.ReadToken()
	return array, err
}

func (d *decoder) string() (string, error) {
	quoted, err := d.tokens.ReadValue()
	if err != nil {
		return "", err
	}
	if bytes.IndexByte(quoted, '\\') < 0 {
		return d.justRead(len(quoted))[1 : len(quoted)-1], nil
	}
	text, _ := jsontext.AppendUnquote(nil, quoted) // its only complaint is a lone surrogate
	return string(text), nil
}

func (d *decoder) number() (any, error) {
	raw, err := d.tokens.ReadValue()
	if err != nil {
		return nil, err
	}
	const longestExact = 64
	digits := d.justRead(len(raw))
	if len(raw) <= longestExact && !bytes.ContainsAny(raw, "eE") {
		return json.Number(digits), nil
	}
	// The validator's arithmetic is exact, and would take minutes over a huge exponent.
	number, err := strconv.ParseFloat(digits, 64)
	if err != nil {
		return nil, d.invalidHere("the number is too large for a 64-bit float")
	}
	return number, nil
}

func (d *decoder) justRead(length int) string {
	end := int(d.tokens.InputOffset())
	return d.text[end-length : end]
}

func (d *decoder) invalidHere(reason string) error {
	return invalidAt(slices.Collect(d.tokens.StackPointer().Tokens()), reason)
}
