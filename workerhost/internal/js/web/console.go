package web

import (
	"math"
	"strings"

	"github.com/dop251/goja"

	"github.com/pluginhost/pluginhost/workerhost/internal/js/realm"
)

const (
	// maxEntry is how many UTF-16 units of one console call are formatted.
	maxEntry = 16 << 10
	// maxGroups is how many nested console groups still indent.
	maxGroups = 16
)

// Formatter returns a function that formats values as console.log does. Its
// result is bounded. Call it only from a function that JavaScript called.
func Formatter(r *realm.Realm) func(values []goja.Value) string {
	var format goja.Callable
	return func(values []goja.Value) string {
		if text, ok := formatPlain(values); ok {
			return text
		}
		if format == nil {
			format, _ = goja.AssertFunction(load(r, "inspect", inspectNatives(r)).Get("format"))
		}
		text, err := format(goja.Undefined(), values...)
		realm.Must(err)
		return clip(text.(goja.String), maxEntry)
	}
}

// formatPlain formats the strings and numbers that need no script.
func formatPlain(values []goja.Value) (string, bool) {
	var text strings.Builder
	for i, value := range values {
		if text.Len() >= maxEntry {
			break
		}
		if i > 0 {
			text.WriteByte(' ')
		}
		switch s, isString := value.(goja.String); {
		case isString:
			text.WriteString(clip(s, maxEntry-text.Len()))
			if i == 0 && len(values) > 1 && strings.Contains(text.String(), "%") {
				return "", false
			}
		case goja.IsNumber(value) && math.Float64bits(value.ToFloat()) != 1<<63: // String gives -0 as "0"
			text.WriteString(value.String())
		default:
			return "", false
		}
	}
	return text.String(), true
}

func clip(s goja.String, limit int) string {
	if s.Length() > limit {
		return s.Substring(0, limit).String() + "…"
	}
	return s.String()
}

func inspectNatives(r *realm.Realm) natives {
	return natives{
		"promiseState": func(call goja.FunctionCall) goja.Value { return PromiseState(r, call.Argument(0)) },
	}
}

// console returns an object with the console. The methods that only log are Go functions, so that a flood is cheap.
func (p *platform) console() *goja.Object {
	r := p.Realm
	format, groups := Formatter(r), 0
	logger := func(level string) func(goja.FunctionCall) goja.Value {
		return func(call goja.FunctionCall) goja.Value {
			r.Log(level, strings.Repeat("  ", min(groups, maxGroups))+format(call.Arguments))
			return goja.Undefined()
		}
	}
	console := r.VM.NewObject()
	for _, method := range [][2]string{{"log", "info"}, {"info", "info"}, {"debug", "debug"}, {"warn", "warn"}, {"error", "error"}} {
		define(console, method[0], r.Function(method[0], 0, logger(method[1])))
	}
	rest := natives{
		"info": logger("info"), "warn": logger("warn"), "error": logger("error"),
		"format": func(call goja.FunctionCall) goja.Value { return r.VM.ToValue(format(call.Arguments)) },
		"indent": func(call goja.FunctionCall) goja.Value {
			groups = max(0, groups+int(call.Argument(0).ToInteger()))
			return goja.Undefined()
		},
		"now": p.now,
	}
	r.Lazy(console, func() *goja.Object { return load(r, "console", rest) },
		"assert", "clear", "count", "countReset", "dir", "dirxml", "group", "groupCollapsed", "groupEnd",
		"profile", "profileEnd", "table", "time", "timeEnd", "timeLog", "timeStamp", "trace")
	realm.Must(console.DefineDataPropertySymbol(goja.SymToStringTag, r.VM.ToValue("console"), goja.FLAG_FALSE, goja.FLAG_TRUE, goja.FLAG_FALSE))
	exports := r.VM.CreateObject(nil)
	define(exports, "console", console)
	return exports
}
