package jsonvalue

import (
	"bytes"
	"reflect"
	"slices"
	"strings"

	"github.com/dop251/goja"
	"github.com/go-json-experiment/json/jsontext"
)

// Loss is the first value of its kind that JSON could not hold, and that was written as JSON.stringify writes it.
type Loss struct {
	Kind *LossKind
	// offset is where its stand-in begins in the output.
	offset int
}

// LossKind names a sort of value, what is written in its place, and what an author can do instead.
type LossKind struct{ What, Became, Fix string }

var (
	lostNaN        = LossKind{"NaN", "null", "look for a missing or undefined operand"}
	lostInfinity   = LossKind{"Infinity", "null", "look for a division by zero"}
	lostMap        = LossKind{"a Map", "{}", "convert it with Object.fromEntries()"}
	lostSet        = LossKind{"a Set", "{}", "convert it with Array.from()"}
	lostTypedArray = LossKind{"a typed array", `{"0": …, "1": …}`, "convert it with Array.from(), or return it in file() or image()"}
	lostBuffer     = LossKind{"an ArrayBuffer", "{}", "return it in file() or image()"}
	lostPromise    = LossKind{"a Promise", "{}", "await it"}
)

// lose notes that the next value is of a kind that JSON cannot hold. Only an offset is kept, so other values pay nothing for paths.
func (e *encoder) lose(kind *LossKind) {
	if kind != nil && !slices.ContainsFunc(e.losses, func(loss Loss) bool { return loss.Kind == kind }) {
		e.losses = append(e.losses, Loss{kind, len(e.out)})
	}
}

// lossOf is nil for an object that JSON holds as well as one can expect.
func lossOf(object *goja.Object) *LossKind {
	switch exported := object.ExportType(); {
	case exported == reflect.TypeFor[[][2]any]():
		return &lostMap
	case exported == plainArray && object.ClassName() != "Array":
		return &lostSet
	case exported == reflect.TypeFor[goja.ArrayBuffer]():
		return &lostBuffer
	case exported == reflect.TypeFor[*goja.Promise]():
		return &lostPromise
	case typedArrayLength(object, exported) > 0:
		return &lostTypedArray
	}
	return nil
}

// Path gives the place of the loss in the output that came with it, such as ".holes[2].x". It is empty for the whole value.
func (l Loss) Path(output []byte) string {
	tokens := jsontext.NewDecoder(bytes.NewBuffer(output), jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
	for tokens.InputOffset() <= int64(l.offset) {
		if _, err := tokens.ReadToken(); err != nil {
			break
		}
	}
	var path strings.Builder
	for i, step := range slices.Collect(tokens.StackPointer().Tokens()) {
		if holder, _ := tokens.StackIndex(i + 1); holder == '[' {
			path.WriteString("[" + step + "]")
		} else {
			path.WriteString("." + step)
		}
	}
	return path.String()
}
