package es

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/dop251/goja"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/pluginhost/pluginhost/pluginsdk"
	"github.com/pluginhost/pluginhost/workerhost/internal/js/realm"
)

// installJSONParse replaces goja's JSON.parse, which is slow, loses lone
// surrogates, and gives a reviver no source text.
func installJSONParse(r *realm.Realm) {
	json := member(r.VM.GlobalObject(), "JSON")
	wrap(r, json, "parse", func(gojaParse native, call goja.FunctionCall) goja.Value {
		data := EscapedText(call.Argument(0))
		values, err := r.JSON.Decode(data)
		if errors.Is(err, pluginsdk.ErrValueTooDeep) {
			values, err = []goja.Value{parseDeep(r, gojaParse, data)}, nil
		}
		if err != nil || len(values) != 1 {
			r.Throw("SyntaxError", "JSON Parse error: "+jsonProblem(err, len(values)))
		}
		revive := callable(call.Argument(1))
		if revive == nil {
			return values[0]
		}
		if len(data) > deepestSource && !jsontext.Value(data).IsValid(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)) {
			r.Throw("RangeError", "JSON.parse cannot use a reviver on a value that nests this deep")
		}
		root := r.VM.NewObject()
		put(root, "", values[0])
		tokens := jsontext.NewDecoder(bytes.NewBuffer(data), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
		return reviver{r.VM, revive}.walk(root, "", readSource(tokens, values[0]))
	})
}

// deepestSource is how many levels jsontext reads.
const deepestSource = 10_000

// parseDeep leaves to goja what is too deep for our decoder, unless goja would lose a lone surrogate.
func parseDeep(r *realm.Realm, gojaParse native, data []byte) goja.Value {
	value := gojaParse(goja.FunctionCall{Arguments: []goja.Value{r.VM.ToValue(string(data))}})
	for rest := data; ; {
		start := bytes.IndexByte(rest, '"')
		if start < 0 {
			return value
		}
		end := start + 1
		for ; rest[end] != '"'; end++ {
			if rest[end] == '\\' {
				end++
			}
		}
		if !jsontext.Value(rest[start : end+1]).IsValid() {
			r.Throw("RangeError", fmt.Sprintf("JSON.parse cannot keep a lone surrogate in a value of more than %d levels", pluginsdk.MaxValueDepth))
		}
		rest = rest[end+1:]
	}
}

// installJSONStringify corrects two indents: goja garbles text beyond ASCII, and ignores Infinity.
func installJSONStringify(r *realm.Realm) {
	const widest = 10
	json := member(r.VM.GlobalObject(), "JSON")
	wrap(r, json, "stringify", func(stringify native, call goja.FunctionCall) goja.Value {
		indentBy := func(indent any) goja.Value {
			return stringify(goja.FunctionCall{This: call.This, Arguments: []goja.Value{call.Argument(0), call.Argument(1), r.VM.ToValue(indent)}})
		}
		if indent := call.Argument(2); goja.IsInfinity(indent) && indent.ToFloat() > 0 {
			return indentBy(widest)
		}
		indent, isString := call.Argument(2).(goja.String)
		if !isString || len(indent.String()) == indent.Length() {
			return stringify(call)
		}
		text := indentBy("\t") // JSON escapes every other tab
		if goja.IsUndefined(text) {
			return text
		}
		return r.VM.ToValue(strings.ReplaceAll(text.String(), "\t", indent.Substring(0, min(indent.Length(), widest)).String()))
	})
}

// EscapedText converts to UTF-8, with an escape for each lone surrogate.
func EscapedText(value goja.Value) []byte {
	converted := value.String()
	text, isString := value.(goja.String)
	if !isString || !strings.Contains(converted, string(utf8.RuneError)) {
		return []byte(converted)
	}
	data, unit := make([]byte, 0, len(converted)), 0
	for _, c := range converted {
		if c == utf8.RuneError && text.CharAt(unit) != utf8.RuneError {
			data = fmt.Appendf(data, `\u%04x`, text.CharAt(unit))
		} else {
			data = utf8.AppendRune(data, c)
		}
		unit += utf16.RuneLen(c)
	}
	return data
}

func jsonProblem(err error, values int) string {
	if err == nil && values > 1 {
		return "Unexpected text after the value"
	}
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok && !errors.Is(err, io.ErrUnexpectedEOF) {
		return fmt.Sprintf("%v (byte %d)", syntax.Err, syntax.ByteOffset)
	}
	return "Unexpected EOF"
}

// source ties a parsed value to its text, if it is a primitive, or else to the sources of its members.
type source struct {
	value   goja.Value
	text    string
	members map[string]source
}

// readSource reads valid JSON again, next to the value that it gave.
func readSource(tokens *jsontext.Decoder, value goja.Value) source {
	object, isObject := value.(*goja.Object)
	kind := tokens.PeekKind()
	if !isObject || (kind != '{' && kind != '[') {
		text, _ := tokens.ReadValue()
		return source{value: value, text: string(text)}
	}
	members := map[string]source{}
	_, _ = tokens.ReadToken()
	for i := 0; tokens.PeekKind() != '}' && tokens.PeekKind() != ']'; i++ {
		name := strconv.Itoa(i)
		if kind == '{' {
			token, _ := tokens.ReadToken()
			name = token.String()
		}
		members[name] = readSource(tokens, object.Get(name)) // of equal names, the last counts here too
	}
	_, _ = tokens.ReadToken()
	return source{value: value, members: members}
}

type reviver struct {
	vm     *goja.Runtime
	revive native
}

func (r reviver) walk(holder *goja.Object, name string, from source) goja.Value {
	value := orUndefined(holder.Get(name))
	if from.value == nil || !from.value.SameAs(value) { // the reviver has put something else here
		from = source{}
	}
	context := r.vm.NewObject()
	if object, ok := value.(*goja.Object); ok {
		for _, key := range memberNames(object) {
			if revived := r.walk(object, key, from.members[key]); goja.IsUndefined(revived) {
				_ = object.Delete(key)
			} else {
				put(object, key, revived)
			}
		}
	} else if from.text != "" {
		put(context, "source", r.vm.ToValue(from.text))
	}
	return r.revive(goja.FunctionCall{This: holder, Arguments: []goja.Value{r.vm.ToValue(name), value, context}})
}

func memberNames(object *goja.Object) []string {
	if object.ClassName() != "Array" {
		return object.Keys()
	}
	names := make([]string, object.Get("length").ToInteger())
	for i := range names {
		names[i] = strconv.Itoa(i)
	}
	return names
}

// put defines a property, unless a reviver has frozen the object.
func put(object *goja.Object, name string, value goja.Value) {
	_ = object.DefineDataProperty(name, value, goja.FLAG_TRUE, goja.FLAG_TRUE, goja.FLAG_TRUE)
}
