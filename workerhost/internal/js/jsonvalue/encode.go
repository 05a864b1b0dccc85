package jsonvalue

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/dop251/goja"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/pluginhost/pluginhost/pluginsdk"
	"github.com/pluginhost/pluginhost/workerhost/internal/js/layout"
)

// The values that have no JSON.
var (
	ErrUndefined = errors.New("it is undefined, a function or a symbol")
	errCircular  = errors.New("it has a circular reference")
	errBigInt    = errors.New("it holds a BigInt: convert that to a number or a string")
)

var (
	plainObject = reflect.TypeFor[map[string]any]()
	plainArray  = reflect.TypeFor[[]any]()
)

// Encode appends at most limit bytes of JSON to out. It runs getters and toJSON
// methods, whose exceptions are panics that goja's own callers recover.
func (c *Codec) Encode(out []byte, value goja.Value, limit int) ([]byte, error) {
	out, _, err := c.EncodeWithLosses(out, value, limit)
	return out, err
}

// EncodeWithLosses is Encode, and also says which values JSON could not hold.
func (c *Codec) EncodeWithLosses(out []byte, value goja.Value, limit int) ([]byte, []Loss, error) {
	e := encoder{vm: c.vm, out: out, end: len(out) + limit}
	err := e.value(value, "", -1)
	return e.out, e.losses, err
}

type encoder struct {
	vm     *goja.Runtime
	out    []byte
	end    int
	open   []*goja.Object
	losses []Loss
}

// value writes the property name, or the element index if that is not negative.
func (e *encoder) value(value goja.Value, name string, index int64) (err error) {
	if value, err = e.toJSON(value, name, index); err != nil {
		return err
	}
	switch v := value.(type) {
	case *goja.Object:
		err = e.object(v)
	case goja.String:
		err = e.string(v)
	case nil, *goja.Symbol:
		err = ErrUndefined
	default:
		err = e.scalar(value)
	}
	if err == nil && len(e.out) > e.end {
		return pluginsdk.ErrValueTooLarge
	}
	return err
}

func (e *encoder) toJSON(value goja.Value, name string, index int64) (goja.Value, error) {
	object, ok := value.(*goja.Object)
	if !ok {
		if !goja.IsBigInt(value) {
			return value, nil
		}
		object = value.ToObject(e.vm)
	}
	convert, ok := goja.AssertFunction(object.Get("toJSON"))
	if !ok {
		return value, nil
	}
	if index >= 0 {
		name = strconv.FormatInt(index, 10)
	}
	return convert(value, e.vm.ToValue(name))
}

func (e *encoder) scalar(value goja.Value) error {
	switch {
	case goja.IsNumber(value):
		e.number(value.ToFloat())
	case goja.IsUndefined(value):
		return ErrUndefined
	case goja.IsBigInt(value):
		return errBigInt
	default: // true, false and null
		e.out = append(e.out, value.String()...)
	}
	return nil
}

func (e *encoder) number(n float64) {
	switch {
	case math.Abs(n) < 1<<53 && n == math.Trunc(n):
		e.out = strconv.AppendInt(e.out, int64(n), 10)
	case math.IsNaN(n):
		e.lose(&lostNaN)
		e.out = append(e.out, "null"...)
	case math.IsInf(n, 0):
		e.lose(&lostInfinity)
		e.out = append(e.out, "null"...)
	default:
		e.out = jsontext.AppendFloat(e.out, n, 64)
	}
}

func (e *encoder) string(s goja.String) error {
	if len(e.out)+s.Length() > e.end {
		return pluginsdk.ErrValueTooLarge
	}
	text := s.String()
	if !strings.Contains(text, replacement) {
		e.out, _ = jsontext.AppendQuote(e.out, text) // the text is valid UTF-8
		return nil
	}
	// Each replacement character may stand for a lone surrogate, which needs an escape.
	e.out = append(e.out, '"')
	at := 0
	for piece := range strings.SplitSeq(text, replacement) {
		quoted, _ := jsontext.AppendQuote(nil, piece)
		e.out = append(e.out, quoted[1:len(quoted)-1]...)
		for _, r := range piece {
			at += utf16.RuneLen(r)
		}
		if at >= s.Length() {
			break
		}
		if unit := rune(s.CharAt(at)); utf16.IsSurrogate(unit) {
			e.out = fmt.Appendf(e.out, `\u%04x`, unit)
		} else {
			e.out = append(e.out, replacement...)
		}
		at++
	}
	e.out = append(e.out, '"')
	return nil
}

func (e *encoder) object(object *goja.Object) error {
	if _, callable := goja.AssertFunction(object); callable {
		return ErrUndefined
	}
	if slices.Contains(e.open, object) {
		return errCircular
	}
	if len(e.open) >= pluginsdk.MaxValueDepth {
		return pluginsdk.ErrValueTooDeep
	}
	e.open = append(e.open, object)
	defer func() { e.open = e.open[:len(e.open)-1] }()
	switch class, exported := object.ClassName(), object.ExportType(); {
	case class == "Array" && exported == plainArray:
		return e.elements(object)
	case class == "Object" && exported == plainObject:
		return e.properties(object)
	case typedArrayLength(object, exported) > (e.end-len(e.out))/len(`"0":0,`):
		return pluginsdk.ErrValueTooLarge // its keys alone could fill the memory
	default:
		e.lose(lossOf(object))
		return e.exotic(object)
	}
}

// typedArrayLength is 0 for any other object.
func typedArrayLength(object *goja.Object, exported reflect.Type) int {
	if exported == nil || exported.Kind() != reflect.Slice || exported.Elem().Size() > 8 {
		return 0
	}
	if length := object.Get("length"); goja.IsNumber(length) {
		return int(length.ToInteger())
	}
	return 0
}

// exotic leaves boxed values, proxies and the like to goja's own serialiser.
func (e *encoder) exotic(object *goja.Object) error {
	text, err := object.MarshalJSON()
	e.out = append(e.out, text...)
	return err
}

func (e *encoder) elements(array *goja.Object) error {
	e.out = append(e.out, '[')
	for i := range array.Get("length").ToInteger() {
		if i > 0 {
			e.out = append(e.out, ',')
		}
		if err := e.value(array.GetIdx(i), "", i); errors.Is(err, ErrUndefined) {
			err = e.value(goja.Null(), "", i)
			if err != nil {
				return err
			}
		} else if err != nil {
			return err
		}
	}
	e.out = append(e.out, ']')
	return nil
}

func (e *encoder) properties(object *goja.Object) error {
	var space [8]string
	names, plain := layout.AppendPlainKeys(space[:0], object)
	if !plain {
		names = object.Keys()
		if slices.ContainsFunc(names, func(name string) bool { return strings.Contains(name, replacement) }) {
			return e.exotic(object) // a Go string cannot name a key with a lone surrogate
		}
	}
	e.out = append(e.out, '{')
	first := len(e.out)
	for _, name := range names {
		before := len(e.out)
		if before > first {
			e.out = append(e.out, ',')
		}
		e.out, _ = jsontext.AppendQuote(e.out, name)
		e.out = append(e.out, ':')
		if err := e.value(object.Get(name), name, -1); errors.Is(err, ErrUndefined) {
			e.out = e.out[:before]
		} else if err != nil {
			return err
		}
	}
	e.out = append(e.out, '}')
	return nil
}
